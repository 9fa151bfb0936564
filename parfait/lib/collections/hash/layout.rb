# frozen_string_literal: true

module Parfait
  # The layout of a Hash's table.
  module Table
    # An entry is a code, a key and a value, side by side.
    WIDTH = 3
    ENTRY_BYTES = WIDTH * Risc::WORD_BYTES
    # A table for up to this many entries has no bins, and is searched from end to end.
    LINEAR_LIMIT = 8
    BIN_BYTES = 4
    # Chance does not make a search this long in a table that is at most half full.
    FLOOD_LENGTH = 256

    # A literal is allocated in line.
    signature [], :value, inline: true
    def self.smallest = [nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil]._storage

    signature [], :value, inline: true
    def self.largest_linear
      [nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil,
       nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil]._storage
    end

    # The entry for a key that is like nothing but itself, or nil.
    signature %i[value value], :value, inline: true
    def self.identical_entry(hash, key)
      if hash._bins.nil?
        hash._each_place { |entry| return entry if hash._holds_at?(entry, key) }
      else
        return hash._salted_entry(key) unless hash._salt.nil?

        hash._each_in_bins(Hashing.identity(key)) { |entry| return entry if hash._holds_at?(entry, key) }
      end
      nil
    end

    signature %i[value value], :value, inline: true
    def self.first_with_code(hash, code)
      hash._each_candidate(code) { |entry| return entry if Risc.same?(hash._entry_code(entry), code) }
      nil
    end

    # Adds a new key, and gives nil.
    signature %i[value value value value], :value, inline: true
    def self.admit(hash, code, key, value)
      hash._withstand_flood if append(hash, code, key, value) > FLOOD_LENGTH
      nil
    end

    # Gives the number of bins that were passed over. Taking over the bin of a deleted entry keeps runs short when the
    # same key comes and goes.
    signature %i[value value value value], :word, inline: true
    def self.append(hash, code, key, value)
      hash._make_room unless hash._has_room?
      entry = hash._open_entry
      hash._put_entry(entry, code, key, value)
      return Risc.word(0) if hash._bins.nil?

      hash._own_bins if hash._shares_bins
      bins = hash._bins
      bin = Risc.untag(code) & mask(bins)
      while (content = Risc.load_u32(bins, bin)) != 0 && hash._entry_code(Risc.tag(content - 1))
        bin = (bin + 1) & mask(bins)
      end
      Risc.store_u32(bins, bin, Risc.untag(entry) + 1)
      (bin - Risc.untag(code)) & mask(bins)
    end

    signature %i[value], :word, inline: true
    def self.mask(bins) = (Risc.untag(Risc.capacity(bins)) >> 2) - 1

    # Copies the live entries between two addresses to a Storage, and gives the index after them.
    signature %i[value word word], :word, inline: true
    def self.gather(entries, from, stop)
      to = Risc.address(entries)
      while from != stop
        if Risc.peek_value(from)
          Risc.poke_word(to, 0, Risc.peek_word(from))
          Risc.poke_word(to, Risc::WORD_BYTES, Risc.peek_word(from, Risc::WORD_BYTES))
          Risc.poke_word(to, 2 * Risc::WORD_BYTES, Risc.peek_word(from, 2 * Risc::WORD_BYTES))
          to += ENTRY_BYTES
        end
        from += ENTRY_BYTES
      end
      count = (to - Risc.address(entries)) >> Risc::WORD_SHIFT
      ValueRuns.dirty(Risc.address(entries), count)
      count
    end

    signature %i[value], :value, inline: false
    def self.copy_bins(bins)
      copy = Bytes.unfilled(Risc.capacity(bins))
      ValueRuns.copy(Risc.address(copy), Risc.address(bins), Risc.untag(Risc.capacity(bins)) >> Risc::WORD_SHIFT)
      copy
    end

    # A Storage of the word at `offset` in each of the `count` live entries between two addresses.
    signature %i[value word word word], :value, inline: false
    def self.column(count, from, entries_end, offset)
      storage = Storage.unfilled(count)
      to = Risc.address(storage)
      stop = ValueRuns.at(storage, Risc.untag(count))
      all_live = entries_end - from == (stop - to) * WIDTH
      while all_live && stop - to >= 8 * Risc::WORD_BYTES
        pick_four(to, from + offset)
        pick_four(to + (4 * Risc::WORD_BYTES), from + offset + (4 * ENTRY_BYTES))
        to += 8 * Risc::WORD_BYTES
        from += 8 * ENTRY_BYTES
      end
      while to != stop
        Risc.poke_word(to, 0, Risc.peek_word(from, offset))
        to += Risc::WORD_BYTES if Risc.peek_word(from) != Risc.bits(nil)
        from += ENTRY_BYTES
      end
      storage
    end

    signature %i[word word], :value, inline: true
    def self.pick_four(to, from)
      Risc.poke_word(to, 0, Risc.peek_word(from))
      Risc.poke_word(to, Risc::WORD_BYTES, Risc.peek_word(from, ENTRY_BYTES))
      Risc.poke_word(to, 2 * Risc::WORD_BYTES, Risc.peek_word(from, 2 * ENTRY_BYTES))
      Risc.poke_word(to, 3 * Risc::WORD_BYTES, Risc.peek_word(from, 3 * ENTRY_BYTES))
    end

    # Fills empty bins.
    signature %i[value value word], :value, inline: true
    def self.index(bins, entries, stop)
      mask = mask(bins)
      entry = Risc.word(0)
      while entry < stop
        bin = Risc.untag(Risc.peek_value(ValueRuns.at(entries, entry))) & mask
        bin = (bin + 1) & mask while Risc.load_u32(bins, bin) != 0
        Risc.store_u32(bins, bin, entry + 1)
        entry += WIDTH
      end
    end
  end
end
