# frozen_string_literal: true

# Combining and comparing Sets.
class Set
  def |(other) = dup.merge(other)
  alias + |
  alias union |

  def -(other) = dup.subtract(other)
  alias difference -

  # The result is in the order of the smaller Set, or else of `other`.
  def &(other)
    result = _sibling({})
    walked, tested = Set === other && size < other._table._size ? [self, other] : [other, self]
    Set._each_member(walked) { |member| result._table._add(member, true, true) if tested._table._entry(member) }
    result
  end
  alias intersection &

  def ^(other)
    result = dup
    (Set === other ? other : Set.new.merge(other))._each_member do |member|
      result._table.delete(member) || result._add?(member)
    end
    result
  end

  def ==(other)
    return true if Risc.same?(self, other)
    return false unless Set === other && @table._like?(other._table)

    Recursion.guard(:==, self, other) { |recursive| recursive || _within?(other) }
  end
  alias eql? ==

  def hash = @table.hash

  def _within?(other) = @table._within?(other._table) { true }

  def self._check(other)
    raise ArgumentError, "value must be a set" unless Set === other

    other
  end

  def subset?(other) = size <= Set._check(other).size && _within?(other)
  alias <= subset?

  def proper_subset?(other) = size < Set._check(other).size && _within?(other)
  alias < proper_subset?

  def superset?(other) = Set._check(other).subset?(self)
  alias >= superset?

  def proper_superset?(other) = Set._check(other).proper_subset?(self)
  alias > proper_superset?

  def <=>(other)
    return nil unless Set === other

    order = size <=> other.size
    order if order > 0 ? other._within?(self) : _within?(other)
  end

  def intersect?(other)
    raise ArgumentError, "value must be enumerable" unless Enumerable === other
    return other.intersect?(self) if Set === other && size < other.size

    other.__send__(:any?) { |member| @table.key?(member) }
  end

  def disjoint?(other) = !intersect?(other)
end
