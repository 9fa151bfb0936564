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
end
