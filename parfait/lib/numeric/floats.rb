# frozen_string_literal: true

module Parfait
  # Raw doubles: their fields, whole parts and remainders. Tests read the bits where they can, since
  # comparing doubles is slow under an emulator.
  module Floats
    MAGNITUDE_MASK = 0x7fff_ffff
    SIGN_BIT = 0x8000_0000
    FRACTION_MASK = 0xf_ffff
    HIDDEN_BIT = 0x10_0000
    INFINITE_HALF = 0x7ff0_0000
    # The upper half of 2**29. Anything smaller rounds to a small Integer, whichever way.
    MODEST_HALF = 0x41c0_0000
    BIAS = 1023
    LEAST_UNIT = -1074
    # Adding 1.5 * 2**52 rounds to a whole number, and leaves it in the lower half.
    ROUNDER = 6_755_399_441_055_744.0
    SPARE_BITS = Risc::WORD_BITS - 32

    # The upper half of the magnitude, which orders doubles roughly.
    signature %i[double], :word, inline: true
    def self.top(double) = Risc.high_half(double) & MAGNITUDE_MASK

    signature %i[double], :value, inline: true
    def self.modest?(double) = top(double) < MODEST_HALF

    signature %i[double], :value, inline: true
    def self.finite?(double) = top(double) < INFINITE_HALF

    signature %i[double], :value, inline: true
    def self.infinite?(double) = top(double) == INFINITE_HALF && Risc.low_half(double) == 0

    signature %i[double], :value, inline: true
    def self.nan?(double) = !finite?(double) && !infinite?(double)

    signature %i[double], :value, inline: true
    def self.zero?(double) = (top(double) | Risc.low_half(double)) == 0

    # True of -0.0 too.
    signature %i[double], :value, inline: true
    def self.signed?(double) = (Risc.high_half(double) & SIGN_BIT) != 0

    signature %i[double double], :double, inline: true
    def self.with_sign(magnitude, model) = signed?(model) ? -magnitude : magnitude

    signature %i[], :double, inline: true
    def self.infinity = Risc.join_halves(Risc.word(INFINITE_HALF), Risc.word(0))

    signature %i[], :double, inline: true
    def self.nan = Risc.join_halves(Risc.word(0x7ff8_0000), Risc.word(0))

    signature %i[double], :value
    def self.check_finite(double)
      return nil if finite?(double)

      raise FloatDomainError, Decimal.float_text(Risc.box(double))
    end

    # The magnitude of a finite double is `significand * 2**unit_exponent`, both Integers.
    signature %i[double], :value
    def self.significand(double)
      upper = top(double)
      upper = (upper & FRACTION_MASK) | HIDDEN_BIT if upper >= HIDDEN_BIT
      Integers.from_unsigned_halves(upper, Risc.low_half(double))
    end

    signature %i[double], :value
    def self.unit_exponent(double)
      field = top(double) >> 20
      field == 0 ? LEAST_UNIT : Risc.tag(field + LEAST_UNIT - 1)
    end

    # The least power of two above a finite double that is not zero.
    signature %i[double], :word, inline: true
    def self.exponent(double)
      field = top(double) >> 20
      field = (top(double * power_of_two(54)) >> 20) - 54 if field == 0
      field - BIAS + 1
    end

    signature %i[word], :double, inline: true
    def self.power_of_two(count) = Risc.join_halves((count + BIAS) << 20, Risc.word(0))

    # `double * 2**count`. The steps down stop short of the subnormals, so that only the last rounds.
    signature %i[double word], :double
    def self.scale(double, count)
      count = count < 0 ? Risc.word(-2200) : Risc.word(2200) if count > 2200 || count < -2200
      while count > 1023
        double *= power_of_two(1023)
        count -= 1023
      end
      while count < -1022
        double *= power_of_two(-969)
        count += 969
      end
      double * power_of_two(count)
    end

    # The next double toward positive infinity.
    signature %i[double], :double
    def self.following(double)
      return double if !finite?(double) && !(double < 0.0)
      return Risc.join_halves(Risc.word(0), Risc.word(1)) if zero?(double)

      upper = Risc.high_half(double)
      lower = Risc.low_half(double)
      return Risc.join_halves(lower == 0 ? upper - 1 : upper, lower - 1) if signed?(double)

      Risc.join_halves(lower == 0xffff_ffff ? upper + 1 : upper, lower + 1)
    end

    # The first 26 bits. The product of two such doubles is exact, and so is one with the other bits.
    signature %i[double], :double, inline: true
    def self.head(double) = Risc.join_halves(Risc.high_half(double), Risc.low_half(double) & 0xf800_0000)

    # What `left * right` loses in rounding.
    signature %i[double double], :double
    def self.product_error(left, right)
      left_tail = left - head(left)
      right_tail = right - head(right)
      (head(left) * head(right)) - (left * right) + (head(left) * right_tail) + (left_tail * right)
    end

    # The whole number in a sum with ROUNDER.
    signature %i[double], :word, inline: true
    def self.rounded_word(sum) = Risc.low_half(sum) << SPARE_BITS >> SPARE_BITS

    signature %i[double], :value
    def self.odd?(whole) = truncate(whole * 0.5) != whole * 0.5

    signature %i[double], :double
    def self.truncate(double)
      bits = (top(double) >> 20) - BIAS
      return double if bits >= 52

      upper = Risc.high_half(double)
      return Risc.join_halves(upper & SIGN_BIT, Risc.word(0)) if bits < 0
      return Risc.join_halves(upper & ~(Risc.word(FRACTION_MASK) >> bits), Risc.word(0)) if bits <= 20

      Risc.join_halves(upper, Risc.low_half(double) & (Risc.word(-1) << (Risc.word(52) - bits)))
    end

    signature %i[double], :double
    def self.floor(double)
      whole = truncate(double)
      signed?(double) && whole != double ? whole - 1.0 : whole
    end

    # Halves go away from zero.
    signature %i[double], :double
    def self.round(double)
      whole = truncate(double)
      Risc.abs(double - whole) >= 0.5 ? whole + with_sign(1.0, double) : whole
    end

    # The exact remainder, with the sign of the dividend. Each round takes off up to 25 bits of the
    # quotient, which keeps its products exact.
    signature %i[double double], :double
    def self.remainder(dividend, divisor)
      return nan if !finite?(dividend) || zero?(divisor) || nan?(divisor)

      rest = Risc.abs(dividend)
      divisor = Risc.abs(divisor)
      while rest >= divisor
        excess = exponent(rest) - exponent(divisor) - 24
        part = excess > 0 ? scale(divisor, excess) : divisor
        times = Risc.to_double(Risc.truncate(rest / part))
        rest = (rest - (times * head(part))) - (times * (part - head(part)))
        rest += part if signed?(rest)
      end
      with_sign(rest, dividend)
    end

    # The remainder with the sign of the divisor.
    signature %i[double double], :double
    def self.modulo(dividend, divisor)
      Integers.divided_by_zero if zero?(divisor)
      rest = remainder(dividend, divisor)
      divisor * rest < 0.0 ? rest + divisor : rest
    end

    signature %i[double double], :value
    def self.divmod(dividend, divisor)
      check_finite(divisor) if nan?(divisor)
      Integers.divided_by_zero if zero?(divisor)
      rest = remainder(dividend, divisor)
      whole = infinite?(dividend) && finite?(divisor) ? dividend : round((dividend - rest) / divisor)
      return [Integers.from_double(whole - 1.0), Risc.box(rest + divisor)] if divisor * rest < 0.0

      [Integers.from_double(whole), Risc.box(rest)]
    end
  end
end
