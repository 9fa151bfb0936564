# frozen_string_literal: true

module Parfait
  # Between Integers and doubles. Every result but a quotient is rounded once, to the nearest and ties to even.
  module Integers
    # A double's 53 bits, one to round by, and one that says whether any below it is set.
    ROUNDED_BITS = 55
    DIVISOR_BITS = 64
    SPARE_BITS = 32
    PIECE_BITS = 28
    PIECE_MASK = (1 << PIECE_BITS) - 1
    PIECE_SCALE = 268_435_456.0

    # Whether a small Integer is surely exact as a double.
    signature %i[value], :value, inline: true
    def self.exact?(small) = Risc.word(Risc::WORD_BITS) == 32 || Risc.below?((Risc.untag(small) >> 26 >> 27) + 1, 2)

    signature %i[value], :double
    def self.to_double(number)
      return Risc.to_double(Risc.untag(number)) if Risc.small?(number)

      dropped = Risc.untag(magnitude_bits(number)) - ROUNDED_BITS
      dropped = Risc.word(0) if dropped < 0
      lower = limb_at(number, dropped) & PIECE_MASK
      lower |= 1 if dropped > 0 && Risc.untag(trailing_zeros(number)) < dropped
      magnitude = (Risc.to_double(limb_at(number, dropped + PIECE_BITS)) * PIECE_SCALE) + Risc.to_double(lower)
      magnitude = Floats.scale(magnitude, dropped) if dropped > 0
      number._negative ? -magnitude : magnitude
    end

    # Drops the fraction.
    signature %i[double], :value
    def self.from_double(double)
      return Risc.tag(Risc.truncate(double)) if Floats.modest?(double)

      Floats.check_finite(double)
      magnitude = shift_left(Floats.significand(double), Floats.unit_exponent(double))
      double < 0.0 ? negate(magnitude) : magnitude
    end

    # Gives -1, 0, 1, or nil for NaN. Rounding keeps order, so only a tie needs a closer look.
    signature %i[value double], :value
    def self.compare_double(number, double)
      return nil if Floats.nan?(double)
      return double > 0.0 ? -1 : 1 unless Floats.finite?(double)

      rounded = to_double(number)
      return compare(number, from_double(double)) if rounded == double

      rounded < double ? -1 : 1
    end

    # The Float nearest to the quotient of two positive Integers.
    def self.ratio(numerator, denominator)
      exponent = magnitude_bits(numerator) - magnitude_bits(denominator) - ROUNDED_BITS
      pair = exponent < 0 ? divmod(numerator << -exponent, denominator) : divmod(numerator, denominator << exponent)
      scaled((pair._at(0) << 1) | (pair._at(1).zero? ? 0 : 1), exponent - 1)
    end

    # The Float nearest to `number * 2**exponent`, for a number that is not negative.
    def self.scaled(number, exponent)
      top = magnitude_bits(number) + exponent
      return 0.0 if number.zero? || top < Floats::LEAST_UNIT
      return Float::INFINITY if top > Float::MAX_EXP

      unit = top - Float::MANT_DIG
      unit = Floats::LEAST_UNIT if unit < Floats::LEAST_UNIT
      Risc.box(Floats.scale(to_double(shift_to_nearest(number, unit - exponent)), Risc.untag(unit)))
    end

    # A right shift of a number that is not negative, which rounds.
    def self.shift_to_nearest(number, count)
      kept = number >> count
      return kept if bit(number, count - 1).zero?

      kept.odd? || trailing_zeros(number) < count - 1 ? kept + 1 : kept
    end

    # The quotient as a Float. Like CRuby, it rounds both sides first if the divisor is short.
    def self.float_quotient(dividend, divisor)
      unless divisor.zero?
        common = gcd(dividend, divisor)
        dividend /= common
        divisor /= common
      end
      rounded = to_double(dividend)
      plain = fixnum?(divisor) && Floats.finite?(rounded)
      plain = magnitude_bits(divisor) <= Float::MANT_DIG if fixnum?(dividend)
      return Risc.box(rounded / to_double(divisor)) if plain || divisor.zero?

      dropped = magnitude_bits(divisor) - DIVISOR_BITS
      short_quotient(dividend, truncated_shift(divisor, dropped), dropped)
    end

    # For a dividend that is too large for a double.
    def self.float_quotient_by_float(dividend, divisor)
      fraction, exponent = Math.frexp(divisor)
      short_quotient(dividend, Math.ldexp(fraction, Float::MANT_DIG).to_i, exponent - Float::MANT_DIG)
    end

    # `dividend / (divisor * 2**exponent)` from the leading bits alone, as CRuby has it: not always the nearest Float.
    def self.short_quotient(dividend, divisor, exponent)
      dropped = magnitude_bits(dividend) - (2 * DIVISOR_BITS)
      dropped = dropped > SPARE_BITS ? dropped - SPARE_BITS : 0 if dropped > 0
      magnitude = Math.ldexp((truncated_shift(dividend, dropped).abs / divisor.abs).to_f, dropped - exponent)
      Risc.same?(negative?(dividend), negative?(divisor)) ? magnitude : -magnitude
    end

    def self.truncated_shift(number, count) = negative?(number) ? -(-number >> count) : number >> count
  end
end
