# frozen_string_literal: true

# Making and copying Arrays.
class Array
  def self.[](*elements) = _allocate._append_all(elements)
  def self.try_convert(object) = Convert.try_ary(object)

  def initialize(size = Risc.unset, value = Risc.unset)
    Errors.check_frozen(self)
    if Risc.unset?(size)
      Errors.warning("given block not used") if block_given? && $VERBOSE
      return _adopt(NO_ELEMENTS)
    end

    if Risc.unset?(value) && !(Integer === size)
      source = Convert.try_ary(size)
      return _become(source) if source
    end
    count = Array._initial_size(size)
    return _become_copies(count, Risc.unset?(value) ? nil : value) unless block_given?

    _adopt(Storage.make(count))
    Errors.warning("block supersedes default value argument") unless Risc.unset?(value)
    index = Risc.word(0)
    while index < Risc.untag(count)
      _store_next(Risc.tag(index), yield(Risc.tag(index)))
      index += 1
    end
    self
  end

  def self._initial_size(size)
    count = Convert.to_long(size)
    raise ArgumentError, "negative array size" if count < 0

    _checked_size(count)
  end

  def _become_copies(count, value)
    _adopt(ValueRuns.filled(count, value))
    Risc.same?(count, 0) ? self : _starting_with(value, count)
  end

  # Stores what a block made for `index`, which is the end unless the block changed this Array.
  def _store_next(index, value)
    Errors.check_frozen(self)
    _restore_size(index) unless Risc.same?(index, @size)
    _push(value)
  end

  def _restore_size(size)
    Risc.cold
    _truncate(size)._pad(size, nil)
  end

  def replace(other)
    Errors.check_frozen(self)
    _become(Convert.to_ary(other))
  end

  def initialize_copy(other) = replace(other)
  private :initialize, :initialize_copy

  def _forget_contents = _adopt(NO_ELEMENTS)
  def _duplicate = _section(0, @size)

  def to_a = Risc.same?(Objects.class_of(self), Array) ? self : _copy
  def to_ary = self
  def deconstruct = self

  def to_h
    hash = Hash._with_capacity(@size)
    _each_indexed do |element, index|
      item = block_given? ? yield(element) : element
      pair = Convert.try_ary(item)
      raise TypeError, "wrong element type #{Objects.class_of(item)} at #{index} (expected array)" unless pair
      raise ArgumentError, "wrong array length at #{index} (expected 2, was #{pair._size})" unless pair._size == 2

      hash._store(pair._at(0), pair._at(1))
    end
    hash
  end

  def +(other)
    other = Convert.to_ary(other)
    added = Risc.untag(other._size)
    storage = ValueRuns.joined(Array._address(self, 0), Risc.untag(@size), Array._address(other, 0), added)
    sum = Risc.instantiate(Array)._adopt(storage)._filled_from(self, 0, @size)
    sum._put(@size, other._at(0)) unless other._empty?
    sum._set_size(Risc.capacity(storage))
    sum
  end

  def *(other)
    separator = Integer === other ? nil : Convert.try_str(other)
    return join(separator) if separator

    times = Convert.to_long(other)
    raise ArgumentError, "negative argument" if times < 0

    size = times * @size
    raise ArgumentError, "argument too big" if size > Risc::SMALL_MAX / 8 && size > ARRAY_LIMIT

    Array._checked_size(size)
    return Array._empty._become_copies(size, _at(0)) if Risc.same?(@size, 1)

    storage = ValueRuns.repeated(Risc.untag(size), Array._address(self, 0), Risc.untag(@size))
    Risc.instantiate(Array)._adopt(storage)._filled_from(self, 0, size)
  end
end

# The conversion function.
module Kernel
  module_function

  def Array(object) = Convert.try_ary(object) || Convert.try_to_a(object) || [object]
end
