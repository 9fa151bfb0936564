# frozen_string_literal: true

module Parfait
  # The search for a key that is an object. The commonest, Strings and Arrays such as `[x, y]`, need no send.
  module Keys
    # A program's codes may differ in their high bits only, so every code is scattered again.
    signature %i[value], :value, inline: false
    def self.code(key)
      return Hashing.identity(Hashing.run(key._bytes, key._bytesize, 0)) if Stock.exactly?(key, String)

      code = tuple_code(key) if Stock.exactly?(key, Array) && Stock.keys?
      Hashing.identity(code || Hashing.of_object(key))
    end

    # What `Array#hash` gives, or nil unless each element is like nothing but itself.
    signature %i[value], :value, inline: true
    def self.tuple_code(array)
      code = array._size
      at = Array._address(array, 0)
      stop = Array._address(array, code)
      while at != stop
        element = Risc.peek_value(at)
        return nil unless Comparison.unique?(element)

        code = Hashing.mix(code, Hashing.identity(element))
        at += Risc::WORD_BYTES
      end
      code
    end

    # The first entry with the right code is nearly always the one.
    signature %i[value value value], :value, inline: false
    def self.entry(hash, key, code)
      entry = hash._first_with_code(code)
      return entry if entry.nil? || Risc.same?(hash._key_at(entry), key)
      return hash._search_on(key, code, nil) if hash._identity

      stored = hash._key_at(entry)
      return entry if Risc.object?(stored) && plainly_alike?(key, stored)

      entries = hash._entries
      matches = key.eql?(stored)
      return hash._search_on(key, code, nil) unless hash._unmoved?(entries, entry)

      matches ? entry : hash._search_on(key, code, entry)
    end

    # False if they differ, and also if it takes a send to tell.
    signature %i[value value], :value, inline: true
    def self.plainly_alike?(key, stored)
      if Stock.exactly?(key, String) && Stock.exactly?(stored, String)
        Risc.same?(key._bytesize, stored._bytesize) && Risc.same?(key._encoding, stored._encoding) &&
          same_bytes?(Risc.address(key._bytes), Risc.address(stored._bytes), Risc.untag(key._bytesize))
      else
        Stock.exactly?(key, Array) && Stock.exactly?(stored, Array) && Stock.keys? &&
          Risc.same?(key._size, stored._size) &&
          same_bytes?(Array._address(key, 0), Array._address(stored, 0), Risc.untag(key._size) << Risc::WORD_SHIFT)
      end
    end

    # Both runs start at a word and lie in cells, which end at one.
    signature %i[word word word], :value, inline: true
    def self.same_bytes?(left, right, count)
      at = Risc.word(0)
      while count - at >= 4
        return false if Risc.peek_u32(left, at) != Risc.peek_u32(right, at)

        at += 4
      end
      at == count || Hashing.first_bytes(Risc.peek_u32(left, at) ^ Risc.peek_u32(right, at), count - at) == 0
    end
  end
end
