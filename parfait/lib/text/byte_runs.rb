# frozen_string_literal: true

module Parfait
  # Copying, comparing and searching runs of bytes. Offsets and lengths are small Integers, and nothing is checked.
  class Bytes
    # The two runs may overlap.
    def self.copy(to, to_offset, from, from_offset, length)
      ByteRuns.move(ByteRuns.at(to, to_offset), ByteRuns.at(from, from_offset), Risc.untag(length))
    end

    # -1, 0 or 1, as the first run sorts before, with or after the second.
    def self.compare(first, first_offset, second, second_offset, length)
      Risc.tag(ByteRuns.order(ByteRuns.at(first, first_offset), ByteRuns.at(second, second_offset), Risc.untag(length)))
    end
  end

  # The loops behind Bytes and String, a word at a time. They rely on the processor's unaligned loads and stores.
  module ByteRuns
    LOW_BITS = 0x01010101
    HIGH_BITS = 0x80808080
    # Up to here, a loop in line is quicker than a call.
    SHORT_BYTES = 96
    # From here, aligned runs are worth copying eight bytes at a time.
    LONG_BYTES = 512

    signature %i[value value], :word, inline: true
    def self.at(bytes, offset) = Risc.address(bytes) + Risc.untag(offset)

    # For runs that do not overlap. Copying the end twice spares a loop over single bytes.
    signature %i[word word word], :value, inline: true
    def self.copy(to, from, length)
      if length < 4
        return nil if length == 0

        Risc.poke_u8(to, 0, Risc.peek_u8(from))
        Risc.poke_u8(to + (length >> 1), 0, Risc.peek_u8(from + (length >> 1)))
        Risc.poke_u8(to + length, -1, Risc.peek_u8(from + length, -1))
      elsif length <= SHORT_BYTES
        Risc.poke_u32(to, 0, Risc.peek_u32(from))
        Risc.poke_u32(to + length, 0, Risc.peek_u32(from + length)) while (length -= 4) > 0
      else
        Risc.cold
        move(to, from, length)
      end
      nil
    end

    signature %i[word word word], :value, inline: false, allocates: false, checks_stack: false
    def self.move(to, from, length)
      if Risc.below?(to - from, length)
        while length >= 4 * Risc::WORD_BYTES
          length -= 4 * Risc::WORD_BYTES
          copy_four_words(to + length, from + length, 0)
        end
        while length >= Risc::WORD_BYTES
          length -= Risc::WORD_BYTES
          Risc.poke_word(to + length, 0, Risc.peek_word(from + length))
        end
        while length > 0
          length -= 1
          Risc.poke_u8(to + length, 0, Risc.peek_u8(from + length))
        end
        return nil
      end
      if length >= LONG_BYTES && ((to | from) & (Risc::WORD_BYTES - 1)) == 0
        done = ValueRuns.copy_blocks(to, from, length)
        to += done
        from += done
        length -= done
      end
      while length >= 16 * Risc::WORD_BYTES
        copy_four_words(to, from, 0)
        copy_four_words(to, from, 4 * Risc::WORD_BYTES)
        copy_four_words(to, from, 8 * Risc::WORD_BYTES)
        copy_four_words(to, from, 12 * Risc::WORD_BYTES)
        to += 16 * Risc::WORD_BYTES
        from += 16 * Risc::WORD_BYTES
        length -= 16 * Risc::WORD_BYTES
      end
      while length >= Risc::WORD_BYTES
        Risc.poke_word(to, 0, Risc.peek_word(from))
        to += Risc::WORD_BYTES
        from += Risc::WORD_BYTES
        length -= Risc::WORD_BYTES
      end
      while length > 0
        Risc.poke_u8(to, 0, Risc.peek_u8(from))
        to += 1
        from += 1
        length -= 1
      end
      nil
    end

    signature %i[word word word], :word, inline: false, allocates: false, checks_stack: false
    def self.order(first, second, length) = order_inline(first, second, length)

    signature %i[word word word], :word, inline: true
    def self.order_inline(first, second, length)
      index = Risc.word(0)
      index += 16 while length - index >= 16 && difference_of_sixteen(first + index, second + index) == 0
      index += 4 while length - index >= 4 && Risc.peek_u32(first + index) == Risc.peek_u32(second + index)
      while index < length
        difference = Risc.peek_u8(first + index) - Risc.peek_u8(second + index)
        return (difference >> 8) | 1 if difference != 0

        index += 1
      end
      Risc.word(0)
    end

    signature %i[word word], :word, inline: true
    def self.difference_of_sixteen(first, second)
      (Risc.peek_u32(first) ^ Risc.peek_u32(second)) | (Risc.peek_u32(first, 4) ^ Risc.peek_u32(second, 4)) |
        (Risc.peek_u32(first, 8) ^ Risc.peek_u32(second, 8)) | (Risc.peek_u32(first, 12) ^ Risc.peek_u32(second, 12))
    end

    # All four are read before any is written, so the runs may overlap either way.
    signature %i[word word word], :value, inline: true
    def self.copy_four_words(to, from, offset)
      first = Risc.peek_word(from, offset)
      second = Risc.peek_word(from, offset + Risc::WORD_BYTES)
      third = Risc.peek_word(from, offset + (2 * Risc::WORD_BYTES))
      fourth = Risc.peek_word(from, offset + (3 * Risc::WORD_BYTES))
      Risc.poke_word(to, offset, first)
      Risc.poke_word(to, offset + Risc::WORD_BYTES, second)
      Risc.poke_word(to, offset + (2 * Risc::WORD_BYTES), third)
      Risc.poke_word(to, offset + (3 * Risc::WORD_BYTES), fourth)
    end

    signature %i[word word word], :value, inline: true
    def self.fill(to, byte, length)
      stop = to + length
      pattern = byte * LOW_BITS
      while stop - to >= 32
        fill_sixteen(to, pattern)
        fill_sixteen(to + 16, pattern)
        to += 32
      end
      while stop - to >= 8
        Risc.poke_u32(to, 0, pattern)
        Risc.poke_u32(to, 4, pattern)
        to += 8
      end
      while to != stop
        Risc.poke_u8(to, 0, byte)
        to += 1
      end
      nil
    end

    # Repeats the eight bytes at an aligned address through all whole blocks, and says how many bytes those are.
    signature %i[word word], :word, inline: false, allocates: false, checks_stack: false
    def self.repeat_eight(start, length)
      eight = Risc.peek_double(start, 0)
      to = start
      while to != start + (length & -128)
        fill_thirty_two(to, eight)
        fill_thirty_two(to + 32, eight)
        fill_thirty_two(to + 64, eight)
        fill_thirty_two(to + 96, eight)
        to += 128
      end
      while to != start + (length & -32)
        fill_thirty_two(to, eight)
        to += 32
      end
      length & -32
    end

    signature %i[word double], :value, inline: true
    def self.fill_thirty_two(to, eight)
      Risc.poke_double(to, 0, eight)
      Risc.poke_double(to, 8, eight)
      Risc.poke_double(to, 16, eight)
      Risc.poke_double(to, 24, eight)
    end

    signature %i[word word], :value, inline: true
    def self.fill_sixteen(to, pattern)
      Risc.poke_u32(to, 0, pattern)
      Risc.poke_u32(to, 4, pattern)
      Risc.poke_u32(to, 8, pattern)
      Risc.poke_u32(to, 12, pattern)
    end

    signature %i[word word word], :value, inline: true
    def self.reverse(to, from, length)
      stop = to + length
      while stop - to >= 16
        Risc.poke_u32(stop, -4, swapped(Risc.peek_u32(from)))
        Risc.poke_u32(stop, -8, swapped(Risc.peek_u32(from, 4)))
        Risc.poke_u32(stop, -12, swapped(Risc.peek_u32(from, 8)))
        Risc.poke_u32(stop, -16, swapped(Risc.peek_u32(from, 12)))
        from += 16
        stop -= 16
      end
      while stop != to
        Risc.poke_u8(stop -= 1, 0, Risc.peek_u8(from))
        from += 1
      end
    end

    # Four bytes in the other order. Any bits above them mean nothing.
    signature %i[word], :word, inline: true
    def self.swapped(four)
      pairs = ((four & 0xff00ff) << 8) | (Risc.shift_right(four, 8) & 0xff00ff)
      (pairs << 16) | Risc.shift_right(pairs, 16)
    end

    # How many bytes at the start are ASCII.
    signature %i[word word], :word, inline: true
    def self.ascii_length(start, length)
      index = Risc.word(0)
      while length - index >= 8 && ((Risc.peek_u32(start + index) | Risc.peek_u32(start + index, 4)) & HIGH_BITS) == 0
        index += 8
      end
      index += 1 while index < length && Risc.peek_u8(start + index) < 0x80
      index
    end

    # Zero if none of four bytes is zero. If one is, the lowest bit of the answer lies in the first such.
    signature %i[word], :word, inline: true
    def self.zero_bytes(four) = borrows(four) & HIGH_BITS

    signature %i[word], :word, inline: true
    def self.borrows(four) = (four - LOW_BITS) & ~four

    signature %i[word], :word, inline: true
    def self.lowest_byte(bits) = (Risc.word(Risc::WORD_BITS - 1) - Risc.leading_zeros(bits & -bits)) >> 3

    # The index of the first such byte, or -1.
    signature %i[word word word], :word, inline: false, allocates: false, checks_stack: false
    def self.find_byte(start, length, byte) = find_byte_inline(start, length, byte)

    signature %i[word word word], :word, inline: true
    def self.find_byte_inline(start, length, byte)
      index = Risc.word(0)
      pattern = byte * LOW_BITS
      while index < length - 3
        found = zero_bytes(Risc.peek_u32(start + index) ^ pattern)
        return index + lowest_byte(found) if found != 0

        next if (index += 4) != SHORT_BYTES

        Risc.cold
        index += length_without(start + index, length - index, pattern)
      end
      while index < length
        return index if Risc.peek_u8(start + index) == byte

        index += 1
      end
      Risc.word(-1)
    end

    # Whether none of sixteen bytes is like those of `pattern`.
    signature %i[word word], :value, inline: true
    def self.lacks?(at, pattern)
      low = borrows(Risc.peek_u32(at) ^ pattern) | borrows(Risc.peek_u32(at, 4) ^ pattern)
      ((low | borrows(Risc.peek_u32(at, 8) ^ pattern) | borrows(Risc.peek_u32(at, 12) ^ pattern)) & HIGH_BITS) == 0
    end

    # How many bytes, in whole sixteens, come before the first that is like those of `pattern`.
    signature %i[word word word], :word, inline: false, allocates: false, checks_stack: false
    def self.length_without(start, length, pattern)
      at = start
      stop = start + (length & -16)
      at += 16 while at != stop && lacks?(at, pattern)
      at - start
    end

    # The index of the first copy of a needle that is not empty, or -1. It looks for both its ends at once.
    signature %i[word word word word], :word, inline: true
    def self.find_inline(start, length, needle, needle_length)
      return find_byte_inline(start, length, Risc.peek_u8(needle)) if needle_length == 1

      last = needle_length - 1
      firsts = Risc.peek_u8(needle) * LOW_BITS
      lasts = Risc.peek_u8(needle + last) * LOW_BITS
      at = start
      stop = start + length - last
      compared = Risc.word(0)
      while stop - at > 0
        if stop - at >= 4
          found = zero_bytes((Risc.peek_u32(at) ^ firsts) | (Risc.peek_u32(at + last) ^ lasts))
          next at += 4 if found == 0

          at += lowest_byte(found)
        end
        index = Risc.word(0)
        index += 1 while index <= last && Risc.peek_u8(at + index) == Risc.peek_u8(needle + index)
        return at - start if index > last

        at += 1
        next if (compared += index) >> 3 <= at - start + 64

        Risc.cold
        return find_by_hash(start, length, needle, needle_length)
      end
      Risc.word(-1)
    end

    # Rabin and Karp's search, for repetitive text on which comparing at each candidate would be quadratic.
    signature %i[word word word word], :word, inline: false, allocates: false
    def self.find_by_hash(start, length, needle, needle_length)
      wanted = Risc.word(0)
      window = Risc.word(0)
      weight = Risc.word(1)
      index = Risc.word(0)
      while index < needle_length
        wanted = (wanted * 16_777_619) + Risc.peek_u8(needle + index)
        window = (window * 16_777_619) + Risc.peek_u8(start + index)
        weight *= 16_777_619
        index += 1
      end
      until window == wanted && order(start + index - needle_length, needle, needle_length) == 0
        return Risc.word(-1) if index == length

        leaving = Risc.peek_u8(start + index - needle_length)
        window = (window * 16_777_619) + Risc.peek_u8(start + index) - (weight * leaving)
        index += 1
      end
      index - needle_length
    end
  end
end
