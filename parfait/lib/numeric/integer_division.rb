# frozen_string_literal: true

module Parfait
  # Dividing Integers of any size. Quotients round toward negative infinity.
  module Integers
    # Below this many limbs in the divisor or the quotient, long division is quicker than recursion.
    RECURSIVE_DIVISION_LENGTH = 60

    def self.divided_by_zero = raise(ZeroDivisionError, "divided by 0")

    signature %i[value value], :value
    def self.quotient(dividend, divisor)
      divided_by_zero if Risc.same?(divisor, 0)
      return divmod(dividend, divisor)._at(0) unless one_limb?(divisor)

      negative = !Risc.same?(negative?(dividend), negative?(divisor))
      limb = low(divisor)
      if short?(dividend)
        upper = Risc.divide_unsigned(high(dividend), limb)
        lower = Limbs.divide_pair(high(dividend) - (upper * limb), low(dividend), limb)
        rest = low(dividend) - (lower * limb)
        result = from_pair(negative, upper, lower)
      else
        limbs = make_limbs(size(dividend))
        rest = Limbs.divide_by_limb(Risc.address(limbs), run(dividend), size(dividend), limb)
        result = from_limbs(negative, limbs, size(dividend))
      end
      negative && rest != 0 ? subtract(result, 1) : result
    end

    signature %i[value value], :value
    def self.modulo(dividend, divisor)
      divided_by_zero if Risc.same?(divisor, 0)
      return modulo_by_limb(dividend, negative?(divisor), low(divisor)) if one_limb?(divisor)

      if low(divisor) == 0 && !divisor._negative
        exponent = trailing_zeros(divisor)
        return low_bits(dividend, exponent) if magnitude_bits(divisor) == exponent + 1
      end
      return divide_by_pair(0, dividend, divisor) if short?(divisor) && positive_bigs?(dividend, divisor)

      divmod(dividend, divisor)._at(1)
    end

    signature %i[value value], :value, inline: true
    def self.positive_bigs?(left, right) = !Risc.small?(left) && !left._negative && !right._negative

    # Divides a big magnitude by one of two limbs, in registers, and gives the remainder. The quotient goes to
    # `target` unless that is zero.
    signature %i[word value value], :value
    def self.divide_by_pair(target, dividend, divisor)
      count = Risc.leading_zeros(high(divisor))
      first = (high(divisor) << count) | Limbs.spill_left(low(divisor), count)
      second = low(divisor) << count
      inverse = Limbs.reciprocal(first)
      upper = Risc.word(0)
      lower = Risc.word(0)
      at = size(dividend)
      while (at -= Limbs::BYTES) >= 0
        limb = Risc.peek_word(run(dividend), at)
        lower |= Limbs.spill_left(limb, count)
        limb <<= count
        digit = Limbs.guess_digit(upper, lower, limb, first, second, inverse)
        upper = lower - (digit * first) - Risc.multiply_high(digit, second) - Limbs.carry(limb, digit * second)
        lower = limb - (digit * second)
        Risc.poke_word(target, at, digit) if target != 0
      end
      from_pair(false, Risc.shift_right(upper, count), Risc.shift_right(lower, count) | Limbs.spill_right(upper, count))
    end

    signature %i[value value word], :value
    def self.modulo_by_limb(dividend, negative, limb)
      rest = low(dividend)
      if (limb & (limb - 1)) == 0
        rest &= limb - 1
      elsif short?(dividend) && Risc.below?(high(dividend), limb)
        rest -= Limbs.divide_pair(high(dividend), rest, limb) * limb
      else
        rest = Limbs.remainder_by_limb(run(dividend), size(dividend), limb)
      end
      rest = limb - rest if rest != 0 && !Risc.same?(negative, negative?(dividend))
      from_pair(negative, 0, rest)
    end

    signature %i[value value], :value
    def self.divmod(dividend, divisor)
      if one_limb?(divisor)
        whole = quotient(dividend, divisor)
        return [whole, subtract(dividend, multiply(whole, divisor))]
      end
      pair = divide_magnitudes(magnitude(dividend), magnitude(divisor))
      return pair unless negative?(dividend) || divisor._negative

      whole = pair._at(0)
      rest = negative?(dividend) ? negate(pair._at(1)) : pair._at(1)
      return [whole, rest] if Risc.same?(negative?(dividend), divisor._negative)

      Risc.same?(rest, 0) ? [negate(whole), 0] : [subtract(-1, whole), add(rest, divisor)]
    end

    # The divisor has two limbs or more. A long quotient is found half by half, and a quotient that is
    # shorter than its divisor from the tops of both numbers, so the work ends up in multiplication.
    signature %i[value value], :value
    def self.divide_magnitudes(dividend, divisor)
      return [0, dividend] if compare(dividend, divisor) < 0

      if short?(divisor)
        limbs = make_limbs(size(dividend))
        rest = divide_by_pair(Risc.address(limbs), dividend, divisor)
        return [from_limbs(false, limbs, size(dividend)), rest]
      end
      length = dividend._length - divisor._length
      if length <= 0 || (length == 1 && Risc.below?(top(dividend), top(divisor)))
        divide_once(dividend, divisor)
      elsif length < RECURSIVE_DIVISION_LENGTH || divisor._length < RECURSIVE_DIVISION_LENGTH
        divide_long(dividend, divisor)
      elsif length + 2 < divisor._length
        divide_tops(dividend, divisor, (divisor._length - length - 2) * Limbs::BITS)
      else
        divide_in_two(dividend, divisor, (length >> 1) * Limbs::BITS)
      end
    end

    signature %i[value], :word, inline: true
    def self.top(big) = Risc.peek_word(run(big), size(big) - Limbs::BYTES)

    # The quotient is one limb, which the leading bits tell nearly always, so nothing needs shifting.
    signature %i[value value], :value
    def self.divide_once(dividend, divisor)
      position = Risc.untag(magnitude_bits(divisor)) - Limbs::BITS
      leading = limb_at(divisor, position)
      upper = limb_at(dividend, position + Limbs::BITS)
      return divide_long(dividend, divisor) unless Risc.below?(upper, leading) && leading != -1

      whole = Limbs.divide_pair(upper, limb_at(dividend, position), leading + 1)
      rest = difference_of_multiples(dividend, 1, divisor, whole)
      until compare(rest, divisor) < 0
        rest = subtract(rest, divisor)
        whole += 1
      end
      [from_unsigned(whole), rest]
    end

    def self.divide_in_two(dividend, divisor, bits)
      upper = divide_magnitudes(dividend >> bits, divisor)
      lower = divide_magnitudes((upper._at(1) << bits) + low_bits(dividend, bits), divisor)
      [(upper._at(0) << bits) + lower._at(0), lower._at(1)]
    end

    # Leaving out the lowest `bits` bits makes the quotient at most one too large.
    def self.divide_tops(dividend, divisor, bits)
      pair = divide_magnitudes(dividend >> bits, divisor >> bits)
      whole = pair._at(0)
      rest = (pair._at(1) << bits) + low_bits(dividend, bits) - (whole * low_bits(divisor, bits))
      negative?(rest) ? [whole - 1, rest + divisor] : [whole, rest]
    end

    signature %i[value value], :value
    def self.divide_long(dividend, divisor)
      bytes = size(dividend)
      divisor_bytes = size(divisor)
      count = Risc.leading_zeros(Risc.peek_word(run(divisor), divisor_bytes - Limbs::BYTES))
      normal = make_limbs(divisor_bytes)
      rest = make_limbs(bytes + Limbs::BYTES)
      whole = make_limbs(bytes + Limbs::BYTES - divisor_bytes)
      window = Risc.address(rest)
      Limbs.shift_left(Risc.address(normal), run(divisor), divisor_bytes, count)
      Risc.poke_word(window, bytes, Limbs.shift_left(window, run(dividend), bytes, count))
      Limbs.divide(Risc.address(whole), window, bytes + Limbs::BYTES, Risc.address(normal), divisor_bytes)
      Limbs.shift_right(Risc.address(normal), window, divisor_bytes, count)
      [from_limbs(false, whole, bytes + Limbs::BYTES - divisor_bytes), from_limbs(false, normal, divisor_bytes)]
    end
  end
end
