# frozen_string_literal: true

module Parfait
  # Products of runs of limbs.
  module Limbs
    KARATSUBA_SIZE = 24 * Risc::WORD_BYTES
    # Each level of Karatsuba's recursion needs a few limbs beyond its share of the scratch space.
    SCRATCH_MARGIN = 16 * Risc::WORD_BITS * Risc::WORD_BYTES

    # target = source * factor + over. Gives the limb that does not fit.
    signature %i[word word word word word], :word
    def self.scale(target, source, size, factor, over)
      at = Risc.word(0)
      while at < size
        limb = Risc.peek_word(source, at)
        low = (limb * factor) + over
        over = Risc.multiply_high(limb, factor) + carry(low, over)
        Risc.poke_word(target, at, low)
        at += BYTES
      end
      over
    end

    # target += source * factor. Gives the limb that does not fit.
    signature %i[word word word word], :word
    def self.add_scaled(target, source, size, factor)
      over = Risc.word(0)
      at = Risc.word(0)
      while at < size
        limb = Risc.peek_word(source, at)
        low = (limb * factor) + over
        over = Risc.multiply_high(limb, factor) + carry(low, over)
        sum = Risc.peek_word(target, at) + low
        over += carry(sum, low)
        Risc.poke_word(target, at, sum)
        at += BYTES
      end
      over
    end

    # target -= source * factor. Gives the limb that is still owed.
    signature %i[word word word word], :word
    def self.subtract_scaled(target, source, size, factor)
      over = Risc.word(0)
      at = Risc.word(0)
      while at < size
        limb = Risc.peek_word(source, at)
        low = (limb * factor) + over
        over = Risc.multiply_high(limb, factor) + carry(low, over)
        before = Risc.peek_word(target, at)
        over += carry(before, low)
        Risc.poke_word(target, at, before - low)
        at += BYTES
      end
      over
    end

    # How many bytes of scratch space `multiply` needs.
    signature %i[word word], :word
    def self.scratch_size(size, right_size)
      return Risc.word(0) if size < KARATSUBA_SIZE || right_size < KARATSUBA_SIZE

      ((size > right_size ? size : right_size) << 2) + SCRATCH_MARGIN
    end

    # Fills `size + right_size` bytes of a target that overlaps neither source.
    signature %i[word word word word word word], :value
    def self.multiply(target, left, size, right, right_size, scratch)
      return multiply(target, right, right_size, left, size, scratch) if size < right_size
      return multiply_by_rows(target, left, size, right, right_size) if right_size < KARATSUBA_SIZE

      half = (size + BYTES) >> Risc::WORD_SHIFT >> 1 << Risc::WORD_SHIFT
      return karatsuba(target, left, size, right, right_size, half, scratch) if right_size > half

      upper_size = size - half + right_size
      multiply(target, left, half, right, right_size, scratch)
      multiply(scratch, left + half, size - half, right, right_size, scratch + upper_size)
      add(target + half, scratch, upper_size, target + half, right_size)
      nil
    end

    signature %i[word word word word word], :value
    def self.multiply_by_rows(target, left, size, right, right_size)
      Risc.poke_word(target, size, scale(target, left, size, Risc.peek_word(right, 0), 0))
      at = Risc.word(BYTES)
      while at < right_size
        Risc.poke_word(target, size + at, add_scaled(target + at, left, size, Risc.peek_word(right, at)))
        at += BYTES
      end
      nil
    end

    # With both runs split at `half`, the middle term is (a0 + a1)(b0 + b1) - a0 b0 - a1 b1.
    signature %i[word word word word word word word], :value
    def self.karatsuba(target, left, size, right, right_size, half, scratch)
      total = size + right_size
      whole = half << 1
      multiply(target, left, half, right, half, scratch)
      multiply(target + whole, left + half, size - half, right + half, right_size - half, scratch)

      sum_size = half + BYTES
      right_sum = scratch + sum_size
      middle = right_sum + sum_size
      middle_size = sum_size << 1
      Risc.poke_word(scratch, half, add(scratch, left, half, left + half, size - half))
      Risc.poke_word(right_sum, half, add(right_sum, right, half, right + half, right_size - half))
      multiply(middle, scratch, sum_size, right_sum, sum_size, middle + middle_size)
      subtract(middle, middle, middle_size, target, whole)
      subtract(middle, middle, middle_size, target + whole, total - whole)
      add(target + half, target + half, total - half, middle, trim(middle, middle_size))
      nil
    end
  end
end
