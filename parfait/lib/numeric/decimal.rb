# frozen_string_literal: true

module Parfait
  # Floats to decimal digits.
  #
  # `shortest`, `fixed` and `significant` take a finite Float and give `[digits, point]` for its
  # magnitude, which is `0.digits * 10**point`. The digits end in no zero, but see `even_half`; zero itself
  # is `["0", 1]`.
  module Decimal
    # The largest power of ten that is exact as a double.
    EXACT_POWERS = 22
    # CRuby finds up to this many digits with doubles.
    QUICK_DIGITS = 14

    def self.power_of_ten(count)
      return Integers.power(10, count) if count > 40

      powers = (@powers ||= [1])
      powers._push(powers.last * 10) while powers.size <= count
      powers._at(count)
    end

    def self.exact_powers
      powers = Bytes.make((EXACT_POWERS + 1) * 8)
      power = Risc.double(1.0)
      count = Risc.word(0)
      while count <= EXACT_POWERS
        Risc.store_double(powers, count, power)
        power *= 10.0
        count += 1
      end
      powers
    end

    POWERS = exact_powers

    # `count` is at most EXACT_POWERS.
    signature %i[word], :double, inline: true
    def self.exact_power(count) = Risc.load_double(POWERS, count)

    # What `Float#to_s` gives.
    def self.float_text(float)
      text = Texts.make(Texts.blank(24), 0, Codec::US_ASCII, true, true)
      return text._append("NaN") if Floats.nan?(Risc.unbox(float))

      text._append_byte(Digits::MINUS) if Floats.signed?(Risc.unbox(float))
      return text._append("Infinity") unless Floats.finite?(Risc.unbox(float))

      pair = shortest(float)
      point = pair._at(1)
      return append_plain(text, pair._at(0), point) if point > -4 && point <= (pair._at(0)._bytesize > point ? 16 : 15)

      append_plain(text, pair._at(0), 1)._append(point > 0 ? "e+" : "e-")
      exponent = (point - 1).abs
      text._append("0") if exponent < 10
      text._append(Digits.decimal(exponent))
    end

    # Writes at least one digit on each side of the point.
    def self.append_plain(text, digits, places)
      count = Risc.untag(digits._bytesize)
      point = Risc.untag(places)
      whole = point > 0 ? point : Risc.word(1)
      decimals = count > point ? count - point : Risc.word(1)
      to = Texts.lengthen(text, whole + 1 + decimals)
      copy_digits(to, digits, point - whole, point)
      Risc.poke_u8(to + whole, 0, NumberScanner::POINT)
      copy_digits(to + whole + 1, digits, point, point + decimals)
      text
    end

    # Those beyond either end are zeros.
    signature %i[word value word word], :value, inline: true
    def self.copy_digits(to, digits, index, stop)
      from = Risc.address(digits._bytes)
      count = Risc.untag(digits._bytesize)
      to -= index
      while index != stop
        Risc.poke_u8(to, index, Risc.below?(index, count) ? Risc.peek_u8(from, index) : Risc.word(Digits::ZERO))
        index += 1
      end
    end

    # The fewest digits that read back as the same Float, and of those the nearest.
    def self.shortest(float)
      double = Risc.abs(Risc.unbox(float))
      return pair(0, 0) if Floats.zero?(double)

      # This leaves at most 15 digits, and two such numbers never read back as one Float.
      places = 14 - floor_log10(Floats.exponent(double))
      if places >= 0 && places <= EXACT_POWERS
        scale = exact_power(Risc.untag(places))
        whole = (double * scale) + Floats::ROUNDER - Floats::ROUNDER
        return whole_pair(whole, Risc.untag(places)) if whole / scale == double
      end
      Scaling.shortest(double, Risc.untag(places) + 3) ||
        shortest_exactly(Floats.significand(double), Floats.unit_exponent(double), places + 3)
    end

    # The decimal exponent of `2**count`. 78913 / 2**18 is near enough to log10(2) for every double.
    signature %i[word], :value, inline: true
    def self.floor_log10(count) = Risc.tag((count * 78_913) >> 18)

    # Scales the numbers that read back as the Float to whole numbers of 17 or 18 digits, from `least`
    # to `most`, and drops digits while some remain. The gap below a power of two is half as wide.
    def self.shortest_exactly(significand, exponent, places)
      lopsided = exponent > Floats::LEAST_UNIT && Integers.trailing_zeros(significand) == Float::MANT_DIG - 1
      quarter = numerator(exponent - 2, places)
      divisor = numerator(2 - exponent, -places)
      middle = (significand << 2) * quarter
      excluded = significand & 1
      least = divide(middle - (lopsided ? quarter : quarter << 1) + excluded - 1, divisor) + 1
      most = divide(middle + (quarter << 1) - excluded, divisor)
      dropped = 0
      while (least + 9) / 10 <= most / 10
        least = (least + 9) / 10
        most /= 10
        dropped += 1
      end
      return pair(most, places - dropped) if least == most

      pair(Rounding.quotient(middle, divisor * power_of_ten(dropped), :even).clamp(least, most), places - dropped)
    end

    # The part of `2**twos * 10**tens` that stands above the fraction line.
    def self.numerator(twos, tens) = (tens > 0 ? power_of_ten(tens) : 1) << (twos > 0 ? twos : 0)

    def self.divide(dividend, divisor)
      twos = Integers.trailing_zeros(divisor)
      Integers.magnitude_bits(divisor) == twos + 1 ? dividend >> twos : dividend / divisor
    end

    # Rounded to a number of digits after the point.
    def self.fixed(float, decimals)
      double = Risc.abs(Risc.unbox(float))
      Floats.zero?(double) ? pair(0, 0) : rounded(double, decimals)
    end

    # Rounded to a number of digits in all.
    def self.significant(float, count)
      double = Risc.abs(Risc.unbox(float))
      Floats.zero?(double) ? pair(0, 0) : rounded(double, count - 1 - leading_exponent(double))
    end

    # The decimal exponent of the first digit.
    signature %i[double], :value
    def self.leading_exponent(double)
      guess = floor_log10(Floats.exponent(double))
      return double < exact_power(Risc.untag(guess)) ? guess - 1 : guess if guess >= 0 && guess <= EXACT_POWERS

      exponent = Floats.unit_exponent(double)
      Floats.significand(double) * numerator(exponent, -guess) < numerator(-exponent, guess) ? guess - 1 : guess
    end

    signature %i[double value], :value
    def self.rounded(double, places)
      if places < 400
        first = leading_exponent(double)
        return rounded_quickly(double, first, places) if first + places >= 0 && first + places < QUICK_DIGITS
      end
      exponent = Floats.unit_exponent(double)
      places = -Floats::LEAST_UNIT if places > -Floats::LEAST_UNIT
      scaled = Floats.significand(double) * numerator(exponent, places)
      pair(Rounding.quotient(scaled, numerator(-exponent, -places), :even), places)
    end

    # CRuby takes digits off a double that is scaled to lie between 1 and 10, and treats what is left
    # as a half if it lies within the error of that. So "%.2f" shows 2.675 as 2.68, unlike C.
    signature %i[double value value], :value
    def self.rounded_quickly(double, first, places)
      rest = scaled_down(double, Risc.untag(first))
      roundings = Risc.double(2.0)
      large = Risc.untag(first.abs) >> 4
      while large != 0
        roundings += 1.0
        large &= large - 1
      end
      count = Risc.untag(first + places)
      error = ((roundings * rest) + 7.0) * Float::EPSILON * exact_power(count)
      whole = 0
      while true
        digit = Risc.truncate(rest)
        whole = (whole * 10) + Risc.tag(digit)
        rest -= Risc.to_double(digit)
        break if count == 0

        rest *= 10.0
        count -= 1
      end
      return pair(whole, places) if rest < Risc.double(0.5) - error

      whole.odd? || rest > error + 0.5 ? pair(whole + 1, places) : even_half(double, whole, places)
    end

    # Where CRuby has thus rounded down a whole number, or what is really more than a half, it leaves the zeros at
    # the end, and `%g` shows them.
    signature %i[double value value], :value
    def self.even_half(double, whole, places)
      return pair(whole, places) unless whole % 10 == 0

      exponent = Floats.unit_exponent(double)
      doubled = Floats.significand(double) * numerator(exponent, places) * 2
      integral = double < 1e15 && Floats.truncate(double) == double
      return pair(whole, places) unless integral || doubled > ((whole * 2) + 1) * numerator(-exponent, -places)

      digits = Digits.decimal(whole)
      [digits, digits._bytesize - places]
    end

    # `double / 10**count`, with the roundings that CRuby makes.
    signature %i[double word], :double
    def self.scaled_down(double, count)
      return double / exact_power(count) if count >= 0 && count <= EXACT_POWERS

      size = count < 0 ? -count : count
      factor = exact_power(size & 15)
      factor *= double if count < 0
      part = Risc.word(16)
      while part <= size
        factor *= Integers.to_double(power_of_ten(Risc.tag(part))) if (size & part) != 0
        part <<= 1
      end
      count < 0 ? factor : double / factor
    end

    # The digits and point of a whole double of up to 16 digits, over `10**places`.
    signature %i[double word], :value, inline: true
    def self.whole_pair(whole, places)
      upper = Risc.truncate(whole / 1e9)
      pair_of_parts(upper, Risc.truncate(whole - (Risc.to_double(upper) * 1e9)), places)
    end

    # The same for `upper * 10**9 + lower`, which is not zero. Each part is below 2**31.
    signature %i[word word word], :value
    def self.pair_of_parts(upper, lower, places)
      while lower >= Digits::BILLION
        lower -= Digits::BILLION
        upper += 1
      end
      padded = Risc.word(9)
      if lower == 0 || upper == 0
        places -= 9 if lower == 0
        upper |= lower
        padded = 0
      end
      count = Digits.length(upper, 10)
      point = count + padded - places
      bytes = Texts.blank(20)
      Digits.write_decimal(Risc.address(bytes), count, upper)
      Digits.write_decimal(Risc.address(bytes) + count, padded, lower)
      count += padded
      count -= 1 while Risc.load_u8(bytes, count - 1) == Digits::ZERO
      [Texts.make(bytes, Risc.tag(count), Codec::US_ASCII, true, true), Risc.tag(point)]
    end

    # The digits and point of `number / 10**places`.
    def self.pair(number, places)
      Risc.same?(number, 0) ? [Digits.decimal(0), 1] : trimmed(Digits.decimal(number), places)
    end

    def self.trimmed(digits, places)
      count = Risc.untag(digits._bytesize)
      point = digits._bytesize - places
      count -= 1 while Risc.load_u8(digits._bytes, count - 1) == Digits::ZERO
      digits._bytesize = Risc.tag(count)
      [digits, point]
    end
  end
end
