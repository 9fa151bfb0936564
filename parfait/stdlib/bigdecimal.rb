# frozen_string_literal: true

# A decimal number of any precision: `coefficient * 10**shift`, where the coefficient ends in no zero.
#
# `sign` is one of the SIGN constants, which also tell zeros, infinities and NaN. Their coefficient is zero.
class BigDecimal < Numeric
  VERSION = "4.0.1"
  BASE = 1_000_000_000
  EXCEPTION_ALL = 0xff
  EXCEPTION_INFINITY = EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16
  ROUND_MODE = 256
  ROUND_UP = 1
  ROUND_DOWN = 2
  ROUND_HALF_UP = 3
  ROUND_HALF_DOWN = 4
  ROUND_CEILING = 5
  ROUND_FLOOR = 6
  ROUND_HALF_EVEN = 7
  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3
  MOST_EXPONENT = 2**63
  private_constant :MOST_EXPONENT

  class << self
    def double_fig = 16
    def interpret_loosely(text) = Conversion.from_text(Parfait::Convert.to_str(text), false)
    def _load(text) = Conversion.from_text(text.partition(":").last, true)

    # Not for programs. `direction` gives a zero its sign.
    def __make(coefficient, shift, direction = 1)
      return __special(direction.negative? ? -1 : 1) if coefficient.zero?

      zeros = (coefficient % 10).zero? ? coefficient.to_s.then { |digits| digits.size - digits.rstrip("0").size } : 0
      side = coefficient <=> 0
      return Settings.checked(__special(shift.positive? ? side * 3 : side)) if shift.abs >= MOST_EXPONENT

      new(side * 2, zeros.zero? ? coefficient : coefficient / (10**zeros), shift + zeros)
    end

    def __special(sign) = new(sign, 0, 0)

    private :new
  end

  attr_reader :sign

  def initialize(sign, coefficient, shift)
    super()
    @sign = sign
    @coefficient = coefficient
    @shift = shift
    freeze
  end

  def nan? = @sign.zero?
  def zero? = @sign.abs == 1
  def nonzero? = zero? ? nil : self
  def finite? = @sign.abs.between?(1, 2)
  def infinite? = @sign.abs == 3 ? @sign / 3 : nil
  def n_significant_digits = ordinary? ? @coefficient.abs.to_s.size : 0
  def precision = [exponent, 0].max + scale
  def scale = [-@shift, 0].max
  def precision_scale = [precision, scale]
  def exponent = n_significant_digits + @shift
  def split = [nan? ? 0 : direction, finite? ? @coefficient.abs.to_s : abs.to_s, 10, exponent]
  def hash = [@sign, @coefficient, @shift].hash
  def clone = self
  alias dup clone

  def +@ = self
  def -@ = ordinary? ? BigDecimal.__make(-@coefficient, @shift) : BigDecimal.__special(-@sign)
  def abs = @sign.negative? ? -self : self
  def to_d = self

  def to_i
    check_finite
    @shift >= 0 ? @coefficient * (10**@shift) : truncate(0).to_i
  end
  alias to_int to_i

  def to_r = check_finite && (@coefficient * (10r**@shift))

  def to_f
    return [Float::NAN, 0.0, nil, Float::INFINITY][@sign.abs] * direction unless ordinary?

    float = exponent.abs > 400 ? [0.0, Float::INFINITY][exponent.clamp(0, 1)] * direction : to_s.to_f
    Settings.signal(EXCEPTION_OVERFLOW, "BigDecimal to Float conversion") if float.infinite?
    Settings.signal(EXCEPTION_UNDERFLOW, "BigDecimal to Float conversion") if float.zero?
    float
  end

  # The format is an optional "+" or space, the size of the groups of digits, and "F" for no exponent.
  def to_s(format = nil)
    format = format.is_a?(String) || format.nil? ? format.to_s : Parfait::Convert.to_long(format)
    raise ArgumentError, "argument must be positive" if format.is_a?(Integer) && format <= 0

    format = format.to_s
    lead = @sign.negative? ? "-" : format[/\A[+ ]/]
    text = ordinary? ? digits_text(format.match?(/f/i), format[/\d+/].to_i) : (zero? && "0.0") || "Infinity"
    (nan? ? +"NaN" : "#{lead}#{text}").force_encoding(Encoding::US_ASCII)
  end

  def inspect = to_s
  def _dump(_limit = nil) = "#{[(((exponent + 8) / 9) - (@shift / 9)), 1].max * 9}:#{self}"

  def coerce(other)
    [operand(other) || raise(TypeError, "#{other.class} can't be coerced into BigDecimal"), self]
  end

  def <=>(other)
    return coerced(other) { |left, right| left <=> right } unless other.is_a?(Rational) || (number = operand(other))
    return finite? ? to_r <=> other : infinite? unless number
    return nil if nan? || number.nan?
    return rank <=> number.rank unless ordinary? && @sign == number.sign

    exponent == number.exponent ? aligned(number).inject(:<=>) : (exponent <=> number.exponent) * direction
  end

  def ==(other)
    if other.is_a?(Rational) || operand(other)
      (self <=> other)&.zero? || false
    else
      coerced(other) { |a, b| a == b } || false
    end
  end
  alias === ==
  alias eql? ==

  def <(other) = related(other, :<)
  def <=(other) = related(other, :<=)
  def >(other) = related(other, :>)
  def >=(other) = related(other, :>=)

  protected

  attr_reader :coefficient, :shift

  def ordinary? = @sign.abs == 2
  def direction = @sign.negative? ? -1 : 1
  def rank = zero? ? 0 : @sign

  private

  def operand(other)
    case other
    when BigDecimal then other
    when Integer, Float then Conversion.from(other, 0)
    when Rational then Conversion.from(other, [(n_significant_digits + 8) / 9 * 9, 32].max)
    end
  end

  # Both coefficients, for the smaller of the two shifts.
  def aligned(other)
    least = [@shift, other.shift].min
    [@coefficient * (10**(@shift - least)), other.coefficient * (10**(other.shift - least))]
  end

  def coerced(other) = other.respond_to?(:coerce) ? yield(*other.coerce(self)) : nil

  def related(other, relation)
    if other.is_a?(Rational) || operand(other)
      order = self <=> other
      return order ? order.public_send(relation, 0) : false
    end
    result = coerced(other) { |left, right| left.public_send(relation, right) }
    return result unless result.nil?

    raise ArgumentError, "comparison of BigDecimal with #{Parfait::Convert.describe(other)} failed"
  end

  def check_finite = finite? || raise(FloatDomainError, Settings.complaint(self))

  def digits_text(plain, group)
    digits = @coefficient.abs.to_s
    return "0.#{grouped(digits, group)}e#{exponent}" unless plain

    whole = exponent.positive? ? digits[0, exponent].ljust(exponent, "0") : "0"
    fraction = @shift >= 0 ? "0" : digits.rjust(-@shift, "0")[@shift..]
    "#{grouped(whole.reverse, group).reverse}.#{grouped(fraction, group)}"
  end

  def grouped(digits, size) = size.zero? ? digits : digits.chars.each_slice(size).map(&:join).join(" ")
end

require_relative "bigdecimal/settings"
require_relative "bigdecimal/conversion"
require_relative "bigdecimal/arithmetic"
require_relative "bigdecimal/powers"

class BigDecimal
  NAN = __special(SIGN_NaN)
  INFINITY = __special(SIGN_POSITIVE_INFINITE)
end
