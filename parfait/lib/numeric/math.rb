# frozen_string_literal: true

module Parfait
  # Takes the arguments of Math's functions as raw doubles.
  module MathArgument
    signature %i[value], :double, inline: true
    def self.any(number) = Risc.unbox(Convert.to_float(number))

    # NaN is in every domain.
    signature %i[value double value], :double, inline: true
    def self.at_least(number, least, function)
      double = any(number)
      refuse(function) if double < least
      double
    end

    signature %i[value value], :double, inline: true
    def self.not_negative(number, function)
      double = any(number)
      refuse(function) if Floats.signed?(double) && double < 0.0
      double
    end

    signature %i[value value], :double, inline: true
    def self.within_one(number, function)
      double = any(number)
      refuse(function) if Risc.abs(double) > 1.0
      double
    end

    def self.refuse(function)
      Risc.cold
      raise Math::DomainError, "Numerical argument is out of domain - #{function}"
    end

    def self.huge?(number)
      !Risc.small?(number) && Integer === number && number > 0 && number.bit_length >= Float::MAX_EXP
    end

    # How many bits to shift off an Integer that a Float cannot hold, before taking its logarithm.
    def self.excess_bits(number) = huge?(number) ? number.bit_length - Float::MANT_DIG : 0

    signature %i[value value], :double
    def self.leading(number, function) = not_negative(huge?(number) ? number >> excess_bits(number) : number, function)

    def self.log(number) = (excess_bits(number) * Powers::LOG_2) + Risc.box(Powers.log(leading(number, :log)))
    def self.log2(number, function) = excess_bits(number) + Risc.box(Powers.log2(leading(number, function)))

    def self.log10(number)
      (excess_bits(number) * Powers::LOG10_OF_2) + Risc.box(Powers.log10(leading(number, :log10)))
    end

    def self.log_to_base(number, base)
      logarithm = Risc.box(Powers.log2(leading(number, :log)))
      divisor = log2(base, :log)
      return divisor == logarithm ? Float::NAN : logarithm if logarithm == -Float::INFINITY
      return -0.0 if divisor == -Float::INFINITY

      (excess_bits(number) / divisor) + (logarithm / divisor)
    end
  end
end

module Math
  PI = 3.141592653589793
  E = 2.718281828459045

  class DomainError < StandardError
  end

  module_function

  def sqrt(x)
    return Risc.box(Risc.sqrt(Risc.unbox(x))) if Risc.float?(x) && !Floats.signed?(Risc.unbox(x))
    return Risc.box(Risc.sqrt(Risc.to_double(Risc.untag(x)))) if Risc.small?(x) && !Risc.small_less?(x, 0)

    Risc.out_of_line
    return x._square_root if Complex === x

    Risc.box(Risc.sqrt(Risc.abs(MathArgument.not_negative(x, :sqrt))))
  end

  def cbrt(x) = Risc.box(Powers.cube_root(MathArgument.any(x)))
  def hypot(x, y) = Risc.box(Powers.hypot(MathArgument.any(x), MathArgument.any(y)))
  def exp(x) = Risc.box(Powers.exp(MathArgument.any(x)))
  def expm1(x) = Risc.box(Hyperbolic.expm1(MathArgument.any(x)))

  def log1p(x)
    MathArgument.huge?(x) ? MathArgument.log(x) : Risc.box(Hyperbolic.log1p(MathArgument.at_least(x, -1.0, :log1p)))
  end

  def log(x, base = Risc.unset)
    if Risc.unset?(base) && (Risc.float?(x) || Risc.small?(x))
      return Risc.box(Powers.log(MathArgument.not_negative(x, :log)))
    end

    Risc.out_of_line
    Risc.unset?(base) ? MathArgument.log(x) : MathArgument.log_to_base(x, base)
  end

  def log2(x)
    return Risc.box(Powers.log2(MathArgument.not_negative(x, :log2))) if Risc.float?(x) || Risc.small?(x)

    Risc.out_of_line
    MathArgument.log2(x, :log2)
  end

  def log10(x)
    return Risc.box(Powers.log10(MathArgument.not_negative(x, :log10))) if Risc.float?(x) || Risc.small?(x)

    Risc.out_of_line
    MathArgument.log10(x)
  end

  def sin(x) = Risc.box(Circular.evaluate(MathArgument.any(x), Circular::SINE))
  def cos(x) = Risc.box(Circular.evaluate(MathArgument.any(x), Circular::COSINE))
  def tan(x) = Risc.box(Circular.evaluate(MathArgument.any(x), Circular::TANGENT))
  def asin(x) = Risc.box(Angles.asin(MathArgument.within_one(x, :asin)))
  def acos(x) = Risc.box(Angles.acos(MathArgument.within_one(x, :acos)))
  def atan(x) = Risc.box(Angles.atan2(MathArgument.any(x), 1.0))

  def atan2(y, x)
    run = MathArgument.any(x)
    Risc.box(Angles.atan2(MathArgument.any(y), run))
  end

  def sinh(x) = Risc.box(Hyperbolic.sinh(MathArgument.any(x)))
  def cosh(x) = Risc.box(Hyperbolic.cosh(MathArgument.any(x)))
  def tanh(x) = Risc.box(Hyperbolic.tanh(MathArgument.any(x)))
  def asinh(x) = Risc.box(Hyperbolic.asinh(MathArgument.any(x)))
  def acosh(x) = Risc.box(Hyperbolic.acosh(MathArgument.at_least(x, 1.0, :acosh)))
  def atanh(x) = Risc.box(Hyperbolic.atanh(MathArgument.within_one(x, :atanh)))
  def erf(x) = Risc.box(ErrorFunction.erf(MathArgument.any(x)))
  def erfc(x) = Risc.box(ErrorFunction.erfc(MathArgument.any(x)))

  def gamma(x)
    x = Convert.to_float(x)
    return 1.0 / x if x.zero?
    return x if x.nan? || x == Float::INFINITY

    MathArgument.refuse(:gamma) if x.infinite? || GammaFunction.pole?(x)
    GammaFunction.value(x)
  end

  def lgamma(x)
    x = Convert.to_float(x)
    MathArgument.refuse(:lgamma) if x == -Float::INFINITY
    return [x, 1] unless x.finite?
    return [Float::INFINITY, x.zero? && 1.0 / x < 0.0 ? -1 : 1] if GammaFunction.pole?(x)

    [GammaFunction.log(x), GammaFunction.sign(x)]
  end

  def frexp(x)
    double = MathArgument.any(x)
    return [Risc.box(double), 0] if Floats.zero?(double) || !Floats.finite?(double)

    exponent = Floats.exponent(double)
    [Risc.box(Floats.scale(double, -exponent)), Risc.tag(exponent)]
  end

  def ldexp(fraction, exponent)
    Risc.box(Floats.scale(MathArgument.any(fraction), Risc.untag(Rounding.digits(exponent))))
  end
end
