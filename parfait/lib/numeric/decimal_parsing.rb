# frozen_string_literal: true

module Parfait
  # Strings to numbers. A strict reading takes the whole String or gives nil.
  module Decimal
    def self.parse_integer(string, base, strict)
      number = plain_number(string, false) if Risc.same?(base, 10) || Risc.same?(base, 0)
      return number if number

      scanner = NumberScanner.over(string)
      number = scanner.read_integer(base)
      return number || 0 unless strict

      scanner.finished? ? number : nil
    end

    def self.parse_float(string, strict)
      float = plain_number(string, true)
      return float if float

      scanner = NumberScanner.over(string)
      float = scanner.read_float(strict || scanner.sign?)
      return float || 0.0 unless strict

      scanner.finished? ? float : nil
    end

    # The value of a String that is just a few digits, perhaps with a minus and, for a Float, a point among them.
    # Otherwise nil.
    signature %i[value value], :value
    def self.plain_number(string, float)
      stop = Risc.untag(string._bytesize)
      negative = stop > 0 && Risc.load_u8(string._bytes, 0) == Digits::MINUS
      start = negative ? Risc.word(1) : Risc.word(0)
      return nil unless Risc.below?(stop - start - 1, Risc.word(19))
      return nil if !float && Risc.load_u8(string._bytes, start) == Digits::ZERO

      upper = Risc.word(0)
      lower = Risc.word(0)
      places = Risc.word(0)
      at = start - 1
      while (at += 1) < stop
        digit = Risc.load_u8(string._bytes, at) - Digits::ZERO
        if Risc.below?(digit, Risc.word(10))
          upper = (upper * 10) + Risc.multiply_add_high(lower, 10, digit, 0)
          lower = (lower * 10) + digit
        else
          return nil unless float && digit == NumberScanner::POINT - Digits::ZERO && places == 0
          return nil if at == start || (places = stop - at - 1) == 0
        end
      end
      return Integers.from_pair(negative, upper, lower) unless float

      magnitude = float(Integers.from_pair(false, upper, lower), Risc.tag(-places))
      negative ? -magnitude : magnitude
    end

    # The Float nearest to `number * 10**exponent`. If both are exact as doubles, one operation rounds right.
    def self.float(number, exponent)
      bits = Integers.magnitude_bits(number)
      if bits <= Float::MANT_DIG && exponent >= -EXACT_POWERS && exponent <= EXACT_POWERS
        scale = exact_power(Risc.untag(exponent < 0 ? -exponent : exponent))
        return Risc.box(exponent < 0 ? Integers.to_double(number) / scale : Integers.to_double(number) * scale)
      end
      return 0.0 if bits == 0 || bits + (3 * exponent) < Floats::LEAST_UNIT - 1
      return Float::INFINITY if exponent > Float::MAX_10_EXP

      (Scaling.float(number, Risc.untag(exponent)) if bits <= 64) ||
        Integers.ratio(number * numerator(0, exponent), numerator(0, -exponent))
    end
  end
end
