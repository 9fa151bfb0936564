# frozen_string_literal: true

module Parfait
  # Arithmetic on runs of limbs: unsigned words in memory, least significant first.
  #
  # A run is an address and a size in bytes, so a part of one is found by adding. Nothing here
  # allocates. A target may be one of the sources unless a method says otherwise.
  module Limbs
    BYTES = Risc::WORD_BYTES
    BITS = Risc::WORD_BITS
    TOP_BIT = Risc::WORD_BITS - 1

    # One if the addition of `addend` that gave `sum` wrapped around, else zero.
    signature %i[word word], :word, inline: true
    def self.carry(sum, addend) = Risc.shift_right((~sum & addend) | ((~sum | addend) & (sum - addend)), TOP_BIT)

    # The bits that leave a limb when it is shifted left by `count`, which may be zero.
    signature %i[word word], :word, inline: true
    def self.spill_left(limb, count) = Risc.shift_right(Risc.shift_right(limb, 1), count ^ TOP_BIT)

    signature %i[word word], :word, inline: true
    def self.spill_right(limb, count) = limb << 1 << (count ^ TOP_BIT)

    signature %i[word word word], :value, inline: false
    def self.copy(target, source, size) = ValueRuns.copy(target, source, size >> Risc::WORD_SHIFT)

    # The size of a run without the zeros at its top.
    signature %i[word word], :word, inline: true
    def self.trim(source, size)
      size -= BYTES while size > 0 && Risc.peek_word(source, size - BYTES) == 0
      size
    end

    # Gives -1, 0 or 1 for two runs with no zero at the top.
    signature %i[word word word word], :word
    def self.compare(left, size, right, right_size)
      return size < right_size ? Risc.word(-1) : Risc.word(1) if size != right_size

      while size > 0
        size -= BYTES
        mine = Risc.peek_word(left, size)
        theirs = Risc.peek_word(right, size)
        return Risc.below?(mine, theirs) ? Risc.word(-1) : Risc.word(1) if mine != theirs
      end
      Risc.word(0)
    end

    # Adds a run to one that is at least as long, and gives the carry.
    signature %i[word word word word word], :word
    def self.add(target, left, size, right, right_size)
      over = Risc.word(0)
      at = right_size & BYTES
      over = add_limb(target, left, right, 0, over) if at != 0
      while at < right_size
        over = add_limb(target, left, right, at + BYTES, add_limb(target, left, right, at, over))
        at += 2 * BYTES
      end
      while at < size && over != 0
        sum = Risc.peek_word(left, at) + 1
        over = Risc.word(0) if sum != 0
        Risc.poke_word(target, at, sum)
        at += BYTES
      end
      copy(target + at, left + at, size - at) if target != left
      over
    end

    signature %i[word word word word word], :word, inline: true
    def self.add_limb(target, left, right, at, over)
      mine = Risc.peek_word(left, at)
      theirs = Risc.peek_word(right, at)
      sum = mine + theirs + over
      Risc.poke_word(target, at, sum)
      Risc.shift_right((mine & theirs) | ((mine | theirs) & ~sum), TOP_BIT)
    end

    # Subtracts a run from one that is at least as long, and gives the borrow.
    signature %i[word word word word word], :word
    def self.subtract(target, left, size, right, right_size)
      borrow = Risc.word(0)
      at = right_size & BYTES
      borrow = subtract_limb(target, left, right, 0, borrow) if at != 0
      while at < right_size
        borrow = subtract_limb(target, left, right, at + BYTES, subtract_limb(target, left, right, at, borrow))
        at += 2 * BYTES
      end
      while at < size && borrow != 0
        mine = Risc.peek_word(left, at)
        borrow = Risc.word(0) if mine != 0
        Risc.poke_word(target, at, mine - 1)
        at += BYTES
      end
      copy(target + at, left + at, size - at) if target != left
      borrow
    end

    signature %i[word word word word word], :word, inline: true
    def self.subtract_limb(target, left, right, at, borrow)
      mine = Risc.peek_word(left, at)
      theirs = Risc.peek_word(right, at)
      difference = mine - theirs - borrow
      Risc.poke_word(target, at, difference)
      Risc.shift_right((theirs & difference) | ((theirs | difference) & ~mine), TOP_BIT)
    end

    # Replaces a run by its two's complement.
    signature %i[word word], :value
    def self.negate(target, size)
      over = Risc.word(1)
      at = Risc.word(0)
      while at < size
        limb = ~Risc.peek_word(target, at) + over
        over = Risc.word(0) if limb != 0
        Risc.poke_word(target, at, limb)
        at += BYTES
      end
      nil
    end

    # Shifts by less than a limb, and gives the bits that leave the top. A multiplication is both halves of a shift.
    signature %i[word word word word], :word
    def self.shift_left(target, source, size, count)
      spilled = Risc.word(0)
      factor = Risc.word(1) << count
      at = Risc.word(0)
      while at < size
        limb = Risc.peek_word(source, at)
        Risc.poke_word(target, at, (limb * factor) + spilled)
        spilled = Risc.multiply_high(limb, factor)
        at += BYTES
      end
      spilled
    end

    signature %i[word word word word], :value
    def self.shift_right(target, source, size, count)
      return copy(target, source, size) if count == 0

      spilled = Risc.word(0)
      factor = Risc.word(1) << (Risc.word(BITS) - count)
      while size > 0
        size -= BYTES
        limb = Risc.peek_word(source, size)
        Risc.poke_word(target, size, Risc.multiply_high(limb, factor) | spilled)
        spilled = limb * factor
      end
      nil
    end
  end
end
