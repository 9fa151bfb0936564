# frozen_string_literal: true

class Float < Numeric
  RADIX = 2
  MANT_DIG = 53
  DIG = 15
  MIN_EXP = -1021
  MAX_EXP = 1024
  MIN_10_EXP = -307
  MAX_10_EXP = 308
  MIN = 2.2250738585072014e-308
  MAX = 1.7976931348623157e+308
  EPSILON = 2.220446049250313e-16
  INFINITY = Risc.box(Floats.infinity)
  NAN = Risc.box(Floats.nan)

  class << self
    undef new
  end

  def self._allocate = raise(TypeError, "allocator undefined for #{self}")

  def zero? = Floats.zero?(Risc.unbox(self))
  def negative? = Risc.unbox(self) < 0.0
  def positive? = Risc.unbox(self) > 0.0
  def nan? = Floats.nan?(Risc.unbox(self))
  def finite? = Floats.finite?(Risc.unbox(self))

  def infinite?
    return nil unless Floats.infinite?(Risc.unbox(self))

    Floats.signed?(Risc.unbox(self)) ? -1 : 1
  end

  def hash = Hashing.of(self)
  def to_f = self
  def to_s = Decimal.float_text(self)
  alias inspect to_s

  def to_i
    double = Risc.unbox(self)
    return Risc.tag(Risc.truncate(double)) if Floats.modest?(double)

    Risc.out_of_line
    Integers.from_double(double)
  end
  alias to_int to_i

  def floor(digits = 0)
    double = Risc.unbox(self)
    if Risc.same?(digits, 0) && Floats.modest?(double)
      whole = Risc.truncate(double)
      whole -= 1 if Floats.signed?(double) && double < Risc.to_double(whole)
      return Risc.tag(whole)
    end
    Risc.out_of_line
    Rounding.float(self, Rounding.digits(digits), :floor)
  end

  def ceil(digits = 0)
    double = Risc.unbox(self)
    if Risc.same?(digits, 0) && Floats.modest?(double)
      whole = Risc.truncate(double)
      whole += 1 if double > Risc.to_double(whole)
      return Risc.tag(whole)
    end
    Risc.out_of_line
    Rounding.float(self, Rounding.digits(digits), :ceil)
  end

  def truncate(digits = 0)
    return to_i if Risc.same?(digits, 0)

    Risc.out_of_line
    Floats.signed?(Risc.unbox(self)) ? ceil(digits) : floor(digits)
  end

  # Doubling is exact, and moves the bit that decides into the whole part.
  def round(digits = 0, half: nil)
    double = Risc.unbox(self)
    if Risc.same?(digits, 0) && half.nil? && Floats.modest?(double)
      halves = Risc.truncate(double + double)
      return Risc.tag((halves + 1 + (halves >> Limbs::TOP_BIT)) >> 1)
    end
    rounded = Rounding.clearly(double, digits) if half.nil? && !Risc.same?(digits, 0)
    return rounded if rounded

    Risc.out_of_line
    Rounding.float(self, Rounding.digits(digits), Rounding.mode(half))
  end

  def coerce(other) = [NumberConversion.to_float(other), self]
  def quo(other) = self / other
  alias fdiv quo

  def divmod(other)
    return Floats.divmod(Risc.unbox(self), Risc.unbox(other.to_f)) if Float === other || Integer === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:divmod, right) }
  end

  def next_float = Risc.box(Floats.following(Risc.unbox(self)))
  def prev_float = Risc.box(-Floats.following(-Risc.unbox(self)))

  def arg
    return self if nan?

    Floats.signed?(Risc.unbox(self)) ? Math::PI : 0
  end
  alias angle arg
  alias phase arg

  def to_r = Rationals.from_float(self)
  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1

  def rationalize(tolerance = Risc.unset)
    return Rationals.simplest_for_float(self) if Risc.unset?(tolerance)

    Rationals.simplest_near(self, tolerance)
  end
end
