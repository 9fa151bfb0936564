# frozen_string_literal: true

module Parfait
  # Products of runs of limbs.
  module Limbs
    KARATSUBA_SIZE = 28 * Risc::WORD_BYTES
    # Each level of Karatsuba's recursion needs a few limbs beyond its share of the scratch space.
    SCRATCH_MARGIN = 16 * Risc::WORD_BITS * Risc::WORD_BYTES

    # target = source * factor + over. Gives the limb that does not fit.
    signature %i[word word word word word], :word
    def self.scale(target, source, size, factor, over)
      at = size & BYTES
      over = scale_limb(target, source, 0, factor, over) if at != 0
      while at < size
        over = scale_limb(target, source, at + BYTES, factor, scale_limb(target, source, at, factor, over))
        at += 2 * BYTES
      end
      over
    end

    signature %i[word word word word word], :word, inline: true
    def self.scale_limb(target, source, at, factor, over)
      limb = Risc.peek_word(source, at)
      Risc.poke_word(target, at, (limb * factor) + over)
      Risc.multiply_add_high(limb, factor, over, 0)
    end

    # target += source * factor. Gives the limb that does not fit.
    signature %i[word word word word], :word
    def self.add_scaled(target, source, size, factor)
      over = Risc.word(0)
      at = size & BYTES
      over = add_product(target, source, 0, factor, over) if at != 0
      while at < size
        over = add_product(target, source, at + BYTES, factor, add_product(target, source, at, factor, over))
        at += 2 * BYTES
      end
      over
    end

    signature %i[word word word word word], :word, inline: true
    def self.add_product(target, source, at, factor, over)
      limb = Risc.peek_word(source, at)
      before = Risc.peek_word(target, at)
      Risc.poke_word(target, at, (limb * factor) + over + before)
      Risc.multiply_add_high(limb, factor, over, before)
    end

    # target -= source * factor. Gives the limb that is still owed.
    signature %i[word word word word], :word
    def self.subtract_scaled(target, source, size, factor)
      over = Risc.word(0)
      at = size & BYTES
      over = take_product(target, source, 0, factor, over) if at != 0
      while at < size
        over = take_product(target, source, at + BYTES, factor, take_product(target, source, at, factor, over))
        at += 2 * BYTES
      end
      over
    end

    # Subtracting from a number is adding to its complement.
    signature %i[word word word word word], :word, inline: true
    def self.take_product(target, source, at, factor, over)
      limb = Risc.peek_word(source, at)
      before = ~Risc.peek_word(target, at)
      Risc.poke_word(target, at, ~((limb * factor) + over + before))
      Risc.multiply_add_high(limb, factor, over, before)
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
