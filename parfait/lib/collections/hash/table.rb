# frozen_string_literal: true

# The entries lie in @entries in order of insertion, from index @first up to @stop, and each is known by its index
# there. A deleted entry has nil for its code, and stays until the table is full and is rebuilt.
#
# @bins is an open-addressed index with linear probing. A bin holds an entry's index plus one, or zero. There are
# twice as many bins as the table has room for entries, and no entry takes more than one, so a search always ends.
# A copy shares them with its original until either gets a new key.
#
# @salt is nil until a search is so long that the keys must have been chosen to collide. See Hashing.
#
# @depth counts the iterations in progress. They forbid new keys, so entries never move beneath them.
class Hash
  include Enumerable

  slots :size, :entries, :first, :stop, :bins, :shares_bins, :depth, :identity, :salt, :default, :default_proc,
        :keywords

  def self._allocate = Risc.instantiate(self)._prepare
  def self._empty = Risc.instantiate(Hash)._prepare
  def self._with_capacity(capacity) = capacity > 0 ? _empty._rebuild(capacity) : _empty

  # A Hash with `count` entries, at most LINEAR_LIMIT, that `Runtime.put_pair` is to fill.
  def self._with_entries(count)
    _empty._open_entries(Risc.small_less?(4, count) ? Table.largest_linear : Table.smallest, count)
  end

  def _open_entries(entries, count)
    @entries = entries
    @size = count
    @stop = Risc.tag(Risc.untag(count) * Table::WIDTH)
    self
  end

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
    hash._salt = @salt
    hash
  end

  def _empty? = Risc.same?(@size, 0)
  def _entry_code(entry) = Risc.load_element(@entries, Risc.untag(entry), :code)
  def _key_at(entry) = Risc.load_element(@entries, Risc.untag(entry) + 1, :key)
  def _value_at(entry) = Risc.load_element(@entries, Risc.untag(entry) + 2, :value)

  def _holds_at?(entry, key) = Risc.same?(_key_at(entry), key) && _entry_code(entry)

  def _put_value(entry, value)
    Risc.store_element(@entries, Risc.untag(entry) + 2, value, :value)
    value
  end

  # The entry for `key`, or nil.
  def _entry(key)
    return _identical_entry(key) if Risc.small?(key) || Symbol === key

    Array === key ? Keys.tuple_entry(self, key) : Keys.entry(self, key)
  end

  def _identical_entry(key) = Table.identical_entry(self, key)

  def _salted_entry(key)
    Risc.cold
    Keys.any_entry(self, key)
  end

  # Passes over the entry `rejected`. A program's `eql?` may change this Hash, and the search then starts again.
  def _search_on(key, code, rejected)
    entries = @entries
    _each_candidate(code) do |entry|
      next if Risc.same?(entry, rejected) || !Risc.same?(_entry_code(entry), code)

      matches = _keys_match?(key, _key_at(entry))
      return _search_on(key, code, nil) unless _unmoved?(entries, entry)
      return entry if matches
    end
    nil
  end

  def _unmoved?(entries, entry) = Risc.same?(entries, @entries) && _entry_code(entry)

  def _keys_match?(key, stored)
    return Comparison.same_key?(key, stored) unless @identity

    Risc.same?(key, stored) || ((Float === key || Integer === key) && key.equal?(stored))
  end

  # Yields each entry that might have this code, deleted ones included.
  def _each_candidate(code, &) = @bins ? _each_in_bins(code, &) : _each_place(&)

  def _each_in_bins(code)
    bins = @bins
    bin = Risc.untag(code) & Table.mask(bins)
    while (content = Risc.load_u32(bins, bin)) != 0
      yield Risc.tag(content - 1)
      bin = (bin + 1) & Table.mask(bins)
    end
  end

  def _each_place
    entry = Risc.untag(@first)
    while entry < Risc.untag(@stop)
      yield Risc.tag(entry)
      entry += Table::WIDTH
    end
    self
  end

  # Does not ask whether the Hash is frozen.
  def _store(key, value)
    entry = _add(key, value, true)
    entry ? _put_value(entry, value) : value
  end

  # Gives the entry of a key that is there already. Otherwise it stores the pair, and gives nil. `copies` says whether
  # to copy a String key that its owner could still change.
  def _add(key, value, copies)
    return _add_identical(key, value) if Risc.small?(key) || Symbol === key

    Array === key ? Keys.add_tuple(self, key, value) : Keys.add(self, key, value, copies)
  end

  def _add_identical(key, value)
    return _add_salted(key, value) if @salt

    Table.identical_entry(self, key) || Table.admit(self, Hashing.identity(key), key, value)
  end

  def _add_salted(key, value)
    Risc.cold
    Keys.add_any(self, key, value, false)
  end

  def _withstand_flood
    Risc.cold
    return if @salt

    salted = _blank
    salted._salt = Hashing.new_salt
    _each_pair { |key, value| salted._insert(Keys.code(salted, key), key, value) }
    _become(salted)
  end

  # The key must be new.
  def _insert(code, key, value)
    Table.append(self, code, key, value)
    self
  end

  def _has_room? = !Risc.same?(@stop, Risc.capacity(@entries)) && Risc.same?(@depth, 0)

  def _put_entry(entry, code, key, value)
    entries = @entries
    Risc.store_element(entries, Risc.untag(entry), code, :code)
    Risc.store_element(entries, Risc.untag(entry) + 1, key, :key)
    Risc.store_element(entries, Risc.untag(entry) + 2, value, :value)
  end

  # Gives the entry, which the caller fills.
  def _open_entry
    entry = @stop
    @stop = Risc.tag(Risc.untag(entry) + Table::WIDTH)
    @size = Risc.tag(Risc.untag(@size) + 1)
    entry
  end

  def _make_room
    Risc.cold
    raise "can't add a new key into hash during iteration" unless Risc.same?(@depth, 0)
    return @entries = Table.smallest if Risc.same?(@stop, 0)

    _rebuild(Risc.tag(Risc.untag(@size) + (Risc.untag(@size) >> 1) + 1))
  end

  def _own_bins
    Risc.cold
    @bins = Table.copy_bins(@bins)
    @shares_bins = nil
  end

  # Copies the live entries of `source` to a new table with room for at least `needed`.
  def _rebuild(needed, source = self)
    Heap.refuse unless Risc.small_less?(needed, Risc::SMALL_MAX / 32)
    capacity = Risc.word(4)
    capacity <<= 1 while capacity < Risc.untag(needed)
    entries = Storage.make(Risc.tag(capacity * Table::WIDTH))
    @bins = capacity > Table::LINEAR_LIMIT ? Bytes.make(Risc.tag(capacity * 2 * Table::BIN_BYTES)) : nil
    from = ValueRuns.at(source._entries, Risc.untag(source._first))
    @stop = Risc.tag(Table.gather(entries, from, ValueRuns.at(source._entries, Risc.untag(source._stop))))
    @entries = entries
    @shares_bins = nil
    @first = 0
    Table.index(@bins, entries, Risc.untag(@stop)) if @bins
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
    first += Table::WIDTH while first < Risc.untag(@stop) && !_entry_code(Risc.tag(first))
    @first = Risc.tag(first)
    value
  end

  # For a block that cannot run a program's code. Others need `_each_entry`.
  def _each_entry_unguarded = _each_place { |entry| yield entry if _entry_code(entry) }

  def _each_entry(&)
    @depth = Risc.tag(Risc.untag(@depth) + 1)
    begin
      _each_entry_unguarded(&)
    ensure
      @depth = Risc.tag(Risc.untag(@depth) - 1)
    end
  end

  def _each_pair = _each_entry { |entry| yield _key_at(entry), _value_at(entry) }

  # The keys if `offset` is 1, and the values if it is 2. `first` is the first of them.
  def _column(offset, first)
    from = ValueRuns.at(@entries, Risc.untag(@first))
    stop = ValueRuns.at(@entries, Risc.untag(@stop))
    storage = Table.column(@size, from, stop, Risc.untag(offset) << Risc::WORD_SHIFT)
    Risc.instantiate(Array)._adopt(storage)._starting_with(first, @size)
  end

  # Takes the entries of `other` and its way of comparing keys, without sending anything to them.
  def _become(other)
    _reset
    @identity = other._identity
    @salt = other._salt
    return self if other._empty?

    room = Risc.untag(Risc.capacity(other._entries))
    Risc.untag(other._size) * (4 * Table::WIDTH) < room ? _rebuild(other._size, other) : _copy_table(other)
    @size = other._size
    # Storing the first entry again tells inference what the table holds.
    _put_entry(@first, other._entry_code(other._first), other._key_at(other._first), other._value_at(other._first))
    self
  end

  def _copy_table(other)
    entries = other._entries
    @entries = ValueRuns.storage(Risc.untag(Risc.capacity(entries)), 0, Risc.address(entries), Risc.untag(other._stop))
    @bins = other._bins
    @shares_bins = other._shares_bins = true
    @first = other._first
    @stop = other._stop
  end

  def _copy = Hash._empty._become(self)

  def _each_value(&)
    Objects.stock?(self, :each) ? _each_pair { |key, value| yield [key, value], nil } : _send_each(&)
  end

  def _enumerator_size = @size
  def _presized = Array._with_capacity(@size)

  # A lambda of two parameters takes the pairs of `map` apart.
  def _map_pairs
    Risc.cold
    result = _presized
    _each_pair { |key, value| result._push(yield(key, value)) }
    result
  end
end
