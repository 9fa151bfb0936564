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
    return _merge_sort { |left, right| Comparison.greater?(left, right) } unless block_given?

    _merge_sort { |left, right| Convert.to_order(yield(left, right), left, right) > 0 }
  end

  # The block says whether its first argument belongs after its second.
  def _merge_sort(&)
    spare = Array._with_capacity(@size / 2)
    Array._each_merge(0, @size) { |low, middle, high| _merge(spare, low, middle, high, &) } if @size > 1
    self
  end

  def self._each_merge(low, high, &)
    middle = Risc.tag((Risc.untag(low) + Risc.untag(high)) >> 1)
    _each_merge(low, middle, &) if Risc.untag(middle) - Risc.untag(low) > 1
    _each_merge(middle, high, &) if Risc.untag(high) - Risc.untag(middle) > 1
    yield low, middle, high
  end

  # Merges two sorted neighbours. The first is set aside in `spare`, and the second is read where it lies.
  def _merge(spare, low, middle, high)
    count = Risc.untag(middle) - Risc.untag(low)
    spare._overwrite(0, self, low, Risc.tag(count))
    left = Risc.word(0)
    right = Risc.untag(middle)
    to = Risc.untag(low)
    while left < count
      if right < Risc.untag(high) && yield(spare._at(Risc.tag(left)), _at(Risc.tag(right)))
        _put(Risc.tag(to), _at(Risc.tag(right)))
        right += 1
      else
        _put(Risc.tag(to), spare._at(Risc.tag(left)))
        left += 1
      end
      to += 1
    end
  end
end
