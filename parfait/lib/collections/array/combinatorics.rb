# frozen_string_literal: true

module Parfait
  # How many ways there are to choose, for the sizes of Enumerators.
  module Counting
    def self.arrangements(size, count)
      return 0 if count < 0 || count > size

      (size - count + 1..size).inject(1) { |product, factor| product * factor }
    end

    def self.choices(size, count)
      return 0 if count < 0 || count > size

      (1..Array._smaller(count, size - count)).inject(1) { |ways, step| ways * (size - step + 1) / step }
    end
  end
end

# Combinations, permutations and products. Each counts through an Array of indices into a copy of the elements.
class Array
  def combination(length)
    count = Convert.to_long(length)
    return _enumerate(:combination, length) { Counting.choices(@size, count) } unless block_given?
    return self if count < 0 || count > @size

    pool = _copy
    indices = Array.new(count) { |index| index }
    yield pool._pick(indices)
    yield pool._pick(indices) while indices._advance_ascending(pool._size, 1)
    self
  end

  def repeated_combination(length)
    count = Convert.to_long(length)
    unless block_given?
      return _enumerate(:repeated_combination, length) { count == 0 ? 1 : Counting.choices(@size + count - 1, count) }
    end
    return self if count < 0 || (count > 0 && empty?)

    pool = _copy
    indices = Array.new(count, 0)
    yield pool._pick(indices)
    yield pool._pick(indices) while indices._advance_ascending(pool._size, 0)
    self
  end

  def permutation(count = nil)
    return _permutation_enumerator(count) unless block_given?

    count = count.nil? ? @size : Convert.to_position(count)
    return self if count < 0 || count > @size

    pool = _copy
    indices = Array.new(@size) { |index| index }
    more = true
    while more
      yield pool._pick(indices, count)
      more = indices._advance_permutation(count)
    end
    self
  end

  def _permutation_enumerator(count)
    return _enumerate(:permutation) { Counting.arrangements(@size, @size) } if count.nil?

    _enumerate(:permutation, count) { Counting.arrangements(@size, Convert.to_long(count)) }
  end

  def repeated_permutation(length)
    count = Convert.to_long(length)
    return _enumerate(:repeated_permutation, length) { count < 0 ? 0 : @size**count } unless block_given?

    Array.new(count, _copy)._each_product { |row| yield row } if count >= 0
    self
  end

  def product(*others)
    columns = [_copy]
    others._each_own { |other| columns._push(Convert.to_ary(other)._copy) }
    if block_given?
      columns._each_product { |row| yield row }
      return self
    end
    size = 1
    columns._each_own { |column| size *= column._size }
    raise RangeError, "too big to product" if !Risc.small?(size) && size > Convert::LONG_MAX

    result = Array._with_capacity(Array._checked_size(size))
    columns._each_product { |row| result._push(row) }
    result
  end

  # Yields each way to take one element from each of these Arrays, which nothing else may hold.
  def _each_product
    return _at(0)._each_own { |left| _at(1)._each_own { |right| yield [left, right] } } if Risc.same?(@size, 2)

    _each_own { |column| return nil if column._empty? }
    pool = []
    starts = map { |column| pool._append_all(column)._size - column._size }
    indices = starts._copy
    yield pool._pick(indices)
    yield pool._pick(indices) while indices._advance_product(starts, pool._size)
  end

  def _pick(indices, count = indices._size)
    return [_at(indices._at(0)), _at(indices._at(1))] if Risc.same?(count, 2)

    storage = ValueRuns.picked(count, Array._address(self, 0), Array._address(indices, 0))
    result = Risc.instantiate(Array)._adopt(storage)
    Risc.same?(count, 0) ? result : result._starting_with(_at(indices._at(0)), count)
  end

  # The `_advance` methods step these indices to their successor, or give false after the last. Here each goes from
  # its start up to the next one's, or to `stop`.
  def _advance_product(starts, stop)
    _each_backwards do |index, place|
      following = Risc.tag(Risc.untag(index) + 1)
      return _put(place, following) unless Risc.same?(following, stop)

      stop = _put(place, starts._at(place))
    end
    false
  end

  # Each index is below `limit`, and at least `gap` more than the one before.
  def _advance_ascending(limit, gap)
    place = Risc.untag(@size) - 1
    most = Risc.untag(limit) - 1
    while place >= 0 && Risc.untag(_at(Risc.tag(place))) >= most
      place -= 1
      most -= Risc.untag(gap)
    end
    return false if place < 0

    index = Risc.untag(_at(Risc.tag(place))) + 1
    while place < Risc.untag(@size)
      _put(Risc.tag(place), Risc.tag(index))
      index += Risc.untag(gap)
      place += 1
    end
    true
  end

  # Only the first `count` matter. Reversing the others, which ascend, skips all their arrangements.
  def _advance_permutation(count)
    first = Array._address(self, 0)
    stop = Array._address(self, @size)
    ValueRuns.reverse_words(Array._address(self, count), stop)
    pivot = stop - (2 * ValueRuns::BYTES)
    while pivot - first >= 0 && Risc.peek_word(pivot) > Risc.peek_word(pivot, ValueRuns::BYTES)
      pivot -= ValueRuns::BYTES
    end
    return false if pivot - first < 0

    heir = stop - ValueRuns::BYTES
    heir -= ValueRuns::BYTES while Risc.peek_word(heir) < Risc.peek_word(pivot)
    ValueRuns.exchange(pivot, 0, heir, 0)
    ValueRuns.reverse_words(pivot + ValueRuns::BYTES, stop)
    true
  end
end
