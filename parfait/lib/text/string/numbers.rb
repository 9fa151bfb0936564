# frozen_string_literal: true

class String
  def to_i(base = 10)
    base = Convert.to_index(base)
    raise ArgumentError, "invalid radix #{base}" if base < 0 || base == 1 || base > 36

    (base == 10 && _short_decimal) || Decimal.parse_integer(_check_ascii_compatible, base, false)
  end

  def hex = Decimal.parse_integer(_check_ascii_compatible, 16, false)
  def oct = Decimal.parse_integer(_check_ascii_compatible, -8, false)
  def to_f = Decimal.parse_float(_check_ascii_compatible, false)

  # The value of a String of nothing but digits that is sure to be a small Integer, or nil.
  def _short_decimal
    return nil if @bytesize > 9 || @encoding > Codec::US_ASCII

    value = Risc.word(0)
    index = Risc.word(0)
    while index < Risc.untag(@bytesize)
      digit = Risc.load_u8(@bytes, index) - 48
      return nil unless Risc.below?(digit, Risc.word(10))

      value = (value * 10) + digit
      index += 1
    end
    Risc.tag(value)
  end
end
