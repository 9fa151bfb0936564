# frozen_string_literal: true

# Making and copying Hashes, and their defaults.
class Hash
  def self.try_convert(object) = Convert.try_hash(object)

  def self.[](*arguments)
    hash = _allocate
    if arguments._size == 1
      source = Convert.try_hash(arguments._at(0))
      return source._identity ? hash._update(source) : hash._become(source) if source

      rows = Convert.try_ary(arguments._at(0))
      return hash._store_rows(rows) if rows
    end
    raise ArgumentError, "odd number of arguments for Hash" if arguments._size.odd?

    arguments._each_indexed { |value, index| hash._store(arguments._at(index - 1), value) if index.odd? }
    hash
  end

  def _store_rows(rows)
    rows._each_indexed do |element, index|
      row = Convert.try_ary(element)
      raise ArgumentError, "wrong element type #{Convert.describe(element)} at #{index} (expected array)" unless row
      raise ArgumentError, "invalid number of elements (#{row._size} for 1..2)" unless row._size == 1 || row._size == 2

      _store(row._at(0), row._element(1))
    end
    self
  end

  # For the `to_h` methods.
  def _store_pair(item)
    pair = Convert.try_ary(item)
    raise TypeError, "wrong element type #{Objects.class_of(item)} (expected array)" unless pair
    raise ArgumentError, "element has wrong array length (expected 2, was #{pair._size})" unless pair._size == 2

    _store(pair._at(0), pair._at(1))
  end

  def self.ruby2_keywords_hash?(hash) = _check_hash(hash)._keywords ? true : false

  def self.ruby2_keywords_hash(hash)
    copy = _check_hash(hash).dup
    copy._keywords = true
    copy
  end

  def self._check_hash(value)
    raise TypeError, "wrong argument type #{Convert.describe(value)} (expected Hash)" unless Hash === value

    value
  end

  def initialize(default = Risc.unset, capacity: 0, &block)
    Errors.check_frozen(self)
    Errors.arity(1, 0, 0) if block && !Risc.unset?(default)
    @default = Risc.unset?(default) ? nil : default
    @default_proc = block && _checked_default_proc(block)
    count = Convert.to_position(capacity)
    _rebuild(count) if count > @size && @depth == 0
    self
  end

  def replace(other)
    Errors.check_frozen(self)
    other = Convert.to_hash(other)
    return self if Risc.same?(self, other)
    raise "can't replace hash during iteration" if @depth > 0

    _become(other)._take_defaults(other)
  end

  def initialize_copy(other) = replace(other)
  private :initialize, :initialize_copy

  def _forget_contents = _prepare
  def _duplicate = _copy._take_defaults(self)

  def _take_defaults(other)
    @default = other._default
    @default_proc = other._default_proc
    self
  end

  def default(key = Risc.unset)
    return @default unless @default_proc

    Risc.unset?(key) ? nil : Risc.call_block(@default_proc, self, key)
  end

  def default=(value)
    Errors.check_frozen(self)
    @default_proc = nil
    @default = value
  end

  def default_proc = @default_proc

  def default_proc=(value)
    Errors.check_frozen(self)
    block = value.nil? || Proc === value ? value : Convert.attempt(value, :to_proc) { value.to_proc }
    unless value.nil? || (!Risc.unset?(block) && Proc === block)
      raise TypeError, "wrong default_proc type #{Objects.class_of(value)} (expected Proc)"
    end

    @default_proc = block && _checked_default_proc(block)
    @default = nil
    value
  end

  def _checked_default_proc(block)
    return block unless block.lambda?

    arity = block.arity
    return block if arity == 2 || (arity < 0 && arity >= -3)

    raise TypeError, "default_proc takes two arguments (2 for #{arity < 0 ? -arity - 1 : arity})"
  end

  def compare_by_identity? = @identity ? true : false

  def compare_by_identity
    return self if @identity

    Errors.check_frozen(self)
    raise "compare_by_identity during iteration" if @depth > 0

    @identity = true
    rehash
  end

  def rehash
    raise "rehash during iteration" if @depth > 0

    Errors.check_frozen(self)
    fresh = _blank
    _each_pair { |key, value| fresh._store(key, value) }
    _become(fresh)
  end

  def to_hash = self
  def deconstruct_keys(_keys) = self

  def to_proc
    hash = self
    ->(key) { hash[key] }
  end

  def to_h
    return Risc.same?(Objects.class_of(self), Hash) ? self : _copy._take_defaults(self) unless block_given?

    result = Hash._with_capacity(@size)
    _each_pair { |key, value| result._store_pair(yield(key, value)) }
    result
  end

  def to_a
    result = Array._with_capacity(@size)
    _each_entry_unguarded { |entry| result._push_reserved([_key_at(entry), _value_at(entry)]) }
    result
  end
end

# The conversion function.
module Kernel
  module_function

  def Hash(object)
    return {} if object.nil?

    hash = Convert.try_hash(object)
    return hash if hash
    return {} if Array === object && object.empty?

    raise TypeError, "can't convert #{Objects.class_of(object)} into Hash"
  end
end
