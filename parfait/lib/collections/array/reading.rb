# frozen_string_literal: true

# Reading elements and slices by position.
class Array
  def size = @size
  alias length size

  def empty? = Risc.same?(@size, 0)

  def [](index, length = Risc.unset)
    return _slice(Convert.to_position(index), Convert.to_position(length)) unless Risc.unset?(length)

    if Risc.small?(index)
      return _at(index) if _has?(index)
      return _at(_from_end(index)) if Risc.literal?(index) && _has?(_from_end(index))
    end
    Risc.out_of_line
    return _element(_resolve(index)) if Risc.small?(index)
    return _slice_range(index) if Range === index

    Enumerator::ArithmeticSequence === index ? index._select_from(self) : at(index)
  end
  alias slice []

  def at(index) = _element(_resolve(Convert.to_position(index)))

  # Counts a negative index from the end. The result may still be negative.
  def _resolve(index) = Risc.small_less?(index, 0) ? _from_end(index) : index

  def _slice(from, length)
    from = _resolve(from)
    return nil if from < 0 || from > @size || length < 0

    _section(from, Array._smaller(length, @size - from))
  end

  def _slice_range(range)
    from = range._first_position(@size)
    stop = Array._smaller(range._stop_position(@size), @size)
    from < 0 || from > @size ? nil : _section(from, Array._larger(stop - from, 0))
  end

  def first(count = Risc.unset)
    return _element(0) if Risc.unset?(count)

    _section(0, _limit(count))
  end

  def last(count = Risc.unset)
    return _element(_from_end(-1)) if Risc.unset?(count)

    count = _limit(count)
    _section(@size - count, count)
  end

  # How many elements there are for one who asks for `count`.
  def _limit(count, complaint = "negative array size")
    count = Convert.to_position(count)
    raise ArgumentError, complaint if count < 0

    Array._smaller(count, @size)
  end

  def take(count) = _section(0, _limit(count, "attempt to take negative size"))

  def drop(count)
    count = _limit(count, "attempt to drop negative size")
    _section(count, @size - count)
  end

  def fetch(index, default = Risc.unset)
    Errors.warning("block supersedes default value argument") if block_given? && !Risc.unset?(default)
    position = Convert.to_long(index)
    return _at(_resolve(position)) if Risc.small?(position) && _has?(_resolve(position))
    return yield index if block_given?

    Risc.unset?(default) ? _outside_bounds(position) : default
  end

  def _outside_bounds(index)
    Risc.cold
    raise IndexError, "index #{index} outside of array bounds: #{-@size}...#{@size}"
  end

  def fetch_values(*indices, &) = indices.map { |index| fetch(index, &) }

  def values_at(*selectors)
    result = Array._with_capacity(selectors._size)
    selectors._each_own do |selector|
      Range === selector ? _append_range_to(result, selector) : result._push(at(selector))
    end
    result
  end

  def _append_range_to(result, range)
    from, length = range._open_span(@size)
    size = result._size + length
    result._append_run(self, from, Array._smaller(length, @size - from)) if from < @size
    result._pad(size, nil)
  end

  def dig(index, *rest) = Digging.continue(at(index), rest)
  def _dig_once(index) = at(index)
end
