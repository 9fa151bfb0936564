# frozen_string_literal: true

# Float's arithmetic and comparisons. What stands before `Risc.out_of_line` is copied into every
# program.
class Float
  def +(other)
    return Risc.box(Risc.unbox(self) + Risc.unbox(other)) if Risc.float?(other)
    return Risc.box(Risc.unbox(self) + Risc.to_double(Risc.untag(other))) if Risc.small?(other)

    Risc.out_of_line
    return Risc.box(Risc.unbox(self) + Integers.to_double(other)) if Integer === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:+, right) }
  end

  def -(other)
    return Risc.box(Risc.unbox(self) - Risc.unbox(other)) if Risc.float?(other)
    return Risc.box(Risc.unbox(self) - Risc.to_double(Risc.untag(other))) if Risc.small?(other)

    Risc.out_of_line
    return Risc.box(Risc.unbox(self) - Integers.to_double(other)) if Integer === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:-, right) }
  end

  def *(other)
    return Risc.box(Risc.unbox(self) * Risc.unbox(other)) if Risc.float?(other)
    return Risc.box(Risc.unbox(self) * Risc.to_double(Risc.untag(other))) if Risc.small?(other)

    Risc.out_of_line
    return Risc.box(Risc.unbox(self) * Integers.to_double(other)) if Integer === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:*, right) }
  end

  def /(other)
    return Risc.box(Risc.unbox(self) / Risc.unbox(other)) if Risc.float?(other)
    return Risc.box(Risc.unbox(self) / Risc.to_double(Risc.untag(other))) if Risc.small?(other)

    Risc.out_of_line
    return Risc.box(Risc.unbox(self) / Integers.to_double(other)) if Integer === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:/, right) }
  end

  def %(other)
    return Risc.box(Floats.modulo(Risc.unbox(self), Risc.unbox(other))) if Risc.float?(other)
    return Risc.box(Floats.modulo(Risc.unbox(self), Risc.to_double(Risc.untag(other)))) if Risc.small?(other)

    Risc.out_of_line
    return Risc.box(Floats.modulo(Risc.unbox(self), Integers.to_double(other))) if Integer === other

    Coercion.arithmetic(self, other) { |left, right| left.__send__(:%, right) }
  end
  alias modulo %

  def **(other)
    base = Risc.unbox(self)
    return Risc.box(base * base) if Risc.same?(other, 2)
    return Risc.box(Powers.power(base, Risc.to_double(Risc.untag(other)))) if Risc.small?(other)
    return Risc.box(Powers.power(base, Risc.unbox(other))) if Risc.float?(other) && !Floats.signed?(base)

    Risc.out_of_line
    return Risc.box(Powers.power(base, Integers.to_double(other))) if Integer === other
    return Coercion.arithmetic(self, other) { |left, right| left.__send__(:**, right) } unless Float === other

    exponent = Risc.unbox(other)
    return Risc.box(Powers.power(base, exponent)) unless base < 0.0 && exponent != Floats.truncate(exponent)

    Complexes.from_half_turns(Risc.box(Powers.power(-base, exponent)), other)
  end

  def -@ = Risc.box(-Risc.unbox(self))
  def abs = Risc.box(Risc.abs(Risc.unbox(self)))
  alias magnitude abs

  def ==(other)
    return Risc.unbox(self) == Risc.unbox(other) if Risc.float?(other)
    return Risc.unbox(self) == Risc.to_double(Risc.untag(other)) if Risc.small?(other) && Integers.exact?(other)

    Risc.out_of_line
    other == self ? true : false
  end
  alias === ==

  def !=(other)
    return Risc.unbox(self) != Risc.unbox(other) if Risc.float?(other)
    return Risc.unbox(self) != Risc.to_double(Risc.untag(other)) if Risc.small?(other) && Integers.exact?(other)

    Risc.out_of_line
    self == other ? false : true
  end

  def eql?(other) = Risc.float?(other) && Risc.unbox(self) == Risc.unbox(other)

  def <(other)
    return Risc.unbox(self) < Risc.unbox(other) if Risc.float?(other)
    return Risc.unbox(self) < Risc.to_double(Risc.untag(other)) if Risc.small?(other) && Integers.exact?(other)

    Risc.out_of_line
    return !nan? && Integers.compare_double(other, Risc.unbox(self)) > 0 if Integer === other

    Coercion.relation(self, other) { |left, right| left.__send__(:<, right) }
  end

  def <=(other)
    return Risc.unbox(self) <= Risc.unbox(other) if Risc.float?(other)
    return Risc.unbox(self) <= Risc.to_double(Risc.untag(other)) if Risc.small?(other) && Integers.exact?(other)

    Risc.out_of_line
    return !nan? && Integers.compare_double(other, Risc.unbox(self)) >= 0 if Integer === other

    Coercion.relation(self, other) { |left, right| left.__send__(:<=, right) }
  end

  def >(other)
    return Risc.unbox(self) > Risc.unbox(other) if Risc.float?(other)
    return Risc.unbox(self) > Risc.to_double(Risc.untag(other)) if Risc.small?(other) && Integers.exact?(other)

    Risc.out_of_line
    return !nan? && Integers.compare_double(other, Risc.unbox(self)) < 0 if Integer === other

    Coercion.relation(self, other) { |left, right| left.__send__(:>, right) }
  end

  def >=(other)
    return Risc.unbox(self) >= Risc.unbox(other) if Risc.float?(other)
    return Risc.unbox(self) >= Risc.to_double(Risc.untag(other)) if Risc.small?(other) && Integers.exact?(other)

    Risc.out_of_line
    return !nan? && Integers.compare_double(other, Risc.unbox(self)) <= 0 if Integer === other

    Coercion.relation(self, other) { |left, right| left.__send__(:>=, right) }
  end

  def <=>(other)
    if Risc.float?(other)
      return -1 if Risc.unbox(self) < Risc.unbox(other)
      return 1 if Risc.unbox(self) > Risc.unbox(other)
      return 0 if Risc.unbox(self) == Risc.unbox(other)
    end
    Risc.out_of_line
    return nil if Float === other
    return nan? ? nil : -Integers.compare_double(other, Risc.unbox(self)) if Integer === other
    return _compare_infinity(other) if infinite? && Coercion.responds?(other, :infinite?)

    Coercion.order(self, other) { |left, right| left <=> right }
  end

  def between?(least, most)
    if Risc.float?(least) && Risc.float?(most)
      return false if Risc.unbox(self) < Risc.unbox(least)
      return true if Risc.unbox(self) <= Risc.unbox(most) && !Floats.nan?(Risc.unbox(least))
    end
    Risc.out_of_line
    super
  end

  # NaN fails every comparison here, and gets its error from Comparable.
  def clamp(least, most = Risc.unset)
    if !Risc.unset?(most) && Risc.float?(least) && Risc.float?(most)
      value = Risc.unbox(self)
      lower = Risc.unbox(least)
      upper = Risc.unbox(most)
      if lower <= value
        return self if value <= upper
        return most if lower <= upper
      elsif value < lower && lower <= upper
        return least
      end
    end
    Risc.out_of_line
    Risc.unset?(most) ? super(least) : super(least, most)
  end

  def _compare_infinity(other)
    theirs = other.__send__(:infinite?)
    return infinite? unless theirs

    (Convert.to_order(theirs, self, other) < 0) == negative? ? 0 : infinite?
  end
end
