# frozen_string_literal: true

class Integer < Numeric
  slots :negative, :length, :limbs

  class << self
    undef new
  end

  def self._allocate = raise(TypeError, "allocator undefined for #{self}")

  def self.sqrt(number)
    number = Convert.to_int(number)
    raise Math::DomainError, 'Numerical argument is out of domain - "isqrt"' if number < 0

    Integers.square_root(number)
  end

  def self.try_convert(object)
    Integer === object ? object : Convert.request(object, :to_int, Integer) { object.to_int }
  end

  def integer? = true
  def zero? = Risc.same?(self, 0)

  def negative?
    return Risc.small_less?(self, 0) if Risc.small?(self)

    Risc.out_of_line
    @negative
  end

  def positive?
    return Risc.small_less?(0, self) if Risc.small?(self)

    Risc.out_of_line
    !@negative
  end

  def hash = Hashing.of(self)
  def to_i = self
  def to_int = self
  def ord = self
  def numerator = self
  def denominator = 1
  def to_r = Rationals.make(self, 1)
  def rationalize(_tolerance = nil) = to_r

  def to_f
    return Risc.box(Risc.to_double(Risc.untag(self))) if Risc.small?(self)

    Risc.out_of_line
    Risc.box(Integers.to_double(self))
  end

  def to_s(base = 10)
    return Digits.decimal(self) if Risc.same?(base, 10)

    Risc.out_of_line
    base = Convert.to_int32(base)
    raise ArgumentError, "invalid radix #{base}" if base < 2 || base > 36

    Digits.of(self, base)
  end
  alias inspect to_s

  def chr(encoding = Risc.unset)
    return Codec.character(self, Encoding._index_of(encoding)) unless Risc.unset?(encoding)

    if Risc.small?(self) && Risc.small_below?(self, 256)
      return String._buffer(1, self < 128 ? Codec::US_ASCII : Codec::BINARY)._append_byte(self)
    end

    internal = Encoding.default_internal
    Codec.character(self, internal ? internal._number : Codec::BINARY)
  end

  def coerce(other) = Integer === other ? [other, self] : [NumberConversion.to_float(other), to_f]

  def div(other)
    return self / other if Integer === other

    if Float === other
      Integers.divided_by_zero if other.zero?
      return Integers.fixnum?(self) ? (self / other).floor : (self / other).to_i
    end

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:div, right) }
  end

  def divmod(other)
    return [self / other, self % other] if Risc.small?(self) && Risc.small?(other)

    Risc.out_of_line
    return Integers.divmod(self, other) if Integer === other
    return Floats.divmod(Integers.to_double(self), Risc.unbox(other)) if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:divmod, right) }
  end

  def fdiv(other)
    if Risc.small?(self) && Risc.small?(other) && Integers.exact?(self) && Integers.exact?(other)
      return Risc.box(Risc.to_double(Risc.untag(self)) / Risc.to_double(Risc.untag(other)))
    end

    Risc.out_of_line
    return Integers.float_quotient(self, other) if Integer === other
    return self / other if Float === other && (to_f.finite? || !other.finite? || other.zero?)
    return Integers.float_quotient_by_float(self, other) if Float === other

    Convert.to_float(Coercion.arithmetic(self, other) { |left, right| left.__send__(:fdiv, right) })
  end

  def ceildiv(other) = -div(0 - other)

  def remainder(other)
    return to_f.remainder(other) if Float === other && !Integers.fixnum?(self)
    return super unless Integer === other

    self < 0 ? -(-self % other.abs) : self % other.abs
  end

  def pow(exponent, modulus = Risc.unset)
    return self**exponent if Risc.unset?(modulus)

    rule = "Integer#pow() 2nd argument not allowed unless"
    raise TypeError, "#{rule} a 1st argument is integer" unless Integer === exponent
    raise RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified" if exponent < 0
    raise TypeError, "#{rule} all arguments are integers" unless Integer === modulus

    Integers.power_modulo(self, exponent, modulus)
  end

  def gcd(other)
    raise TypeError, "not an integer" unless Integer === other

    Integers.gcd(self, other)
  end

  def lcm(other)
    common = gcd(other)
    common.zero? ? 0 : (self / common * other).abs
  end

  def gcdlcm(other) = [gcd(other), lcm(other)]

  def digits(base = 10)
    raise Math::DomainError, "out of domain" if self < 0

    base = Convert.to_int(base)
    raise ArgumentError, "negative radix" if base < 0
    raise ArgumentError, "invalid radix #{base}" if base < 2

    zero? ? [0] : Digits.list([], self, base, 0)
  end

  def floor(digits = 0)
    return self if Risc.same?(digits, 0)

    Risc.out_of_line
    Rounding.integer(self, Rounding.digits(digits), :floor)
  end

  def ceil(digits = 0)
    return self if Risc.same?(digits, 0)

    Risc.out_of_line
    Rounding.integer(self, Rounding.digits(digits), :ceil)
  end

  def truncate(digits = 0)
    return floor(digits) if self >= 0

    digits = Rounding.digits(digits)
    rounded = ceil(digits)
    # CRuby moves a negative Integer that is not immediate by a whole unit if it is a multiple of one.
    digits < 0 && rounded == self && !Integers.fixnum?(self) ? self + Decimal.power_of_ten(-digits) : rounded
  end

  def round(digits = Risc.unset, half: nil)
    return self if Risc.unset?(digits)

    Risc.out_of_line
    Rounding.integer(self, Rounding.digits(digits), Rounding.mode(half))
  end

  def times
    return _enumerate(:times) { self < 0 ? 0 : self } unless block_given?

    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return _enumerate(:upto, limit) { _steps_to(limit, 1) } unless block_given?

    index = self
    until index > limit
      yield index
      index += 1
    end
    self
  end

  def downto(limit)
    return _enumerate(:downto, limit) { _steps_to(limit, -1) } unless block_given?

    index = self
    until index < limit
      yield index
      index -= 1
    end
    self
  end

  def _steps_to(limit, stride)
    Errors.comparison(self, limit) unless Numeric === limit
    Stepping.size(self, limit, stride, false)
  end
end
