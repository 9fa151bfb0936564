# frozen_string_literal: true

module Parfait
  # The flags, width and precision of one `format` directive, and the writing of a value under them.
  class FormatField
    LEFT = 1
    ZEROS = 2
    PLUS = 4
    SPACE = 8
    ALTERNATE = 16
    # A full stop has been read, though a negative `*` may have left no precision.
    STOP = 32
    WIDEST = (1 << 30) - 1

    slots :formatted, :field_flags, :field_width, :field_precision

    def reset
      @field_flags = 0
      @field_width = @field_precision = nil
    end

    def _flag?(flag) = (Risc.untag(@field_flags) & Risc.untag(flag)) != 0

    def flag(flag)
      raise ArgumentError, "flag after precision" if _flag?(STOP)
      raise ArgumentError, "flag after width" if @field_width

      @field_flags |= flag
    end

    def take_width(width)
      raise ArgumentError, "width given twice" if @field_width
      raise ArgumentError, "width after precision" if _flag?(STOP)

      @field_flags |= LEFT if width < 0
      @field_width = width < 0 ? -width : width
    end

    def expect_precision
      raise ArgumentError, "precision given twice" if _flag?(STOP)

      @field_flags |= STOP
    end

    def take_precision(precision) = @field_precision = precision < 0 ? nil : precision

    def percent
      raise ArgumentError, "invalid format character - %" if @field_flags != 0 || @field_width

      @formatted._append_byte(37)
    end

    def _write_text(string) = ShortFields.text(self, string) || any_text(string)

    # The whole String decides the encoding, though the precision may leave only ASCII of it.
    def any_text(string)
      return padded(string) unless @field_precision

      encoding = @formatted._encoding_with(string)
      padded(string._substring(0, @field_precision))
      @formatted._relabel(encoding)
    end

    def padded(string)
      return @formatted._append(string) unless @field_width

      spare = @field_width - (string._ascii ? string._bytesize : string.length)
      return @formatted._append(string)._append_bytes(32, spare) if _flag?(LEFT)

      @formatted._append_bytes(32, spare)._append(string)
    end

    def character(value)
      string = Convert.try_str(value)
      return padded(string.chr) if string

      code = Convert.to_int32(value)
      raise ArgumentError, "invalid character" if code < 0

      encoding = @formatted._encoding
      encoding = Codec::BINARY if encoding == Codec::US_ASCII && code > 0x7f && code <= 0xff
      char = Codec.append(String._buffer(4, encoding), code)
      raise ArgumentError, "invalid character" if !char && Codec.unicode?(encoding)

      padded(char || Codec.character(code, encoding))
    end

    def sign(negative)
      return "-" if negative
      return "+" if _flag?(PLUS)

      _flag?(SPACE) ? " " : ""
    end

    # Writes a sign or prefix, `fill` up to `fewest` digits, and the digits.
    def number(lead, digits, fewest, may_fill, fill = 48)
      filled = fewest > digits._bytesize ? fewest - digits._bytesize : 0
      spare = (@field_width || 0) - lead._bytesize - filled - digits._bytesize
      if spare > 0 && !_flag?(LEFT)
        may_fill && _flag?(ZEROS) ? filled += spare : @formatted._append_bytes(32, spare)
      end
      @formatted._append(lead) if lead._bytesize > 0
      @formatted._append_bytes(fill, filled)._append(digits)
      @formatted._append_bytes(32, spare) if _flag?(LEFT)
    end

    def _write_integer(value, base, upper)
      ShortFields.integer(self, value, base, upper) || any_integer(value, base, upper)
    end

    def any_integer(value, base, upper)
      value = Float === value ? value.to_i : Kernel.Integer(value) unless Integer === value
      return complement(value, base, upper) if value < 0 && base != 10 && !_flag?(PLUS | SPACE)

      fewest = @field_precision || 1
      magnitude = value < 0 ? -value : value
      digits = value == 0 ? "" : Digits.of(magnitude, base)
      lead = sign(value < 0)
      if _flag?(ALTERNATE) && base == 8
        fewest = digits._bytesize + 1 if fewest <= digits._bytesize
      elsif _flag?(ALTERNATE) && value != 0
        lead += prefix(base, upper)
      end
      number(lead, upper ? digits.upcase : digits, fewest, !@field_precision)
    end

    def prefix(base, upper)
      return upper ? "0X" : "0x" if base == 16
      return upper ? "0B" : "0b" if base == 2

      ""
    end

    # A negative number in two's complement, where ".." and one highest digit stand for the endless run of them.
    def complement(value, base, upper)
      bits = (base - 1).bit_length
      count = ((value.bit_length + bits - 1) / bits) + 1
      digits = (value + (1 << (count * bits))).to_s(base)
      digits = digits.upcase if upper
      lead = "#{prefix(base, upper) if _flag?(ALTERNATE)}.."
      number(lead, digits, (@field_precision || 0) - 2, !@field_precision, digits._byte(0))
    end

    def _write_real(value, letter)
      (Risc.same?(letter, 102) && ShortFields.fixed(self, value)) || any_real(value, letter)
    end

    def any_real(value, letter)
      return exact(value) if letter == 102 && (Integer === value || (!(Float === value) && Rational === value))

      value = Kernel.Float(value) unless Float === value
      size = Risc.abs(Risc.unbox(value))
      return number(sign(value < 0), value.nan? ? "NaN" : "Inf", 0, false) unless size <= Float::MAX

      lead = sign(Floats.signed?(Risc.unbox(value)))
      lead += letter == 65 ? "0X" : "0x" if letter | 32 == 97
      digits = RealDigits.of(Risc.box(size), letter | 32, @field_precision, _flag?(ALTERNATE))
      number(lead, letter < 97 ? digits.upcase : digits, 0, true)
    end

    # Integers and Rationals lose no digits to a Float.
    def exact(value)
      decimals = @field_precision || 6
      above = Rational === value ? value._top : value
      below = Rational === value ? value._bottom : 1
      scaled = ((above.abs * Integers.power(10, decimals)) + (below / 2)) / below
      digits = scaled.to_s
      shown = RealDigits.positional(digits, digits._bytesize - decimals, decimals, false)
      number(sign(above < 0), shown, 0, true)
    end
  end
end
