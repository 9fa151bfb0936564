# frozen_string_literal: true

class BigDecimal < Numeric
  # How each thread rounds, how many digits it keeps, and what it takes for an error.
  module Settings
    MODES = { up: 1, down: 2, truncate: 2, half_up: 3, default: 3, half_down: 4, ceiling: 5, ceil: 5, floor: 6,
              half_even: 7, banker: 7 }.freeze

    class << self
      def current = Thread.current[:__big_decimal__] ||= { exceptions: 0, rounding: ROUND_HALF_UP, limit: 0 }
      def signal(flag, message) = current[:exceptions].anybits?(flag) && raise(FloatDomainError, message)

      def complaint(number)
        "Computation results in #{number.nan? ? "'NaN' (Not a Number)" : "'#{number}'"}"
      end

      def checked(number)
        signal(number.nan? ? EXCEPTION_NaN : EXCEPTION_INFINITY, complaint(number)) unless number.finite?
        number
      end

      def rounding(mode)
        return current[:rounding] if mode.nil?
        return half(mode[:half]) if mode.is_a?(Hash)

        number = mode.is_a?(Symbol) ? MODES[mode] : Parfait::Convert.to_long(mode)
        return number if number&.between?(1, 7)

        raise ArgumentError, "invalid rounding mode#{" (#{mode})" if mode.is_a?(Symbol)}"
      end

      def half(name)
        return current[:rounding] if name.nil?

        MODES[:"half_#{name.to_s.downcase}"] or raise ArgumentError, "invalid rounding mode (#{name})"
      end

      def digits(count)
        count = Parfait::Convert.to_long(count)
        count.negative? ? raise(ArgumentError, "negative precision") : count
      end

      def keeping(name)
        before = current[name]
        yield
      ensure
        current[name] = before
      end
    end
  end
  private_constant :Settings

  class << self
    def save_exception_mode(&) = Settings.keeping(:exceptions, &)
    def save_rounding_mode(&) = Settings.keeping(:rounding, &)
    def save_limit(&) = Settings.keeping(:limit, &)

    def limit(digits = nil)
      before = Settings.current[:limit]
      digits = digits.nil? ? before : Parfait::Convert.to_long(digits)
      raise ArgumentError, "argument must be positive" if digits.negative?

      Settings.current[:limit] = digits
      before
    end

    def mode(which, value = nil)
      return Settings.current[:rounding] = Settings.rounding(value) if which == ROUND_MODE
      raise ArgumentError, "first argument for BigDecimal.mode invalid" if which.nobits?(EXCEPTION_ALL)
      raise ArgumentError, "second argument must be true or false" unless [nil, true, false].include?(value)

      flags = Settings.current[:exceptions]
      return flags if value.nil?

      Settings.current[:exceptions] = (flags & ~which) | (value ? which & 0x17 : 0)
    end
  end
end
