# frozen_string_literal: true

module Parfait
  # `rescue` and `$!`. Raising leaves `$!` alone: a `rescue` or `ensure` clause sets it while it runs.
  module Runtime
    def self.current_error = Exceptions.current
    def self.current_backtrace = Exceptions.current&.backtrace
    def self.raise_again(error) = Unwind.throw(error)
    def self.standard_error?(error) = StandardError === error

    def self.swap_error(error)
      outer = Exceptions.current
      Exceptions.current = error
      outer
    end

    def self.replace_current_backtrace(lines)
      raise ArgumentError, "$! not set" unless Exceptions.current

      Exceptions.current.__send__(:set_backtrace, lines)
      lines
    end

    def self.rescues?(kind, error)
      raise TypeError, "class or module required for rescue clause" unless Module === kind

      kind === error
    end

    def self.any_rescues?(kinds, error)
      kinds._each_indexed { |kind, _| return true if rescues?(kind, error) }
      false
    end
  end
end
