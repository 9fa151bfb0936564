# frozen_string_literal: true

# Enumerable's algorithms are written over two hidden walks, which the core collections make cheap:
#
# - `_each_value` behaves as `each` does, a program's own included.
# - `_each_own` is the same, except that an Array reads its elements directly. The methods that Array has for itself
#   in CRuby share their algorithms through it.
#
# Both yield the element, and then nil if `each` yielded exactly one value, or else an Array of what it yielded.
# Several values make one element, an Array, but some methods pass them to their block as they came.
module Enumerable
  def _each_value(&) = _send_each(&)
  def _each_own(&) = _each_value(&)

  # What `each` is answered can matter: `array.delete_if.count` must delete nothing.
  def _send_each
    each do |*values|
      values._lone? ? yield(values._at(0), nil) : yield(values._packed, values)
      nil
    end
  end

  def _each_with_arguments(arguments)
    each(*arguments) { |*values| yield values._packed, values._lone? ? nil : values }
  end

  # Gives the block an element whole, as `select` does. No values stay none, and a lambda takes several as a proc would.
  def _hand_on(value, values, &) = values ? _hand_on_packed(values, &) : yield(value)

  def _hand_on_packed(values, &block)
    return yield if values._empty?

    block._strict ? Procs.call_leniently(block, values) : yield(values)
  end

  def _enumerator_size = Enumerator._size_of(self)
  def _sized(name) = _enumerate(name) { _enumerator_size }
  def _sized_with(name, argument) = _enumerate(name, argument) { _enumerator_size }
  def _enumerate_with(name, argument) = argument.nil? ? _enumerate(name) : _enumerate(name, argument)

  def each_with_index(first = Risc.unset, *rest, &)
    return _each_with_index_and(rest._unshift(first), &) unless Risc.unset?(first)
    return _sized(:each_with_index) unless block_given?

    index = -1
    _each_value { |value| yield value, index += 1 }
    self
  end

  def _each_with_index_and(arguments)
    return _enumerate(:each_with_index, *arguments) { _enumerator_size } unless block_given?

    index = -1
    _each_with_arguments(arguments) { |value| yield value, index += 1 }
    self
  end

  def each_with_object(memo)
    return _sized_with(:each_with_object, memo) unless block_given?

    _each_value { |value| yield value, memo }
    memo
  end

  def each_entry(*arguments, &)
    return _enumerate(:each_entry, *arguments) { _enumerator_size } unless block_given?

    _each_with_arguments(arguments) { |value, values| _hand_on(value, values, &) }
    self
  end

  def reverse_each(*arguments)
    return _enumerate(:reverse_each, *arguments) { _enumerator_size } unless block_given?

    (arguments._empty? ? _to_array : _to_array_with(arguments))._each_backwards { |value| yield value }
    self
  end

  def each_slice(size)
    count = Convert.to_long(size)
    raise ArgumentError, "invalid slice size" if count <= 0
    return _slice_enumerator(size, count) unless block_given?

    slice = nil
    _each_value do |value|
      slice = (slice || Array._with_capacity(Array._smaller(count, 64)))._push(value)
      next if slice._size < count

      full = slice
      slice = nil
      yield full
    end
    yield slice if slice
    self
  end

  def _slice_enumerator(argument, count)
    _enumerate(:each_slice, argument) do
      size = _enumerator_size
      size.nil? || (Float === size && size.infinite?) ? size : (size + count - 1).div(count)
    end
  end

  def each_cons(size)
    count = Convert.to_long(size)
    raise ArgumentError, "invalid size" if count <= 0
    return _window_enumerator(size, count) unless block_given?

    window = Array._empty
    _each_value { |value| yield window._copy if window._slide(value, count) }
    self
  end

  def _window_enumerator(argument, count)
    _enumerate(:each_cons, argument) do
      size = _enumerator_size
      size && Array._larger(size - count + 1, 0)
    end
  end

  def cycle(count = nil, &)
    return _cycle_enumerator(count) unless block_given?

    count = Convert.to_long(count) unless count.nil?
    return nil if count && count <= 0

    seen = []
    _each_value do |value, values|
      seen._push(value)._push(values)
      _hand_on(value, values, &)
    end
    until seen._empty? || (count && (count -= 1) == 0)
      0.step(seen._size - 1, 2) { |index| _hand_on(seen._at(index), seen._at(index + 1), &) }
    end
  end

  def _cycle_enumerator(count)
    _enumerate(:cycle, *(count.nil? ? [] : [count])) do
      size = _enumerator_size
      next size if size.nil? || size == 0

      count.nil? ? Float::INFINITY : size * Array._larger(Convert.to_long(count), 0)
    end
  end
end
