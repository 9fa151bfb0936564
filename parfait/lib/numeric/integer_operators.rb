# frozen_string_literal: true

# Integer's arithmetic and comparisons. What stands before `Risc.out_of_line` is copied into every
# program.
class Integer
  def +(other)
    if Risc.small?(self) && Risc.small?(other)
      Risc.small_add(self, other) { |result| return result }
    elsif Risc.small?(self) && Risc.float?(other)
      return Risc.box(Risc.to_double(Risc.untag(self)) + Risc.unbox(other))
    end
    Risc.out_of_line
    return Integers.add(self, other) if Integer === other
    return Risc.box(Integers.to_double(self) + Risc.unbox(other)) if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:+, right) }
  end

  def -(other)
    if Risc.small?(self) && Risc.small?(other)
      Risc.small_sub(self, other) { |result| return result }
    elsif Risc.small?(self) && Risc.float?(other)
      return Risc.box(Risc.to_double(Risc.untag(self)) - Risc.unbox(other))
    end
    Risc.out_of_line
    return Integers.subtract(self, other) if Integer === other
    return Risc.box(Integers.to_double(self) - Risc.unbox(other)) if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:-, right) }
  end

  def *(other)
    if Risc.small?(self) && Risc.small?(other)
      Risc.small_mul(self, other) { |result| return result }
    elsif Risc.small?(self) && Risc.float?(other)
      return Risc.box(Risc.to_double(Risc.untag(self)) * Risc.unbox(other))
    end
    Risc.out_of_line
    return Integers.multiply(self, other) if Integer === other
    return Risc.box(Integers.to_double(self) * Risc.unbox(other)) if Float === other
    return other * self if Complex === other && Integers.fixnum?(self)

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:*, right) }
  end

  # Flipping the bits of a negative dividend, and then those of the quotient, rounds down.
  def /(other)
    if Risc.small?(self) && Risc.small?(other)
      sign = Risc.untag(self) >> Limbs::TOP_BIT
      divisor = Risc.untag(other)
      return Risc.tag(Risc.divide_unsigned(Risc.untag(self) ^ sign, divisor) ^ sign) if divisor > 0
    elsif Risc.small?(self) && Risc.float?(other)
      return Risc.box(Risc.to_double(Risc.untag(self)) / Risc.unbox(other))
    end
    Risc.out_of_line
    return Integers.quotient(self, other) if Integer === other
    return Risc.box(Integers.to_double(self) / Risc.unbox(other)) if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:/, right) }
  end

  def %(other)
    if Risc.small?(self) && Risc.small?(other)
      dividend = Risc.untag(self)
      divisor = Risc.untag(other)
      sign = dividend >> Limbs::TOP_BIT
      return Risc.tag(dividend - ((Risc.divide_unsigned(dividend ^ sign, divisor) ^ sign) * divisor)) if divisor > 0
    end
    Risc.out_of_line
    return Integers.modulo(self, other) if Integer === other
    return Risc.box(Floats.modulo(Integers.to_double(self), Risc.unbox(other))) if Float === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:%, right) }
  end
  alias modulo %

  def **(other)
    Risc.small_mul(self, self) { |square| return square } if Risc.same?(other, 2) && Risc.small?(self)
    if Risc.small?(self) && Risc.small?(other) && !Risc.small_less?(other, 0)
      power = Integers.small_power(self, other)
      return power if Risc.small?(power)
    end
    Risc.out_of_line
    return other < 0 ? Integers.inverse_power(self, -other) : Integers.power(self, other) if Integer === other
    return Coercion.arithmetic(self, other) { |left, right| left.__send__(:**, right) } unless Float === other

    zero? && other.nan? ? 0.0 : to_f**other
  end

  def -@
    Risc.small_sub(0, self) { |result| return result } if Risc.small?(self)
    Risc.out_of_line
    Integers.negate(self)
  end

  def abs
    if Risc.small?(self)
      return self unless Risc.small_less?(self, 0)

      Risc.small_sub(0, self) { |result| return result }
    end
    Risc.out_of_line
    Integers.negative?(self) ? Integers.negate(self) : self
  end
  alias magnitude abs

  def succ
    Risc.small_add(self, 1) { |result| return result } if Risc.small?(self)
    Risc.out_of_line
    Integers.add(self, 1)
  end
  alias next succ

  def pred
    Risc.small_sub(self, 1) { |result| return result } if Risc.small?(self)
    Risc.out_of_line
    Integers.subtract(self, 1)
  end

  def ==(other)
    return Risc.same?(self, other) if Risc.small?(self) && Risc.small?(other)
    if Risc.small?(self) && Risc.float?(other) && Integers.exact?(self)
      return Risc.to_double(Risc.untag(self)) == Risc.unbox(other)
    end

    Risc.out_of_line
    return Risc.same?(Integers.compare(self, other), 0) if Integer === other
    return Risc.same?(Integers.compare_double(self, Risc.unbox(other)), 0) if Float === other

    other == self ? true : false
  end
  alias === ==

  def !=(other)
    return !Risc.same?(self, other) if Risc.small?(self) && Risc.small?(other)
    if Risc.small?(self) && Risc.float?(other) && Integers.exact?(self)
      return Risc.to_double(Risc.untag(self)) != Risc.unbox(other)
    end

    Risc.out_of_line
    self == other ? false : true
  end

  def eql?(other)
    return Risc.same?(self, other) if Risc.small?(self)

    Risc.out_of_line
    Integer === other && Risc.same?(Integers.compare(self, other), 0)
  end

  def <(other)
    return Risc.small_less?(self, other) if Risc.small?(self) && Risc.small?(other)
    if Risc.small?(self) && Risc.float?(other) && Integers.exact?(self)
      return Risc.to_double(Risc.untag(self)) < Risc.unbox(other)
    end

    Risc.out_of_line
    return Integers.compare(self, other) < 0 if Integer === other
    return !other.nan? && Integers.compare_double(self, Risc.unbox(other)) < 0 if Float === other

    Coercion.relation(self, other) { |left, right| left.__send__(:<, right) }
  end

  def <=(other)
    return !Risc.small_less?(other, self) if Risc.small?(self) && Risc.small?(other)
    if Risc.small?(self) && Risc.float?(other) && Integers.exact?(self)
      return Risc.to_double(Risc.untag(self)) <= Risc.unbox(other)
    end

    Risc.out_of_line
    return Integers.compare(self, other) <= 0 if Integer === other
    return !other.nan? && Integers.compare_double(self, Risc.unbox(other)) <= 0 if Float === other

    Coercion.relation(self, other) { |left, right| left.__send__(:<=, right) }
  end

  def >(other)
    return Risc.small_less?(other, self) if Risc.small?(self) && Risc.small?(other)
    if Risc.small?(self) && Risc.float?(other) && Integers.exact?(self)
      return Risc.to_double(Risc.untag(self)) > Risc.unbox(other)
    end

    Risc.out_of_line
    return Integers.compare(self, other) > 0 if Integer === other
    return !other.nan? && Integers.compare_double(self, Risc.unbox(other)) > 0 if Float === other

    Coercion.relation(self, other) { |left, right| left.__send__(:>, right) }
  end

  def >=(other)
    return !Risc.small_less?(self, other) if Risc.small?(self) && Risc.small?(other)
    if Risc.small?(self) && Risc.float?(other) && Integers.exact?(self)
      return Risc.to_double(Risc.untag(self)) >= Risc.unbox(other)
    end

    Risc.out_of_line
    return Integers.compare(self, other) >= 0 if Integer === other
    return !other.nan? && Integers.compare_double(self, Risc.unbox(other)) >= 0 if Float === other

    Coercion.relation(self, other) { |left, right| left.__send__(:>=, right) }
  end

  def <=>(other)
    if Risc.small?(self) && Risc.small?(other)
      return -1 if Risc.small_less?(self, other)

      return Risc.same?(self, other) ? 0 : 1
    end
    Risc.out_of_line
    return Integers.compare(self, other) if Integer === other
    return Integers.compare_double(self, Risc.unbox(other)) if Float === other

    Coercion.order(self, other) { |left, right| left <=> right }
  end

  def between?(least, most)
    if Risc.small?(self) && Risc.small?(least) && Risc.small?(most)
      return !Risc.small_less?(self, least) && !Risc.small_less?(most, self)
    end

    Risc.out_of_line
    super
  end

  def clamp(least, most = Risc.unset)
    if Risc.small?(self) && Risc.small?(least) && Risc.small?(most) && !Risc.small_less?(most, least)
      return least if Risc.small_less?(self, least)

      return Risc.small_less?(most, self) ? most : self
    end
    Risc.out_of_line
    Risc.unset?(most) ? super(least) : super(least, most)
  end
end
