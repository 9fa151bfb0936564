# frozen_string_literal: true

module Parfait
  # How each encoding lays out its characters. A String knows its encoding by one of these indices.
  module Codec
    BINARY = 0
    UTF_8 = 1
    US_ASCII = 2
    UTF_16BE = 3
    UTF_16LE = 4
    UTF_32BE = 5
    UTF_32LE = 6
    # Ruby gives these four a name but no characters.
    UTF_16 = 7
    UTF_32 = 8
    UTF_7 = 9
    ISO_2022_JP = 10
    EUC_JP = 11
    SHIFT_JIS = 12
    WINDOWS_31J = 13
    # This and all after it have one byte to a character.
    ISO_8859_1 = 14
    # Of each encoding that is known only by name.
    LACKING = 255
    # In order of index. A message that names an encoding thus links no Encoding.
    NAMES = "ASCII-8BIT UTF-8 US-ASCII UTF-16BE UTF-16LE UTF-32BE UTF-32LE UTF-16 UTF-32 UTF-7 ISO-2022-JP EUC-JP " \
            "Shift_JIS Windows-31J ISO-8859-1 ISO-8859-2 ISO-8859-5 ISO-8859-7 ISO-8859-9 ISO-8859-15 ISO-8859-16 " \
            "Windows-1250 Windows-1251 Windows-1252 KOI8-R IBM866 ISO-8859-3 ISO-8859-4 ISO-8859-6 ISO-8859-8 " \
            "ISO-8859-10 ISO-8859-13 ISO-8859-14 Windows-1253 Windows-1254 Windows-1255 Windows-1256 Windows-1257 " \
            "Windows-874 IBM437 "

    def self.ascii_compatible?(encoding) = encoding < UTF_16BE || encoding > ISO_2022_JP
    def self.wide?(encoding) = encoding >= UTF_16BE && encoding <= UTF_32LE
    def self.dummy?(encoding) = encoding >= UTF_16 && encoding <= ISO_2022_JP
    def self.unicode?(encoding) = encoding == UTF_8 || wide?(encoding)
    def self.japanese?(encoding) = encoding >= EUC_JP && encoding <= WINDOWS_31J
    def self.single_byte?(encoding) = !unicode?(encoding) && !japanese?(encoding)
    def self.label_of(encoding) = encoding == BINARY ? "BINARY (ASCII-8BIT)" : name_of(encoding)

    def self.name_of(encoding)
      Risc.counting
      start = stop = -1
      while (encoding -= 1) >= -1
        start = stop + 1
        stop = NAMES._find_byte(32, start) || start
      end
      String._buffer(16, US_ASCII)._append_part(NAMES, start, stop - start)
    end

    # The width of the narrowest character.
    def self.unit(encoding)
      return 1 unless wide?(encoding)

      encoding < UTF_32BE ? 2 : 4
    end

    # The width of the character at a byte offset. If there is none, it is minus the number of bytes that could still
    # begin one.
    def self.width(string, at)
      encoding = string._encoding
      room = string._bytesize - at
      return Risc.tag(Utf8.width(ByteRuns.at(string._bytes, at), Risc.untag(room))) if encoding == UTF_8
      return string._byte(at) < 0x80 ? 1 : 0 if encoding == US_ASCII
      return wide_width(string, at, room) if wide?(encoding)
      return 1 if !japanese?(encoding) || string._byte(at) < 0x80

      encoding == EUC_JP ? euc_width(string, at, room) : shift_jis_width(string, at, room)
    end

    def self.wide_width(string, at, room)
      return -room if room < unit(string._encoding)

      if string._encoding >= UTF_32BE
        high = half(string, string._encoding == UTF_32BE ? at : at + 2)
        return high <= 0x10 && !surrogate?(decode(string, at, 4)) ? 4 : 0
      end
      first = half(string, at)
      return 2 unless surrogate?(first)
      return 0 if first >= 0xdc00
      return -room if room < 4

      half(string, at + 2) & 0xfc00 == 0xdc00 ? 4 : -2
    end

    def self.euc_width(string, at, room)
      lead = string._byte(at)
      return 0 unless lead == 0x8e || lead == 0x8f || (lead >= 0xa1 && lead <= 0xfe)

      wanted = lead == 0x8f ? 3 : 2
      seen = 1
      seen += 1 while seen < wanted && seen < room && string._byte(at + seen) >= 0xa1 && string._byte(at + seen) <= 0xfe
      seen == wanted ? seen : -seen
    end

    def self.shift_jis_width(string, at, room)
      lead = string._byte(at)
      return 1 if lead >= 0xa1 && lead <= 0xdf
      return 0 if lead == 0x80 || lead == 0xa0 || lead > 0xfc
      return -1 if room < 2

      trail = string._byte(at + 1)
      trail >= 0x40 && trail <= 0xfc && trail != 0x7f ? 2 : -1
    end

    def self.surrogate?(code) = code >= 0xd800 && code <= 0xdfff
    def self.big_endian?(encoding) = encoding == UTF_16BE || encoding == UTF_32BE

    def self.half(string, at)
      first = string._byte(at)
      second = string._byte(at + 1)
      big_endian?(string._encoding) ? (first << 8) | second : (second << 8) | first
    end

    # The code of a valid character.
    def self.decode(string, at, width)
      return string._byte(at) if width == 1

      encoding = string._encoding
      return Risc.tag(Utf8.decode(ByteRuns.at(string._bytes, at), Risc.untag(width))) if encoding == UTF_8

      if japanese?(encoding)
        code = (string._byte(at) << 8) | string._byte(at + 1)
        return width == 2 ? code : (code << 8) | string._byte(at + 2)
      end
      first = half(string, at)
      return first if width == 2

      second = half(string, at + 2)
      return 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff) if encoding < UTF_32BE

      encoding == UTF_32BE ? (first << 16) | second : (second << 16) | first
    end

    # Appends the character with a code, or gives nil if the string's encoding has none.
    def self.append(string, code)
      encoding = string._encoding
      return string._append_byte(code) if code < 0x80 && !wide?(encoding)
      return append_japanese(string, code) if japanese?(encoding)
      return code > 0xff || encoding == US_ASCII ? nil : string._append_byte(code) unless unicode?(encoding)
      return nil if code > 0x10ffff || surrogate?(code)
      return string._append_utf8(code) if encoding == UTF_8
      return append_half(append_half(string, code >> 16), code & 0xffff) if encoding == UTF_32BE
      return append_half(append_half(string, code & 0xffff), code >> 16) if encoding == UTF_32LE
      return append_half(string, code) if code < 0x10000

      append_half(append_half(string, 0xd7c0 + (code >> 10)), 0xdc00 + (code & 0x3ff))
    end

    def self.append_half(string, half)
      return string._append_byte(half >> 8)._append_byte(half & 0xff) if big_endian?(string._encoding)

      string._append_byte(half & 0xff)._append_byte(half >> 8)
    end

    def self.append_japanese(string, code)
      return nil if code > 0xffffff

      char = String._buffer(3, string._encoding)
      char._append_byte(code >> 16) if code > 0xffff
      char._append_byte((code >> 8) & 0xff) if code > 0xff
      char._append_byte(code & 0xff)
      width(char, 0) == char._bytesize ? string._append_part(char, 0, char._bytesize) : nil
    end

    # The String of one character, for any Integer; as `Integer#chr` gives it.
    def self.character(code, encoding)
      raise RangeError, "#{Integers.fixnum?(code) ? code : "bignum"} out of char range" if code >> 32 != 0

      char = append(String._buffer(4, encoding), code)
      return char if char
      raise RangeError, "#{code} out of char range" if code > (single_byte?(encoding) ? 0xff : 0x10ffff)

      raise RangeError, "invalid codepoint 0x#{code.to_s(16).upcase} in #{name_of(encoding)}"
    end

    def self.incompatible(first, second)
      raise Encoding::CompatibilityError, "incompatible character encodings: #{label_of(first)} and #{label_of(second)}"
    end
  end
end
