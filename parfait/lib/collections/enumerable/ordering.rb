# frozen_string_literal: true

# Sorting, and the least and greatest elements.
module Enumerable
  def sort(&) = _to_array._sort(&)

  def sort_by(&)
    return _sized(:sort_by) unless block_given?

    keys = _presized
    elements = _presized
    _each_value do |value, values|
      keys._push(_hand_on(value, values, &))
      elements._push(value)
    end
    KeyedSort.sort_by(keys, elements)
  end

  def min(count = nil, &) = _min(count, &)
  def max(count = nil, &) = _max(count, &)
  def minmax(&) = _minmax(&)

  def _min(count, &)
    return _select_extremes(count, 1, &) unless count.nil?
    return _best { |value, best| Convert.to_order(yield(value, best), value, best) < 0 } if block_given?

    _best { |value, best| Array === self ? Comparison.greater?(best, value) : Comparison.less?(value, best) }
  end

  def _max(count, &)
    return _select_extremes(count, -1, &) unless count.nil?
    return _best { |value, best| Convert.to_order(yield(value, best), value, best) > 0 } if block_given?

    # The order of the operands shows in the message when they cannot be compared.
    _best { |value, best| Array === self ? Comparison.less?(best, value) : Comparison.greater?(value, best) }
  end

  # The block says whether an element beats the best so far.
  def _best
    best = nil
    found = false
    _each_own do |value|
      best = value if !found || yield(value, best)
      found = true
    end
    best
  end

  def _select_extremes(count, direction, &comparator)
    few = Array === self && !comparator && Risc.small?(count) && count > 0 && count <= Selection::FEW
    return _few_small_extremes(count, direction) if few && KeyedSort.all_small?(self)

    selection = Selection.start(count, direction, comparator)
    return [] unless selection

    _each_own { |value| selection._offer(value, value) }
    selection._result
  end

  # Like CRuby, it takes the elements in pairs, which saves a quarter of the comparisons.
  def _minmax(&)
    least = greatest = waiting = nil
    found = odd = false
    _each_own do |high|
      next waiting = high if (odd = !odd)

      order = _order_of(waiting, high, &)
      low = order > 0 ? high : waiting
      high = waiting if order >= 0
      least = low if !found || _order_of(low, least, &) < 0
      greatest = high if !found || _order_of(high, greatest, &) > 0
      found = true
    end
    least = waiting if odd && (!found || _order_of(waiting, least, &) < 0)
    greatest = waiting if odd && (!found || _order_of(waiting, greatest, &) > 0)
    [least, greatest]
  end

  def _order_of(left, right) = Convert.to_order(block_given? ? yield(left, right) : left <=> right, left, right)

  def min_by(count = nil, &)
    return count.nil? ? _sized(:min_by) : _sized_with(:min_by, count) unless block_given?

    count.nil? ? _best_by(true, &) : _select_extremes_by(count, 1, &)
  end

  def max_by(count = nil, &)
    return count.nil? ? _sized(:max_by) : _sized_with(:max_by, count) unless block_given?

    count.nil? ? _best_by(false, &) : _select_extremes_by(count, -1, &)
  end

  def _best_by(least, &)
    best = best_key = nil
    found = false
    _each_value do |value, values|
      key = _hand_on(value, values, &)
      next if found && !(least ? Comparison.less?(key, best_key) : Comparison.greater?(key, best_key))

      best = value
      best_key = key
      found = true
    end
    best
  end

  def _select_extremes_by(count, direction, &)
    selection = Selection.start(count, direction, nil)
    return [] unless selection

    _each_value { |value, values| selection._offer(_hand_on(value, values, &), value) }
    selection._result
  end

  # It takes the elements in pairs too.
  def minmax_by(&)
    return _sized(:minmax_by) unless block_given?

    extremes = Risc.instantiate(Extremes)
    waiting = waiting_key = nil
    odd = false
    _each_value do |value, values|
      key = _hand_on(value, values, &)
      next extremes._take_pair(waiting, waiting_key, value, key) unless (odd = !odd)

      waiting = value
      waiting_key = key
    end
    extremes._widen(waiting, waiting_key, waiting, waiting_key) if odd
    [extremes._least_value, extremes._greatest_value]
  end
end

module Parfait
  # What `minmax_by` has found so far.
  class Extremes
    slots :least_value, :least_key, :greatest_value, :greatest_key, :has_extremes

    def _take_pair(first, first_key, second, second_key)
      order = Comparison.order(first_key, second_key)
      _widen(order > 0 ? second : first, order > 0 ? second_key : first_key,
             order < 0 ? second : first, order < 0 ? second_key : first_key)
    end

    def _widen(low, low_key, high, high_key)
      if !@has_extremes || Comparison.less?(low_key, @least_key)
        @least_value = low
        @least_key = low_key
      end
      if !@has_extremes || Comparison.greater?(high_key, @greatest_key)
        @greatest_value = high
        @greatest_key = high_key
      end
      @has_extremes = true
    end
  end
end
