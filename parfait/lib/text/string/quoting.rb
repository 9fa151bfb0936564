# frozen_string_literal: true

# Writing a String as a literal, and reading one back.
class String
  def inspect = _inspect

  def dump
    out = String._buffer(@bytesize + 2, Codec::US_ASCII)._append_byte(34)
    at = 0
    while (at = _append_unescaped(out, at)) < @bytesize
      byte = _byte(at)
      width = @encoding == Codec::UTF_8 ? _width(at) : 1
      if Escapes.append_short(out, byte, _peek_byte(at + 1)) then nil
      elsif Ascii.printable?(byte) then out._append_byte(byte)
      else Escapes.append_code(out, width > 1 ? _code_at(at) : byte, width > 1)
      end
      at += width
    end
    out._append_byte(34)
    return out._relabel(@encoding) if Codec.ascii_compatible?(@encoding)

    out._append(".dup.force_encoding(\"#{Codec.name_of(@encoding)}\")")._relabel(Codec::BINARY)
  end

  def undump = Undumper.new(_check_ascii_compatible).read

  def _inspect
    target = Encoding._for_inspect
    unicode = Codec.unicode?(@encoding)
    out = String._buffer(@bytesize + 2, target)._append_byte(34)
    at = 0
    while (at = _append_unescaped(out, at)) < @bytesize
      width = @ascii ? 1 : Codec.width(self, at)
      if width <= 0 || Codec.dummy?(@encoding)
        width = _width(at)
        width.times { |offset| Escapes.append_code(out, _byte(at + offset), false) }
      else
        code = Codec.decode(self, at, width)
        if code < 0x80 && Escapes.append_short(out, code, _ascii_at(at + width)) then nil
        elsif Ascii.printable?(code) then out._append_byte(code)
        elsif code >= 0x80 && @encoding == target && _printable?(code) then out._append_part(self, at, width)
        else Escapes.append_code(out, code, unicode)
        end
      end
      at += width
    end
    out._append_byte(34)
  end

  # Appends the run of ASCII that needs no thought, and answers where it ends.
  def _append_unescaped(out, at)
    return at unless Texts.simple?(self)

    from = ByteRuns.at(@bytes, at)
    left = Risc.untag(@bytesize) - Risc.untag(at)
    length = Risc.word(0)
    while length < left
      byte = Risc.peek_u8(from + length)
      break if !Risc.below?(byte - 32, Risc.word(95)) || byte == 92 || (byte | 1) == 35

      length += 1
    end
    Texts.append(out, from, length)
    at + Risc.tag(length)
  end

  # Whether a character past ASCII shows as itself.
  def _printable?(code)
    return Unicode.printable?(code) if Codec.unicode?(@encoding)

    Codec.japanese?(@encoding) || (@encoding >= Codec::ISO_8859_1 && code >= 0xa0)
  end
end

module Parfait
  # The backslash escapes of a double-quoted literal.
  module Escapes
    CONTROLS = "\a\b\t\n\v\f\r\e"
    LETTERS = "abtnvfre"

    # Appends the two-character escape of an ASCII character, or answers nil if it needs none or has none.
    def self.append_short(out, code, following)
      if code == 34 || code == 92 || (code == 35 && (following == 123 || following == 36 || following == 64))
        out._append_byte(92)._append_byte(code)
      elsif code < 32 && (index = CONTROLS._find_byte(code, 0))
        out._append_byte(92)._append_byte(LETTERS._byte(index))
      end
    end

    def self.append_code(out, code, unicode)
      out._append_byte(92)._append_byte(unicode ? 117 : 120)
      width = unicode ? 4 : 2
      return out._append_hex(code, width) if code >> (width * 4) == 0

      out._append_byte(123)._append_hex(code, width)._append_byte(125)
    end

    # The control character that a backslash and a letter stand for, or nil.
    def self.control(letter) = (index = LETTERS._find_byte(letter, 0)) && CONTROLS._byte(index)
  end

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
