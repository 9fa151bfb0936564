# frozen_string_literal: true

class String
  def to_i(base = 10)
    value = Risc.same?(base, 10) && _short_number(10)
    value || _to_integer(base)
  end

  def hex = _short_number(16) || Decimal.parse_integer(_check_ascii_compatible, 16, false)
  def oct = Decimal.parse_integer(_check_ascii_compatible, -8, false)
  def to_f = Decimal.parse_float(_check_ascii_compatible, false)

  def _to_integer(base)
    base = Convert.to_int32(base)
    raise ArgumentError, "invalid radix #{base}" if base < 0 || base == 1 || base > 36

    (base > 1 && base <= 16 && _short_number(base)) || Decimal.parse_integer(_check_ascii_compatible, base, false)
  end

  # The value of a String that starts with a few plain digits, which no letter or underscore follows; or else nil.
  def _short_number(base)
    return nil unless Texts.simple?(self)

    start = _peek_byte(0) == 45 ? Risc.word(1) : Risc.word(0)
    index = start
    value = Risc.word(0)
    while index < Risc.untag(@bytesize)
      digit = Risc.load_u8(@bytes, index) - 48
      break if digit < 0

      if digit > 9
        digit = ((digit + 48) | 32) - 87
        return nil if digit < 10
      end
      return nil if digit >= Risc.untag(base)
      return nil if value >= (Risc.same?(base, 10) ? Risc.word(Risc::SMALL_MAX / 10) : Risc.word(Risc::SMALL_MAX / 16))

      value = (value * Risc.untag(base)) + digit
      index += 1
    end
    return nil if index == start

    Risc.tag(start == 0 ? value : -value)
  end
end
