# frozen_string_literal: true

# Sorting. Ruby leaves the order of ties open, but programs print it, so it is CRuby's on Linux: that of a stable
# merge sort, except where KeyedSort says otherwise.
class Array
  def sort(&) = _copy._sort(&)

  def sort!(&)
    Errors.check_frozen(self)
    @size > 1 ? replace(sort(&)) : self
  end

  def sort_by!
    return _sized(:sort_by!) unless block_given?

    Errors.check_frozen(self)
    @size > 1 ? replace(sort_by { |element| yield element }) : self
  end

  # Sorts in place. The block must have no way to reach this Array.
  def _sort
    return _merge_sort { |left, right| Convert.to_order(yield(left, right), left, right) > 0 } if block_given?
    return self if @size < 2 || SmallSort.sort(Array._address(self, 0), Risc.untag(@size))
    return _merge_sort { |left, right| Comparison.byte_order(left, right) > 0 } if _plain_strings?

    _merge_sort { |left, right| Comparison.greater?(left, right) }
  end

  # Whether all are Strings that their bytes alone put in order.
  def _plain_strings?
    _each_own do |element|
      return false unless Risc.object?(element) && Stock.exactly?(element, String)
      return false unless Risc.same?(element._encoding, _at(0)._encoding)
    end
    Stock.order?
  end

  # The block says whether its first argument belongs after its second.
  def _merge_sort(&)
    spare = Storage.make(@size >> 1)
    Array._each_merge(@size) { |low, middle, high| _merge(spare, low, middle, high, &) } if @size > 1
    self
  end

  # The merges of a recursive sort, in its order, with no calls. For each level above the current part, `rights` has a
  # bit that says whether the part lies in the second half, and `odds` one that says whether that half is the longer.
  def self._each_merge(count)
    size = Risc.untag(count)
    low = Risc.word(0)
    odds = Risc.word(0)
    rights = Risc.word(1)
    while true
      while size > 1
        odds = (odds << 1) | (size & 1)
        rights <<= 1
        size >>= 1
      end
      while (rights & 1) != 0
        return if rights == 1

        first = size - (odds & 1)
        low -= first
        size += first
        yield Risc.tag(low), Risc.tag(low + first), Risc.tag(low + size)
        rights >>= 1
        odds >>= 1
      end
      low += size
      size += odds & 1
      rights |= 1
    end
  end

  # Merges two sorted neighbours. The first is set aside in `spare`, and the second is read where it lies.
  def _merge(spare, low, middle, high)
    storage = @storage
    to = Risc.untag(@start) + Risc.untag(low)
    count = Risc.untag(middle) - Risc.untag(low)
    right = to + count
    stop = Risc.untag(@start) + Risc.untag(high)
    left = Risc.word(0)
    while left < count
      Risc.store_element(spare, left, Risc.load_element(storage, to + left))
      left += 1
    end
    left = 0
    while left < count
      value = Risc.load_element(spare, left)
      if right < stop && yield(value, Risc.load_element(storage, right))
        value = Risc.load_element(storage, right)
        right += 1
      else
        left += 1
      end
      Risc.store_element(storage, to, value)
      to += 1
    end
  end
end
