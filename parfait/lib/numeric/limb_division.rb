# frozen_string_literal: true

module Parfait
  # Quotients of runs of limbs. A divisor is "normal" when its top bit is set.
  module Limbs
    HALF_BITS = Risc::WORD_BITS / 2
    HALF_MASK = (1 << HALF_BITS) - 1

    # The quotient of two limbs by one, where `high < divisor`.
    signature %i[word word word], :word
    def self.divide_pair(high, low, divisor)
      return Risc.divide_unsigned(low, divisor) if high == 0

      count = Risc.leading_zeros(divisor)
      divisor <<= count
      high = (high << count) | spill_left(low, count)
      low <<= count
      upper = divide_half(high, Risc.shift_right(low, HALF_BITS), divisor)
      rest = (high << HALF_BITS) + Risc.shift_right(low, HALF_BITS) - (upper * divisor)
      (upper << HALF_BITS) | divide_half(rest, low & HALF_MASK, divisor)
    end

    # The quotient of a limb and a half by a normal limb. The first guess is at most two too large.
    signature %i[word word word], :word, inline: true
    def self.divide_half(high, half, divisor)
      top = Risc.shift_right(divisor, HALF_BITS)
      guess = Risc.divide_unsigned(high, top)
      rest = ((high - (guess * top)) << HALF_BITS) | half
      owed = guess * (divisor & HALF_MASK)
      return guess unless Risc.below?(rest, owed)

      Risc.below?(divisor, owed - rest) ? guess - 2 : guess - 1
    end

    # With this, dividing by a normal limb takes two multiplications (Möller and Granlund, 2011).
    signature %i[word], :word
    def self.reciprocal(divisor) = divide_pair(~divisor, Risc.word(-1), divisor)

    signature %i[word word word word], :word, inline: true
    def self.divide_by_reciprocal(high, low, divisor, inverse)
      fraction = (high * inverse) + low
      guess = Risc.multiply_add_high(high, inverse, low, 0) + high + 1
      guess -= carry(fraction, low - (guess * divisor))
      return guess if Risc.below?(low - (guess * divisor), divisor)

      Risc.cold
      guess + 1
    end

    # `left` is below the normal modulus.
    signature %i[word word word word], :word, inline: true
    def self.multiply_modulo(left, right, modulus, inverse)
      (left * right) - (divide_by_reciprocal(Risc.multiply_high(left, right), left * right, modulus, inverse) * modulus)
    end

    # Divides a run that is not empty by one limb, and gives the remainder.
    signature %i[word word word word], :word
    def self.divide_by_limb(target, source, size, divisor)
      return divide_by_half(target, source, size, divisor) if Risc.below?(divisor - 2, Risc.word(HALF_MASK - 1))

      count = Risc.leading_zeros(divisor)
      divisor <<= count
      inverse = reciprocal(divisor)
      rest = Risc.word(0)
      while size > 0
        size -= BYTES
        limb = Risc.peek_word(source, size)
        low = limb << count
        digit = divide_by_reciprocal(rest | spill_left(limb, count), low, divisor, inverse)
        rest = low - (digit * divisor)
        Risc.poke_word(target, size, digit)
      end
      Risc.shift_right(rest, count)
    end

    # Half a limb at a time, no step needs more than a limb. The quotient of a limb by a constant is a product and a
    # shift (Granlund and Montgomery, 1994); the multiplier has one bit more than a limb, which is added separately.
    signature %i[word word word word], :word
    def self.divide_by_half(target, source, size, divisor)
      count = Risc.word(TOP_BIT) - Risc.leading_zeros(divisor - 1)
      multiplier = divide_pair((Risc.word(2) << count) - divisor, 0, divisor) + 1
      rest = Risc.word(0)
      while size > 0
        size -= BYTES
        limb = Risc.peek_word(source, size)
        part = (rest << HALF_BITS) | Risc.shift_right(limb, HALF_BITS)
        upper = divide_by_multiplier(part, multiplier, count) << HALF_BITS
        digit = upper + divide_by_multiplier(limb - (upper * divisor), multiplier, count)
        Risc.poke_word(target, size, digit)
        rest = limb - (digit * divisor)
      end
      rest
    end

    signature %i[word word word], :word, inline: true
    def self.divide_by_multiplier(limb, multiplier, count)
      high = Risc.multiply_high(limb, multiplier)
      Risc.shift_right(Risc.shift_right(limb - high, 1) + high, count)
    end

    signature %i[word word word], :word
    def self.remainder_by_limb(source, size, divisor)
      rest = Risc.word(0)
      while size > 0
        size -= BYTES
        limb = Risc.peek_word(source, size)
        rest = limb - (divide_pair(rest, limb, divisor) * divisor)
      end
      rest
    end

    # Knuth's algorithm D. The divisor is normal, has two limbs or more, and exceeds the top of
    # `rest`. Fills `size - divisor_size` bytes of the quotient, and leaves the remainder in `rest`.
    signature %i[word word word word word], :value
    def self.divide(quotient, rest, size, divisor, divisor_size)
      first = Risc.peek_word(divisor, divisor_size - BYTES)
      second = Risc.peek_word(divisor, divisor_size - BYTES - BYTES)
      inverse = reciprocal(first)
      at = size - divisor_size
      while at > 0
        at -= BYTES
        window = rest + at
        top = window + divisor_size
        digit = guess_digit(Risc.peek_word(top), Risc.peek_word(top, -BYTES), Risc.peek_word(top, -2 * BYTES),
                            first, second, inverse)
        if digit != 0 && subtract_scaled(window, divisor, divisor_size, digit) != Risc.peek_word(window, divisor_size)
          add(window, window, divisor_size, divisor, divisor_size)
          digit -= 1
        end
        Risc.poke_word(quotient, at, digit)
      end
      nil
    end

    # The quotient of three limbs by the divisor's first two. For the whole divisor it may be one too large.
    signature %i[word word word word word word], :word, inline: true
    def self.guess_digit(high, middle, low, first, second, inverse)
      digit = high == first ? Risc.word(-1) : divide_by_reciprocal(high, middle, first, inverse)
      rest = middle - (digit * first)
      overflowed = high == first && Risc.below?(rest, first)
      until overflowed
        owed = Risc.multiply_high(digit, second)
        break if Risc.below?(owed, rest) || (owed == rest && !Risc.below?(low, digit * second))

        digit -= 1
        rest += first
        overflowed = Risc.below?(rest, first)
      end
      digit
    end
  end
end
