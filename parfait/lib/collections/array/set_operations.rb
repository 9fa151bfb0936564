# frozen_string_literal: true

module Parfait
  # Up to this size, searching an Array is quicker than hashing its elements.
  SHORT_ARRAY = 16
end

# Arrays as sets. Elements are the same if they are `eql?`.
class Array
  def -(other)
    other = Convert.to_ary(other)
    return reject { |element| other._holds?(element) } if @size <= SHORT_ARRAY || other._size <= SHORT_ARRAY

    members = other._to_keys
    reject { |element| members._entry(element) }
  end

  def &(other)
    other = Convert.to_ary(other)
    return Array._empty if other._empty?
    return Array._empty._add_missing(select { |element| other._holds?(element) }) if _both_short?(other)

    members = other._to_keys
    select { |element| (entry = members._entry(element)) && members._remove(entry) }
  end

  def |(other) = (self + other)._distinct

  def difference(*others) = others.inject(_copy) { |result, other| result - other }
  def intersection(*others) = others.inject(_copy) { |result, other| result & other }

  def union(*others)
    all = _copy
    others._each_own { |other| all._append_all(Convert.to_ary(other)) }
    all._distinct
  end

  def _distinct = @size <= SHORT_ARRAY ? Array._empty._add_missing(self) : _uniq

  def intersect?(other)
    other = Convert.to_ary(other)
    return any? { |element| other._holds?(element) } if _both_short?(other)

    members = (@size < other._size ? self : other)._to_keys
    (@size < other._size ? other : self).any? { |element| members._entry(element) }
  end

  def uniq(&)
    return _copy if @size < 2

    simple = !block_given? && @size <= SHORT_ARRAY && all? { |element| Comparison.unique?(element) }
    simple ? _unrepeated : _uniq(&)
  end

  # For a few elements that are like nothing but themselves.
  def _unrepeated
    result = Array._with_capacity(@size)
    _each_own { |element| result._push_reserved(element) unless result._holds_same?(element) }
    result
  end

  def _holds_same?(value)
    _each_unguarded { |element| return true if Risc.same?(element, value) }
    false
  end

  def uniq!(&)
    Errors.check_frozen(self)
    distinct = uniq(&)
    return nil if distinct._size == @size

    replace(distinct)
  end

  def _both_short?(other) = @size <= SHORT_ARRAY && other._size <= SHORT_ARRAY
  def _holds?(value) = Comparison.unique?(value) ? _holds_same?(value) : _holds_alike?(value)

  def _holds_alike?(value)
    text = Stock.keys? && Stock.exactly?(value, String)
    _each_own do |element|
      plain = text && Risc.object?(element) && Stock.exactly?(element, String)
      next if plain && !Risc.same?(value._bytesize, element._bytesize)

      plain &&= Risc.same?(value._encoding, element._encoding)
      return true if plain ? Keys.same_text?(value, element) : Comparison.same_key?(value, element)
    end
    false
  end

  def _add_missing(other)
    other._each_own { |element| _push(element) unless _holds?(element) }
    self
  end

  def _to_keys
    keys = Hash._with_capacity(@size)
    _each_own { |element| keys._add(element, true, false) }
    keys
  end
end
