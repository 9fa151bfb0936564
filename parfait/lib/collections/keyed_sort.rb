# frozen_string_literal: true

module Parfait
  # `sort_by`. Both methods take two private Arrays of the same size, in which each key belongs to one value.
  #
  # When the keys are all Integers or all Floats, CRuby uses an introsort, which is not stable. The pivots and
  # thresholds here are the same, so that ties come out in the same order.
  module KeyedSort
    INSERTION_LIMIT = 16
    # CRuby's Integers are immediate up to here.
    FIXNUM_LIMIT = 0x4000_0000_0000_0000

    def self.sort(keys, values)
      return merge_sort(keys, values) unless keys.all? { |key| fixnum?(key) } || keys.all? { |key| Float === key }

      introsort(keys, values, 0, keys._size, (keys._size.bit_length - 1) * 2) unless ascending?(keys)
      values
    end

    def self.merge_sort(keys, values)
      order = Array.new(keys._size) { |index| index }
      values._pick(order._merge_sort { |left, right| Comparison.greater?(keys._at(left), keys._at(right)) })
    end

    def self.fixnum?(key) = Risc.small?(key) || (Integer === key && key < FIXNUM_LIMIT && key >= -FIXNUM_LIMIT)

    def self.ascending?(keys)
      index = 1
      index += 1 while index < keys._size && !Comparison.greater?(keys._at(index - 1), keys._at(index))
      index >= keys._size
    end

    def self.introsort(keys, values, low, high, budget)
      return insertion_sort(keys, values, low, high) if high - low <= INSERTION_LIMIT
      return heapsort(keys, values, low, high) if budget == 0

      pivot = median(keys._at(low), keys._at(low + ((high - low) >> 1)), keys._at(high - 1))
      left = low
      right = high - 1
      while left <= right
        left += 1 while Comparison.less?(keys._at(left), pivot)
        right -= 1 while Comparison.less?(pivot, keys._at(right))
        break if left > right

        swap(keys, values, left, right)
        left += 1
        right -= 1
      end
      introsort(keys, values, right + 1, high, budget - 1)
      introsort(keys, values, low, left, budget - 1)
    end

    def self.median(first, second, third)
      if Comparison.less?(first, second)
        Comparison.less?(second, third) ? second : Array._larger(third, first)
      else
        Comparison.less?(third, second) ? second : Array._smaller(third, first)
      end
    end

    def self.insertion_sort(keys, values, low, high)
      index = low
      while (index += 1) < high
        key = keys._at(index)
        value = values._at(index)
        place = index
        while place > low && Comparison.less?(key, keys._at(place - 1))
          keys._put(place, keys._at(place - 1))
          values._put(place, values._at(place - 1))
          place -= 1
        end
        keys._put(place, key)
        values._put(place, value)
      end
    end

    def self.heapsort(keys, values, low, high)
      size = high - low
      (size / 2).downto(1) { |node| sift_down(keys, values, low - 1, node, size) }
      while (size -= 1) > 0
        swap(keys, values, low, low + size)
        sift_down(keys, values, low - 1, 1, size)
      end
    end

    # The nodes of the heap are numbered from 1 to `size`, and node n lies at `base + n`.
    def self.sift_down(keys, values, base, node, size)
      while (child = node * 2) <= size
        child += 1 if child < size && Comparison.less?(keys._at(base + child), keys._at(base + child + 1))
        break unless Comparison.less?(keys._at(base + node), keys._at(base + child))

        swap(keys, values, base + node, base + child)
        node = child
      end
    end

    def self.swap(keys, values, left, right)
      keys._swap(left, right)
      values._swap(left, right)
    end
  end
end
