# frozen_string_literal: true

module Parfait
  # The ways of writing bytes as ASCII text: Base64, uuencoding and quoted-printable.
  module Armour
    # The sixty-four digits, and then the padding.
    BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
    UUENCODING = "`!\"\#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`"
    NOT_A_DIGIT = 0xff
    PAD = 61

    # A count of zero means one line with no line break.
    def self.append_base64(out, text, count)
      return append_sextets(out, text, 0, text._bytesize, BASE64) if count == 0

      each_line(text, count) do |at, stop|
        append_sextets(out, text, at, stop, BASE64)
        out._append_byte(10)
      end
    end

    def self.append_uuencoded(out, text, count)
      each_line(text, count > 63 ? 63 : count) do |at, stop|
        out._append_byte(32 + stop - at)
        append_sextets(out, text, at, stop, UUENCODING)
        out._append_byte(10)
      end
    end

    def self.each_line(text, count)
      length = count <= 2 ? 45 : count / 3 * 3
      at = 0
      while at < text._bytesize
        yield at, length < text._bytesize - at ? at + length : text._bytesize
        at += length
      end
    end

    # Writes four digits for each three bytes.
    def self.append_sextets(out, text, at, stop, alphabet)
      to = Texts.lengthen(out, Risc.untag((stop - at + 2) / 3 * 4))
      digits = Risc.address(alphabet._bytes)
      from = ByteRuns.at(text._bytes, at)
      left = Risc.untag(stop - at)
      while left >= 3
        write_group(to, digits, (Risc.peek_u8(from) << 16) | (Risc.peek_u8(from, 1) << 8) | Risc.peek_u8(from, 2))
        from += 3
        to += 4
        left -= 3
      end
      out._ascii ||= nil
      return if left == 0

      write_group(to, digits, (Risc.peek_u8(from) << 16) | (left == 2 ? Risc.peek_u8(from, 1) << 8 : Risc.word(0)))
      Risc.poke_u8(to, 2, Risc.peek_u8(digits, 64)) if left == 1
      Risc.poke_u8(to, 3, Risc.peek_u8(digits, 64))
    end

    signature %i[word word word], :value, inline: true
    def self.write_group(to, digits, group)
      Risc.poke_u8(to, 0, Risc.peek_u8(digits + (group >> 18)))
      Risc.poke_u8(to, 1, Risc.peek_u8(digits + ((group >> 12) & 63)))
      Risc.poke_u8(to, 2, Risc.peek_u8(digits + ((group >> 6) & 63)))
      Risc.poke_u8(to, 3, Risc.peek_u8(digits + (group & 63)))
    end

    def self.append_quoted(out, text, count)
      limit = count <= 1 ? 72 : count
      column = 0
      previous = -1
      text.each_byte do |byte|
        plain = byte == 9 || byte == 10 || (Ascii.printable?(byte) && byte != PAD)
        # White space at the end of a line would be lost.
        out._append_byte(PAD)._append_byte(10) if byte == 10 && (previous == 32 || previous == 9)
        plain ? out._append_byte(byte) : out._append_byte(PAD)._append_hex(byte, 2)
        column += plain ? 1 : 3
        column = 0 if byte == 10
        previous = byte
        next if column <= limit

        out._append_byte(PAD)._append_byte(previous = 10)
        column = 0
      end
      out._append_byte(PAD)._append_byte(10) if column > 0
    end

    def self.base64_values
      @base64_values ||= String._buffer(256, Codec::BINARY)._append_bytes(NOT_A_DIGIT, 256).tap do |values|
        64.times { |value| values._put_byte(BASE64._byte(value), value) }
      end
    end

    # Skips whatever is not a digit, and stops at padding that ends a group.
    def self.base64(text)
      values = base64_values._bytes
      bytes = SharedBytes.room_for(text._bytesize)
      to = Risc.address(bytes)
      from = Risc.address(text._bytes) - 1
      stop = ByteRuns.at(text._bytes, text._bytesize)
      held = Risc.word(0)
      bits = Risc.word(0)
      while (from += 1) != stop
        value = Risc.load_u8(values, Risc.peek_u8(from))
        if value == NOT_A_DIGIT
          break if Risc.peek_u8(from) == PAD && (bits == 2 || bits == 4)
        else
          held = (held << 6) | value
          next if (bits += 6) < 8

          Risc.poke_u8(to, 0, held >> (bits -= 8))
          to += 1
        end
      end
      String._from_bytes(bytes, Risc.tag(to - Risc.address(bytes)), Codec::BINARY)
    end

    def self.strict_base64(text)
      decoded = base64(text)
      canonical = String._buffer(text._bytesize, Codec::BINARY)
      append_base64(canonical, decoded, 0)
      canonical._same_bytes?(text) ? decoded : raise(ArgumentError, "invalid base64")
    end

    def self.uudecoded(text)
      limit = text._bytesize * 3 / 4
      out = String._buffer(limit, Codec::BINARY)
      at = 0
      while text._peek_byte(at) > 32 && text._byte(at) < 97
        stop = out._bytesize + ((text._byte(at) - 32) & 63)
        stop = limit if stop > limit
        at += 1
        at = uudecode_group(out, text, at) while out._bytesize < stop && at < text._bytesize
        out._bytesize < stop ? out._append_bytes(0, stop - out._bytesize) : out._truncate(stop)
        # A line may end with a checksum.
        at += 1 unless text._peek_byte(at) == 13 || text._peek_byte(at) == 10
        at += 1 if text._peek_byte(at) == 13
        at += 1 if text._peek_byte(at) == 10
      end
      out
    end

    def self.whole_uu_line?(line)
      line.count(" -`") == line._bytesize - 1 && line.end_with?("\n") && line._byte(0) > 32 &&
        line._bytesize == 2 + ((((line._byte(0) - 32) & 63) + 2) / 3 * 4)
    end

    def self.uudecode_group(out, text, at)
      group = 0
      4.times do
        byte = text._peek_byte(at)
        digit = byte >= 32 && byte < 97
        group = (group << 6) | (digit ? (byte - 32) & 63 : 0)
        at += 1 if digit
      end
      out._append_byte(group >> 16)._append_byte((group >> 8) & 0xff)._append_byte(group & 0xff)
      at
    end

    # From the first bad escape on, the text is kept as it is.
    def self.unquoted(text)
      out = String._buffer(text._bytesize, Codec::BINARY)
      at = 0
      while (sign = text._find_byte(PAD, at))
        out._append_part(text, at, sign - at)
        at = sign
        following = text._peek_byte(sign + 1) == 13 ? sign + 2 : sign + 1
        next at = following + 1 if text._peek_byte(following) == 10

        high = Ascii.hex_value(text._peek_byte(sign + 1))
        low = Ascii.hex_value(text._peek_byte(sign + 2))
        break unless high && low

        out._append_byte((high << 4) | low)
        at += 3
      end
      out._append_part(text, at, text._bytesize - at)
    end
  end
end
