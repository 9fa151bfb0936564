# frozen_string_literal: true

module Parfait
  # The few least or greatest of many values, for `min(n)`, `max(n)`, `min_by(n)` and `max_by(n)`.
  #
  # Candidates gather until there are four times too many, and a quickselect then cuts them back. That takes linear
  # time and little room, and it chooses among ties as CRuby does.
  class Selection
    slots :count, :direction, :comparator, :keys, :values, :bound, :bounded

    # `direction` is 1 for the least and -1 for the greatest. Gives nil if no values are wanted.
    def self.start(count, direction, comparator)
      count = Convert.to_long(count)
      raise ArgumentError, "negative size (#{count})" if count < 0
      raise ArgumentError, "too big size" if count > Convert::LONG_MAX / 4

      count == 0 ? nil : Risc.instantiate(Selection)._set_up(count, direction, comparator)
    end

    def _set_up(count, direction, comparator)
      @count = count
      @direction = direction
      @comparator = comparator
      @keys = []
      @values = []
      self
    end

    def _offer(key, value)
      return if @bounded && _compare(key, @bound) * @direction >= 0

      @keys._push(key)
      @values._push(value)
      _narrow if @keys._size == @count * 4
    end

    def _result
      _narrow if @keys._size > @count
      order = Array.new(@keys._size) { |index| index }
      sorted = @values._pick(order._merge_sort { |left, right| _compare(@keys._at(left), @keys._at(right)) > 0 })
      @direction < 0 ? sorted.reverse! : sorted
    end

    def _compare(left, right)
      @comparator ? Convert.to_order(@comparator.call(left, right), left, right) : Comparison.order(left, right)
    end

    def _narrow
      low = 0
      high = @keys._size - 1
      while true
        first, stop = _partition(low, high)
        break if first <= @count && @count <= stop

        @count < first ? high = first - 1 : low = stop
      end
      @bound = @keys._at(first)
      @bounded = true
      @keys._truncate(@count)
      @values._truncate(@count)
    end

    # Splits `low..high` in three around its middle key, and gives the bounds of the part that equals it.
    def _partition(low, high)
      KeyedSort.swap(@keys, @values, low + ((high - low) / 2), high)
      ties = high
      first = index = low
      while index < ties
        order = _compare(@keys._at(index), @keys._at(high)) * @direction
        next KeyedSort.swap(@keys, @values, index, ties -= 1) if order == 0

        if order < 0
          KeyedSort.swap(@keys, @values, index, first)
          first += 1
        end
        index += 1
      end
      _move_ties(first, ties, high)
      [first, first + high + 1 - ties]
    end

    def _move_ties(to, ties, high)
      while high >= ties && high > to
        KeyedSort.swap(@keys, @values, to, high)
        to += 1
        high -= 1
      end
    end
  end
end
