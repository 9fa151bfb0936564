# frozen_string_literal: true

# Finding elements by value.
class Array
  def include?(value) = _include?(value)
  def count(value = Risc.unset, &) = Risc.unset?(value) && !block_given? ? @size : _count(value, &)
  def any?(pattern = Risc.unset, &) = _any?(pattern, &)
  def all?(pattern = Risc.unset, &) = _all?(pattern, &)
  def none?(pattern = Risc.unset, &) = !_any?(pattern, &)
  def one?(pattern = Risc.unset, &) = _one?(pattern, &)
  def min(count = nil, &) = (_small_extreme(true) if count.nil? && !block_given?) || _min(count, &)
  def max(count = nil, &) = (_small_extreme(false) if count.nil? && !block_given?) || _max(count, &)
  def minmax(&) = block_given? ? _minmax(&) : [min, max]

  # Nil unless all are small Integers.
  def _small_extreme(least)
    return SmallRuns.extreme(Array._address(self, 0), Risc.untag(@size), least) if _long_run?

    best = _element(0)
    _each_unguarded do |element|
      return nil unless Risc.small?(element)

      best = element if least ? Risc.small_less?(element, best) : Risc.small_less?(best, element)
    end
    best
  end

  def _long_run? = !Risc.small_less?(@size, SmallRuns::LEAST_COUNT)

  # All are small Integers. `direction` is 1 for the least and -1 for the greatest.
  def _few_small_extremes(count, direction)
    best = Array._with_capacity(count)
    _each_unguarded do |element|
      place = Risc.untag(best._size)
      best._push_reserved(element) if place < Risc.untag(count)
      while place > 0
        rival = best._at(Risc.tag(place - 1))
        break if (Risc.untag(element) - Risc.untag(rival)) * Risc.untag(direction) >= 0

        best._put(Risc.tag(place), rival) if place < Risc.untag(count)
        best._put(Risc.tag(place -= 1), element)
      end
    end
    best
  end

  def index(value = Risc.unset, &) = Risc.unset?(value) && !block_given? ? _enumerate(:index) : _find_index(value, &)
  alias find_index index

  def rindex(value = Risc.unset)
    return _enumerate(:rindex) if Risc.unset?(value) && !block_given?

    Errors.warning("given block not used") if block_given? && !Risc.unset?(value)
    _each_backwards do |element, index|
      return index if Risc.unset?(value) ? yield(element) : Comparison.equals?(element, value)
    end
    nil
  end

  def find(if_none = nil, &) = block_given? ? _find(if_none, &) : _enumerate_with(:find, if_none)
  alias detect find

  def rfind(if_none = nil)
    return _enumerate_with(:rfind, if_none) unless block_given?

    _each_backwards { |element| return element if yield element }
    if_none&.call
  end

  def assoc(key) = _find_row(0, key)
  def rassoc(value) = _find_row(1, value)

  def _find_row(column, value)
    _each_own do |element|
      row = Convert.try_ary(element)
      return row if row&._has?(column) && Comparison.equals?(row._at(column), value)
    end
    nil
  end

  def bsearch(&)
    return _enumerate(:bsearch) unless block_given?

    index = bsearch_index(&)
    index && _element(index)
  end

  def bsearch_index
    return _enumerate(:bsearch_index) unless block_given?

    Bisection.search(0, @size, :up) { |index| yield _element(index) }
  end

  # `max` and `min` of a literal, which give `<=>` its operands the other way round.
  def _literal_max = _fold_literal { |best, element| Array._larger(best, element) }
  def _literal_min = _fold_literal { |best, element| Array._smaller(best, element) }

  def _fold_literal
    best = _at(0)
    _each_indexed { |element, index| best = yield(best, element) if index > 0 }
    best
  end

  # `[left, right].max`
  def self._larger(left, right)
    return Risc.small_less?(left, right) ? right : left if Risc.small?(left) && Risc.small?(right)

    Comparison.greater?(right, left) ? right : left
  end

  # `[left, right].min`
  def self._smaller(left, right)
    return Risc.small_less?(right, left) ? right : left if Risc.small?(left) && Risc.small?(right)

    Comparison.less?(right, left) ? right : left
  end
end
