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

  # Gives this Array, which it may reorder, or a new one. The block must have no way to reach it.
  def _sort
    return _merge_sort { |left, right| Convert.to_order(yield(left, right), left, right) > 0 } if block_given?

    @size < 2 || SmallSort.sort(Array._address(self, 0), Risc.untag(@size)) ? self : KeyedSort.stable(self, self)
  end

  # The elements whose indices are in a list of Ranks.
  def _in_order_of(list, count)
    result = Array._with_capacity(count)
    at = Ranks.at(list, 0)
    while at != Ranks.at(list, Risc.untag(count))
      result._push_reserved(_at(Risc.tag(Risc.peek_word(at, Ranks::INDEX))))
      at += Ranks::RECORD
    end
    result
  end

  # The block says whether its first argument belongs after its second.
  def _merge_sort(&)
    spare = Storage.make(@size >> 1)
    Array._each_merge(@start, @size) { |low, middle, high| _merge(spare, low, middle, high, &) } if @size > 1
    self
  end

  # The merges of a recursive sort, in its order, with no calls. For each level above the current part, `rights` has a
  # bit that says whether the part lies in the second half, and `odds` one that says whether that half is the longer.
  def self._each_merge(start, count)
    size = Risc.untag(count)
    low = Risc.untag(start)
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

  # Merges two sorted neighbours in the Storage. The first is set aside in `spare`; the second is read where it lies.
  def _merge(spare, low, middle, high)
    storage = _set_aside(spare, low, middle)
    left = Risc.word(0)
    to = Risc.untag(low)
    right = Risc.untag(middle)
    while to < right
      value = Risc.load_element(spare, left)
      if right < Risc.untag(high) && yield(value, Risc.load_element(storage, right))
        value = Risc.load_element(storage, right)
        right += 1
      else
        left += 1
      end
      Risc.store_element(storage, to, value)
      to += 1
    end
  end

  def _set_aside(spare, low, middle)
    storage = @storage
    index = Risc.untag(low)
    while index < Risc.untag(middle)
      Risc.store_element(spare, index - Risc.untag(low), Risc.load_element(storage, index))
      index += 1
    end
    storage
  end
end
