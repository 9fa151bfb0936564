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

    signature %i[value value], :word, inline: true
    def self.at(bytes, offset) = Risc.address(bytes) + Risc.untag(offset)

    signature %i[word word word], :value, inline: false, allocates: false, checks_stack: false
    def self.move(to, from, length)
      if Risc.below?(to - from, length)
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
      while length >= 4 * Risc::WORD_BYTES
        Risc.poke_word(to, 0, Risc.peek_word(from))
        Risc.poke_word(to, Risc::WORD_BYTES, Risc.peek_word(from, Risc::WORD_BYTES))
        Risc.poke_word(to, 2 * Risc::WORD_BYTES, Risc.peek_word(from, 2 * Risc::WORD_BYTES))
        Risc.poke_word(to, 3 * Risc::WORD_BYTES, Risc.peek_word(from, 3 * Risc::WORD_BYTES))
        to += 4 * Risc::WORD_BYTES
        from += 4 * Risc::WORD_BYTES
        length -= 4 * Risc::WORD_BYTES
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
    def self.order(first, second, length)
      while length >= Risc::WORD_BYTES && Risc.peek_word(first) == Risc.peek_word(second)
        first += Risc::WORD_BYTES
        second += Risc::WORD_BYTES
        length -= Risc::WORD_BYTES
      end
      while length > 0
        difference = Risc.peek_u8(first) - Risc.peek_u8(second)
        return (difference >> 8) | 1 if difference != 0

        first += 1
        second += 1
        length -= 1
      end
      Risc.word(0)
    end

    signature %i[word word word], :value, allocates: false, checks_stack: false
    def self.fill(to, byte, length)
      stop = to + length
      pattern = byte * LOW_BITS
      while stop - to >= 4
        Risc.poke_u32(to, 0, pattern)
        to += 4
      end
      while to != stop
        Risc.poke_u8(to, 0, byte)
        to += 1
      end
      nil
    end

    # How many bytes at the start are ASCII.
    signature %i[word word], :word, allocates: false, checks_stack: false
    def self.ascii_length(start, length)
      index = Risc.word(0)
      index += 4 while length - index >= 4 && (Risc.peek_u32(start + index) & HIGH_BITS) == 0
      index += 1 while index < length && Risc.peek_u8(start + index) < 0x80
      index
    end

    # The index of the first such byte, or -1.
    signature %i[word word word], :word, inline: false, allocates: false, checks_stack: false
    def self.find_byte(start, length, byte)
      index = Risc.word(0)
      pattern = byte * LOW_BITS
      while length - index >= 4
        # Subtracting one from each byte borrows first at a byte that is zero.
        differences = Risc.peek_u32(start + index) ^ pattern
        break if ((differences - LOW_BITS) & ~differences & HIGH_BITS) != 0

        index += 4
      end
      while index < length
        return index if Risc.peek_u8(start + index) == byte

        index += 1
      end
      Risc.word(-1)
    end

    # The index of the first copy of a needle that is not empty, or -1.
    signature %i[word word word word], :word, inline: false, allocates: false
    def self.find(start, length, needle, needle_length)
      first = Risc.peek_u8(needle)
      last = needle_length - 1
      index = Risc.word(0)
      compared = Risc.word(0)
      while index + last < length
        found = find_byte(start + index, length - last - index, first)
        break if found < 0

        index += found
        if Risc.peek_u8(start + index + last) == Risc.peek_u8(needle + last)
          return index if last < 2 || order(start + index, needle, last) == 0

          compared += needle_length
          return find_by_hash(start, length, needle, needle_length) if (compared >> 3) > index + 64
        end
        index += 1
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
