# frozen_string_literal: true

module Parfait
  # Powers, roots and common divisors of Integers.
  module Integers
    # Every Integer below this is exact as a double, and so is the whole part of its root.
    EXACT_ROOT_BITS = 52

    # The exponent is not negative.
    def self.power(base, exponent)
      return 1 if exponent.zero? || Risc.same?(base, 1)
      return base if base.zero? || Risc.same?(exponent, 1)
      return exponent.even? ? 1 : -1 if Risc.same?(base, -1)
      raise ArgumentError, "exponent is too large" unless Risc.small?((magnitude_bits(base) - 1) * exponent)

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
      if base.abs == 1
        denominator
      else
        Rationals.make(denominator < 0 ? -1 : 1, denominator.abs)
      end
    end

    # The exponent is not negative. Long exponents are taken four bits at a time.
    def self.power_modulo(base, exponent, modulus)
      base %= modulus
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

    def self.gcd(left, right)
      left = left.abs
      right = right.abs
      until one_limb?(left) && one_limb?(right)
        return left if right.zero?

        steps = short?(right) || left < right ? nil : leading_steps(left, right)
        rest = steps ? (left * steps._at(2)) + (right * steps._at(3)) : left % right
        left = steps ? (left * steps._at(0)) + (right * steps._at(1)) : right
        right = rest
      end
      from_unsigned(limb_gcd(low(left), low(right)))
    end

    signature %i[word word], :word
    def self.limb_gcd(left, right)
      while right != 0
        rest = left - (Risc.divide_unsigned(left, right) * right)
        left = right
        right = rest
      end
      left
    end

    # Lehmer's idea: the leading bits alone decide Euclid's first steps. Gives the matrix that does
    # them all at once, or nil if they decide none.
    signature %i[value value], :value
    def self.leading_steps(left, right)
      position = Risc.untag(magnitude_bits(left)) - Limbs::BITS + 3
      larger = limb_at(left, position)
      smaller = limb_at(right, position)
      a = Risc.word(1)
      b = Risc.word(0)
      c = Risc.word(0)
      d = Risc.word(1)
      while smaller + c != 0 && smaller + d != 0
        times = (larger + a) / (smaller + c)
        break if times != (larger + b) / (smaller + d)

        following = a - (times * c)
        a = c
        c = following
        following = b - (times * d)
        b = d
        d = following
        following = larger - (times * smaller)
        larger = smaller
        smaller = following
      end
      b == 0 ? nil : [Risc.tag(a), Risc.tag(b), Risc.tag(c), Risc.tag(d)]
    end
  end
end
