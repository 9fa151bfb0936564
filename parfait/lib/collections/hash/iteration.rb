# frozen_string_literal: true

# Walking, filtering, transforming and merging. None of these sends `each`.
class Hash
  def each = block_given? ? _each_pair { |key, value| yield [key, value] } : _sized(:each)
  def each_pair = block_given? ? _each_pair { |key, value| yield [key, value] } : _sized(:each_pair)
  def each_key = block_given? ? _each_entry { |entry| yield _key_at(entry) } : _sized(:each_key)
  def each_value = block_given? ? _each_entry { |entry| yield _value_at(entry) } : _sized(:each_value)

  def any?(pattern = Risc.unset)
    return !empty? if Risc.unset?(pattern) && !block_given?

    Errors.warning("given block not used") if block_given? && !Risc.unset?(pattern)
    _each_pair { |key, value| return true if Risc.unset?(pattern) ? yield([key, value]) : pattern === [key, value] }
    false
  end

  # These and `transform_values` walk a copy, so their blocks may change the Hash freely.
  def select = block_given? ? _selection { |key, value| yield key, value } : _sized(:select)
  alias filter select

  def reject = block_given? ? _selection { |key, value| !yield(key, value) } : _sized(:reject)

  # What is left of a copy is copied again if it is little, to give back the room.
  def _selection
    result = _copy
    size = @size
    result._each_entry_unguarded do |entry|
      result._remove(entry) unless yield result._key_at(entry), result._value_at(entry)
    end
    result._size * 4 < size ? result._copy : result
  end

  def select! = block_given? ? _keep { |key, value| yield key, value } : _sized(:select!)
  alias filter! select!

  def reject! = block_given? ? _keep { |key, value| !yield(key, value) } : _sized(:reject!)
  def keep_if = block_given? ? _keep { |key, value| yield key, value } || self : _sized(:keep_if)
  def delete_if = block_given? ? _keep { |key, value| !yield(key, value) } || self : _sized(:delete_if)
  def compact! = _keep { |_key, value| !value.nil? }

  def compact
    result = _selection { |_key, value| !value.nil? }
    (Copies.plain?(self, Hash) ? result : Copies.of(self)._become(result))._take_defaults(self)
  end

  # Keeps what the block accepts, and gives nil if that is all.
  def _keep
    Errors.check_frozen(self)
    size = @size
    _each_entry do |entry|
      next if yield _key_at(entry), _value_at(entry)

      Errors.check_frozen(self)
      _remove(entry) if _live?(entry)
    end
    size == @size ? nil : self
  end

  # Whether an entry has survived what a block did.
  def _live?(entry) = Risc.small_less?(entry, @stop) && _entry_code(entry)

  def transform_values = block_given? ? _copy._with_values { |value| yield value } : _sized(:transform_values)

  def _with_values
    result = Hash._with_capacity(@size)
    result._identity = @identity
    result._salt = @salt
    _each_entry_unguarded { |entry| result._insert(_entry_code(entry), _key_at(entry), yield(_value_at(entry))) }
    result
  end

  def transform_values!
    return _sized(:transform_values!) unless block_given?

    Errors.check_frozen(self)
    _each_entry { |entry| _revise(entry, yield(_value_at(entry))) }
  end

  # Stores what a block gave.
  def _revise(entry, value)
    Errors.check_frozen(self)
    _put_value(entry, value) if _live?(entry)
  end

  def transform_keys(mapping = Risc.unset, &)
    return _sized(:transform_keys) if Risc.unset?(mapping) && !block_given?

    mapping = Risc.unset?(mapping) ? nil : Convert.to_hash(mapping)
    result = Hash._with_capacity(@size)
    _each_pair { |key, value| result._store(_renamed(key, mapping, &), value) }
    result
  end

  def transform_keys!(mapping = Risc.unset, &)
    return _sized(:transform_keys!) if Risc.unset?(mapping) && !block_given?

    mapping = Risc.unset?(mapping) ? nil : Convert.to_hash(mapping)
    Errors.check_frozen(self)
    made = _blank
    _copy._each_pair do |key, value|
      new_key = _renamed(key, mapping, &)
      entry = !made.key?(key) && _entry(key)
      _remove(entry) if entry
      self[new_key] = value
      made._store(new_key, true)
    end
    self
  end

  def _renamed(key, mapping)
    entry = mapping&._entry(key)
    return mapping._value_at(entry) if entry

    block_given? ? yield(key) : key
  end

  def invert
    result = Hash._with_capacity(@size)
    _each_pair { |key, value| result._store(value, key) }
    result
  end

  def flatten(depth = 1) = to_a.flatten(Convert.to_int32(depth))

  def merge(first = Risc.unset, second = Risc.unset, *rest, &)
    _full_copy._update_all(first, second, rest, &)
  end

  # As `dup`, but it sends nothing.
  def _full_copy = Copies.plain?(self, Hash) ? _duplicate : Copies.of(self)._become(self)._take_defaults(self)

  def update(first = Risc.unset, second = Risc.unset, *rest, &)
    Errors.check_frozen(self)
    _update_all(first, second, rest, &)
  end
  alias merge! update

  def _update_all(first, second, rest, &)
    _update(Convert.to_hash(first), &) unless Risc.unset?(first)
    [second, *rest]._each_own { |other| _update(Convert.to_hash(other), &) } unless Risc.unset?(second)
    self
  end

  def _update(other)
    return _become(other) if empty? && @depth == 0 && !@identity && other._codes_hold?
    return Keys.store_all(self, other) && self unless block_given?

    other._each_pair do |key, value|
      entry = _entry(key)
      next _store(key, value) unless entry

      _revise(entry, _as_if_iterating { yield _key_at(entry), _value_at(entry), value })
    end
    self
  end

  # Whether it has keys, compares them by value, and none can have changed since it was stored.
  def _codes_hold?
    _each_entry_unguarded { |entry| return false unless Keys.constant?(_key_at(entry)) }
    !@identity && !empty?
  end

  # Entries keep their places while the block runs. The Hash must not be empty.
  def _as_if_iterating = _each_entry { break yield }
end
