# frozen_string_literal: true

module Parfait
  # Sorts values by their keys, which are two private Arrays, and gives a new one. Only their Ranks move.
  #
  # When the keys of `sort_by` are all Integers or Floats, CRuby uses an introsort, which is not stable. The pivots
  # and thresholds here are the same, so that ties come out in the same order.
  module KeyedSort
    RECORD = Ranks::RECORD
    INSERTION_LIMIT = 16
    RUN_SHIFT = 3

    signature %i[value value], :value, inline: false
    def self.sort_by(keys, values)
      count = keys._size
      return values._copy if count < 2
      return stable(keys, values) unless (exact = all_small?(keys)) || uniform?(keys)

      list = Ranks.list(count)
      Ranks.fill(list, keys)
      low = Ranks.at(list, 0)
      high = Ranks.at(list, Risc.untag(count))
      keys = nil if exact
      introsort(keys, low, high, high, Risc.untag(count.bit_length - 1) << 1) unless ascending?(keys, low, high)
      values._in_order_of(list, count)
    end

    # There are at least two.
    signature %i[value value], :value, inline: false
    def self.stable(keys, values)
      count = keys._size
      list = Ranks.list(count)
      shift = Ranks.fill(list, keys) ? sort_runs(keys, list, count) : 0
      Array._each_merge(0, ((count - 1) >> shift) + 1) do |low, middle, high|
        merge(keys, list, count, scaled(low, shift), scaled(middle, shift), Array._smaller(scaled(high, shift), count))
      end
      values._in_order_of(list, count)
    end

    # Sorts each short run by itself, and gives the power of two that is their length.
    signature %i[value value value], :value, inline: true
    def self.sort_runs(keys, list, count)
      low = Ranks.at(list, 0)
      stop = Ranks.at(list, Risc.untag(count))
      while low != stop
        high = stop - low > RECORD << RUN_SHIFT ? low + (RECORD << RUN_SHIFT) : stop
        insertion_sort(keys, low, high, stop)
        low = high
      end
      RUN_SHIFT
    end

    signature %i[value value], :value, inline: true
    def self.scaled(index, shift) = Risc.tag(Risc.untag(index) << Risc.untag(shift))

    def self.all_small?(keys)
      keys._each_unguarded { |key| return false unless Risc.small?(key) }
      true
    end

    def self.uniform?(keys)
      keys._each_own { |key| return false unless Float === key || (Integer === key && Integers.fixnum?(key)) }
      true
    end

    # Merges two sorted neighbours, after setting the first aside.
    signature %i[value value value value value value], :value, inline: true
    def self.merge(keys, list, count, low, middle, high)
      to = Ranks.at(list, Risc.untag(low))
      right = Ranks.at(list, Risc.untag(middle))
      stop = Ranks.at(list, Risc.untag(high))
      left = Ranks.at(list, Risc.untag(count))
      at = Risc.word(0)
      while to + at != right
        Ranks.move(left + at, to + at)
        at += RECORD
      end
      while to != right
        if right != stop && Ranks.order(keys, left, right) > 0
          Ranks.move(to, right)
          right += RECORD
        else
          Ranks.move(to, left)
          left += RECORD
        end
        to += RECORD
      end
    end

    signature %i[value word word], :value, inline: true
    def self.less?(keys, left, right) = Ranks.order(keys, left, right) < 0

    signature %i[value word word], :value, inline: false
    def self.ascending?(keys, at, high)
      at += RECORD while at + RECORD != high && Ranks.order(keys, at, at + RECORD) <= 0
      at + RECORD == high
    end

    # `low` and `high` are addresses, and `spare` is that of room for one record.
    signature %i[value word word word word], :value, inline: false
    def self.introsort(keys, low, high, spare, budget)
      return insertion_sort(keys, low, high, spare) if high - low <= INSERTION_LIMIT * RECORD
      return heapsort(keys, low, high) if budget == 0

      Ranks.move(spare, median(keys, low, low + half(high - low), high - RECORD))
      left = low
      right = high - RECORD
      while right - left >= 0
        left += RECORD while less?(keys, left, spare)
        right -= RECORD while less?(keys, spare, right)
        break if right - left < 0

        swap(left, right)
        left += RECORD
        right -= RECORD
      end
      introsort(keys, right + RECORD, high, spare, budget - 1)
      introsort(keys, low, left, spare, budget - 1)
    end

    signature %i[value word word word], :word, inline: false
    def self.median(keys, first, second, third)
      if less?(keys, first, second)
        return second if less?(keys, second, third)

        less?(keys, third, first) ? first : third
      else
        return second if less?(keys, third, second)

        less?(keys, first, third) ? first : third
      end
    end

    signature %i[value word word word], :value, inline: false
    def self.insertion_sort(keys, low, high, spare)
      at = low
      while high - (at += RECORD) > 0
        Ranks.move(spare, at)
        place = at
        while place != low && less?(keys, spare, place - RECORD)
          Ranks.move(place, place - RECORD)
          place -= RECORD
        end
        Ranks.move(place, spare)
      end
    end

    signature %i[value word word], :value, inline: false
    def self.heapsort(keys, low, high)
      size = high - low
      node = half(size)
      while node > 0
        sift_down(keys, low - RECORD, node, size)
        node -= RECORD
      end
      while (size -= RECORD) > 0
        swap(low, low + size)
        sift_down(keys, low - RECORD, RECORD, size)
      end
    end

    # The nodes of the heap are offsets from `base`, from one record up to `size`.
    signature %i[value word word word], :value, inline: false
    def self.sift_down(keys, base, node, size)
      while (child = node << 1) <= size
        child += RECORD if child < size && less?(keys, base + child, base + child + RECORD)
        break unless less?(keys, base + node, base + child)

        swap(base + node, base + child)
        node = child
      end
    end

    # In whole records, rounded down.
    signature %i[word], :word, inline: true
    def self.half(bytes) = Risc.divide_unsigned(bytes, 2 * RECORD) * RECORD

    signature %i[word word], :value, inline: true
    def self.swap(left, right)
      ValueRuns.exchange(left, 0, right, 0)
      ValueRuns.exchange(left, Ranks::MINOR, right, Ranks::MINOR)
      ValueRuns.exchange(left, Ranks::INDEX, right, Ranks::INDEX)
    end
  end
end
