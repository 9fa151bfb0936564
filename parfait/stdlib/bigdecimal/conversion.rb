# frozen_string_literal: true

class BigDecimal < Numeric
  # BigDecimals from text and from other numbers.
  module Conversion
    SPECIALS = { "Infinity" => 3, "+Infinity" => 3, "-Infinity" => -3, "NaN" => 0 }.freeze
    NUMBER = /\A([-+]?)(?=\.?\d)(\d+(?:_\d+)*)?(?:\.(\d+(?:_\d+)*)?)?(?:[eEdD]([-+]?\d+(?:_\d+)*))?/

    class << self
      def from(value, digits)
        case value
        when BigDecimal then Settings.checked(value)
        when Integer then BigDecimal.__make(value, 0)
        when Float then from_float(value, digits)
        when Rational then from_rational(value, digits)
        when Complex then from_complex(value, digits)
        else from_text(String.try_convert(value) || refuse(value), true)
        end
      end

      def refuse(value)
        raise TypeError, "can't convert #{Parfait::Convert.describe(value)} into BigDecimal"
      end

      def from_float(float, digits)
        raise ArgumentError, "precision too large." if digits && digits > 16 && float.finite? && !float.zero?

        from_text(digits&.positive? && float.finite? ? format("%.*e", digits - 1, float) : float.to_s, true)
      end

      def from_rational(ratio, digits)
        raise ArgumentError, "can't omit precision for a Rational." unless digits

        from(ratio.numerator, 0).div(ratio.denominator, digits)
      end

      def from_complex(number, digits)
        return from(number.real, digits) if number.imaginary.zero?

        raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary Complex"
      end

      # Unless `strict`, it reads what it can.
      def from_text(text, strict)
        raise ArgumentError, "string contains null byte" if text.include?("\0")

        bare = text.strip
        return Settings.checked(BigDecimal.__special(SPECIALS[bare])) if SPECIALS.key?(bare)

        match = NUMBER.match(bare)
        if strict && !["", "_"].include?(match&.post_match)
          raise ArgumentError, "invalid value for BigDecimal(): \"#{text}\""
        end

        sign, whole, fraction, power = match&.captures
        fraction = fraction.to_s.delete("_")
        BigDecimal.__make("#{sign}#{whole}#{fraction}".to_i, power.to_i - fraction.size, sign == "-" ? -1 : 1)
      end
    end
  end
  private_constant :Conversion

  # Not for programs.
  def self.__from(value, digits) = Conversion.from(value, digits.nil? ? nil : Settings.digits(digits))
end

module Kernel
  module_function

  def BigDecimal(value, digits = nil, exception: true)
    BigDecimal.__from(value, digits)
  rescue ArgumentError, TypeError
    raise if exception
  end
end
