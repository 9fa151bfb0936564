# frozen_string_literal: true

# Storing, adding and removing elements by position.
class Array
  def []=(index, second, third = Risc.unset)
    return _assign_slice(index, second, third) unless Risc.unset?(third)
    return _put(index, second) if Risc.small?(index) && _has?(index) && !Risc.frozen?(self) && !@shared

    Risc.out_of_line
    Errors.check_frozen(self)
    return _push(second) && second if Risc.same?(index, @size)

    Range === index ? _assign_range(index, second) : _store_at(Convert.to_long(index), second)
  end

  def _store_at(index, value)
    index = _writable_index(index)
    _unshare if @shared
    return _put(index, value) if index < @size

    _pad(index, nil) if index > @size
    _push(value)
    value
  end

  def _writable_index(index)
    raise IndexError, "index #{index} too small for array; minimum: #{-@size}" if index < -@size
    raise IndexError, "index #{index} too big" if index > Risc::SMALL_MAX / 8 && index >= ARRAY_LIMIT

    index < 0 ? index + @size : index
  end

  def _assign_slice(index, length, value)
    Errors.check_frozen(self)
    _splice(Convert.to_long(index), Convert.to_long(length), Convert.try_ary(value) || [value])
    value
  end

  def _assign_range(range, value)
    from, length = range._open_span(@size)
    _splice(from, length, Convert.try_ary(value) || [value])
    value
  end

  # Puts `elements` in the place of the `length` elements at `index`.
  def _splice(index, length, elements)
    raise IndexError, "negative length (#{length})" if length < 0

    index = _writable_index(index)
    elements = _copy if Risc.same?(elements, self)
    _pad(index, nil) if index > @size
    _resize_gap(index, Array._smaller(length, @size - index), elements._size)
    _overwrite(index, elements, 0, elements._size)
    self
  end

  def <<(value)
    Errors.check_frozen(self)
    _push(value)
  end

  def push(first = Risc.unset, second = Risc.unset, *rest)
    Errors.check_frozen(self)
    _push(first) unless Risc.unset?(first)
    Risc.unset?(second) ? self : _push(second)._append_all(rest)
  end
  alias append push

  def unshift(first = Risc.unset, second = Risc.unset, *rest)
    Errors.check_frozen(self)
    _splice(0, 0, rest)._unshift(second) unless Risc.unset?(second)
    Risc.unset?(first) ? self : _unshift(first)
  end
  alias prepend unshift

  def concat(first = Risc.unset, second = Risc.unset, *rest)
    Errors.check_frozen(self)
    return self if Risc.unset?(first)
    return _concat(Convert.to_ary(first)) if Risc.unset?(second)

    gathered = Array._empty
    [first, second, *rest]._each_own { |other| gathered._append_all(Convert.to_ary(other)) }
    _append_all(gathered)
  end

  def _concat(other) = empty? && Risc.small_less?(_room_behind, other._size) ? _become(other) : _append_all(other)

  def insert(index, *values)
    Errors.check_frozen(self)
    index = Convert.to_long(index)
    return self if values._empty?
    raise IndexError, "index #{index} too small for array; minimum: -#{@size + 1}" if index < -@size - 1

    _splice(index < 0 ? index + @size + 1 : index, 0, values)
  end

  def pop(count = Risc.unset)
    Errors.check_frozen(self)
    return empty? ? nil : _pop if Risc.unset?(count)

    count = _limit(count)
    removed = _part(@size - count, count)
    _truncate(@size - removed._size)
    removed
  end

  def shift(count = Risc.unset)
    Errors.check_frozen(self)
    return empty? ? nil : _shift if Risc.unset?(count)

    removed = _part(0, _limit(count))
    _drop_front(removed._size)
    removed
  end

  def delete_at(index)
    index = _resolve(Convert.to_position(index))
    return nil unless _has?(index)

    Errors.check_frozen(self)
    value = _at(index)
    _resize_gap(index, 1, 0)
    value
  end

  def slice!(index, length = Risc.unset)
    Errors.check_frozen(self)
    return _cut(Convert.to_position(index), Convert.to_position(length)) unless Risc.unset?(length)
    return delete_at(index) unless Range === index

    span = index._span(@size)
    span && _cut(span._at(0), span._at(1))
  end

  def _cut(from, length)
    from = _resolve(from)
    return nil if from < 0 || from > @size || length < 0

    removed = _part(from, Array._smaller(length, @size - from))
    _resize_gap(from, removed._size, 0)
    removed
  end

  def clear
    Errors.check_frozen(self)
    Risc.small_less?(@size, 16) ? _truncate(0) : _adopt(NO_ELEMENTS)
  end

  def fill(first = Risc.unset, second = Risc.unset, third = Risc.unset)
    if block_given?
      Errors.arity(3, 0, 2) unless Risc.unset?(third)
      index, stop = _stretch_to_fill(Risc.unset?(first) ? nil : first, Risc.unset?(second) ? nil : second)
      while index < stop
        value = yield index
        break unless _has?(index)

        self[index] = value
        index += 1
      end
    else
      Errors.arity(0, 1, 3) if Risc.unset?(first)
      index, stop = _stretch_to_fill(Risc.unset?(second) ? nil : second, Risc.unset?(third) ? nil : third)
      _fill(first, index, stop)
    end
    self
  end

  # The first index and the one after the last. The Array is lengthened to hold them.
  def _stretch_to_fill(from, length)
    if Range === from && length.nil?
      from, length = from._open_span(@size)
    else
      from = from.nil? ? 0 : Convert.to_long(from)
      from = Array._larger(from + @size, 0) if from < 0
      length = length.nil? ? @size - from : Convert.to_long(length)
    end
    _modify
    return [0, 0] if length < 0
    raise ArgumentError, "argument too big" if from + length > Risc::SMALL_MAX / 8 && from + length > ARRAY_LIMIT

    _pad(from + length, nil) if from + length > @size
    [from, from + length]
  end
end
