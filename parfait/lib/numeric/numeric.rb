# frozen_string_literal: true

# What all numbers share. A subclass supplies the operators, so these methods dispatch in full.
class Numeric
  include Comparable

  def +@ = self
  def dup = self
  def real = self
  def real? = true
  def integer? = false
  def finite? = true
  def infinite? = nil
  def imaginary = 0
  alias imag imaginary
  def conjugate = self
  alias conj conjugate
  def rectangular = [self, 0]
  alias rect rectangular

  def clone(freeze: true)
    return self if freeze.nil? || Risc.same?(freeze, true)
    raise ArgumentError, "can't unfreeze #{Objects.class_of(self)}" unless freeze

    raise ArgumentError, "unexpected value for freeze: #{Objects.class_of(freeze)}"
  end

  def singleton_method_added(name)
    singleton_class.__send__(:remove_method, name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Objects.class_of(self)}"
  end

  def coerce(other)
    return [other, self] if Risc.same?(Objects.class_of(self), Objects.class_of(other))

    mine = NumberConversion.to_float(self)
    [NumberConversion.to_float(other), mine]
  end

  def <=>(other) = Comparison.equals?(self, other) ? 0 : nil

  def eql?(other)
    Numeric === other && Risc.same?(Objects.class_of(self), Objects.class_of(other)) && Comparison.equals?(self, other)
  end

  def zero? = self == 0 ? true : false
  def nonzero? = __send__(:zero?) ? nil : self
  def negative? = Coercion.negative?(self) ? true : false
  def positive? = Coercion.positive?(self) ? true : false

  def -@ = Coercion.arithmetic(0, self) { |zero, number| zero.__send__(:-, number) }
  def abs = Coercion.negative?(self) ? __send__(:-@) : self
  alias magnitude abs
  def abs2 = __send__(:*, self)

  def div(other)
    Integers.divided_by_zero if 0 == other
    __send__(:/, other).__send__(:floor)
  end

  def %(other) = __send__(:-, other.__send__(:*, __send__(:div, other)))
  alias modulo %

  def divmod(other)
    Integers.divided_by_zero if 0 == other
    [__send__(:/, other).__send__(:floor), __send__(:-, other.__send__(:*, __send__(:div, other)))]
  end

  def fdiv(other) = NumberConversion.to_float(self) / other

  def quo(other)
    return __send__(:fdiv, other) if Float === other

    (Integer === self ? to_r : Convert.demand(self, :to_r, Rational) { __send__(:to_r) }) / other
  end

  def remainder(other)
    pair = Numeric === other ? [self, other] : Coercion.operands(self, other)
    dividend = pair._at(0)
    divisor = pair._at(1)
    rest = dividend.__send__(:%, divisor)
    return rest if rest == 0
    return rest unless (Coercion.negative?(dividend) && Coercion.positive?(divisor)) ||
                       (Coercion.positive?(dividend) && Coercion.negative?(divisor))

    Float === divisor && divisor.infinite? ? dividend : rest.__send__(:-, divisor)
  end

  def floor(digits = 0) = NumberConversion.to_float(self).floor(digits)
  def ceil(digits = 0) = NumberConversion.to_float(self).ceil(digits)
  def truncate(digits = 0) = NumberConversion.to_float(self).truncate(digits)
  def round(digits = 0, half: nil) = NumberConversion.to_float(self).round(digits, half: half)

  def to_int = __send__(:to_i)
  def numerator = __send__(:to_r).__send__(:numerator)
  def denominator = __send__(:to_r).__send__(:denominator)
  def to_c = Complexes.make(self, 0)
  def i = Complexes.make(0, self)
  def polar = [__send__(:abs), Float === self ? __send__(:arg) : arg]

  def arg = Coercion.negative?(self) ? Math::PI : 0
  alias angle arg
  alias phase arg

  def step(limit = Risc.unset, stride = Risc.unset, to: Risc.unset, by: Risc.unset, &)
    return Stepping.enumerator(self, limit, stride, to, by) unless block_given?

    Stepping.each(self, Stepping.limit(limit, to), Stepping.stride(stride, by), false, &)
    self
  end
end
