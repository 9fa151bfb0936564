# frozen_string_literal: true

module Parfait
  # The loops of `count`, `delete`, `squeeze` and `tr` on text whose bytes can stand for its characters.
  module ByteFilters
    LOW_SEVENS = 0x7f7f7f7f

    # A one in each of four bytes that is like those of `pattern`.
    signature %i[word word], :word, inline: true
    def self.alike(four, pattern)
      four ^= pattern
      Risc.shift_right(~(((four & LOW_SEVENS) + LOW_SEVENS) | four) & ByteRuns::HIGH_BITS, 7)
    end

    def self.count_byte(string, byte)
      pattern = Risc.untag(byte) * ByteRuns::LOW_BITS
      at = Risc.address(string._bytes)
      stop = at + Risc.untag(string._bytesize)
      total = Risc.word(0)
      while stop - at >= 16
        ones = alike(Risc.peek_u32(at), pattern) + alike(Risc.peek_u32(at, 4), pattern)
        ones += alike(Risc.peek_u32(at, 8), pattern) + alike(Risc.peek_u32(at, 12), pattern)
        total += ((ones * ByteRuns::LOW_BITS) >> 24) & 31
        at += 16
      end
      while at != stop
        total += 1 if Risc.peek_u8(at) == Risc.untag(byte)
        at += 1
      end
      Risc.tag(total)
    end

    # What a table has for each of four bytes.
    signature %i[word word], :word, inline: true
    def self.look_up(table, at)
      Risc.peek_u8(table + Risc.peek_u8(at)) | (Risc.peek_u8(table + Risc.peek_u8(at, 1)) << 8) |
        (Risc.peek_u8(table + Risc.peek_u8(at, 2)) << 16) | (Risc.peek_u8(table + Risc.peek_u8(at, 3)) << 24)
    end

    def self.count(string, table)
      at = Risc.address(string._bytes)
      stop = at + Risc.untag(string._bytesize)
      total = Risc.word(0)
      while stop - at >= 4
        total += ((look_up(Risc.address(table), at) * ByteRuns::LOW_BITS) >> 24) & 7
        at += 4
      end
      while at != stop
        total += Risc.load_u8(table, Risc.peek_u8(at))
        at += 1
      end
      Risc.tag(total)
    end

    def self.delete(string, table)
      bytes = SharedBytes.room_for(string._bytesize)
      to = Risc.address(bytes)
      from = Risc.address(string._bytes)
      stop = from + Risc.untag(string._bytesize)
      while from != stop
        Risc.poke_u8(to, 0, byte = Risc.peek_u8(from))
        from += 1
        to += Risc.load_u8(table, byte) ^ 1
      end
      like(string, bytes, Risc.tag(to - Risc.address(bytes)))
    end

    # Without a table it squeezes every byte. The String is not empty.
    def self.squeeze(string, table)
      bytes = SharedBytes.room_for(string._bytesize)
      from = Risc.address(string._bytes) + 1
      stop = from + Risc.untag(string._bytesize) - 1
      Risc.store_u8(bytes, 0, Risc.peek_u8(from, -1))
      to = Risc.address(bytes) + 1
      while from != stop
        if stop - from >= 4
          Risc.poke_u32(to, 0, four = Risc.peek_u32(from))
          repeats = ByteRuns.zero_bytes(four ^ Risc.peek_u32(from, -1))
          plain = repeats == 0 ? Risc.word(4) : ByteRuns.lowest_byte(repeats)
          from += plain
          to += plain
          next if repeats == 0
        end
        Risc.poke_u8(to, 0, byte = Risc.peek_u8(from))
        to += 1 unless byte == Risc.peek_u8(from, -1) && (table.nil? || Risc.load_u8(table, byte) != 0)
        from += 1
      end
      like(string, bytes, Risc.tag(to - Risc.address(bytes)))
    end

    # The table has the bits to flip in each byte.
    def self.flip(string, table)
      bytes = SharedBytes.room_for(string._bytesize)
      to = Risc.address(bytes)
      from = Risc.address(string._bytes)
      stop = from + Risc.untag(string._bytesize)
      while stop - from >= 4
        Risc.poke_u32(to, 0, Risc.peek_u32(from) ^ look_up(Risc.address(table), from))
        from += 4
        to += 4
      end
      while from != stop
        Risc.poke_u8(to, 0, Risc.peek_u8(from) ^ Risc.load_u8(table, Risc.peek_u8(from)))
        from += 1
        to += 1
      end
      like(string, bytes, string._bytesize)
    end

    def self.replace_byte(string, old, new)
      pattern = Risc.untag(old) * ByteRuns::LOW_BITS
      flips = Risc.untag(old ^ new)
      bytes = SharedBytes.room_for(string._bytesize)
      to = Risc.address(bytes)
      from = Risc.address(string._bytes)
      stop = from + Risc.untag(string._bytesize)
      while stop - from >= 8
        Risc.poke_u32(to, 0, Risc.peek_u32(from) ^ (alike(Risc.peek_u32(from), pattern) * flips))
        Risc.poke_u32(to, 4, Risc.peek_u32(from, 4) ^ (alike(Risc.peek_u32(from, 4), pattern) * flips))
        from += 8
        to += 8
      end
      while from != stop
        Risc.poke_u8(to, 0, Risc.peek_u8(from) == Risc.untag(old) ? Risc.untag(new) : Risc.peek_u8(from))
        from += 1
        to += 1
      end
      like(string, bytes, string._bytesize)
    end

    def self.like(string, bytes, length) = Texts.make(bytes, length, string._encoding, string._ascii || nil, true)
  end

  # One list of characters, for valid UTF-8. Its table answers for the characters of one and two bytes.
  class Utf8Selection
    SHORT_CODES = 0x800

    slots :wide_list, :short_answers

    # The empty second list keeps it apart from the other tables.
    def self.of(list) = ByteTables.recall(list, "") || ByteTables.remember(list, "", new(list))

    def initialize(list)
      @wide_list = CharList.new(list, true)
      @short_answers = ByteTables.build_selection(list, SHORT_CODES)
    end

    # Yields the offset and the width of each listed character.
    def _each_listed(string)
      table = @short_answers
      bytes = string._bytes
      size = Risc.untag(string._bytesize)
      at = Risc.word(0)
      while at < size
        width = Utf8.lead_width(code = Risc.load_u8(bytes, at))
        code = Utf8.decode(Risc.address(bytes) + at, width) if width > 1
        listed = code < SHORT_CODES ? Risc.load_u8(table, code) != 0 : @wide_list.include?(Risc.tag(code))
        yield Risc.tag(at), Risc.tag(width) if listed
        at += width
      end
    end
  end
end
