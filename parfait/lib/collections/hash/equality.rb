# frozen_string_literal: true

# Comparing whole Hashes. The order of entries does not count.
class Hash
  def ==(other)
    return false if other.nil? && Dispatch.lacked?(nil, :to_hash)

    Risc.out_of_line
    return true if Risc.same?(self, other)
    return Convert.responds?(other, :to_hash) && Comparison.equals?(other, self) unless Hash === other

    _like?(other) && _within?(other) { |left, right| Comparison.equal_parts?(left, right, self, other) }
  end

  def eql?(other)
    return true if Risc.same?(self, other)
    return Convert.responds?(other, :to_hash) && Comparison.same_key?(other, self) unless Hash === other

    _like?(other) && _within?(other) { |left, right| Comparison.same_key_parts?(left, right, self, other) }
  end

  def _like?(other) = @size == other._size && (empty? || Risc.same?(@identity, other._identity))

  # Whether `other` has each of these keys, with a value that the block accepts.
  def _within?(other)
    _each_pair do |key, value|
      entry = other._entry(key)
      return false unless entry && yield(value, other._value_at(entry))
    end
    true
  end

  def hash
    total = @size
    _each_pair do |key, value|
      code = Hashing.add_part(Hashing.add_part(1, key, self), value, self)
      return code if code == Hashing::CYCLIC

      total ^= code
    end
    Hashing.mix(total, 2)
  end

  def <=(other) = _subset?(Convert.to_hash(other), 0)
  def <(other) = _subset?(Convert.to_hash(other), 1)
  def >=(other) = Convert.to_hash(other)._subset?(self, 0)
  def >(other) = Convert.to_hash(other)._subset?(self, 1)

  def _subset?(other, margin)
    @size + margin <= other._size && _within?(other) { |left, right| Comparison.equals?(left, right) }
  end
end
