# frozen_string_literal: true

module Parfait
  # Reads what String#dump wrote.
  class Undumper
    slots :dumped, :cursor, :undumped, :has_unicode, :has_high_byte

    def initialize(dumped)
      @dumped = dumped
      @cursor = 1
      @undumped = String._buffer(dumped._bytesize, dumped._encoding)
    end

    def read
      raise "non-ASCII character detected" unless @dumped._ascii?
      raise "string contains null byte" if @dumped._find_byte(0, 0)

      malformed if @dumped._bytesize < 2 || @dumped._byte(0) != 34
      until (byte = take) == 34
        raise "unterminated dumped string" if byte < 0

        byte == 92 ? read_escape : @undumped._append_byte(byte)
      end
      @cursor == @dumped._bytesize ? @undumped : read_encoding(@dumped._rest(@cursor).delete_prefix(".dup"))
    end

    def take = @dumped._peek_byte((@cursor += 1) - 1)

    def malformed
      raise "invalid dumped string; not wrapped with '\"' nor '\"...\".force_encoding(\"...\")' form"
    end

    def read_encoding(suffix)
      raise "dumped string contained Unicode escape but used force_encoding" if @has_unicode

      malformed unless suffix._starts_with?(".force_encoding(\"") && suffix._find_byte(34, 17) == suffix._bytesize - 2
      malformed unless suffix._ends_with?(")")
      encoding = Encoding._named(suffix._part(17, suffix._bytesize - 19))
      raise "dumped string has unknown encoding name" unless encoding

      @undumped._relabel(encoding._number)
    end

    def read_escape
      letter = take
      raise "invalid escape" if letter < 0
      return read_unicode if letter == 117
      return read_byte if letter == 120

      control = Escapes.control(letter)
      @undumped._append_byte(92) unless control || letter == 92 || letter == 34 || letter == 35
      @undumped._append_byte(control || letter)
    end

    def read_byte
      byte = read_hex(2, 2) or raise "invalid hex escape"
      @has_high_byte = true if byte >= 0x80
      raise "hex escape and Unicode escape are mixed" if @has_unicode && @has_high_byte

      @undumped._append_byte(byte)
    end

    def read_unicode
      raise "hex escape and Unicode escape are mixed" if @has_high_byte

      @has_unicode = true
      @undumped._relabel(Codec::UTF_8)
      return append_unicode(read_hex(4, 4)) unless @dumped._peek_byte(@cursor) == 123

      @cursor += 1
      until (byte = @dumped._peek_byte(@cursor)) == 125
        raise "unterminated Unicode escape" if byte < 0

        Ascii.space?(byte) ? @cursor += 1 : append_unicode(read_hex(1, 6))
      end
      @cursor += 1
    end

    def append_unicode(code)
      raise "invalid Unicode escape" unless code
      raise "invalid Unicode codepoint (too large)" if code > 0x10ffff
      raise "invalid Unicode codepoint" if Codec.surrogate?(code)

      @undumped._append_utf8(code)
    end

    def read_hex(fewest, most)
      value = count = 0
      while count < most && (digit = Ascii.hex_value(@dumped._peek_byte(@cursor)))
        value = (value * 16) + digit
        count += 1
        @cursor += 1
      end
      count < fewest ? nil : value
    end
  end
end
