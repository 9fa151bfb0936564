# frozen_string_literal: true

class Rational < Numeric
  slots :top, :bottom

  class << self
    undef new, allocate
    def _allocate = _refuse_allocation
  end

  def numerator = @top
  def denominator = @bottom
  def zero? = @top.zero?
  def positive? = @top > 0
  def negative? = @top < 0
  def -@ = Rationals.make(-@top, @bottom)
  def abs = @top < 0 ? -self : self
  alias magnitude abs

  def +(other)
    return Rationals.add(self, other.numerator, other.denominator) if _exact?(other)
    return to_f + other if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:+, right) }
  end

  def -(other)
    return Rationals.add(self, -other.numerator, other.denominator) if _exact?(other)
    return to_f - other if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:-, right) }
  end

  def *(other)
    return Rationals.multiply(self, other.numerator, other.denominator) if _exact?(other)
    return to_f * other if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:*, right) }
  end

  def /(other)
    return Rationals.divide(self, other.numerator, other.denominator) if _exact?(other)
    return to_f / other if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:/, right) }
  end
  alias quo /

  def fdiv(other) = other == 0 ? self / 0.0 : (self / other).__send__(:to_f)

  def **(other)
    return _whole_power(other.numerator) if _exact?(other) && other.denominator == 1
    return _whole_power(0) if Numeric === other && Complexes.exact_zero?(other)

    if Rational === other && @bottom == 1 && (@top == 0 || @top == 1)
      return other.negative? ? 1 / self : self
    end
    return to_f**other.to_f if Float === other || Rational === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:**, right) }
  end

  def <=>(other)
    return (@top * other.denominator) <=> (other.numerator * @bottom) if _exact?(other)
    return to_f <=> other if Float === other

    Coercion.order(self, other) { |left, right| left <=> right }
  end

  def ==(other)
    return @top == other.numerator && @bottom == other.denominator if _exact?(other)
    return to_f == other if Float === other

    other == self ? true : false
  end

  def coerce(other)
    return [other.to_r, self] if _exact?(other)
    return [other, to_f] if Float === other
    raise TypeError, "#{Objects.class_of(other)} can't be coerced into Rational" unless Complex === other

    Complexes.exact_zero?(other.imaginary) ? [Rationals.explicitly(other.real), self] : [other, to_c]
  end

  def floor(digits = Risc.unset) = _rounded(digits, :floor)
  def ceil(digits = Risc.unset) = _rounded(digits, :ceil)
  def truncate(digits = Risc.unset) = _rounded(digits, @top < 0 ? :ceil : :floor)
  def round(digits = Risc.unset, half: nil) = _rounded(digits, Rounding.mode(half))

  def hash = Hashing.mix(Hashing.of(@top), Hashing.of(@bottom))
  def to_i = truncate
  def to_r = self
  def to_s = Digits.decimal(@top)._append("/")._append(Digits.decimal(@bottom))
  def inspect = String._buffer(16, Codec::US_ASCII)._append("(")._append(to_s)._append(")")
  def rationalize(tolerance = Risc.unset) = Risc.unset?(tolerance) ? self : Rationals.simplest_near(self, tolerance)

  def to_f = @top.fdiv(@bottom)

  # What CRuby's implicit conversion gives, which rounds each part first.
  def _rough_float = @top.to_f / @bottom

  def _exact?(number) = Integer === number || Rational === number

  def _whole_power(exponent)
    return (1 / self)._whole_power(-exponent) if exponent < 0

    Rationals.make(Integers.power(@top, exponent), Integers.power(@bottom, exponent))
  end

  def _rounded(digits, mode)
    return Rounding.quotient(@top, @bottom, mode) if Risc.unset?(digits)
    raise TypeError, "not an integer" unless Integer === digits

    unit = Decimal.power_of_ten(digits.abs)
    return Rounding.quotient(@top, @bottom * unit, mode) * unit if digits <= 0

    Rationals.reduce(Rounding.quotient(@top * unit, @bottom, mode), unit)
  end

  private

  def marshal_dump = [@top, @bottom]
end
