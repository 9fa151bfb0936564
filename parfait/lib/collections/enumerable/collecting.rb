# frozen_string_literal: true

# Gathering elements, or what a block makes of them, into Arrays and Hashes.
module Enumerable
  def to_a(*arguments, **keywords)
    return _to_array if arguments._empty? && keywords._empty?

    result = []
    each(*arguments, **keywords) { |*values| result._push(values._packed) }
    result
  end
  alias entries to_a

  def _to_array
    result = []
    _each_value { |value| result._push(value) }
    result
  end

  def _to_array_with(arguments)
    result = []
    _each_with_arguments(arguments) { |value| result._push(value) }
    result
  end

  def to_h(*arguments, &)
    hash = {}
    if arguments._empty?
      _each_value { |value, values| hash._store_pair(_judged(value, values, &)) }
    else
      each(*arguments) { |*values| hash._store_pair(block_given? ? yield(*values) : values._packed) }
    end
    hash
  end

  def map(&block)
    return _sized(:map) unless block_given?
    return _map_pairs(&block) if Hash === self && block._strict && block.arity == 2 && Objects.stock?(self, :each)

    result = _presized
    _each_value { |value, values| result._push(values ? yield(*values) : yield(value)) }
    result
  end
  alias collect map

  # An Array with room for as many elements as there surely are.
  def _presized = []

  def flat_map
    return _sized(:flat_map) unless block_given?

    result = []
    _each_value do |value, values|
      mapped = values ? yield(*values) : yield(value)
      array = Convert.try_ary(mapped)
      next result._push(mapped) unless array

      Risc.small_less?(array._size, 6) ? array._each_own { |part| result._push(part) } : result._append_all(array)
    end
    result
  end
  alias collect_concat flat_map

  def filter_map
    return _sized(:filter_map) unless block_given?

    result = []
    _each_value do |value, values|
      mapped = values ? yield(*values) : yield(value)
      result._push(mapped) if mapped
    end
    result
  end

  def select(&)
    return _sized(:select) unless block_given?

    result = []
    _each_value { |value, values| result._push(value) if _hand_on(value, values, &) }
    result
  end
  alias filter select
  alias find_all select

  def reject(&)
    return _sized(:reject) unless block_given?

    result = []
    _each_value { |value, values| result._push(value) unless _hand_on(value, values, &) }
    result
  end

  def compact
    result = []
    _each_value { |value| result._push(value) unless value.nil? }
    result
  end

  def grep(pattern, &) = _grep(pattern, true, &)
  def grep_v(pattern, &) = _grep(pattern, false, &)

  def _grep(pattern, wanted, &)
    result = []
    # Without a block nothing could read `$~`, so it stays as it was.
    quiet = !block_given? && Regexp === pattern && Objects.stock?(pattern, :===)
    _each_value do |value, values|
      matched = quiet ? _quietly_matches?(pattern, value) : pattern === value
      result._push(block_given? ? _hand_on(value, values, &) : value) if matched ? wanted : !wanted
    end
    result
  end

  def _quietly_matches?(regexp, value)
    text = Symbol === value ? value : Convert.try_str(value)
    text && regexp._found_in?(Symbol === text ? text._string : text, 0)
  end

  def first(count = Risc.unset)
    return _take(count) unless Risc.unset?(count)

    _each_value { |value| return value }
    nil
  end

  def take(count) = _take(count)

  def _take(count)
    count = Convert.to_position(count)
    raise ArgumentError, "attempt to take negative size" if count < 0

    result = []
    _each_value { |value| return result if result._push(value)._size >= count } if count > 0
    result
  end

  def drop(count)
    count = Convert.to_long(count)
    raise ArgumentError, "attempt to drop negative size" if count < 0

    result = []
    _each_value { |value| count > 0 ? count -= 1 : result._push(value) }
    result
  end

  def take_while
    return _enumerate(:take_while) unless block_given?

    result = []
    _each_own do |value, values|
      return result unless values ? yield(*values) : yield(value)

      result._push(value)
    end
    result
  end

  def drop_while(&)
    return _enumerate(:drop_while) unless block_given?

    result = []
    _each_own { |value, values| result._push(value) unless result._empty? && _hand_on(value, values, &) }
    result
  end

  def uniq(&) = _uniq(&)

  def _uniq(&)
    seen = Array === self ? Hash._with_capacity(Array._smaller(_size, 1024)) : {}
    _each_own { |value, values| seen._add(_judged(value, values, &), value, false) }
    seen.values
  end

  def zip(*others, &)
    columns = others.map { |other| Convert.try_ary(other) }
    columns = others.map { |other| _zip_enumerator(other) } unless columns.all?
    result = block_given? ? nil : []
    index = -1
    _each_value do |value|
      row = columns._zip_row(value, index += 1)
      next result._push(row) unless block_given?

      row._lone? ? yield(value) : _hand_on_packed(row, &)
    end
    result
  end

  def _zip_enumerator(source)
    Array._check_zippable(source)
    source.__send__(:to_enum, :each)
  end
end

# The columns of Enumerable#zip and Lazy#zip: Arrays, or else Enumerators, each of which gives way to nil at its end.
class Array
  def _zip_row(first, index)
    row = Array._with_capacity(@size + 1)._push(first)
    _each_indexed { |column, place| row._push(Array === column ? column._element(index) : _zip_next(place)) }
    row
  end

  def _zip_next(place)
    _at(place)&.__send__(:next)
  rescue StopIteration
    _put(place, nil)
  end
end
