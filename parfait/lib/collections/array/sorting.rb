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
    return _sort_strings(Storage.make(@size >> 1)) if _plain_strings?
    return _sort_floats(Storage.make(@size >> 1)) if _ordered_floats?

    _merge_sort { |left, right| Comparison.greater?(left, right) }
  end

  # `_merge_sort` is too long to be inlined with its block here, but its two halves are not.
  def _sort_strings(spare)
    Array._each_merge(@start, @size) do |low, middle, high|
      _merge(spare, low, middle, high) { |left, right| Comparison.byte_order(left, right) > 0 }
    end
    self
  end

  def _sort_floats(spare)
    Array._each_merge(@start, @size) do |low, middle, high|
      _merge(spare, low, middle, high) { |left, right| Risc.unbox(left) > Risc.unbox(right) }
    end
    self
  end

  def _ordered_floats?
    _each_unguarded { |element| return false if !Risc.float?(element) || Floats.nan?(Risc.unbox(element)) }
    true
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
