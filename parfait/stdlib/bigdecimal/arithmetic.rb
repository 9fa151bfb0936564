# frozen_string_literal: true

# The four operations, and rounding. A number of digits of zero stands for `BigDecimal.limit`.
class BigDecimal < Numeric
  def +(other) = add(other, 0)
  def -(other) = sub(other, 0)
  def *(other) = mult(other, 0)
  def /(other) = operating(:/, other) { |number| quotient(number, 0) }
  def add(other, digits) = operating(:+, other) { |number| sum(number, kept(digits)) }
  def sub(other, digits) = operating(:-, other) { |number| sum(-number, kept(digits)) }
  def mult(other, digits) = operating(:*, other) { |number| product(number).significant(kept(digits)) }
  def quo(other, digits = 0) = operating(:quo, other) { |number| quotient(number, Settings.digits(digits)) }

  def div(other, digits = nil)
    return quo(other, digits) if digits

    operating(:div, other) { |number| floored(number).first.to_i }
  end

  def divmod(other) = operating(:divmod, other) { |number| floored(number).then { |whole, rest| [whole.to_i, rest] } }
  def %(other) = operating(:%, other) { |number| floored(number).last }
  alias modulo %

  def remainder(other)
    operating(:remainder, other) do |number|
      raise ZeroDivisionError, "divided by 0" if number.zero? && !nan?
      next NAN if !finite? || number.nan?
      next self if number.infinite?

      BigDecimal.__make(aligned(number).inject(:remainder), [@shift, number.shift].min, zero? ? direction : 1)
    end
  end

  def round(places = nil, mode = nil)
    return rounded(0, Settings.rounding(places)) if places.is_a?(Hash)

    count = places.nil? ? 0 : Parfait::Convert.to_long(places)
    result = rounded(count, Settings.rounding(mode))
    mode.nil? && count < 1 ? result.to_i : result
  end

  def truncate(places = nil) = directed(places, ROUND_DOWN)
  def floor(places = nil) = directed(places, ROUND_FLOOR)
  def ceil(places = nil) = directed(places, ROUND_CEILING)
  def fix = rounded(0, ROUND_DOWN)

  def frac
    if ordinary? && exponent.positive?
      BigDecimal.__make(@shift >= 0 ? 0 : @coefficient.remainder(10**-@shift), @shift, direction)
    else
      self
    end
  end

  protected

  def significant(digits) = digits.zero? ? self : rounded(digits - exponent, Settings.rounding(nil))

  private

  def kept(digits) = Settings.digits(digits).nonzero? || BigDecimal.limit
  def directed(places, mode) = places.nil? ? rounded(0, mode).to_i : rounded(Parfait::Convert.to_long(places), mode)

  def operating(name, other)
    number = operand(other)
    return yield(number).then { |result| result.is_a?(BigDecimal) ? Settings.checked(result) : result } if number
    return coerced(other) { |left, right| left.public_send(name, right) } if other.respond_to?(:coerce)

    raise TypeError, "#{Parfait::Convert.describe(other)} can't be coerced into BigDecimal"
  end

  def rounded(places, mode)
    return Settings.checked(self) unless ordinary? && -@shift > places

    unit = 10**[-@shift - places, n_significant_digits + 1].min
    units, rest = @coefficient.abs.divmod(unit)
    units += 1 if away?(mode, rest * 2 <=> unit, units, @sign)
    BigDecimal.__make(units * direction, -places, direction)
  end

  # `half` compares what is cut off, which is not zero, with half a unit.
  def away?(mode, half, units, side)
    case mode
    when ROUND_UP, ROUND_DOWN then mode == ROUND_UP
    when ROUND_CEILING, ROUND_FLOOR then (mode == ROUND_CEILING) == side.positive?
    else half.positive? || (half.zero? && (mode == ROUND_HALF_UP || (mode == ROUND_HALF_EVEN && units.odd?)))
    end
  end

  def sum(other, digits)
    return NAN if nan? || other.nan? || (infinite? && @sign == -other.sign)
    return infinite? ? self : other if infinite? || other.infinite?
    return zero? && other.sign == SIGN_POSITIVE_ZERO ? other : significant(digits) if other.zero?
    return other.significant(digits) if zero?

    larger, smaller = exponent >= other.exponent ? [self, other] : [other, self]
    # All that matters of a number far below the last digit kept is its sign.
    far = [larger.shift, larger.exponent - digits].min - 3
    smaller = BigDecimal.__make(smaller.direction, far) if digits.positive? && smaller.exponent < far
    BigDecimal.__make(larger.__send__(:aligned, smaller).sum, [larger.shift, smaller.shift].min).significant(digits)
  end

  def product(other)
    side = direction * other.direction
    return BigDecimal.__make(@coefficient * other.coefficient, @shift + other.shift, side) if finite? && other.finite?

    nan? || other.nan? || zero? || other.zero? ? NAN : BigDecimal.__special(3 * side)
  end

  def quotient(other, digits)
    side = direction * other.direction
    return NAN if nan? || other.nan? || (infinite? && other.infinite?)
    return BigDecimal.__special(infinite? ? 3 * side : side) if infinite? || other.infinite?
    return zero? ? NAN : BigDecimal.__special(3 * side) if other.zero?
    return BigDecimal.__special(side) if zero?

    ordinary_quotient(other, digits.zero? ? usual_digits(other) : digits, side)
  end

  def usual_digits(other)
    digits = [precision, other.precision, 16].max + 16
    (limit = BigDecimal.limit).zero? ? digits : [digits, limit].min
  end

  # One division gives just the digits to keep, and its remainder says how to round them.
  def ordinary_quotient(other, digits, side)
    top = @coefficient.abs
    bottom = other.coefficient.abs
    scale = other.n_significant_digits - n_significant_digits
    scale += digits - (scaled(top, scale) < scaled(bottom, -scale) ? 0 : 1)
    units, rest = scaled(top, scale).divmod(bottom = scaled(bottom, -scale))
    units += 1 if rest != 0 && away?(Settings.rounding(nil), rest * 2 <=> bottom, units, side)
    BigDecimal.__make(side < 0 ? -units : units, @shift - other.shift - scale)
  end

  def scaled(number, places) = places > 0 ? number * (10**places) : number

  def floored(other)
    return [NAN, NAN] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [BigDecimal.__special(@sign * other.direction), NAN] if infinite?
    return zero? || direction == other.direction ? [0, self] : [-1, other] if other.infinite?

    whole, rest = aligned(other).inject(:divmod)
    [whole, BigDecimal.__make(rest, [@shift, other.shift].min, zero? ? direction : 1)]
  end
end
