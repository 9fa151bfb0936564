# frozen_string_literal: true

# Comparing whole Arrays.
class Array
  def ==(other)
    return false if other.nil? && Dispatch.lacked?(nil, :to_ary)

    Risc.out_of_line
    return true if Risc.same?(self, other)
    return Convert.responds?(other, :to_ary) && Comparison.equals?(other, self) unless Array === other
    return false unless Risc.same?(@size, other._size)

    index = Array._common_length(self, other)
    return true if Risc.same?(index, @size)
    return false if Risc.small?(_at(index)) && Risc.small?(other._at(index))

    _matches?(other, index) { |left, right| Comparison.equal_parts?(left, right, self, other) }
  end

  def eql?(other)
    return true if Risc.same?(self, other)
    return false unless Array === other && Risc.same?(@size, other._size)

    index = Array._common_length(self, other)
    _matches?(other, index) { |left, right| Comparison.same_key_parts?(left, right, self, other) }
  end

  # How many elements at the start of two Arrays of one size are the very same.
  signature %i[value value], :value, inline: true
  def self._common_length(array, other)
    Risc.tag(ValueRuns.common_length(_address(array, 0), _address(other, 0), Risc.untag(array._size)))
  end

  def _matches?(other, from)
    index = Risc.untag(from)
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
    return Comparison.plain_order(left, right) || (left <=> right) if Comparison.leaf?(left)

    Recursion.guard(:<=>, self, other) { |recursive| recursive ? 0 : left <=> right }
  end
end
