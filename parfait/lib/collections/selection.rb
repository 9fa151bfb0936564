# frozen_string_literal: true

module Parfait
  # The few least or greatest of many values, for `min(n)`, `max(n)`, `min_by(n)` and `max_by(n)`.
  #
  # Candidates gather until there are four times too many, and a quickselect then cuts them back. That takes linear
  # time and little room, and it chooses among ties as CRuby does.
  class Selection
    # So many small Integers, among which ties cannot be seen, are simply kept in order.
    FEW = 16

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

    def _offer(key, value) = @bounded && Selection.rank(self, key, @bound) >= 0 ? nil : _gather(key, value)

    def _gather(key, value)
      @keys._push(key)
      @values._push(value)
      _narrow if @keys._size == @count * 4
    end

    def _result
      _narrow if @keys._size > @count
      sorted = @comparator || @keys._size < 2 ? _sort_by_block : KeyedSort.stable(@keys, @values)
      @direction < 0 ? sorted.reverse! : sorted
    end

    # With a block, the keys are the values.
    def _sort_by_block = @values._merge_sort { |left, right| _compare(left, right) > 0 }

    def _compare(left, right)
      @comparator ? Convert.to_order(@comparator.call(left, right), left, right) : Comparison.order(left, right)
    end

    # Negative if `left` is the better.
    signature %i[value value value], :word, inline: true
    def self.rank(selection, left, right)
      order = selection._comparator ? Risc.word(Comparison::UNKNOWN) : Comparison.number_order(left, right)
      order = Risc.untag(selection._compare(left, right)) if order == Comparison::UNKNOWN
      order * Risc.untag(selection._direction)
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
      _exchange(low + ((high - low) >> 1), high)
      pivot = @keys._at(high)
      ties = Risc.untag(high)
      first = index = Risc.untag(low)
      while index < ties
        order = Selection.rank(self, @keys._at(Risc.tag(index)), pivot)
        next _exchange(Risc.tag(index), Risc.tag(ties -= 1)) if order == 0

        if order < 0
          _exchange(Risc.tag(index), Risc.tag(first)) if index != first
          first += 1
        end
        index += 1
      end
      _move_ties(Risc.tag(first), Risc.tag(ties), high)
      [Risc.tag(first), Risc.tag(first + Risc.untag(high) + 1 - ties)]
    end

    def _move_ties(to, ties, high)
      while high >= ties && high > to
        _exchange(to, high)
        to += 1
        high -= 1
      end
    end

    def _exchange(left, right)
      @keys._swap(left, right)
      @values._swap(left, right)
    end
  end
end
