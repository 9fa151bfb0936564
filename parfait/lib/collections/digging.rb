# frozen_string_literal: true

module Parfait
  # The part of `dig` that all collections share.
  module Digging
    # Digs into `value`, which the first key gave, with the remaining `keys`.
    def self.continue(value, keys)
      return value if value.nil? || keys.empty?

      result = Convert.attempt(value, :dig) { value.__send__(:dig, *keys) }
      raise TypeError, "#{Objects.class_of(value)} does not have #dig method" if Risc.unset?(result)

      result
    end
  end
end
