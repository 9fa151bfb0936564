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
