# frozen_string_literal: true

module Parfait
  # Greatest common divisors.
  #
  # A *step* is a matrix `[a, b, c, d]` of determinant 1 or -1, which takes two numbers to `a x + b y` and `c x + d y`.
  # Any such step keeps their common divisors, so one that is guessed from leading bits can cost time but no more.
  module Integers
    # From this many limbs, steps are found by recursion, and the work ends up in multiplication.
    RECURSIVE_GCD_LENGTH = 600
    # Up to this many bits, the recursion takes its steps a limb at a time.
    HALVING_BITS = 40 * Risc::WORD_BITS

    signature %i[value value], :value
    def self.gcd(left, right)
      return long_gcd(magnitude(left), magnitude(right)) unless one_limb?(left) && one_limb?(right)

      common = limb_gcd(low(left), low(right))
      Risc.below?(common, Risc::SMALL_MAX) ? Risc.tag(common) : from_unsigned(common)
    end

    def self.long_gcd(left, right)
      until one_limb?(left) && one_limb?(right)
        return left if right.zero?

        pair = short?(right) || left < right ? nil : closer_pair(left, right)
        rest = pair ? pair._at(1) : left % right
        left = pair ? pair._at(0) : right
        right = rest
      end
      gcd(left, right)
    end

    # Two smaller numbers with the same common divisors, or nil if it takes a division to find them.
    def self.closer_pair(left, right)
      if right._length < RECURSIVE_GCD_LENGTH
        step = leading_steps(left, right)
        return step && [small_row(step, 0, left, right), small_row(step, 2, left, right)]
      end
      dropped = magnitude_bits(left) * 2 / 3
      step = halving_step(left >> dropped, right >> dropped)
      pair = [row(step, 0, left, right).abs, row(step, 2, left, right).abs]
      pair.max < left ? pair.minmax.reverse! : nil
    end

    def self.row(step, first, left, right) = (step._at(first) * left) + (step._at(first + 1) * right)

    # The same for a step of `leading_steps`, whose rows each have one entry of either sign.
    def self.small_row(step, first, left, right)
      mine = Risc.untag(step._at(first))
      theirs = Risc.untag(step._at(first + 1))
      return difference_of_multiples(right, theirs, left, -mine) if theirs > 0

      difference_of_multiples(left, mine, right, -theirs)
    end

    # A step that takes `left >= right >= 0` to numbers of a little over half as many bits.
    def self.halving_step(left, right)
      bits = magnitude_bits(left)
      target = (bits / 2) + (2 * Limbs::BITS)
      total = [1, 0, 0, 1]
      while magnitude_bits(right) > target
        step = trial_step(left, right, bits, target)
        pair = step && ordered_pair(step, left, right)
        pair = ordered_pair(step = [0, 1, 1, -(left / right)], left, right) unless pair && pair._at(0) < left
        left, right = pair
        total = [row(step, 0, total._at(0), total._at(2)), row(step, 0, total._at(1), total._at(3)),
                 row(step, 2, total._at(0), total._at(2)), row(step, 2, total._at(1), total._at(3))]
      end
      total
    end

    def self.trial_step(left, right, bits, target)
      length = magnitude_bits(left)
      kept = Array._smaller(bits / 2, 2 * (length - target))
      return leading_steps(left, right) if bits <= HALVING_BITS || kept < 8 * Limbs::BITS

      halving_step(left >> (length - kept), right >> (length - kept))
    end

    # Takes a step, after changing it so that the results are in descending order and not negative.
    def self.ordered_pair(step, left, right)
      pair = [0, 2].map do |first|
        number = row(step, first, left, right)
        step[first, 2] = [-step._at(first), -step._at(first + 1)] if number < 0
        number.abs
      end
      return pair unless pair._at(0) < pair._at(1)

      step.rotate!(2)
      pair.reverse!
    end

    signature %i[word word], :word, inline: true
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
