# frozen_string_literal: true

# Integer as a string of bits, in two's complement.
class Integer
  def &(other)
    return Risc.tag(Risc.untag(self) & Risc.untag(other)) if Risc.small?(self) && Risc.small?(other)

    Risc.out_of_line
    return Integers.bit_and(self, other) if Integer === other

    Coercion.bitwise(self, other, :&) { |left, right| left.__send__(:&, right) }
  end

  def |(other)
    return Risc.tag(Risc.untag(self) | Risc.untag(other)) if Risc.small?(self) && Risc.small?(other)

    Risc.out_of_line
    return Integers.bit_or(self, other) if Integer === other

    Coercion.bitwise(self, other, :|) { |left, right| left.__send__(:|, right) }
  end

  def ^(other)
    return Risc.tag(Risc.untag(self) ^ Risc.untag(other)) if Risc.small?(self) && Risc.small?(other)

    Risc.out_of_line
    return Integers.bit_xor(self, other) if Integer === other

    Coercion.bitwise(self, other, :^) { |left, right| left.__send__(:^, right) }
  end

  def ~
    return Risc.tag(~Risc.untag(self)) if Risc.small?(self)

    Risc.out_of_line
    Integers.subtract(-1, self)
  end

  def <<(other)
    if Risc.small?(self) && Risc.small?(other)
      number = Risc.untag(self)
      room = Risc.leading_zeros(number ^ (number >> Limbs::TOP_BIT)) - 1
      return Risc.tag(number << Risc.untag(other)) if Risc.below?(Risc.untag(other), room)
    end
    Risc.out_of_line
    Integers.shift_left(self, Convert.to_int(other))
  end

  def >>(other)
    if Risc.small?(self) && Risc.small?(other) && Risc.small_below?(other, Risc::WORD_BITS)
      return Risc.tag(Risc.untag(self) >> Risc.untag(other))
    end

    Risc.out_of_line
    Integers.shift_right(self, Convert.to_int(other))
  end

  def [](position, count = Risc.unset)
    if Risc.unset?(count) && Risc.small?(self) && Risc.small?(position) && Risc.small_below?(position, Risc::WORD_BITS)
      return Risc.tag((Risc.untag(self) >> Risc.untag(position)) & 1)
    end

    Risc.out_of_line
    return _bits_from(position, Convert.to_int(count)) unless Risc.unset?(count)

    Range === position ? _bits_in(position) : Integers.bit(self, Convert.to_int(position))
  end

  def allbits?(mask)
    mask = Convert.to_int(mask)
    self & mask == mask
  end

  def anybits?(mask) = !Risc.same?(self & Convert.to_int(mask), 0)
  def nobits?(mask) = Risc.same?(self & Convert.to_int(mask), 0)

  def even?
    return (Risc.untag(self) & 1) == 0 if Risc.small?(self)

    Risc.out_of_line
    (Integers.low(self) & 1) == 0
  end

  def odd?
    return (Risc.untag(self) & 1) != 0 if Risc.small?(self)

    Risc.out_of_line
    (Integers.low(self) & 1) != 0
  end

  def bit_length
    if Risc.small?(self)
      word = Risc.untag(self)
      return Risc.tag(Risc.word(Risc::WORD_BITS) - Risc.leading_zeros(word ^ (word >> Limbs::TOP_BIT)))
    end
    Risc.out_of_line
    bits = Integers.magnitude_bits(self)
    @negative && Integers.trailing_zeros(self) == bits - 1 ? bits - 1 : bits
  end

  def size
    bytes = (Integers.magnitude_bits(self) + 7) >> 3
    bytes < Risc::WORD_BYTES ? Risc::WORD_BYTES : bytes
  end

  def _bits_from(position, count)
    shifted = self >> position
    count < 0 || (shifted >= 0 && count >= shifted.bit_length) ? shifted : Integers.low_bits(shifted, count)
  end

  def _bits_in(range)
    first = range.begin
    last = range.end
    if first.nil?
      Errors.comparison(nil, 0) if last.nil?
      return 0 if last < 0 || _bits_from(0, Convert.to_int(last) + (range.exclude_end? ? 0 : 1)).zero?

      raise ArgumentError, "The beginless range for Integer#[] results in infinity"
    end
    return self >> first if last.nil? || last < first

    _bits_from(first, Convert.to_int(last) - Convert.to_int(first) + (range.exclude_end? ? 0 : 1))
  end
end
