# frozen_string_literal: true

module Parfait
  # Comparing, adding and multiplying Integers of any size.
  module Integers
    # Gives -1, 0 or 1.
    signature %i[value value], :value
    def self.compare(left, right)
      if Risc.small?(left)
        return right._negative ? 1 : -1 unless Risc.small?(right)
        return 0 if Risc.same?(left, right)

        return Risc.small_less?(left, right) ? -1 : 1
      end
      negative = left._negative
      return negative ? -1 : 1 if Risc.small?(right) || !Risc.same?(negative, right._negative)

      order = Limbs.compare(run(left), size(left), run(right), size(right))
      Risc.tag(negative ? -order : order)
    end

    signature %i[value], :value
    def self.negate(number)
      return from_word(-Risc.untag(number)) if Risc.small?(number)

      from_limbs(!number._negative, number._limbs, size(number))
    end

    signature %i[value], :value, inline: true
    def self.magnitude(number) = negative?(number) ? negate(number) : number

    signature %i[value value], :value, inline: true
    def self.add(left, right) = add_signed(left, right, negative?(right))

    signature %i[value value], :value, inline: true
    def self.subtract(left, right) = add_signed(left, right, !negative?(right))

    # Adds the magnitude of `right`, with the sign given.
    signature %i[value value value], :value
    def self.add_signed(left, right, right_negative)
      return add_long(widen(left), widen(right), right_negative) unless short?(left) && short?(right)

      negative = negative?(left)
      left_low = low(left)
      left_high = high(left)
      right_low = low(right)
      right_high = high(right)
      if Risc.same?(negative, right_negative)
        lower = left_low + right_low
        upper = left_high + right_high + Limbs.carry(lower, left_low)
        over = Risc.shift_right((left_high & right_high) | ((left_high | right_high) & ~upper), Limbs::TOP_BIT)
        over == 0 ? from_pair(negative, upper, lower) : from_quad(negative, 0, over, upper, lower)
      elsif Risc.below?(left_high, right_high) || (left_high == right_high && Risc.below?(left_low, right_low))
        from_pair(right_negative, right_high - left_high - Limbs.carry(right_low, left_low), right_low - left_low)
      else
        from_pair(negative, left_high - right_high - Limbs.carry(left_low, right_low), left_low - right_low)
      end
    end

    signature %i[value value value], :value
    def self.add_long(left, right, right_negative)
      negative = left._negative
      if Risc.same?(negative, right_negative)
        size(left) < size(right) ? add_magnitudes(negative, right, left) : add_magnitudes(negative, left, right)
      elsif Limbs.compare(run(left), size(left), run(right), size(right)) < 0
        subtract_magnitudes(right_negative, right, left)
      else
        subtract_magnitudes(negative, left, right)
      end
    end

    signature %i[value value value], :value
    def self.add_magnitudes(negative, longer, shorter)
      bytes = size(longer)
      limbs = make_limbs(bytes + Limbs::BYTES)
      target = Risc.address(limbs)
      Risc.poke_word(target, bytes, Limbs.add(target, run(longer), bytes, run(shorter), size(shorter)))
      from_limbs(negative, limbs, bytes + Limbs::BYTES)
    end

    signature %i[value value value], :value
    def self.subtract_magnitudes(negative, larger, smaller)
      bytes = size(larger)
      limbs = make_limbs(bytes)
      Limbs.subtract(Risc.address(limbs), run(larger), bytes, run(smaller), size(smaller))
      from_limbs(negative, limbs, bytes)
    end

    signature %i[value value], :value
    def self.multiply(left, right)
      negative = !Risc.same?(negative?(left), negative?(right))
      if one_limb?(left) && one_limb?(right)
        from_pair(negative, Risc.multiply_high(low(left), low(right)), low(left) * low(right))
      elsif short?(left) && short?(right)
        multiply_pairs(negative, high(left), low(left), high(right), low(right))
      elsif one_limb?(right)
        multiply_by_limb(negative, left, low(right))
      elsif one_limb?(left)
        multiply_by_limb(negative, right, low(left))
      else
        multiply_long(negative, left, right)
      end
    end

    signature %i[value word word word word], :value
    def self.multiply_pairs(negative, left_high, left_low, right_high, right_low)
      part = left_high * right_low
      second = Risc.multiply_high(left_low, right_low) + part
      third = Risc.multiply_high(left_high, right_low) + Limbs.carry(second, part)
      part = left_low * right_high
      second += part
      over = Risc.multiply_high(left_low, right_high) + Limbs.carry(second, part)
      third += over
      fourth = Risc.multiply_high(left_high, right_high) + Limbs.carry(third, over)
      part = left_high * right_high
      third += part
      from_quad(negative, fourth + Limbs.carry(third, part), third, second, left_low * right_low)
    end

    signature %i[value value word], :value
    def self.multiply_by_limb(negative, big, factor)
      bytes = size(big)
      limbs = make_limbs(bytes + Limbs::BYTES)
      target = Risc.address(limbs)
      Risc.poke_word(target, bytes, Limbs.scale(target, run(big), bytes, factor, 0))
      from_limbs(negative, limbs, bytes + Limbs::BYTES)
    end

    # `left * left_factor - right * right_factor`, for big magnitudes. The result is not negative.
    signature %i[value word value word], :value
    def self.difference_of_multiples(left, left_factor, right, right_factor)
      bytes = (size(left) > size(right) ? size(left) : size(right)) + Limbs::BYTES
      limbs = make_limbs(bytes)
      target = Risc.address(limbs)
      at = size(left)
      Risc.poke_word(target, at, 0)
      if left_factor == 1
        Limbs.copy(target, run(left), at)
      else
        Risc.poke_word(target, at, Limbs.scale(target, run(left), at, left_factor, 0))
      end
      Risc.poke_word(target, at, 0) while (at += Limbs::BYTES) < bytes
      owed = Limbs.subtract_scaled(target, run(right), size(right), right_factor)
      at = size(right)
      while owed != 0
        limb = Risc.peek_word(target, at)
        Risc.poke_word(target, at, limb - owed)
        owed = Limbs.carry(limb, owed)
        at += Limbs::BYTES
      end
      from_limbs(false, limbs, bytes)
    end

    signature %i[value value value], :value
    def self.multiply_long(negative, left, right)
      bytes = size(left) + size(right)
      return from_limbs(negative, Transform.multiply(left, right), bytes) if Transform.suits?(size(left), size(right))

      limbs = make_limbs(bytes)
      spare = Limbs.scratch_size(size(left), size(right))
      scratch = spare == 0 ? limbs : make_limbs(spare)
      Limbs.multiply(Risc.address(limbs), run(left), size(left), run(right), size(right), Risc.address(scratch))
      from_limbs(negative, limbs, bytes)
    end
  end
end
