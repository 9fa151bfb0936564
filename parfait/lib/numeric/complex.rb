# frozen_string_literal: true

class Complex < Numeric
  slots :real_part, :imaginary_part

  I = Complexes.make(0, 1)

  undef %, modulo, remainder, div, divmod, floor, ceil, round, truncate, step, i
  undef <, <=, >, >=, between?, clamp, positive?, negative?

  class << self
    undef new, allocate
    def _allocate = _refuse_allocation

    def rectangular(real, imaginary = 0) = Complexes.make(Complexes.check_real(real), Complexes.check_real(imaginary))
    alias rect rectangular

    def polar(length, angle = 0) = Complexes.from_polar(Complexes.check_real(length), Complexes.check_real(angle))
  end

  def real = @real_part
  def imaginary = @imaginary_part
  alias imag imaginary
  def real? = false
  def rectangular = [@real_part, @imaginary_part]
  alias rect rectangular
  def polar = [abs, arg]
  def conjugate = Complexes.make(@real_part, @imaginary_part.__send__(:-@))
  alias conj conjugate
  def -@ = Complexes.make(@real_part.__send__(:-@), @imaginary_part.__send__(:-@))
  def finite? = @real_part.__send__(:finite?) && @imaginary_part.__send__(:finite?) ? true : false
  def infinite? = @real_part.__send__(:infinite?) || @imaginary_part.__send__(:infinite?) ? 1 : nil

  def abs2
    Complexes.add(Complexes.multiply(@real_part, @real_part), Complexes.multiply(@imaginary_part, @imaginary_part))
  end

  def abs
    return _length_along(@imaginary_part, @real_part) if Complexes.zero?(@real_part)
    return _length_along(@real_part, @imaginary_part) if Complexes.zero?(@imaginary_part)

    Math.hypot(@real_part, @imaginary_part)
  end
  alias magnitude abs

  def _square_root
    length = Float(abs)
    along = Float(@real_part)
    across = Math.sqrt((length - along) / 2)
    below = Float === @imaginary_part ? Floats.signed?(Risc.unbox(@imaginary_part)) : @imaginary_part < 0
    Complexes.make(Math.sqrt((length + along) / 2), below ? -across : across)
  end

  def arg = Math.atan2(@imaginary_part, @real_part)
  alias angle arg
  alias phase arg

  def +(other)
    return Complexes.float_sum(self, other) if Complexes.floats?(self, other)

    if Complex === other
      return Complexes.make(Complexes.add(@real_part, other.real), Complexes.add(@imaginary_part, other.imaginary))
    end
    return Complexes.make(Complexes.add(@real_part, other), @imaginary_part) if Complexes.real?(other)

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:+, right) }
  end

  def -(other)
    return Complexes.float_difference(self, other) if Complexes.floats?(self, other)
    return Complexes.make(@real_part - other.real, @imaginary_part - other.imaginary) if Complex === other
    return Complexes.make(@real_part - other, @imaginary_part) if Complexes.real?(other)

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:-, right) }
  end

  def *(other)
    product = Complexes.floats?(self, other) && Complexes.float_product(self, other)
    return product if product
    return _times(other.real, other.imaginary) if Complex === other
    if Complexes.real?(other)
      return Complexes.make(Complexes.multiply(@real_part, other), Complexes.multiply(@imaginary_part, other))
    end

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:*, right) }
  end

  def /(other)
    return _divided(other) { |top, bottom| Complexes.quo(top, bottom) } if Complex === other || Complexes.real?(other)

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:quo, right) }
  end
  alias quo /

  def fdiv(other)
    return _divided(other) { |top, bottom| top.__send__(:fdiv, bottom) } if Complex === other || Complexes.real?(other)

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:fdiv, right) }
  end

  def **(other)
    return Complexes.make(1, 0) if Numeric === other && Complexes.exact_zero?(other)

    other = Complexes.simplify(other)
    other = other.real if Complex === other && Complexes.exact_zero?(other.imaginary)
    return self if Risc.same?(other, 1)

    special = Integer === other && _power_on_axis(other)
    return special if special
    return _whole_power(other) if Integer === other && Integers.fixnum?(other)
    return _complex_power(other) if Complex === other
    return Complexes.from_polar(abs**other, Complexes.multiply(arg, other)) if Complexes.real?(other)

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:**, right) }
  end

  def ==(other)
    return @real_part == other.real && @imaginary_part == other.imaginary ? true : false if Complex === other
    return @real_part == other && Complexes.zero?(@imaginary_part) ? true : false if Complexes.real?(other)

    other == self ? true : false
  end

  def <=>(other)
    return Coercion.order(self, other) { |left, right| left <=> right } unless Numeric === other
    return nil unless Complexes.zero?(@imaginary_part)
    return @real_part <=> other if Complexes.real?(other)

    Complexes.zero?(other.__send__(:imaginary)) ? @real_part <=> other.__send__(:real) : nil
  end

  def eql?(other)
    Complex === other && Risc.same?(Objects.class_of(@real_part), Objects.class_of(other.real)) &&
      Risc.same?(Objects.class_of(@imaginary_part), Objects.class_of(other.imaginary)) && self == other
  end

  def hash = Hashing.mix(Hashing.of(@real_part), Hashing.of(@imaginary_part))

  def coerce(other)
    return [Complexes.make(other, 0), self] if Complexes.real?(other)
    raise TypeError, "#{Objects.class_of(other)} can't be coerced into Complex" unless Complex === other

    [other, self]
  end

  def denominator = @real_part.__send__(:denominator).lcm(@imaginary_part.__send__(:denominator))

  def numerator
    common = denominator
    parts = rectangular.map { |part| part.__send__(:numerator) * (common / part.__send__(:denominator)) }
    Complexes.make(parts._at(0), parts._at(1))
  end

  def to_c = self
  def to_i = _as_real(Integer).__send__(:to_i)
  def to_f = _as_real(Float).__send__(:to_f)
  def to_r = (Float === @imaginary_part && @imaginary_part.zero? ? @real_part : _as_real(Rational)).__send__(:to_r)

  def rationalize(tolerance = Risc.unset)
    part = _as_real(Rational)
    Risc.unset?(tolerance) ? part.__send__(:rationalize) : part.__send__(:rationalize, tolerance)
  end

  def to_s = _written("", "") { |part| part.to_s }
  def inspect = _written("(", ")") { |part| part.inspect }

  def _written(opening, closing)
    text = String._buffer(24, Codec::US_ASCII) << opening << yield(@real_part)
    text << (Complexes.signed?(@imaginary_part) ? "-" : "+") << yield(@imaginary_part.__send__(:abs))
    text << (Ascii.digit?(text._byte(text._bytesize - 1)) ? "i" : "*i") << closing
  end

  def _as_real(klass)
    raise RangeError, "can't convert #{self} into #{klass}" unless Complexes.exact_zero?(@imaginary_part)

    @real_part
  end

  def _length_along(part, zero) = Float === zero ? part.__send__(:abs).__send__(:to_f) : part.__send__(:abs)

  def _times(real, imaginary)
    first = Complexes.multiply_parts(@real_part, real) - Complexes.multiply_parts(@imaginary_part, imaginary)
    second = Complexes.multiply_parts(@real_part, imaginary)
    Complexes.make(first, Complexes.add(second, Complexes.multiply_parts(@imaginary_part, real)))
  end

  # Smith's method: dividing through by the larger part of the divisor keeps clear of overflow.
  def _divided(other)
    real = @real_part
    imaginary = @imaginary_part
    divisor = other
    if Complex === other && other.real.__send__(:abs) > other.imaginary.__send__(:abs)
      ratio = yield other.imaginary, other.real
      divisor = other.real * (1 + (ratio * ratio))
      real = Complexes.add(@real_part, @imaginary_part * ratio)
      imaginary = @imaginary_part - (@real_part * ratio)
    elsif Complex === other
      ratio = yield other.real, other.imaginary
      divisor = other.imaginary * (1 + (ratio * ratio))
      real = Complexes.add(@real_part * ratio, @imaginary_part)
      imaginary = (@imaginary_part * ratio) - @real_part
    end
    Complexes.make(Complexes.simplify(yield(real, divisor)), Complexes.simplify(yield(imaginary, divisor)))
  end

  def _whole_power(exponent)
    return (Complexes.make(1.to_r, 0) / self)**-exponent if exponent < 0

    square = result = self
    exponent -= 1
    while exponent > 0
      while exponent.even?
        real = square.real
        square = Complexes.make((real * real) - (square.imaginary * square.imaginary), 2 * real * square.imaginary)
        exponent >>= 1
      end
      result *= square
      exponent -= 1
    end
    result
  end

  def _complex_power(exponent)
    logarithm = Math.log(abs)
    length = Math.exp((exponent.real * logarithm) - (exponent.imaginary * arg))
    Complexes.from_polar(length, (arg * exponent.real) + (exponent.imaginary * logarithm))
  end

  # A number on an axis or a diagonal stays on one, so its power needs only one real power.
  def _power_on_axis(exponent)
    eighths = _eighths_of_a_turn
    return nil unless eighths

    size = eighths < 2 ? @real_part : @imaginary_part
    eighths += 4 if Coercion.negative?(size)
    size = size.__send__(:abs)
    power = eighths.even? ? size**exponent : (2 * size * size)**(exponent / 2)
    power *= size if eighths.odd? && exponent.odd?
    eighths = eighths * exponent % 8
    Complexes.make(_projection(power, (eighths + 2) % 8), _projection(power, eighths))
  end

  def _eighths_of_a_turn
    return 0 if Complexes.zero?(@imaginary_part)
    return 2 if Complexes.zero?(@real_part)
    return 1 if @real_part == @imaginary_part

    @real_part == @imaginary_part.__send__(:-@) ? 3 : nil
  end

  # `size` with the sign of the sine of so many eighths of a turn.
  def _projection(size, eighths)
    return eighths < 4 ? size : size.__send__(:-@) unless eighths % 4 == 0
    return 0.0 if Float === size

    Rational === size ? 0.to_r : 0
  end

  private

  def marshal_dump = rectangular
end
