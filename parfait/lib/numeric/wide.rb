# frozen_string_literal: true

module Parfait
  # Arithmetic on Integers of up to two words, for the sends where inference expects some that are not small.
  #
  # Each method is inlined, and gives up on what it cannot do. A number is taken apart into a low word, a high word
  # and a sign, which is 0 or -1. That takes no branch, so the optimiser shares the work between uses, and drops it
  # altogether for a number that `Risc.pack` has just made. The word after a lone limb is padding in its cell.
  module Wide
    BITS = Risc::WORD_BITS
    # Stands in for the big form of a small Integer.
    NO_LIMBS = Integers.widen(0)

    # What `Risc.pack` calls for a number that is not small.
    signature %i[word word word], :value, inline: false, checks_stack: false
    def self.make(low, high, sign)
      return Integers.from_complement(true, high, low) if sign != 0

      Integers.wrap(false, Risc.choose(high == 0, 1, 2), Risc.two_words(low, high))
    end

    signature %i[value], :word, inline: true
    def self.flag(truth) = Risc.choose(truth, Risc.word(1), 0)

    signature %i[value], :value, inline: true
    def self.big(number) = Risc.choose(Risc.big?(number), number, NO_LIMBS)

    signature %i[value], :value, inline: true
    def self.fits?(number)
      short = Risc.choose(Risc.same?(big(number), number), flag(Risc.small_less?(big(number)._length, 3)), 0)
      Risc.part(number, 3, Risc.choose(Risc.small?(number), Risc.word(1), short)) != 0
    end

    signature %i[value], :word, inline: true
    def self.big_sign(number) = Risc.choose(Risc.same?(big(number)._negative, true), Risc.word(-1), 0)

    signature %i[value], :word, inline: true, speculates: true
    def self.sign(number)
      Risc.part(number, 2, Risc.choose(Risc.small?(number), Risc.untag(number) >> (BITS - 1), big_sign(number)))
    end

    signature %i[value], :word, inline: true, speculates: true
    def self.low(number)
      limb = (Risc.load_word(big(number)._limbs, 0) ^ big_sign(number)) - big_sign(number)
      Risc.part(number, 0, Risc.choose(Risc.small?(number), Risc.untag(number), limb))
    end

    signature %i[value], :word, inline: true, speculates: true
    def self.high(number)
      limbs = big(number)._limbs
      limb = Risc.choose(Risc.small_less?(big(number)._length, 2), 0, Risc.load_word(limbs, 1)) ^ big_sign(number)
      limb = Risc.choose(Risc.load_word(limbs, 0) == 0, limb - big_sign(number), limb)
      Risc.part(number, 1, Risc.choose(Risc.small?(number), Risc.untag(number) >> (BITS - 1), limb))
    end

    # As `bit_length`.
    signature %i[value], :word, inline: true
    def self.length(number)
      upper = high(number) ^ sign(number)
      unused = Risc.choose(upper == 0, Risc.leading_zeros(low(number) ^ sign(number)) + BITS, Risc.leading_zeros(upper))
      -unused + (2 * BITS)
    end

    signature %i[value value], :value, inline: true
    def self.add(left, right)
      lower = low(left) + low(right)
      partial = high(left) + high(right)
      upper = partial + flag(Risc.below?(lower, low(left)))
      top = sign(left) + sign(right) + flag(Risc.below?(partial, high(left))) + flag(Risc.below?(upper, partial))
      Risc.out_of_line unless Risc.below?(top + 1, 2)
      Risc.pack(lower, upper, top)
    end

    signature %i[value value], :value, inline: true
    def self.subtract(left, right)
      borrow = flag(Risc.below?(low(left), low(right)))
      partial = high(left) - high(right)
      top = sign(left) - sign(right) - flag(Risc.below?(high(left), high(right))) - flag(Risc.below?(partial, borrow))
      Risc.out_of_line unless Risc.below?(top + 1, 2)
      Risc.pack(low(left) - low(right), partial - borrow, top)
    end

    signature %i[value value], :word, inline: true
    def self.product_high(left, right)
      Risc.multiply_high(low(left), low(right)) + (low(left) * high(right)) + (high(left) * low(right))
    end

    signature %i[value value], :value, inline: true
    def self.multiply(left, right)
      signed = sign(left) | sign(right)
      Risc.out_of_line if length(left) + length(right) > (signed << 1) + (2 * BITS)
      upper = product_high(left, right)
      Risc.pack(low(left) * low(right), upper, (upper >> (BITS - 1)) & signed)
    end

    signature %i[value value], :value, inline: true
    def self.multiply_small(left, right)
      upper = product_high(left, right)
      Risc.pack(low(left) * low(right), upper, upper >> (BITS - 1))
    end

    signature %i[value value], :value, inline: true
    def self.both(left, right) = Risc.pack(low(left) & low(right), high(left) & high(right), sign(left) & sign(right))

    signature %i[value value], :value, inline: true
    def self.both_small(left, right)
      Risc.out_of_line if Risc.untag(right) < 0
      Risc.tag(low(left) & Risc.untag(right))
    end

    signature %i[value value], :value, inline: true
    def self.either(left, right) = Risc.pack(low(left) | low(right), high(left) | high(right), sign(left) | sign(right))

    signature %i[value value], :value, inline: true
    def self.differ(left, right) = Risc.pack(low(left) ^ low(right), high(left) ^ high(right), sign(left) ^ sign(right))

    signature %i[value], :value, inline: true
    def self.invert(number) = Risc.pack(~low(number), ~high(number), ~sign(number))

    # The lower word shifted right, with bits of the upper coming in. The count is less than a word's bits.
    signature %i[word word word], :word, inline: true
    def self.funnel(upper, lower, count) = Risc.shift_right(lower, count) | (upper << 1 << (count ^ (BITS - 1)))

    signature %i[value value], :value, inline: true
    def self.shift_right_small(number, count)
      Risc.out_of_line unless Risc.below?(Risc.untag(count), 2 * BITS)
      near = Risc.untag(count) < BITS
      bits = Risc.untag(count) & (BITS - 1)
      upper = funnel(sign(number), high(number), bits)
      lower = Risc.choose(near, funnel(high(number), low(number), bits), upper)
      Risc.pack(lower, Risc.choose(near, upper, sign(number)), sign(number))
    end

    signature %i[value value word], :value, inline: true
    def self.shifted_left(number, count, top)
      near = Risc.untag(count) < BITS
      bits = Risc.untag(count) & (BITS - 1)
      lower = low(number) << bits
      upper = (high(number) << bits) | Risc.shift_right(Risc.shift_right(low(number), 1), bits ^ (BITS - 1))
      Risc.pack(Risc.choose(near, lower, 0), Risc.choose(near, upper, lower), top)
    end

    signature %i[value value], :value, inline: true
    def self.shift_left_small(number, count)
      Risc.out_of_line unless Risc.below?(Risc.untag(count), 2 * BITS) && length(number) + Risc.untag(count) <= 2 * BITS
      shifted_left(number, count, sign(number))
    end

    # These four are right in their two lowest words, which is all that a mask leaves of them.
    signature %i[value value], :value, inline: true
    def self.wrapping_shift_left_small(number, count)
      Risc.out_of_line unless Risc.below?(Risc.untag(count), 2 * BITS)
      shifted_left(number, count, 0)
    end

    signature %i[value value], :value, inline: true
    def self.wrapping_multiply(left, right) = Risc.pack(low(left) * low(right), product_high(left, right), 0)

    signature %i[value value], :value, inline: true
    def self.wrapping_add(left, right)
      lower = low(left) + low(right)
      Risc.pack(lower, high(left) + high(right) + flag(Risc.below?(lower, low(left))), 0)
    end

    signature %i[value value], :value, inline: true
    def self.wrapping_subtract(left, right)
      Risc.pack(low(left) - low(right), high(left) - high(right) - flag(Risc.below?(low(left), low(right))), 0)
    end

    signature %i[word word], :word, inline: true
    def self.rest(dividend, divisor) = dividend - (Risc.divide_unsigned(dividend, divisor) * divisor)

    # Of a number that is not negative, by a word that is not zero.
    signature %i[value word], :word, inline: true
    def self.remainder(number, divisor)
      return rest(low(number), divisor) if high(number) == 0

      low(number) - (Limbs.divide_pair(rest(high(number), divisor), low(number), divisor) * divisor)
    end

    # Flipping the bits of a negative number before and after rounds its quotient down.
    signature %i[value value], :value, inline: true
    def self.divide_small(left, right)
      divisor = Risc.untag(right)
      Risc.out_of_line if divisor <= 0
      flip = sign(left)
      upper = high(left) ^ flip
      return Risc.pack(Risc.divide_unsigned(low(left) ^ flip, divisor) ^ flip, flip, flip) if upper == 0

      lower = Limbs.divide_pair(rest(upper, divisor), low(left) ^ flip, divisor)
      Risc.pack(lower ^ flip, Risc.divide_unsigned(upper, divisor) ^ flip, flip)
    end

    signature %i[value value], :value, inline: true
    def self.modulo_small(left, right)
      Risc.out_of_line if sign(left) != 0 || Risc.untag(right) <= 0
      Risc.tag(remainder(left, Risc.untag(right)))
    end

    signature %i[value value], :value, inline: true
    def self.modulo(left, right)
      Risc.out_of_line if sign(right) != 0 || (low(right) | high(right)) == 0
      lower = low(right) - 1
      upper = high(right) - flag(low(right) == 0)
      power_of_two = ((lower & low(right)) | (upper & high(right))) == 0
      return Risc.pack(low(left) & lower, high(left) & upper, 0) if power_of_two

      Risc.out_of_line if (sign(left) | high(right)) != 0
      Risc.pack(remainder(left, low(right)), 0, 0)
    end

    signature %i[value value], :value, inline: true
    def self.same?(left, right)
      ((low(left) ^ low(right)) | (high(left) ^ high(right)) | (sign(left) ^ sign(right))) == 0
    end

    signature %i[value value], :value, inline: true
    def self.less?(left, right)
      borrow = Risc.choose(high(left) == high(right), flag(Risc.below?(low(left), low(right))),
                           flag(Risc.below?(high(left), high(right))))
      sign(left) - sign(right) - borrow < 0
    end

    signature %i[value value], :value, inline: true
    def self.other?(left, right) = Risc.choose(same?(left, right), false, true)

    signature %i[value value], :value, inline: true
    def self.greater?(left, right) = less?(right, left)

    signature %i[value value], :value, inline: true
    def self.at_most?(left, right) = Risc.choose(less?(right, left), false, true)

    signature %i[value value], :value, inline: true
    def self.at_least?(left, right) = at_most?(right, left)

    signature %i[value], :value, inline: true
    def self.odd?(number) = (low(number) & 1) != 0

    signature %i[value], :value, inline: true
    def self.even?(number) = (low(number) & 1) == 0

    signature %i[value], :value, inline: true
    def self.zero?(number) = same?(number, 0)
  end
end
