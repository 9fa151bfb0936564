# frozen_string_literal: true

# Walking, mapping and filtering. None of these sends `each`.
class Array
  def each
    return _sized(:each) unless block_given?

    index = Risc.word(0)
    while index < Risc.untag(@size)
      yield _at(Risc.tag(index))
      index += 1
    end
    self
  end

  def each_index
    return _sized(:each_index) unless block_given?

    index = Risc.word(0)
    while index < Risc.untag(@size)
      yield Risc.tag(index)
      index += 1
    end
    self
  end

  def reverse_each
    return _sized(:reverse_each) unless block_given?

    _each_backwards { |element| yield element }
  end

  def cycle(count = nil)
    return _cycle_enumerator(count) unless block_given?

    remaining = count.nil? ? nil : Convert.to_long(count)
    _each_own { |element| yield element } while !empty? && (remaining.nil? || (remaining -= 1) >= 0)
    nil
  end

  def map
    return _sized(:map) unless block_given?

    result = Array._with_capacity(@size)
    index = Risc.word(0)
    while index < Risc.untag(@size)
      result._push(yield(_at(Risc.tag(index))))
      index += 1
    end
    result
  end
  alias collect map

  def map!
    return _sized(:map!) unless block_given?

    Errors.check_frozen(self)
    _each_indexed { |element, index| self[index] = yield(element) }
  end
  alias collect! map!

  def select
    return _sized(:select) unless block_given?

    result = Array._empty
    _each_indexed { |element, index| result._push(_still_at(index)) if yield element }
    result
  end
  alias filter select

  # What is at an index after a block that may have shortened the Array.
  def _still_at(index)
    return _at(index) if Risc.small_less?(index, @size)

    Risc.cold
    nil
  end

  def reject
    return _sized(:reject) unless block_given?

    result = Array._empty
    _each_own { |element| result._push(element) unless yield element }
    result
  end

  def select!
    return _sized(:select!) unless block_given?

    Errors.check_frozen(self)
    _keep { |element| yield element }
  end
  alias filter! select!

  def reject!
    return _sized(:reject!) unless block_given?

    Errors.check_frozen(self)
    _keep { |element| !yield(element) }
  end

  def keep_if(&)
    return _sized(:keep_if) unless block_given?

    select!(&)
    self
  end

  def delete_if(&)
    return _sized(:delete_if) unless block_given?

    reject!(&)
    self
  end

  # Keeps what the block accepts, and gives nil if that is all. If the block leaves early, what it has not judged stays.
  def _keep
    seen = kept = 0
    begin
      while seen < @size
        element = _at(seen)
        if yield element
          self[kept] = element unless kept == seen
          kept += 1
        end
        seen += 1
      end
    ensure
      _close_gap(kept, seen)
    end
    kept == seen ? nil : self
  end

  def _close_gap(from, stop)
    return unless from < stop && from < @size

    Errors.check_frozen(self)
    _resize_gap(from, Array._smaller(stop, @size) - from, 0)
  end

  def delete(value)
    found = nil
    changed = _keep do |element|
      next true unless Comparison.equals?(element, value)

      found = element
      false
    end
    return found if changed

    block_given? ? yield(value) : nil
  end

  def compact = _copy._compact

  def _compact
    _set_size(Risc.tag(ValueRuns.compact(Array._address(self, 0), Risc.untag(@size))))
    self
  end

  def compact!
    size = @size
    _modify._compact._size == size ? nil : self
  end

  def take_while(&) = block_given? ? take(_count_while(&)) : _enumerate(:take_while)
  def drop_while(&) = block_given? ? drop(_count_while(&)) : _enumerate(:drop_while)

  def _count_while
    _each_indexed { |element, index| return index unless yield element }
    @size
  end

  def sum(initial = 0, &) = (_small_sum(initial) || _float_sum(initial) unless block_given?) || _sum(initial, &)

  # Nil unless all are small Integers, and every total on the way is.
  def _small_sum(total)
    return nil unless Risc.small?(total)
    return SmallRuns.sum(Array._address(self, 0), Risc.untag(@size), total) if _long_run?

    _each_unguarded do |element|
      return nil unless Risc.small?(element)

      sum = Risc.untag(total) + Risc.untag(element)
      return nil unless sum << 1 >> 1 == sum

      total = Risc.tag(sum)
    end
    total
  end

  # Nil unless all are Floats, and every total on the way is finite.
  def _float_sum(initial)
    return nil unless Risc.float?(_element(0)) && (Risc.small?(initial) || Risc.float?(initial))

    total = Risc.unbox(Convert.to_float(initial))
    error = Risc.double(0.0)
    index = Risc.word(0)
    while index < Risc.untag(@size)
      element = _at(Risc.tag(index))
      return nil unless Risc.float?(element)

      error += Folding.rounding_error(total, Risc.unbox(element))
      total += Risc.unbox(element)
      index += 1
    end
    Floats.finite?(total) ? Risc.box(total + error) : nil
  end
end
