# frozen_string_literal: true

module Parfait
  # Making Rationals. A Rational is frozen, in lowest terms, and has a positive denominator.
  module Rationals
    SLASH = 47

    def self.make(numerator, denominator)
      rational = Risc.instantiate_frozen(Rational)
      rational._top = numerator
      rational._bottom = denominator
      rational
    end

    # From any two Integers.
    def self.reduce(numerator, denominator)
      Integers.divided_by_zero if denominator.zero?
      common = Integers.gcd(numerator, denominator)
      common = -common if denominator < 0
      make(numerator / common, denominator / common)
    end

    # Working with the common part of the denominators keeps the numbers short (Knuth, 4.5.1).
    def self.add(left, top, bottom)
      common = Integers.gcd(left._bottom, bottom)
      return make((left._top * bottom) + (top * left._bottom), left._bottom * bottom) if common == 1

      sum = (left._top * (bottom / common)) + (top * (left._bottom / common))
      rest = Integers.gcd(sum, common)
      make(sum / rest, left._bottom / common * (bottom / rest))
    end

    def self.multiply(left, top, bottom)
      first = Integers.gcd(left._top, bottom)
      second = Integers.gcd(top, left._bottom)
      make(left._top / first * (top / second), left._bottom / second * (bottom / first))
    end

    def self.divide(left, top, bottom)
      Integers.divided_by_zero if top.zero?
      top < 0 ? multiply(left, -bottom, -top) : multiply(left, bottom, top)
    end

    def self.from_float(float)
      double = Risc.unbox(float)
      Floats.check_finite(double)
      return make(0, 1) if float.zero?

      significand = Floats.significand(double)
      twos = Integers.trailing_zeros(significand)
      exponent = Floats.unit_exponent(double) + twos
      odd = float < 0.0 ? -(significand >> twos) : significand >> twos
      exponent < 0 ? make(odd, 1 << -exponent) : make(odd << exponent, 1)
    end

    # The simplest Rational that rounds to a Float.
    def self.simplest_for_float(float)
      exact = from_float(float)
      exponent = Floats.unit_exponent(Risc.unbox(float))
      float.zero? || exponent >= 0 ? exact : simplest_near(exact, make(1, 1 << (1 - exponent)))
    end

    def self.simplest_near(number, tolerance)
      tolerance = tolerance.__send__(:abs)
      least = (number.abs - tolerance).to_r
      most = (number.abs + tolerance).to_r
      return number.to_r if least == most

      simplest = simplest_between(least, most)
      number < 0 ? -simplest : simplest
    end

    # Follows the continued fractions of both ends until they part.
    def self.simplest_between(least, most)
      top = old_bottom = 1
      bottom = old_top = 0
      low = least._top
      low_unit = least._bottom
      high = most._top
      high_unit = most._bottom
      until (whole = -(-low / low_unit)) * high_unit < high
        whole -= 1
        top, old_top = (whole * top) + old_top, top
        bottom, old_bottom = (whole * bottom) + old_bottom, bottom
        low, low_unit, high, high_unit = high_unit, high - (whole * high_unit), low_unit, low - (whole * low_unit)
      end
      reduce((whole * top) + old_top, (whole * bottom) + old_bottom)
    end

    # A strict reading takes the whole String or gives nil.
    def self.parse(text, strict)
      NumberConversion.check_encoding(text)
      scanner = NumberScanner.over(text)
      negative = scanner.read_minus
      number = scanner.read_ratio
      return nil if strict && !(number && scanner.finished?)
      return make(0, 1) unless number

      negative ? -number : number
    end

    # What `Rational()` does. An absent divisor is unset.
    def self.convert(number, divisor)
      return reduce(number, divisor) if Integer === number && !Risc.unset?(divisor) && Integer === divisor

      NumberConversion.refuse(nil, Rational) if number.nil? || divisor.nil?
      number = operand(number)
      return explicitly(number) if Risc.unset?(divisor)

      divisor = operand(divisor)
      return number if Rational === number && Risc.same?(divisor, 1)

      number = explicitly(number) unless Numeric === number
      divisor = explicitly(divisor) unless Numeric === divisor
      (NumberConversion.guarded(false) { explicitly(number) } || number).__send__(:/, divisor)
    end

    def self.explicitly(value)
      Rational === value ? value : NumberConversion.explicitly(value, :to_r, Rational) { value.__send__(:to_r) }
    end

    def self.operand(value)
      value = value.real if Complex === value && Complexes.exact_zero?(value.imaginary)
      return value.to_r if Float === value
      return value if Numeric === value

      whole = String === value ? nil : NumberConversion.guarded(false) { Convert.try_int(value) }
      text = whole ? nil : Convert.try_str(value)
      return whole || value unless text

      parse(text, true) or raise ArgumentError, "invalid value for convert(): #{text.inspect}"
    end
  end

  class NumberScanner
    def read_ratio
      top = read_ratio_part
      return top unless top && peek == Rationals::SLASH && (digit(10, 1) || peek(1) == POINT)

      @place += 1
      top / read_ratio_part
    end

    # Here a point alone is zero.
    def read_ratio_part = read_exact || (Rationals.reduce(0, 1) if skip(POINT))

    # A decimal number as a Rational. No exponent may follow a bare point.
    def read_exact
      places = read_fraction(10)
      return nil unless places

      number = Digits.value(@digits, 0, @count, 10)
      exponent = (peek(-1) == POINT ? 0 : read_exponent(101)) - places
      Rationals.reduce(number * Decimal.numerator(0, exponent), Decimal.numerator(0, -exponent))
    end
  end
end

module Kernel
  module_function

  def Rational(number, divisor = Risc.unset, exception: true)
    return Rationals.convert(number, divisor) if Risc.same?(exception, true)

    given = !Risc.unset?(divisor)
    second = given ? divisor : nil
    NumberConversion.guarded(exception) { Rationals.convert(number, given ? second : Risc.unset) }
  end
end

class String
  def to_r = Rationals.parse(self, false)
end

class NilClass
  def to_r = Rationals.make(0, 1)
  def rationalize(_tolerance = nil) = to_r
end
