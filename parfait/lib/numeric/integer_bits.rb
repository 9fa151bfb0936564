# frozen_string_literal: true

module Parfait
  # Integers of any size as strings of bits, in two's complement.
  module Integers
    LIMB_SHIFT = Risc::WORD_SHIFT + 3
    AND = 0
    OR = 1
    XOR = 2

    # The position above the highest bit of the magnitude.
    signature %i[value], :value
    def self.magnitude_bits(number)
      return Risc.tag(Risc.word(Limbs::BITS) - Risc.leading_zeros(low(number))) if Risc.small?(number)

      length = Risc.untag(number._length)
      from_word((length << LIMB_SHIFT) - Risc.leading_zeros(Risc.load_word(number._limbs, length - 1)))
    end

    # The position of the lowest bit that is set, in a number that is not zero.
    signature %i[value], :value
    def self.trailing_zeros(number)
      index = Risc.word(0)
      limb = low(number)
      while limb == 0
        index += 1
        limb = Risc.load_word(number._limbs, index)
      end
      from_word((index << LIMB_SHIFT) + Limbs::TOP_BIT - Risc.leading_zeros(limb & -limb))
    end

    # A limb's worth of a big Integer's magnitude, from any bit upward.
    signature %i[value word], :word
    def self.limb_at(big, position)
      index = position >> LIMB_SHIFT
      count = position & Limbs::TOP_BIT
      length = Risc.untag(big._length)
      return Risc.word(0) if index >= length

      limb = Risc.shift_right(Risc.load_word(big._limbs, index), count)
      index + 1 < length ? limb | Limbs.spill_right(Risc.load_word(big._limbs, index + 1), count) : limb
    end

    def self.low_bits(number, count)
      return bit_and(number, subtract(shift_left(1, count), 1)) if short?(number) || number._negative
      return number unless count < magnitude_bits(number)

      whole = Risc.untag(count) >> LIMB_SHIFT << Risc::WORD_SHIFT
      limbs = make_limbs(whole + Limbs::BYTES)
      Limbs.copy(Risc.address(limbs), run(number), whole)
      mask = (Risc.word(1) << (Risc.untag(count) & Limbs::TOP_BIT)) - 1
      Risc.poke_word(Risc.address(limbs), whole, Risc.peek_word(run(number), whole) & mask)
      from_limbs(false, limbs, whole + Limbs::BYTES)
    end

    # A short mask picks from the two lowest words of any number.
    signature %i[value value], :value
    def self.bit_and(left, right)
      if short?(right) && !negative?(right)
        from_pair(false, to_high_word(left) & high(right), to_word(left) & low(right))
      elsif short?(left) && !negative?(left)
        from_pair(false, high(left) & to_high_word(right), low(left) & to_word(right))
      else
        combine(left, right, AND)
      end
    end

    signature %i[value value], :value
    def self.bit_or(left, right)
      return combine(left, right, OR) unless short?(left) && short?(right)

      upper = to_high_word(left) | to_high_word(right)
      from_complement(negative?(left) || negative?(right), upper, to_word(left) | to_word(right))
    end

    signature %i[value value], :value
    def self.bit_xor(left, right)
      return combine(left, right, XOR) unless short?(left) && short?(right)

      upper = to_high_word(left) ^ to_high_word(right)
      from_complement(!Risc.same?(negative?(left), negative?(right)), upper, to_word(left) ^ to_word(right))
    end

    signature %i[value value word], :value
    def self.combine(left, right, operation)
      left = widen(left)
      right = widen(right)
      bytes = size(left) > size(right) ? size(left) : size(right)
      bytes = size(left) if operation == AND && !left._negative
      bytes = size(right) if operation == AND && !right._negative && size(right) < bytes
      limbs = complement(left, bytes)
      others = complement(right, bytes)
      last = bytes >> Risc::WORD_SHIFT
      index = Risc.word(0)
      while index <= last
        mine = Risc.load_word(limbs, index)
        theirs = Risc.load_word(others, index)
        limb = mine ^ theirs
        limb = operation == AND ? mine & theirs : mine | theirs if operation != XOR
        Risc.store_word(limbs, index, limb)
        index += 1
      end
      negative = Risc.load_word(limbs, last) < 0
      Limbs.negate(Risc.address(limbs), bytes + Limbs::BYTES) if negative
      from_limbs(negative, limbs, bytes + Limbs::BYTES)
    end

    # The lowest `bytes` bytes of the two's complement, and a limb more for the sign.
    signature %i[value word], :value
    def self.complement(big, bytes)
      limbs = Bytes.make(Risc.tag(bytes + Limbs::BYTES))
      Limbs.copy(Risc.address(limbs), run(big), size(big) < bytes ? size(big) : bytes)
      Limbs.negate(Risc.address(limbs), bytes + Limbs::BYTES) if big._negative
      limbs
    end

    signature %i[value value], :value
    def self.shift_left(number, distance)
      return shift_right(number, negate(distance)) if negative?(distance)
      return number if Risc.same?(number, 0)
      raise RangeError, "shift width too big" unless Risc.small?(distance)

      count = Risc.untag(distance)
      return shift_long_left(widen(number), count) unless count < PAIR_BITS && short?(number)

      bits = count & Limbs::TOP_BIT
      first = low(number) << bits
      second = (high(number) << bits) | Limbs.spill_left(low(number), bits)
      third = Limbs.spill_left(high(number), bits)
      return from_quad(negative?(number), third, second, first, 0) if count != bits

      third == 0 ? from_pair(negative?(number), second, first) : from_quad(negative?(number), 0, third, second, first)
    end

    signature %i[value word], :value
    def self.shift_long_left(big, count)
      skipped = count >> LIMB_SHIFT << Risc::WORD_SHIFT
      bytes = skipped + size(big) + Limbs::BYTES
      limbs = skipped == 0 ? make_limbs(bytes) : Bytes.make(Risc.tag(bytes))
      target = Risc.address(limbs) + skipped
      Risc.poke_word(target, size(big), Limbs.shift_left(target, run(big), size(big), count & Limbs::TOP_BIT))
      from_limbs(big._negative, limbs, bytes)
    end

    signature %i[value value], :value
    def self.shift_right(number, distance)
      return shift_left(number, negate(distance)) if negative?(distance)
      return negative?(number) ? -1 : 0 unless Risc.small?(distance)

      count = Risc.untag(distance)
      if Risc.small?(number)
        Risc.tag(Risc.untag(number) >> (count < Limbs::BITS ? count : Risc.word(Limbs::TOP_BIT)))
      elsif number._negative
        subtract(-1, shift_right(subtract(-1, number), distance))
      elsif count < Limbs::BITS && short?(number)
        lower = Risc.shift_right(low(number), count) | Limbs.spill_right(high(number), count)
        from_pair(false, Risc.shift_right(high(number), count), lower)
      else
        shift_long_right(number, count)
      end
    end

    signature %i[value word], :value
    def self.shift_long_right(big, count)
      skipped = count >> LIMB_SHIFT << Risc::WORD_SHIFT
      bytes = size(big) - skipped
      return from_pair(false, limb_at(big, count + Limbs::BITS), limb_at(big, count)) if bytes <= PAIR_BYTES

      limbs = make_limbs(bytes)
      Limbs.shift_right(Risc.address(limbs), run(big) + skipped, bytes, count & Limbs::TOP_BIT)
      from_limbs(false, limbs, bytes)
    end

    # One bit. Negation keeps the lowest set bit and the zeros under it, and flips the rest.
    def self.bit(number, position)
      return 0 if negative?(position)
      return shift_right(number, position) & 1 if Risc.small?(number) || !Risc.small?(position)

      found = Risc.tag(limb_at(number, Risc.untag(position)) & 1)
      number._negative && position > trailing_zeros(number) ? 1 - found : found
    end
  end
end
