# frozen_string_literal: true

module Parfait
  # UTF-8, over raw addresses.
  module Utf8
    # The width of the character at an address with `room` bytes left. If there is none, it is minus the number of
    # bytes that could still begin one, and so zero for a byte that begins nothing.
    signature %i[word word], :word, inline: true
    def self.width(start, room)
      lead = Risc.peek_u8(start)
      return Risc.word(1) if lead < 0x80
      return Risc.word(0) if lead < 0xc2 || lead > 0xf4

      # The second byte's range rules out overlong forms, surrogates and codes past U+10FFFF.
      low = Risc.word(0x80)
      high = Risc.word(0xbf)
      low = 0xa0 if lead == 0xe0
      low = 0x90 if lead == 0xf0
      high = 0x9f if lead == 0xed
      high = 0x8f if lead == 0xf4
      wanted = lead_width(lead)
      seen = Risc.word(1)
      while seen < wanted
        return -seen if seen == room

        byte = Risc.peek_u8(start + seen)
        return -seen if byte < low || byte > high

        low = 0x80
        high = 0xbf
        seen += 1
      end
      seen
    end

    # The width of a valid character, from its first byte.
    signature %i[word], :word, inline: true
    def self.lead_width(lead)
      return Risc.word(1) if lead < 0x80
      return Risc.word(2) if lead < 0xe0

      (lead >> 4) - 11
    end

    signature %i[word word], :word, inline: true
    def self.decode(start, width)
      code = Risc.peek_u8(start)
      return code if width == 1

      code &= Risc.word(0x7f) >> width
      index = Risc.word(1)
      while index < width
        code = (code << 6) | (Risc.peek_u8(start + index) & 0x3f)
        index += 1
      end
      code
    end

    # Writes up to six bytes, as `pack("U")` may need, and says how many.
    signature %i[word word], :word, allocates: false, checks_stack: false
    def self.encode(to, code)
      if code < 0x80
        Risc.poke_u8(to, 0, code)
        return Risc.word(1)
      end
      width = Risc.word(2)
      width += 1 while (code >> ((width * 5) + 1)) != 0
      index = width - 1
      while index > 0
        Risc.poke_u8(to + index, 0, (code & 0x3f) | 0x80)
        code >>= 6
        index -= 1
      end
      Risc.poke_u8(to, 0, code | (Risc.word(0xff00) >> width))
      width
    end

    # The number of characters, or -1 if the text is not valid.
    signature %i[word word], :word, allocates: false
    def self.validate(start, length)
      count = Risc.word(0)
      while length > 0
        step = ByteRuns.ascii_length(start, length)
        count += step
        if step < length
          found = width(start + step, length - step)
          return Risc.word(-1) if found <= 0

          step += found
          count += 1
        end
        start += step
        length -= step
      end
      count
    end

    # How many of the four bytes at an address begin a character.
    signature %i[word], :word, inline: true
    def self.leads(start)
      four = Risc.peek_u32(start)
      flags = (Risc.shift_right(~four, 7) | Risc.shift_right(four, 6)) & ByteRuns::LOW_BITS
      ((flags * ByteRuns::LOW_BITS) >> 24) & 7
    end

    # The number of characters in valid text.
    signature %i[word word], :word, allocates: false, checks_stack: false
    def self.count(start, length)
      total = Risc.word(0)
      while length >= 4
        length -= 4
        total += leads(start + length)
      end
      while length > 0
        length -= 1
        total += 1 if (Risc.peek_u8(start + length) & 0xc0) != 0x80
      end
      total
    end

    # How many bytes the first characters of valid text take.
    signature %i[word word word], :word, allocates: false, checks_stack: false
    def self.skip(start, length, characters)
      index = Risc.word(0)
      while characters >= 4 && length - index >= 4
        characters -= leads(start + index)
        index += 4
      end
      while index < length
        if (Risc.peek_u8(start + index) & 0xc0) != 0x80
          break if characters == 0

          characters -= 1
        end
        index += 1
      end
      index
    end
  end
end
