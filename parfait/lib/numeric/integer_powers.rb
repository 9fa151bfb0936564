# frozen_string_literal: true

module Parfait
  # Powers and roots of Integers.
  module Integers
    # Nil unless the power is small.
    signature %i[value value], :value, inline: false
    def self.small_power(base, exponent)
      bits = Risc.untag(exponent)
      power = 1
      while true
        power = small_product(power, base) if bits & 1 == 1
        return power if power.nil? || (bits >>= 1) == 0
        return nil unless (base = small_product(base, base))
      end
    end

    signature %i[value value], :value, inline: true
    def self.small_product(left, right)
      Risc.small_mul(left, right) { |product| return product }
      nil
    end

    # Every Integer below this is exact as a double, and so is the whole part of its root.
    EXACT_ROOT_BITS = 52

    # The exponent is not negative.
    def self.power(base, exponent)
      return shift_left(1, exponent) if Risc.same?(base, 2) && Risc.small?(exponent) && exponent >> 29 < 64
      return 1 if exponent.zero? || Risc.same?(base, 1)
      return base if base.zero? || Risc.same?(exponent, 1)
      return exponent.even? ? 1 : -1 if Risc.same?(base, -1)

      # No heap holds 2**35 bits.
      bits = (magnitude_bits(base) - 1) * exponent
      raise ArgumentError, "exponent is too large" unless Risc.small?(bits) && bits >> 29 < 64

      twos = trailing_zeros(base)
      odd = base >> twos
      result = odd
      position = magnitude_bits(exponent) - 1
      while position > 0
        position -= 1
        result *= result
        result *= odd if (exponent >> position).odd?
      end
      result << (twos * exponent)
    end

    # `base**-exponent`
    def self.inverse_power(base, exponent)
      divided_by_zero if base.zero?
      denominator = power(base, exponent)
      return denominator if base.abs == 1

      Rationals.make(denominator < 0 ? -1 : 1, denominator.abs)
    end

    # The exponent is not negative. Long exponents are taken four bits at a time.
    def self.power_modulo(base, exponent, modulus)
      base %= modulus
      return power_modulo_limb(low(base), exponent, low(modulus)) if one_limb?(modulus) && !negative?(modulus)

      position = magnitude_bits(exponent)
      width = position > 64 ? 4 : 1
      powers = [1, base]
      powers << (powers.last * base % modulus) while powers.size < 1 << width
      position += -position % width
      result = 1 % modulus
      window = 0
      while position > 0
        position -= 1
        result = result * result % modulus
        window = (window << 1) | bit(exponent, position)
        next unless window > 0 && position % width == 0

        result = result * powers._at(window) % modulus
        window = 0
      end
      result
    end

    signature %i[word value word], :value
    def self.power_modulo_limb(base, exponent, modulus)
      count = Risc.leading_zeros(modulus)
      normal = modulus << count
      inverse = Limbs.reciprocal(normal)
      result = modulus == 1 ? Risc.word(0) : Risc.word(1)
      position = Risc.untag(magnitude_bits(exponent))
      while position > 0
        position -= 1
        result = Risc.shift_right(Limbs.multiply_modulo(result << count, result, normal, inverse), count)
        bits = Risc.small?(exponent) ? Risc.untag(exponent) >> position : limb_at(exponent, position)
        next if (bits & 1) == 0

        result = Risc.shift_right(Limbs.multiply_modulo(result << count, base, normal, inverse), count)
      end
      from_unsigned(result)
    end

    # One step of Newton's method doubles the bits that the root of the upper half gets right.
    def self.square_root(number)
      bits = magnitude_bits(number)
      return Risc.tag(Risc.truncate(Risc.sqrt(to_double(number)))) if bits <= EXACT_ROOT_BITS

      dropped = (bits >> 2) - 1
      guess = square_root(number >> (2 * dropped)) + 1
      root = ((guess << dropped) + ((number >> dropped) / guess)) >> 1
      root -= 1 while root * root > number
      root
    end
  end
end
