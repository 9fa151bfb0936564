# frozen_string_literal: true

module Parfait
  # The part of `dig` that all collections share.
  module Digging
    # Digs into `value`, which the first key gave, with the remaining `keys`.
    def self.continue(value, keys)
      keys._each_indexed do |key, index|
        return nil if value.nil?
        unless (Array === value || Hash === value) && Objects.stock?(value, :dig)
          return send_dig(value, keys.drop(index))
        end

        value = value._dig_once(key)
      end
      value
    end

    def self.send_dig(value, keys)
      result = Convert.attempt(value, :dig) { Sends.spread(value, :dig, keys._copy) }
      raise TypeError, "#{Objects.class_of(value)} does not have #dig method" if Risc.unset?(result)

      result
    end
  end
end
