# frozen_string_literal: true

module Parfait
  # Making Complex numbers. A Complex is frozen, and its parts are real numbers of any class.
  module Complexes
    AT = 64

    def self.make(real, imaginary)
      complex = Risc.instantiate_frozen(Complex)
      complex._real_part = real
      complex._imaginary_part = imaginary
      complex
    end

    signature %i[double double], :value, inline: true
    def self.of_doubles(real, imaginary) = make(Risc.box(real), Risc.box(imaginary))

    # Whether the four parts are all Floats, which need no sends.
    signature %i[value value], :value, inline: true
    def self.floats?(left, right)
      Complex === right && Risc.float?(left._real_part) && Risc.float?(left._imaginary_part) &&
        Risc.float?(right._real_part) && Risc.float?(right._imaginary_part)
    end

    signature %i[value], :double, inline: true
    def self.x(complex) = Risc.unbox(complex._real_part)

    signature %i[value], :double, inline: true
    def self.y(complex) = Risc.unbox(complex._imaginary_part)

    signature %i[value value], :value
    def self.float_sum(left, right) = of_doubles(x(left) + x(right), y(left) + y(right))

    signature %i[value value], :value
    def self.float_difference(left, right) = of_doubles(x(left) - x(right), y(left) - y(right))

    # Nil if an infinity may have met a zero.
    signature %i[value value], :value
    def self.float_product(left, right)
      real = (x(left) * x(right)) - (y(left) * y(right))
      imaginary = (x(left) * y(right)) + (y(left) * x(right))
      Floats.finite?(real) && Floats.finite?(imaginary) ? of_doubles(real, imaginary) : nil
    end

    def self.zero?(number) = number == 0 ? true : false
    def self.exact_zero?(number) = !(Float === number) && zero?(number)
    def self.real?(value) = Numeric === value && value.__send__(:real?)

    def self.signed?(number)
      Float === number ? !number.nan? && Floats.signed?(Risc.unbox(number)) : Coercion.negative?(number)
    end

    def self.check_real(value)
      return value.real if Complex === value && zero?(value.imaginary)
      raise TypeError, "not a real" unless real?(value)

      value
    end

    # An Integer zero or one leaves the other operand as it is, class and sign included.
    def self.add(left, right)
      return right if Risc.same?(left, 0)

      return left if Risc.same?(right, 0) && (Integer === left || Float === left || Rational === left)

      left.__send__(:+, right)
    end

    def self.multiply(left, right)
      return right if Risc.same?(left, 1)

      Risc.same?(right, 1) ? left : left.__send__(:*, right)
    end

    # The product of two parts of Complex numbers, where infinity times zero is zero.
    def self.multiply_parts(left, right)
      left = left <=> 0 if Float === left && left.infinite? && zero?(right)
      right = right <=> 0 if Float === right && right.infinite? && zero?(left)
      multiply(left, right)
    end

    def self.quo(top, bottom) = Rational === top && Float === bottom ? top.fdiv(bottom) : top.__send__(:quo, bottom)
    def self.simplify(number) = Rational === number && number.denominator == 1 ? number.numerator : number

    def self.from_polar(length, angle)
      return make(length, 0.0) if zero?(length) || zero?(angle)
      return make(length.__send__(:-@), 0.0) if Float === angle && angle == Math::PI
      return make(0.0, length) if Float === angle && angle == Angles::RIGHT

      make(multiply(length, Math.cos(angle)), multiply(length, Math.sin(angle)))
    end

    # From a length and an angle in multiples of pi, both Floats. The angle is not whole.
    def self.from_half_turns(length, angle)
      return make(length * Math.cos(angle * Math::PI), length * Math.sin(angle * Math::PI)) unless angle % 1.0 == 0.5

      make(0.0, angle.floor.even? ? length : -length)
    end

    # A strict reading takes the whole String or gives nil.
    def self.parse(text, strict)
      NumberConversion.check_encoding(text)
      scanner = NumberScanner.over(text)
      number = scanner.read_complex
      return number || make(0, 0) unless strict

      scanner.finished? ? number : nil
    end

    # What `Complex()` does with one argument, and with two.
    def self.convert(value)
      value = operand(value)
      return real?(value) ? make(value, 0) : value if Numeric === value

      NumberConversion.explicitly(value, :to_c, Complex) { value.__send__(:to_c) }
    end

    def self.combine(real, imaginary, exception)
      return real if Complex === real && Numeric === imaginary && exact_zero?(imaginary)
      if Numeric === real && Numeric === imaginary && !(real?(real) && real?(imaginary))
        return real.__send__(:+, imaginary.__send__(:*, Complex::I))
      end
      return nil unless exception || Integer === imaginary || Float === imaginary || Rational === imaginary

      make(check_real(real), check_real(imaginary))
    end

    def self.operand(value)
      NumberConversion.refuse(nil, Complex) if value.nil?
      value = parse_strictly(value) if String === value
      Complex === value && exact_zero?(value.imaginary) ? value.real : value
    end

    def self.parse_strictly(text)
      number = parse(text, true)
      return number if number
      raise ArgumentError, "string contains null byte" if text._find_byte(0, 0)

      raise ArgumentError, "invalid value for convert(): #{text.inspect}"
    end
  end

  class NumberScanner
    def read_complex
      first = read_signed_part
      return nil unless first
      return Complexes.make(0, first) if skip_unit

      start = @place
      if skip(Complexes::AT)
        angle = read_signed_part
        return Complexes.from_polar(first, angle) if angle && !unit?
      elsif sign?
        second = read_signed_part
        return Complexes.make(first, second) if second && skip_unit
      end
      @place = start
      Complexes.make(first, 0)
    end

    def unit? = letter?(105) || letter?(106)
    def skip_unit = unit? && skip(peek)

    # A bare imaginary unit counts as one.
    def read_signed_part
      negative = read_minus
      number = unit? ? 1 : read_part
      number && negative ? -number : number
    end

    # An Integer, a Float or a Rational, as it is written.
    def read_part
      start = @place
      whole = read_natural(10)
      whole_end = @place
      @place += 1 if peek == POINT && digit(10, 1)
      read_digits(10)
      read_exponent(101)
      return whole if @place == start || (@place == whole_end && !(peek == Rationals::SLASH && digit(10, 1)))

      divided = peek == Rationals::SLASH && digit(10, 1)
      @place = start
      return read_float(false) unless divided

      top = read_exact
      skip(Rationals::SLASH)
      top / read_natural(10)
    end
  end
end

module Kernel
  module_function

  def Complex(real, imaginary = Risc.unset, exception: true)
    return NumberConversion.guarded(exception) { Complexes.convert(real) } if Risc.unset?(imaginary)

    parts = NumberConversion.guarded(exception) { [Complexes.operand(real), Complexes.operand(imaginary)] }
    parts && Complexes.combine(parts[0], parts[1], exception)
  end
end

class String
  def to_c = Complexes.parse(self, false)
end

class NilClass
  def to_c = Complexes.make(0, 0)
end
