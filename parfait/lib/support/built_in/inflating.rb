# frozen_string_literal: true

module Parfait
  # The inner loops of Zlib's Expander, and the canonical Huffman codes of RFC 1951.
  #
  # A code for reading is a String of 16-bit numbers: an entry for each value of the next few bits, or zero if the code
  # is longer; how many codes have each width; and the symbols in the order of their codes. An entry is a symbol above
  # the four bits of its width.
  module Inflating
    QUICK_BITS = 10
    TALLY = 2048
    SORTED = TALLY + 32
    TABLE_BYTES = SORTED + 640
    END_OF_BLOCK = 256
    NO_SYMBOL = 300
    # The longest match, and what copying it by fours may overrun.
    MARGIN = 264
    # The bytes that a symbol which starts at the end of the input may be read from.
    PADDING = 12

    # For each of the widths, its code as it is sent, above the four bits of that width.
    def self.codes(widths)
      following = first_codes(tally(widths, Bytes.make(32), 0), 0)
      codes = Array._with_capacity(widths._size)
      widths._each_own { |width| codes._push(Risc.same?(width, 0) ? 0 : next_code(following, Risc.untag(width))) }
      codes
    end

    # Counts the codes of each width in the 16-bit numbers from the byte `at`.
    signature %i[value value word], :value, inline: true
    def self.tally(widths, bytes, at)
      from = Array._address(widths, 0)
      stop = Array._address(widths, widths._size)
      while from != stop
        next if Risc.same?(width = Risc.peek_value(from += Risc::WORD_BYTES, -Risc::WORD_BYTES), 0)

        count = Risc.address(bytes) + at + (Risc.untag(width) << 1)
        Risc.poke_u16(count, 0, Risc.peek_u16(count) + 1)
      end
      bytes
    end

    # The first code of each width. That of width 16 is 2**16 if the code is complete.
    signature %i[value word], :value, inline: true
    def self.first_codes(bytes, at)
      codes = Bytes.make(17 * 4)
      width = Risc.word(0)
      while (width += 1) < 16
        count = Risc.peek_u16(Risc.address(bytes) + at + (width << 1))
        Risc.store_u32(codes, width + 1, (Risc.load_u32(codes, width) + count) << 1)
      end
      codes
    end

    signature %i[value word], :value, inline: true
    def self.next_code(following, width)
      code = Risc.load_u32(following, width)
      Risc.store_u32(following, width, code + 1)
      code = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555)
      code = ((code & 0x3333) << 2) | ((code >> 2) & 0x3333)
      code = ((code & 0x0f0f) << 4) | ((code >> 4) & 0x0f0f)
      code = ((code & 0xff) << 8) | (code >> 8)
      Risc.tag(((code >> (Risc.word(16) - width)) << 4) | width)
    end

    # Nil if the widths make no code.
    def self.table(widths)
      bytes = Bytes.unfilled(TABLE_BYTES)
      ByteRuns.fill(Risc.address(bytes) + TALLY, 0, SORTED - TALLY)
      following = first_codes(tally(widths, bytes, TALLY), TALLY)
      longest = Risc.word(15)
      longest -= 1 while longest > 0 && Risc.peek_u16(Risc.address(bytes) + (longest << 1), TALLY) == 0
      used = Risc.load_u32(following, 16)
      return nil if used > 1 << 16 || (used < 1 << 16 && longest > 1)

      period = longest < QUICK_BITS ? Risc.word(2) << longest : Risc.word(TALLY)
      enter_all(Risc.address(bytes), widths, following, period)
      sort(Risc.address(bytes), widths) if longest > QUICK_BITS
      String._from_bytes(bytes, TABLE_BYTES, Codec::BINARY)
    end

    # The entries repeat after `period` bytes, and copying them is quicker than entering each.
    signature %i[word value value word], :value, inline: true
    def self.enter_all(table, widths, following, period)
      period = 16 if period < 16
      ByteRuns.fill(table, 0, period)
      first = Array._address(widths, 0)
      at = first
      stop = Array._address(widths, widths._size)
      while at != stop
        width = Risc.untag(Risc.peek_value(at += Risc::WORD_BYTES, -Risc::WORD_BYTES))
        next if width == 0 || width > QUICK_BITS

        enter(table, Risc.untag(next_code(following, width)), ((at - first) >> Risc::WORD_SHIFT) - 1, period)
      end
      while period < TALLY
        ValueRuns.copy(table + period, table, period >> Risc::WORD_SHIFT)
        period <<= 1
      end
    end

    signature %i[word word word word], :value, inline: true
    def self.enter(table, code, symbol, period)
      width = code & 15
      at = (code >> 4) << 1
      while at < period
        Risc.poke_u16(table + at, 0, (symbol << 4) | width)
        at += Risc.word(2) << width
      end
    end

    signature %i[word value], :value, inline: true
    def self.sort(table, widths)
      places = Bytes.make(32)
      at = Risc.word(0)
      while (at += 1) < 15
        Risc.store_u16(places, at + 1, Risc.load_u16(places, at) + Risc.peek_u16(table + (at << 1), TALLY))
      end
      symbol = Risc.word(-1)
      while (symbol += 1) < Risc.untag(widths._size)
        next if (at = Risc.untag(widths._at(Risc.tag(symbol)))) == 0

        Risc.poke_u16(table + (Risc.load_u16(places, at) << 1), SORTED, symbol)
        Risc.store_u16(places, at, Risc.load_u16(places, at) + 1)
      end
    end

    # The entry for the code that `ahead` starts with.
    def self.entry(table, ahead) = Risc.tag(find(Risc.address(table._bytes), Risc.untag(ahead)))

    signature %i[word word], :word, inline: true
    def self.find(table, ahead)
      entry = Risc.peek_u16(table + ((ahead << 1) & (TALLY - 1)))
      return entry if entry != 0

      Risc.cold
      find_long(table, ahead)
    end

    # `code` is counted from the first code of its width.
    signature %i[word word], :word, inline: false, allocates: false, checks_stack: false
    def self.find_long(table, ahead)
      code = passed = width = Risc.word(0)
      while (width += 1) < 16
        count = Risc.peek_u16(table + (width << 1), TALLY)
        code = (code << 1) | (ahead & 1)
        return (Risc.peek_u16(table + ((passed + code) << 1), SORTED) << 4) | width if code < count

        code -= count
        passed += count
        ahead >>= 1
      end
      Risc.word((NO_SYMBOL << 4) | 1)
    end

    # At least seventeen bits from the offset `bit`, with zeros for those past the end.
    def self.peek(input, bit)
      at = Risc.untag(bit) >> 3
      left = Risc.untag(input._bytesize) - at
      return Risc.tag(ahead_of(Risc.address(input._bytes), Risc.untag(bit)) & 0x1ffff) if left >= 4

      bits = Risc.word(0)
      bits = (bits << 8) | Risc.load_u8(input._bytes, at + left) while (left -= 1) >= 0
      Risc.tag(bits >> (Risc.untag(bit) & 7))
    end

    # At least the next 25 bits.
    signature %i[word word], :word, inline: true
    def self.ahead_of(input, bit) = Risc.shift_right(Risc.peek_u32(input + (bit >> 3)), bit & 7)

    # Adds a block's bytes to `output`, from the offset `start` in the bits of `input`. Gives the offset after the last
    # whole symbol, and then true at the block's end, nil if the input ran out, or a complaint.
    def self.expand(input, start, output, symbols, distances)
      ByteRuns.fill(ByteRuns.at(input._reserve(PADDING)._bytes, input._bytesize), 0, PADDING)
      result = [start, false]
      while Risc.same?(result._at(1), false)
        output._reserve(output._bytesize + (4 * MARGIN)) unless Texts.room?(output, 2 * MARGIN)
        fill(result, input, output, Risc.address(symbols._bytes), Risc.address(distances._bytes))
      end
      output._ascii = nil
      result
    end

    # The outcome is false if the output needs more room.
    signature %i[value value value word word], :value, inline: false
    def self.fill(result, input, output, symbols, distances)
      from = Risc.address(input._bytes)
      limit = Risc.untag(input._bytesize) << 3
      first = Risc.address(output._bytes)
      to = first + Risc.untag(output._bytesize)
      last = first + Risc.untag(Risc.capacity(output._bytes)) - MARGIN
      mark = Risc.untag(result._at(0))
      bit = mark
      outcome = false
      while Risc.below?(to, last)
        entry = find(symbols, ahead = ahead_of(from, mark))
        bit = mark + (entry & 15)
        if entry < END_OF_BLOCK << 4 && bit <= limit
          Risc.poke_u8(to, 0, entry >> 4)
          to += 1
        else
          code = (entry >> 4) - 257
          break outcome = code < 0 || "invalid literal/length code" unless Risc.below?(code, Risc.word(29))

          extra = code < 8 || code == 28 ? Risc.word(0) : (code >> 2) - 1
          length = code == 28 ? Risc.word(255) : excess(code, extra, 2, Risc.shift_right(ahead, entry & 15))
          entry = find(distances, ahead_of(from, bit += extra))
          bit += entry & 15
          break outcome = "invalid distance code" if (code = entry >> 4) > 29

          extra = code < 4 ? Risc.word(0) : (code >> 1) - 1
          distance = excess(code, extra, 1, ahead_of(from, bit)) + 1
          break outcome = "invalid distance too far back" if (bit += extra) > limit || distance > to - first

          to = repeat(to, distance, length + 3)
        end
        mark = bit
      end
      # Whatever went past the end of the input is taken back.
      outcome = nil if outcome && bit > limit
      output._bytesize = Risc.tag(to - first)
      result._put(0, Risc.tag(outcome ? bit : mark))
      result._put(1, outcome)
    end

    signature %i[word word word word], :word, inline: true
    def self.excess(code, extra, kept, ahead)
      ((code - (extra << kept)) << extra) | (ahead & ((Risc.word(1) << extra) - 1))
    end

    # Gives the address after the copy.
    signature %i[word word word], :word, inline: true
    def self.repeat(to, distance, length)
      stop = to + length
      step = distance < 4 ? distance : Risc.word(4)
      while Risc.below?(to, stop)
        Risc.poke_u32(to, 0, Risc.peek_u32(to - distance))
        to += step
      end
      stop
    end
  end
end
