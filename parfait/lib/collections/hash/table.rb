# frozen_string_literal: true

module Parfait
  # The layout of a Hash's table.
  module Table
    # An entry is a code, a key and a value, side by side.
    WIDTH = 3
    # A table for up to this many entries has no bins, and is searched from end to end.
    LINEAR_LIMIT = 8
    BIN_BYTES = 4
    SCATTER = 0x2c1b_3c6d

    # Where the search for a code starts. Programs' codes may differ in their high bits only.
    signature %i[value], :word, inline: true
    def self.home(code)
      scattered = Risc.untag(code) * SCATTER
      scattered ^ Risc.shift_right(scattered, 15)
    end
  end
end

# The entries lie in @entries in order of insertion, from index @first up to @stop, and each is known by its index
# there. A deleted entry has nil for its code, and stays until the table is full and is rebuilt.
#
# @bins is an open-addressed index with linear probing. A bin holds an entry's index plus one, or zero. There are
# twice as many bins as the table has room for entries, and no entry takes more than one, so a search always ends.
#
# @depth counts the iterations in progress. They forbid new keys, so entries never move beneath them.
class Hash
  include Enumerable

  slots :size, :entries, :first, :stop, :bins, :depth, :identity, :default, :default_proc, :keywords

  def self._allocate = Risc.instantiate(self)._prepare
  def self._empty = Risc.instantiate(Hash)._prepare
  def self._with_capacity(capacity) = capacity > 0 ? _empty._rebuild(capacity) : _empty

  def _prepare
    @depth = 0
    _reset
  end

  def _reset
    @size = 0
    @first = 0
    @stop = 0
    @entries = NO_ELEMENTS
    @bins = nil
    self
  end

  # An empty Hash that compares keys as this one does.
  def _blank
    hash = Hash._empty
    hash._identity = @identity
    hash
  end

  def _code_at(entry) = Risc.load_element(@entries, entry, :code)
  def _key_at(entry) = Risc.load_element(@entries, Risc.untag(entry) + 1, :key)
  def _value_at(entry) = Risc.load_element(@entries, Risc.untag(entry) + 2, :value)

  def _put_value(entry, value)
    Risc.store_element(@entries, Risc.untag(entry) + 2, value, :value)
    value
  end

  def _code_of(key) = @identity && !(Float === key || Integer === key) ? Hashing.identity(key) : Hashing.of(key)

  # The entry for `key`, or nil.
  def _entry(key)
    return _identical_entry(key) if !Risc.object?(key) || Symbol === key

    Risc.same?(@size, 0) ? nil : _matching_entry(key, _code_of(key))
  end

  # For keys that are like nothing but themselves.
  def _identical_entry(key)
    bins = @bins
    return _scan_for_identical(key) unless bins

    mask = (Risc.untag(Risc.capacity(bins)) >> 2) - 1
    bin = Table.home(Hashing.identity(key)) & mask
    while (content = Risc.load_u32(bins, bin)) != 0
      entry = Risc.tag(content - 1)
      return entry if Risc.same?(_key_at(entry), key) && _code_at(entry)

      bin = (bin + 1) & mask
    end
    nil
  end

  def _scan_for_identical(key)
    entry = Risc.untag(@first)
    while entry < Risc.untag(@stop)
      return Risc.tag(entry) if Risc.same?(_key_at(Risc.tag(entry)), key) && _code_at(Risc.tag(entry))

      entry += Table::WIDTH
    end
    nil
  end

  # A program's `eql?` may change this Hash. The search then starts again.
  def _matching_entry(key, code)
    entries = @entries
    bins = @bins
    mask = Risc.word(0)
    cursor = Risc.untag(@first)
    if bins
      mask = (Risc.untag(Risc.capacity(bins)) >> 2) - 1
      cursor = Table.home(code) & mask
    end
    while true
      index = cursor
      if bins
        index = Risc.load_u32(bins, cursor) - 1
        return nil if index < 0

        cursor = (cursor + 1) & mask
      else
        return nil if index >= Risc.untag(@stop)

        cursor += Table::WIDTH
      end
      entry = Risc.tag(index)
      next unless Risc.same?(_code_at(entry), code)

      matches = _keys_match?(key, _key_at(entry))
      return _matching_entry(key, code) unless Risc.same?(entries, @entries) && _code_at(entry)
      return entry if matches
    end
  end

  def _keys_match?(key, stored)
    return Comparison.same_key?(key, stored) unless @identity

    Risc.same?(key, stored) || ((Float === key || Integer === key) && key.equal?(stored))
  end

  # Does not ask whether the Hash is frozen.
  def _store(key, value)
    if !Risc.object?(key) || Symbol === key
      entry = _identical_entry(key)
      return entry ? _put_value(entry, value) : _insert(Hashing.identity(key), key, value)
    end
    code = _code_of(key)
    entry = _matching_entry(key, code)
    entry ? _put_value(entry, value) : _insert(code, _private_key(key), value)
  end

  # Stores only a new key, and tells whether it was one.
  def _add?(key, value)
    code = _code_of(key)
    return false if _matching_entry(key, code)

    _insert(code, _private_key(key), value)
    true
  end

  # A String key that its owner could still change is copied.
  def _private_key(key)
    return key unless String === key && !Risc.frozen?(key) && !@identity && Risc.same?(Objects.class_of(key), String)

    Objects.freeze(key._unfrozen_copy)
  end

  # The key must be new.
  def _insert(code, key, value)
    _make_room if Risc.same?(@stop, Risc.capacity(@entries)) || !Risc.same?(@depth, 0)
    entry = @stop
    Risc.store_element(@entries, entry, code, :code)
    Risc.store_element(@entries, Risc.untag(entry) + 1, key, :key)
    @stop = Risc.tag(Risc.untag(entry) + Table::WIDTH)
    @size = Risc.tag(Risc.untag(@size) + 1)
    _index(entry, code) if @bins
    _put_value(entry, value)
  end

  def _make_room
    Risc.cold
    raise "can't add a new key into hash during iteration" if @depth > 0

    _rebuild(@size + (@size / 2) + 1)
  end

  # Taking over the bin of a deleted entry keeps runs short when the same key comes and goes.
  def _index(entry, code)
    bins = @bins
    mask = (Risc.untag(Risc.capacity(bins)) >> 2) - 1
    bin = Table.home(code) & mask
    bin = (bin + 1) & mask while (content = Risc.load_u32(bins, bin)) != 0 && _code_at(Risc.tag(content - 1))
    Risc.store_u32(bins, bin, Risc.untag(entry) + 1)
  end

  # Moves the live entries to a new table with room for at least `needed`.
  def _rebuild(needed)
    capacity = 4
    capacity *= 2 while capacity < needed
    old = @entries
    from = Risc.untag(@first)
    stop = Risc.untag(@stop)
    entries = Storage.make(Array._checked_size(capacity * Table::WIDTH))
    @bins = capacity > Table::LINEAR_LIMIT ? Bytes.make(capacity * 2 * Table::BIN_BYTES) : nil
    @entries = entries
    to = Risc.word(0)
    while from < stop
      code = Risc.load_element(old, from, :code)
      if code
        Risc.store_element(entries, to, code, :code)
        Risc.store_element(entries, to + 1, Risc.load_element(old, from + 1, :key), :key)
        Risc.store_element(entries, to + 2, Risc.load_element(old, from + 2, :value), :value)
        _index(Risc.tag(to), code) if @bins
        to += Table::WIDTH
      end
      from += Table::WIDTH
    end
    @first = 0
    @stop = Risc.tag(to)
    self
  end

  # Gives the value that the entry had.
  def _remove(entry)
    value = _value_at(entry)
    Risc.store_element(@entries, entry, nil, :code)
    Risc.store_element(@entries, Risc.untag(entry) + 1, nil, :spare)
    Risc.store_element(@entries, Risc.untag(entry) + 2, nil, :spare)
    @size = Risc.tag(Risc.untag(@size) - 1)
    first = Risc.untag(@first)
    first += Table::WIDTH while first < Risc.untag(@stop) && !_code_at(Risc.tag(first))
    @first = Risc.tag(first)
    value
  end

  # For a block that cannot run a program's code. Others need `_each_entry`.
  def _each_entry_unguarded
    entry = Risc.untag(@first)
    while entry < Risc.untag(@stop)
      yield Risc.tag(entry) if _code_at(Risc.tag(entry))
      entry += Table::WIDTH
    end
    self
  end

  def _each_entry(&)
    @depth = Risc.tag(Risc.untag(@depth) + 1)
    begin
      _each_entry_unguarded(&)
    ensure
      @depth = Risc.tag(Risc.untag(@depth) - 1)
    end
  end

  def _each_pair = _each_entry { |entry| yield _key_at(entry), _value_at(entry) }

  # Takes the entries of `other` and its way of comparing keys, without sending anything to them.
  def _become(other)
    _reset
    @identity = other._identity
    _rebuild(other._size) if other._size > 0
    other._each_entry_unguarded { |entry| _insert(other._code_at(entry), other._key_at(entry), other._value_at(entry)) }
    self
  end

  def _copy = Hash._empty._become(self)

  def _each_value(&)
    Objects.stock?(self, :each) ? _each_pair { |key, value| yield [key, value], nil } : _send_each(&)
  end

  def _enumerator_size = @size
end
