# frozen_string_literal: true

module Parfait
  # Values by the identity of their keys, which it does not keep alive.
  #
  # A Hash takes a key's address to a Weak for the key, and the value. An entry whose key has gone counts as absent,
  # and all such are dropped whenever the Hash has doubled.
  class WeakTable
    slots :weak_entries, :purge_size

    SMALLEST_PURGE = 64

    def self.make
      table = Risc.instantiate(WeakTable)
      table._weak_entries = {}.compare_by_identity
      table._purge_size = SMALLEST_PURGE
      table
    end

    def self.dead?(entry) = entry._at(0)._gone? || (Weak === entry._at(1) && entry._at(1)._gone?)

    # Addresses become odd numbers and Integers even ones.
    def self.place(key)
      return Integer === key ? key * 2 : key if Weak.lasting?(key)

      Risc.tag(Risc.shift_right(Risc.bits(key), 2) | 1)
    end

    def _lookup(key)
      entry = @weak_entries[WeakTable.place(key)]
      entry._at(1) if entry && !entry._at(0)._gone?
    end

    def _assign(key, value)
      _purge if @weak_entries._size >= @purge_size
      _discard(key) unless _lookup(key)
      @weak_entries[WeakTable.place(key)] = [Weak.to(key), value]
      value
    end

    def _discard(key) = @weak_entries.delete(WeakTable.place(key))

    def _purge
      @weak_entries = @weak_entries.reject { |_, entry| WeakTable.dead?(entry) }
      @purge_size = (@weak_entries._size * 2) + SMALLEST_PURGE
    end

    # The live keys, and what their Weak values lead to. Both are held before anything is allocated.
    def _live_pairs
      pairs = []
      @weak_entries.each_value do |entry|
        key = entry._at(0)._target
        value = entry._at(1)._target
        pairs._push([key, value]) unless WeakTable.dead?(entry)
      end
      pairs
    end
  end
end

module ObjectSpace
  # A map by identity that keeps neither its keys nor its values alive.
  class WeakMap
    include Enumerable

    slots :weak_table

    def self._allocate
      map = Risc.instantiate(self)
      map._weak_table = WeakTable.make
      map
    end

    def [](key) = @weak_table._lookup(key)&._target

    def []=(key, value)
      @weak_table._assign(key, Weak.to(value))
    end

    def key?(key)
      reference = @weak_table._lookup(key)
      reference ? !reference._gone? : false
    end
    alias include? key?
    alias member? key?

    def delete(key)
      value = self[key]
      return block_given? ? yield(key) : nil unless key?(key)

      @weak_table._discard(key)
      value
    end

    def keys = @weak_table._live_pairs.map { |pair| pair._at(0) }
    def values = @weak_table._live_pairs.map { |pair| pair._at(1) }
    def size = @weak_table._live_pairs._size
    alias length size

    def each
      @weak_table._live_pairs.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key
      keys.each { |key| yield key }
      self
    end

    def each_value
      values.each { |value| yield value }
      self
    end

    def inspect
      parts = @weak_table._live_pairs.map do |pair|
        pair.map { |object| Weak.lasting?(object) ? Inspection.of(object) : Descriptions.plain(object) }.join(" => ")
      end
      "#{Descriptions.opening(self)}#{": " unless parts.empty?}#{parts.join(", ")}>"
    end
  end

  # A map by `eql?` that does not keep its keys alive.
  class WeakKeyMap
    # `buckets` takes a hash code to an Array of entries, each a Weak for the key and the value.
    slots :buckets, :purge_size

    def self._allocate = Risc.instantiate(self).clear

    def [](key) = _entry_in(@buckets[Hashing.of(key)], key)&._at(1)
    def key?(key) = _entry_in(@buckets[Hashing.of(key)], key) ? true : false
    def getkey(key) = _entry_in(@buckets[Hashing.of(key)], key)&._at(0)&._target

    def []=(key, value)
      raise ArgumentError, "WeakKeyMap keys must be garbage collectable" if Weak.lasting?(key)

      code = Hashing.of(key)
      _purge if @buckets._size >= @purge_size
      bucket = @buckets[code] ||= []
      bucket.reject! { |entry| entry._at(0)._gone? }
      entry = _entry_in(bucket, key)
      entry ? entry._put(1, value) : bucket._push([Weak.to(key), value])
    end

    def delete(key)
      bucket = @buckets[Hashing.of(key)]
      entry = _entry_in(bucket, key)
      return block_given? ? yield(key) : nil unless entry

      bucket.reject! { |other| Risc.same?(other, entry) }
      entry._at(1)
    end

    def clear
      @buckets = {}
      @purge_size = WeakTable::SMALLEST_PURGE
      self
    end

    def inspect
      _purge
      "#{Descriptions.opening(self)} size=#{@buckets.sum { |_, bucket| bucket._size }}>"
    end

    def _entry_in(bucket, key)
      bucket&.find do |entry|
        other = entry._at(0)._target
        other && (Risc.same?(other, key) || key.eql?(other))
      end
    end

    def _purge
      @buckets = @buckets.reject { |_, bucket| bucket.delete_if { |entry| entry._at(0)._gone? }.empty? }
      @purge_size = (@buckets._size * 2) + WeakTable::SMALLEST_PURGE
    end
  end
end
