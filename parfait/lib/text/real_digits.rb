# frozen_string_literal: true

module Parfait
  # The digits of a finite Float that is not negative, in each of C's notations.
  module RealDigits
    def self.of(value, letter, precision, alternate)
      return hexadecimal(value, precision, alternate) if letter == 97

      precision ||= 6
      return general(value, precision == 0 ? 1 : precision, alternate) if letter == 103

      digits, point = if Floats.zero?(Risc.unbox(value)) then ["0", 1]
                      elsif letter == 102 then Decimal.fixed(value, precision)
                      else Decimal.significant(value, precision + 1)
                      end
      letter == 102 ? positional(digits, point, precision, alternate) : scientific(digits, point, precision, alternate)
    end

    def self.general(value, count, alternate)
      digits, point = value == 0 ? ["0", 1] : Decimal.significant(value, count)
      shown = alternate ? count : digits._bytesize
      return scientific(digits, point, shown - 1, alternate) if point < -3 || point > count

      positional(digits, point, shown > point ? shown - point : 0, alternate)
    end

    # `point` of the digits come before the decimal point. Those beyond either end are zeros.
    def self.positional(digits, point, decimals, alternate)
      whole = point > 0 ? Risc.untag(point) : Risc.word(1)
      bytes = SharedBytes.room_for(Risc.tag(whole) + decimals + 8)
      to = Risc.address(bytes) + whole
      Decimal.copy_digits(to - whole, digits, Risc.untag(point) - whole, Risc.untag(point))
      Risc.poke_u8(to, 0, NumberScanner::POINT)
      Decimal.copy_digits(to + 1, digits, Risc.untag(point), Risc.untag(point) + Risc.untag(decimals))
      length = decimals > 0 || alternate ? Risc.tag(whole) + 1 + decimals : Risc.tag(whole)
      Texts.make(bytes, length, Codec::US_ASCII, true, true)
    end

    def self.scientific(digits, point, decimals, alternate)
      exponent = point - 1
      out = positional(digits, 1, decimals, alternate)._append(exponent < 0 ? "e-" : "e+")
      exponent = -exponent if exponent < 0
      (exponent < 10 ? out._append("0") : out)._append_integer(exponent)
    end

    def self.hexadecimal(value, precision, alternate)
      fraction, exponent = value == 0 ? [0.0, 1] : Math.frexp(value)
      mantissa = Math.ldexp(fraction, 53).to_i
      if precision && precision < 13
        unit = 1 << ((13 - precision) * 4)
        mantissa = (mantissa + (unit >> 1) - (mantissa & unit == 0 ? 1 : 0)) & -unit
        exponent += 1 if mantissa.bit_length > 53
        mantissa >>= 1 if mantissa.bit_length > 53
      end
      digits = mantissa.to_s(16)
      decimals = precision || digits._bytesize - 1
      decimals -= 1 while !precision && decimals > 0 && digits._byte(decimals) == 48
      positional(digits, 1, decimals, alternate)._append(exponent < 1 ? "p" : "p+")._append((exponent - 1).to_s)
    end
  end
end
