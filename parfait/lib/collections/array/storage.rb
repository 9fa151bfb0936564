# frozen_string_literal: true

module Parfait
  # The Storage of every collection that has never held anything.
  NO_ELEMENTS = Storage.make(0)
  # CRuby refuses a longer Array without trying to allocate it.
  ARRAY_LIMIT = 0x0fff_ffff_ffff_ffff
  # Fewer elements than this are copied rather than shared.
  SHARED_ELEMENTS = 128
end

# The elements are @size of @storage's, from index @start. Spare room on both sides makes `push`, `shift` and
# `unshift` take constant time on average. Spare slots hold nil, so they keep nothing alive.
#
# A long slice or `dup` shares its source's Storage, and both are then @shared: each moves to a Storage of its own
# before it writes. The methods that change the size see to that, and `_modify` does for those that overwrite.
#
# The hidden methods here check nothing else: neither their indices nor whether the Array is frozen.
class Array
  include Enumerable

  slots :size, :start, :storage, :shared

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
    @shared = nil
    self
  end

  def _modify
    Errors.check_frozen(self)
    _unshare if @shared
    self
  end

  def _unshare
    Risc.cold
    _relocate(0, 0)
  end

  signature %i[value value], :word, inline: true
  def self._address(array, index) = ValueRuns.at(array._storage, Risc.untag(array._first_index) + Risc.untag(index))

  def _at(index) = Risc.load_element(@storage, Risc.untag(@start) + Risc.untag(index))

  def _put(index, value)
    Risc.store_element(@storage, Risc.untag(@start) + Risc.untag(index), value)
    value
  end

  # The tag keeps this nil out of what inference knows of the elements.
  def _vacate(index)
    Risc.store_element(@storage, Risc.untag(@start) + Risc.untag(index), nil, :spare) unless @shared
    nil
  end

  # Going through a word tells inference that the size is always small.
  def _set_size(size)
    @size = Risc.tag(Risc.untag(size))
  end

  # Unlike `_start`, this name is Array's alone, so it is called without a test.
  def _first_index = @start
  def _from_end(index) = Risc.tag(Risc.untag(@size) + Risc.untag(index))
  def _empty? = Risc.same?(@size, 0)
  def _has?(index) = Risc.small_below?(index, @size)
  def _element(index) = _has?(index) ? _at(index) : nil

  def _push(value)
    room = Risc.untag(@start) + Risc.untag(@size) < Risc.untag(Risc.capacity(@storage))
    return _push_reserved(value) if room && @shared.nil?

    Risc.out_of_line
    Risc.same?(@size, 0) ? _adopt([nil, nil, nil, nil, nil, nil]._storage) : _grow(1)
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
    _grow(count) if @shared || Risc.small_less?(_room_behind, count)
  end

  # Each side keeps some of its room when the other grows, or using both in turn would copy every time.
  def _grow(count)
    Risc.cold
    size = Risc.untag(@size)
    before = Risc.untag(@start) < size >> 1 ? @start : Risc.tag(size >> 1)
    size = Risc.word(4) if size < 4
    _relocate(before, Risc.untag(count) < size ? Risc.tag(size + 2) : count)
  end

  def _grow_front(count)
    Risc.cold
    _relocate(Array._checked_size(count + Array._larger(@size, 3)), Array._smaller(_room_behind, @size))
  end

  # Adds `count` slots at the front, which the caller fills.
  def _open_front(count)
    _grow_front(count) if @shared || Risc.small_less?(@start, count)
    @start = Risc.tag(Risc.untag(@start) - Risc.untag(count))
    @size = _from_end(count)
  end

  def _relocate(before, behind)
    capacity = Risc.untag(before) + Risc.untag(@size) + Risc.untag(behind)
    Array._checked_size(Risc.below?(capacity, Risc::SMALL_MAX) ? Risc.tag(capacity) : Risc::SMALL_MAX)
    @storage = ValueRuns.storage(capacity, Risc.untag(before), Array._address(self, 0), Risc.untag(@size))
    @start = Risc.tag(Risc.untag(before))
    @shared = nil
  end

  # Appends `count` of `source`'s elements, from index `from`. `source` may be this Array.
  def _append_run(source, from, count)
    _reserve(count)
    _overwrite(@size, source, from, count)
    @size = _from_end(count)
    self
  end

  def _append_all(source) = _append_run(source, 0, source._size)

  # `source` may be this Array, and the two stretches may overlap.
  def _overwrite(to, source, from, count)
    return if Risc.same?(count, 0)

    first = source._at(from)
    ValueRuns.move(Array._address(self, to), Array._address(source, from), Risc.untag(count)) if count > 1
    _put(to, first)
  end

  # A copy of some elements, which the library may overwrite.
  def _part(from, count)
    return [_at(from), _at(Risc.tag(Risc.untag(from) + 1))] if Risc.same?(count, 2)

    storage = ValueRuns.storage(Risc.untag(count), 0, Array._address(self, from), Risc.untag(count))
    Risc.instantiate(Array)._adopt(storage)._filled_from(self, from, count)
  end

  def _copy = _part(0, @size)

  # Storing an element again tells inference where they all came from.
  def _starting_with(first, count)
    _set_size(count)
    _put(0, first)
    self
  end

  def _filled_from(source, from, count) = Risc.same?(count, 0) ? self : _starting_with(source._at(from), count)

  # As `_part`, for a program. A small share of a Storage is copied, so that it cannot keep the rest alive.
  def _section(from, count) = Risc.small_less?(count, SHARED_ELEMENTS) ? _part(from, count) : _long_section(from, count)

  def _long_section(from, count)
    Risc.cold
    _worth_sharing?(count) ? Array._empty._share(self, from, count) : _part(from, count)
  end

  def _worth_sharing?(count) = count >= SHARED_ELEMENTS && Risc.untag(count) >= Risc.untag(Risc.capacity(@storage)) >> 3

  def _share(source, from, count)
    @storage = source._storage
    @start = Risc.tag(Risc.untag(source._first_index) + Risc.untag(from))
    @shared = source._shared = true
    _filled_from(source, from, count)
  end

  def _swap(left, right)
    value = _at(left)
    _put(left, _at(right))
    _put(right, value)
  end

  def _fill(value, from, stop)
    return unless Risc.small_less?(from, stop)

    ValueRuns.set(Array._address(self, from), Risc.untag(stop) - Risc.untag(from), value)
    _put(from, value)
  end

  def _truncate(size)
    return self unless Risc.small_less?(size, @size)

    ValueRuns.set(Array._address(self, size), Risc.untag(@size) - Risc.untag(size), nil) unless @shared
    _set_size(size)
    self
  end

  def _drop_front(count)
    ValueRuns.set(Array._address(self, 0), Risc.untag(count), nil) unless @shared
    @start = Risc.tag(Risc.untag(count) + Risc.untag(@start))
    @size = Risc.tag(Risc.untag(@size) - Risc.untag(count))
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

    count = other._size
    return _share(other, 0, count) if other._worth_sharing?(count)

    _adopt(ValueRuns.storage(Risc.untag(count), 0, Array._address(other, 0), Risc.untag(count)))
    _filled_from(other, 0, count)
  end

  # Makes the `removed` slots at `index` into `added` slots, which the caller fills. The shorter side moves.
  def _resize_gap(index, removed, added)
    change = added - removed
    behind = @size - index - removed
    _unshare if @shared
    return if change == 0

    if index < behind
      _resize_front(index, change)
    else
      _reserve(change)
      _overwrite(index + added, self, index + removed, behind)
      change < 0 ? _truncate(@size + change) : _set_size(@size + change)
    end
  end

  def _resize_front(kept, change)
    if change > 0
      _open_front(change)
      _overwrite(0, self, change, kept)
    else
      _overwrite(-change, self, 0, kept)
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

  # For a block that calls nothing.
  def _each_unguarded
    storage = @storage
    index = Risc.untag(@start)
    stop = Risc.untag(@start) + Risc.untag(@size)
    while index < stop
      yield Risc.load_element(storage, index)
      index += 1
    end
  end

  def _each_value(&) = Objects.stock?(self, :each) ? _each_own(&) : _send_each(&)
  def _enumerator_size = @size
  def _presized = Array._with_capacity(@size)
end
