# frozen_string_literal: true

module Parfait
  # The Storage of every collection that has never held anything.
  NO_ELEMENTS = Storage.make(0)
  # CRuby refuses a longer Array without trying to allocate it.
  ARRAY_LIMIT = 0x0fff_ffff_ffff_ffff
end

# The elements are @size of @storage's, from index @start. Spare room on both sides makes `push`, `shift` and
# `unshift` take constant time on average. Spare slots hold nil, so they keep nothing alive.
#
# The hidden methods here check nothing: neither their indices nor whether the Array is frozen.
class Array
  include Enumerable

  slots :size, :start, :storage

  def self._allocate = Risc.instantiate(self)._adopt(NO_ELEMENTS)
  def self._empty = Risc.instantiate(Array)._adopt(NO_ELEMENTS)
  def self._with_capacity(capacity) = Risc.instantiate(Array)._adopt(Storage.make(capacity))

  # `count` as a small Integer, if there can be an Array that long.
  def self._checked_size(count)
    return count if Risc.small?(count) && Risc.small_less?(count, Risc::SMALL_MAX / Risc::WORD_BYTES)

    Risc.out_of_line
    raise ArgumentError, "array size too big" if count > ARRAY_LIMIT

    raise NoMemoryError, "failed to allocate memory"
  end

  def _adopt(storage)
    @size = 0
    @start = 0
    @storage = storage
    self
  end

  def _at(index) = Risc.load_element(@storage, Risc.untag(@start) + Risc.untag(index))

  def _put(index, value)
    Risc.store_element(@storage, Risc.untag(@start) + Risc.untag(index), value)
    value
  end

  # The tag keeps this nil out of what inference knows of the elements.
  def _vacate(index)
    Risc.store_element(@storage, Risc.untag(@start) + Risc.untag(index), nil, :spare)
    nil
  end

  # Going through a word tells inference that the size is always small.
  def _set_size(size)
    @size = Risc.tag(Risc.untag(size))
  end

  def _from_end(index) = Risc.tag(Risc.untag(@size) + Risc.untag(index))
  def _has?(index) = Risc.small_below?(index, @size)
  def _element(index) = _has?(index) ? _at(index) : nil

  def _push(value)
    _grow(1) unless Risc.untag(@start) + Risc.untag(@size) < Risc.untag(Risc.capacity(@storage))
    _push_reserved(value)
  end

  # There must be room.
  def _push_reserved(value)
    size = @size
    _put(size, value)
    @size = Risc.tag(Risc.untag(size) + 1)
    self
  end

  def _pop
    last = _from_end(-1)
    value = _at(last)
    _vacate(last)
    @size = last
    value
  end

  def _shift
    value = _at(0)
    _vacate(0)
    @start = Risc.tag(Risc.untag(@start) + 1)
    @size = _from_end(-1)
    value
  end

  def _unshift(value)
    _open_front(1)
    _put(0, value)
    self
  end

  def _room_behind = Risc.tag(Risc.untag(Risc.capacity(@storage)) - Risc.untag(@start) - Risc.untag(@size))

  # Makes room for `count` more elements at the end.
  def _reserve(count)
    _grow(count) if Risc.small_less?(_room_behind, count)
  end

  # Each side keeps some of its room when the other grows, or using both in turn would copy every time.
  def _grow(count)
    Risc.cold
    _relocate(Array._smaller(@start, @size / 2), Array._larger(count, Array._larger(@size, 4)))
  end

  def _grow_front(count)
    Risc.cold
    _relocate(count + Array._larger(@size, 3), Array._smaller(_room_behind, @size))
  end

  # Adds `count` slots at the front, which the caller fills.
  def _open_front(count)
    _grow_front(count) if Risc.small_less?(@start, count)
    @start = Risc.tag(Risc.untag(@start) - Risc.untag(count))
    @size = _from_end(count)
  end

  def _relocate(before, behind)
    storage = Storage.make(Array._checked_size(before + @size + behind))
    old = @storage
    from = Risc.untag(@start)
    to = Risc.untag(before)
    stop = from + Risc.untag(@size)
    while from < stop
      Risc.store_element(storage, to, Risc.load_element(old, from))
      from += 1
      to += 1
    end
    @storage = storage
    @start = Risc.tag(Risc.untag(before))
  end

  # Appends `count` of `source`'s elements, from index `from`. `source` may be this Array.
  def _append(source, from, count)
    _reserve(count)
    _overwrite(@size, source, from, count)
    @size = _from_end(count)
    self
  end

  def _append_all(source) = _append(source, 0, source._size)

  def _overwrite(to, source, from, count)
    offset = Risc.word(0)
    while offset < Risc.untag(count)
      _put(Risc.tag(offset + Risc.untag(to)), source._at(Risc.tag(offset + Risc.untag(from))))
      offset += 1
    end
  end

  def _part(from, count) = Array._with_capacity(count)._append(self, from, count)
  def _copy = _part(0, @size)

  # Moves `count` elements inside the Storage. The two stretches may overlap.
  def _move(to, from, count)
    return _overwrite(to, self, from, count) if Risc.small_less?(to, from)

    offset = Risc.untag(count) - 1
    while offset >= 0
      _put(Risc.tag(offset + Risc.untag(to)), _at(Risc.tag(offset + Risc.untag(from))))
      offset -= 1
    end
  end

  def _swap(left, right)
    value = _at(left)
    _put(left, _at(right))
    _put(right, value)
  end

  def _fill(value, from, stop)
    index = Risc.untag(from)
    while index < Risc.untag(stop)
      _put(Risc.tag(index), value)
      index += 1
    end
  end

  def _truncate(size)
    index = Risc.untag(size)
    while index < Risc.untag(@size)
      _vacate(Risc.tag(index))
      index += 1
    end
    _set_size(size) if Risc.small_less?(size, @size)
    self
  end

  def _drop_front(count)
    index = Risc.word(0)
    while index < Risc.untag(count)
      _vacate(Risc.tag(index))
      index += 1
    end
    @start = Risc.tag(index + Risc.untag(@start))
    @size = Risc.tag(Risc.untag(@size) - index)
    self
  end

  # Lengthens the Array to `size` with copies of `value`.
  def _pad(size, value)
    return self unless @size < size

    _reserve(Array._checked_size(size) - @size)
    _fill(value, @size, size)
    _set_size(size)
    self
  end

  def _become(other)
    return self if Risc.same?(self, other)

    _adopt(Storage.make(other._size))._append_all(other)
  end

  # Makes the `removed` slots at `index` into `added` slots, which the caller fills. The shorter side moves.
  def _resize_gap(index, removed, added)
    change = added - removed
    behind = @size - index - removed
    return if change == 0

    if index < behind
      _resize_front(index, change)
    else
      _reserve(change)
      _move(index + added, index + removed, behind)
      change < 0 ? _truncate(@size + change) : _set_size(@size + change)
    end
  end

  def _resize_front(kept, change)
    if change > 0
      _open_front(change)
      _move(0, change, kept)
    else
      _move(-change, 0, kept)
      _drop_front(-change)
    end
  end

  # The walks read the size and the Storage afresh at each step, since the block may change both.
  def _each_own
    index = Risc.word(0)
    while index < Risc.untag(@size)
      yield _at(Risc.tag(index)), nil
      index += 1
    end
    self
  end

  def _each_indexed
    index = Risc.word(0)
    while index < Risc.untag(@size)
      yield _at(Risc.tag(index)), Risc.tag(index)
      index += 1
    end
    self
  end

  def _each_backwards
    index = Risc.untag(@size) - 1
    while index >= 0
      yield _at(Risc.tag(index)), Risc.tag(index)
      index = Risc.untag(@size) if index > Risc.untag(@size)
      index -= 1
    end
    self
  end

  def _each_value(&) = Objects.stock?(self, :each) ? _each_own(&) : _send_each(&)
  def _enumerator_size = @size
end
