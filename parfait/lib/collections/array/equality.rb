# frozen_string_literal: true

# Comparing whole Arrays.
class Array
  def ==(other)
    return true if Risc.same?(self, other)
    return Convert.responds?(other, :to_ary) && Comparison.equals?(other, self) unless Array === other

    _matches?(other) { |left, right| Comparison.equal_parts?(left, right, self, other) }
  end

  def eql?(other)
    return true if Risc.same?(self, other)

    Array === other && _matches?(other) { |left, right| Comparison.same_key_parts?(left, right, self, other) }
  end

  def _matches?(other)
    return false unless Risc.same?(@size, other._size)

    index = ValueRuns.common_length(Array._address(self, 0), Array._address(other, 0), Risc.untag(@size))
    while index < Risc.untag(@size)
      left = _at(Risc.tag(index))
      right = other._at(Risc.tag(index))
      return false unless Risc.same?(left, right) || (yield(left, right) && Risc.same?(@size, other._size))

      index += 1
    end
    true
  end

  def hash
    code = @size
    _each_own { |element| code = Hashing.add_part(code, element, self) }
    code
  end

  def <=>(other)
    other = Convert.try_ary(other)
    return nil unless other
    return 0 if Risc.same?(self, other)

    index = Risc.word(0)
    while index < Risc.untag(@size) && index < Risc.untag(other._size)
      order = _compare_elements(_at(Risc.tag(index)), other._at(Risc.tag(index)), other)
      return order unless Risc.same?(order, 0)

      index += 1
    end
    Comparison.order(@size, other._size)
  end

  def _compare_elements(left, right, other)
    return Comparison.order(left, right) if Risc.small?(left) && Risc.small?(right)
    return left <=> right if Comparison.leaf?(left)

    Recursion.guard(:<=>, self, other) { |recursive| recursive ? 0 : left <=> right }
  end
end
