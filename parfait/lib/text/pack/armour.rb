# frozen_string_literal: true

module Parfait
  # The ways of writing bytes as ASCII text: Base64, uuencoding and quoted-printable.
  module Armour
    BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    PAD = 61

    # A count of zero means one line with no line break.
    def self.append_base64(out, text, count)
      return each_sextet(text, 0, text._bytesize) { |sextet| out._append_byte(base64_digit(sextet)) } if count == 0

      each_line(text, count) do |at, stop|
        each_sextet(text, at, stop) { |sextet| out._append_byte(base64_digit(sextet)) }
        out._append_byte(10)
      end
    end

    def self.base64_digit(sextet) = sextet ? BASE64._byte(sextet) : PAD

    def self.append_uuencoded(out, text, count)
      each_line(text, count > 63 ? 63 : count) do |at, stop|
        out._append_byte(32 + stop - at)
        each_sextet(text, at, stop) { |sextet| out._append_byte(sextet.nil? || sextet == 0 ? 96 : 32 + sextet) }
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

    # Yields four numbers of six bits for each three bytes, and nil for padding.
    def self.each_sextet(text, at, stop)
      while at < stop
        group = text._byte(at) << 16
        group |= text._byte(at + 1) << 8 if at + 1 < stop
        group |= text._byte(at + 2) if at + 2 < stop
        place = 0
        while place < 4
          yield place > stop - at ? nil : (group >> (18 - (place * 6))) & 63
          place += 1
        end
        at += 3
      end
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

    def self.base64_value(byte)
      if Ascii.upper?(byte) then byte - 65
      elsif Ascii.lower?(byte) then byte - 71
      elsif Ascii.digit?(byte) then byte + 4
      elsif byte == 43 then 62
      elsif byte == 47 then 63
      end
    end

    # Skips whatever is not a digit, and stops at padding that ends a group.
    def self.base64(text)
      out = String._buffer(text._bytesize * 3 / 4, Codec::BINARY)
      held = bits = 0
      text.each_byte do |byte|
        break if byte == PAD && (bits == 2 || bits == 4)

        value = base64_value(byte) or next
        held = ((held << 6) | value) & 0xfff
        out._append_byte((held >> (bits -= 8)) & 0xff) if (bits += 6) >= 8
      end
      out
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

    def self.uudecode_group(out, text, at)
      group = 0
      4.times do
        byte = text._peek_byte(at)
        digit = byte >= 0 && byte < 97 && byte != 13 && byte != 10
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
