# frozen_string_literal: true

class BigDecimal < Numeric
  def **(other) = other.is_a?(Numeric) ? power(other) : operating(:**, other) { |number| power(number) }

  def power(other, digits = 0)
    digits = kept(digits || 0)
    other = BigMath.__number(other, digits)
    return Settings.checked(NAN) if nan? || other.nan?
    return BigDecimal(1) if other.zero?
    return Settings.checked(extreme_power(other)) unless ordinary? && other.finite?
    return whole_power(other.to_i, digits) if other.frac.zero?
    raise Math::DomainError, "Computation results in complex number" if negative?

    digits = digits.nonzero? || ([n_significant_digits, other.n_significant_digits, 16].max + 16)
    spare = digits + 16 + [other.exponent, 0].max + exponent.abs.to_s.size
    BigMath.exp(BigMath.log(self, spare).mult(other, spare), digits)
  end

  def sqrt(digits)
    digits = Settings.digits(digits)
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if @sign < -1
    return Settings.checked(self) unless ordinary?

    digits = digits.nonzero? || BigDecimal.limit.nonzero? || (n_significant_digits + 16)
    scale = (2 * (digits + 16)) + (@shift % 2)
    root = Integer.sqrt(@coefficient * (10**scale))
    inexact = root * root == @coefficient * (10**scale) ? 0 : 1
    BigDecimal.__make((root * 10) + inexact, ((@shift - scale) / 2) - 1).significant(digits)
  end

  private

  # When the base is zero or either is infinite.
  def extreme_power(other)
    whole = other.finite? && other.frac.zero?
    if negative? && !whole && (finite? || other.positive?)
      raise Math::DomainError, "Computation results in complex number"
    end
    return self if self == 1

    side = whole && other.to_i.odd? ? direction : 1
    BigDecimal.__special((abs > 1) == other.positive? ? 3 * side : side)
  end

  def whole_power(count, digits)
    return BigDecimal.__make(@coefficient**count.abs, @shift * count).significant(digits) if @coefficient.abs == 1
    return BigDecimal.__make(@coefficient**count, @shift * count) if digits.zero? && count.positive?
    return BigDecimal(1) / whole_power(-count, 0) if digits.zero?

    spare = digits + 16 + count.abs.to_s.size
    result = count.abs.digits(2).reverse.inject(BigDecimal(1)) do |so_far, bit|
      so_far.mult(so_far, spare).then { |square| bit == 1 ? square.mult(self, spare) : square }
    end
    count.positive? ? result.significant(digits) : BigDecimal(1).div(result, digits)
  end
end

# Exponentials and logarithms, summed as series in Integers that count small units.
module BigMath
  class << self
    def exp(number, digits)
      number = __number(number, digits = wanted(digits, "exp"))
      return number.infinite? == -1 ? BigDecimal(0) : BigDecimal(number) unless number.finite?

      spare = digits + 20 + [number.exponent, 0].max
      unit = 10**spare
      tens, rest = (number * unit).to_i.divmod(log_of(10 * unit, unit))
      BigDecimal.__make(exp_of(rest, unit), tens - spare).mult(1, digits)
    end

    def log(number, digits)
      raise Math::DomainError, "Complex argument for BigMath.log" if number.is_a?(Complex)

      number = __number(number, digits = wanted(digits, "log"))
      raise Math::DomainError, "Negative argument for log" if number.negative?
      return BigDecimal(number.zero? ? "-Infinity" : number) if number.zero? || !number.finite?

      tens = number.exponent - 1
      spare = digits + 20 + number.n_significant_digits + tens.abs.to_s.size
      unit = 10**spare
      mantissa = (number * BigDecimal.__make(1, spare - tens)).to_i
      BigDecimal.__make(log_of(mantissa, unit) + (tens * log_of(10 * unit, unit)), -spare).mult(1, digits)
    end

    # Not for programs.
    def __number(number, digits)
      case number
      when BigDecimal, Integer, Float then BigDecimal(number, 0)
      when Rational then BigDecimal(number, [digits, 32].max)
      else raise ArgumentError, "#{number.inspect} can't be coerced into BigDecimal"
      end
    end

    private

    def wanted(digits, name)
      digits = Parfait::Convert.to_long(digits)
      digits.positive? ? digits : raise(ArgumentError, "Zero or negative precision for #{name}")
    end

    def exp_of(value, unit)
      sum = term = unit
      (1..).each { |index| (term = term * value / (unit * index)).zero? ? break : sum += term }
      sum
    end

    # Of a value from one to ten. Four square roots bring it near one, where the series for atanh is quick.
    def log_of(value, unit)
      4.times { value = Integer.sqrt(value * unit) }
      sum = term = (value - unit) * unit / (value + unit)
      square = term * term / unit
      3.step(by: 2) { |index| (term = term * square / unit).zero? ? break : sum += term / index }
      sum * 32
    end
  end
end
