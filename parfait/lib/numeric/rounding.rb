# frozen_string_literal: true

module Parfait
  # Rounding to a number of decimal digits. A mode is :floor, :ceil, or where halves go: :up (away
  # from zero), :down or :even.
  module Rounding
    # With more digits than this, scaling a double by a power of ten loses too much.
    SCALED_DIGITS = 14
    # No number that fits in memory has this many digits.
    MOST_DIGITS = 300_000_000

    def self.digits(value)
      return value if Risc.small?(value) && value > -MOST_DIGITS && value < MOST_DIGITS

      Risc.out_of_line
      Convert.to_int32(value).clamp(-MOST_DIGITS, MOST_DIGITS)
    end

    def self.mode(half)
      return :up if half.nil?

      Risc.out_of_line
      name = Symbol === half ? half.name : Convert.try_str(half)
      mode = name && %i[up even down].find { |known| known.name.casecmp(name) == 0 }
      mode or raise ArgumentError, "invalid rounding mode: #{name || half.inspect}"
    end

    # `dividend / divisor` as an Integer. The divisor is positive.
    def self.quotient(dividend, divisor, mode)
      return dividend / divisor if Risc.same?(mode, :floor)
      return -(-dividend / divisor) if Risc.same?(mode, :ceil)

      pair = dividend.abs.divmod(divisor)
      whole = pair._at(0)
      excess = (pair._at(1) * 2) <=> divisor
      whole += 1 if excess > 0 || (excess == 0 && (Risc.same?(mode, :up) || (Risc.same?(mode, :even) && whole.odd?)))
      dividend < 0 ? -whole : whole
    end

    def self.integer(number, digits, mode)
      return number if digits >= 0

      # All units of more than twice the number give the same quotient, so zero needs no huge power.
      return 0 if -digits > number.bit_length + 1 && quotient(number <=> 0, 10, mode).zero?

      unit = Decimal.power_of_ten(-digits)
      quotient(number, unit, mode) * unit
    end

    # The nearest Float with some decimals. Nil unless that has few digits, is not zero, and is clearly the nearest.
    signature %i[double value], :value, inline: false
    def self.clearly(double, digits)
      return nil unless Risc.small?(digits) && Risc.below?(Risc.untag(digits) - 1, Risc.word(SCALED_DIGITS))

      scale = Decimal.exact_power(Risc.untag(digits))
      scaled = Risc.abs(double) * scale
      count = Floats.modest?(scaled) ? Scaling.whole_part(scaled + 0.5) : Risc.word(0)
      Risc.box(Floats.with_sign(Risc.to_double(count) / scale, double)) if count > 0
    end

    def self.float(float, digits, mode)
      double = Risc.unbox(float)
      return to_decimals(float, digits, mode) if digits > 0
      return integer(Integers.from_double(whole(double, mode)), digits, mode) if digits == 0 || directed?(mode)

      integer(Integers.from_double(double), digits, mode)
    end

    def self.directed?(mode) = Risc.same?(mode, :floor) || Risc.same?(mode, :ceil)

    signature %i[double value], :double
    def self.whole(double, mode)
      return Floats.floor(double) if Risc.same?(mode, :floor)
      return -Floats.floor(-double) if Risc.same?(mode, :ceil)

      away = Floats.round(double)
      return away if Risc.same?(mode, :up) || Risc.abs(away - double) != 0.5

      Risc.same?(mode, :down) || Floats.odd?(away) ? Floats.truncate(double) : away
    end

    # CRuby bounds the decimal exponent by a third and a quarter of the binary one.
    def self.to_decimals(float, digits, mode)
      double = Risc.unbox(float)
      Floats.check_finite(double) if digits > SCALED_DIGITS && digits < 18 && directed?(mode)
      return float if Floats.zero?(double) || !Floats.finite?(double)

      exponent = Floats.exponent(double)
      return float if Risc.untag(digits) + (exponent > 0 ? exponent / 4 : (exponent / 3) - 1) >= 17
      return 0.0 if Risc.untag(digits) + (exponent / 4) < 0 && vanishes?(float, mode)
      return exactly(float, digits, mode) if digits > SCALED_DIGITS

      scale = Decimal.exact_power(Risc.untag(digits))
      return Risc.box(scaled_floor(double, scale)) if Risc.same?(mode, :floor)
      return Risc.box(-Floats.floor(-double * scale) / scale) if Risc.same?(mode, :ceil)

      Risc.box(Floats.with_sign(scaled_nearest(Risc.abs(double), scale, mode) / scale, double))
    end

    def self.vanishes?(float, mode) = Risc.same?(mode, :ceil) ? float < 0.0 : float > 0.0 || !directed?(mode)

    def self.exactly(float, digits, mode)
      twos = Floats.unit_exponent(Risc.unbox(float))
      unit = Decimal.power_of_ten(digits)
      above = Floats.significand(Risc.unbox(float)) * Decimal.numerator(twos, digits)
      count = quotient(float < 0.0 ? -above : above, Decimal.numerator(-twos, 0), mode)
      return 0.0 if count == 0

      count < 0 ? -Integers.ratio(-count, unit) : Integers.ratio(count, unit)
    end

    signature %i[double double], :double
    def self.scaled_floor(double, scale)
      count = Floats.floor(double * scale)
      above = (count + 1.0) / scale
      above > double ? count / scale : above
    end

    # A half is judged by the double that is nearest to it, so 2.675 counts as one.
    signature %i[double double value], :double
    def self.scaled_nearest(magnitude, scale, mode)
      return scaled_to_even(magnitude, scale) if Risc.same?(mode, :even)

      count = Floats.round(magnitude * scale)
      return (count + 0.5) / scale <= magnitude ? count + 1.0 : count if Risc.same?(mode, :up)

      (count - 0.5) / scale >= magnitude ? count - 1.0 : count
    end

    signature %i[double double], :double
    def self.scaled_to_even(magnitude, scale)
      units = Floats.truncate(magnitude)
      fraction = (magnitude - units) * scale
      count = (units * scale) + Floats.truncate(fraction)
      excess = fraction - Floats.truncate(fraction)
      return count + 1.0 if excess > 0.5

      (excess == 0.5 || (count + 0.5) / scale <= magnitude) && Floats.odd?(count) ? count + 1.0 : count
    end
  end
end
