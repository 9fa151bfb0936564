# frozen_string_literal: true

module Parfait
  # The search for a key that is an object. The commonest, Strings and Arrays such as `[x, y]`, need no send, and
  # make no call but a last one.
  module Keys
    # The entry for `key`, or nil.
    signature %i[value value], :value, inline: false
    def self.entry(hash, key)
      return any_entry(hash, key) unless plain?(hash, key, String)

      entry = Table.first_with_code(hash, text_code(key))
      entry.nil? || same_text?(key, hash._key_at(entry)) ? entry : any_entry(hash, key)
    end

    signature %i[value value], :value, inline: false
    def self.tuple_entry(hash, key)
      code = tuple_code(key) if plain?(hash, key, Array) && Stock.keys?
      return any_entry(hash, key) unless code

      entry = Table.first_with_code(hash, code)
      entry.nil? || same_tuple?(key, hash._key_at(entry)) ? entry : any_entry(hash, key)
    end

    signature %i[value value], :value, inline: false
    def self.any_entry(hash, key) = Risc.same?(hash._size, 0) ? nil : entry_by_sends(hash, key, code(hash, key))

    # As `Hash#_add`.
    signature %i[value value value value], :value, inline: false
    def self.add(hash, key, value, copies)
      return add_any(hash, key, value, copies) unless plain?(hash, key, String)

      code = text_code(key)
      entry = Table.first_with_code(hash, code)
      return admit(hash, code, key, value, copies) unless entry

      same_text?(key, hash._key_at(entry)) ? entry : add_any(hash, key, value, copies)
    end

    signature %i[value value value], :value, inline: false
    def self.add_tuple(hash, key, value)
      code = tuple_code(key) if plain?(hash, key, Array) && Stock.keys?
      return add_any(hash, key, value, false) unless code

      entry = Table.first_with_code(hash, code)
      return admit(hash, code, key, value, false) unless entry

      same_tuple?(key, hash._key_at(entry)) ? entry : add_any(hash, key, value, false)
    end

    signature %i[value value value value], :value, inline: false
    def self.add_any(hash, key, value, copies)
      code = code(hash, key)
      entry_by_sends(hash, key, code) || admit(hash, code, key, value, copies)
    end

    # Stores all the pairs of `other`. The code of a key that cannot have changed is not worked out again.
    signature %i[value value], :value, inline: false
    def self.store_all(hash, other)
      other._each_entry do |entry|
        key = other._key_at(entry)
        value = other._value_at(entry)
        next hash._store(key, value) unless constant?(key) && plain_table?(hash) && plain_table?(other)

        found = Table.first_with_code(hash, other._entry_code(entry))
        next Table.admit(hash, other._entry_code(entry), key, value) unless found

        stored = hash._key_at(found)
        alike = Comparison.unique?(key) ? Risc.same?(key, stored) : same_text?(key, stored)
        alike ? hash._put_value(found, value) : hash._store(key, value)
      end
    end

    signature %i[value], :value, inline: true
    def self.constant?(key) = Comparison.unique?(key) || (Stock.exactly?(key, String) && Risc.frozen?(key))

    signature %i[value value value value value], :value, inline: false
    def self.admit(hash, code, key, value, copies)
      Table.admit(hash, code, copies && changeable_string?(key) && !hash._identity ? Texts.snapshot(key) : key, value)
    end

    signature %i[value], :value, inline: true
    def self.changeable_string?(key)
      Risc.object?(key) && !Risc.frozen?(key) &&
        (Stock.exactly?(key, String) || (String === key && Risc.same?(Objects.class_of(key), String)))
    end

    # The first entry with the right code is nearly always the one.
    signature %i[value value value], :value, inline: true
    def self.entry_by_sends(hash, key, code)
      entry = Table.first_with_code(hash, code)
      return entry if entry.nil? || Risc.same?(hash._key_at(entry), key)
      return hash._search_on(key, code, nil) if hash._identity || Comparison.unique?(key)

      stored = hash._key_at(entry)
      return entry if Stock.exactly?(key, String) ? same_text?(key, stored) : same_number?(key, stored)

      entries = hash._entries
      matches = key.eql?(stored)
      return hash._search_on(key, code, nil) unless hash._unmoved?(entries, entry)

      matches ? entry : hash._search_on(key, code, entry)
    end

    # A program's codes may differ in their high bits only, so every code is scattered again.
    signature %i[value value], :value, inline: true
    def self.code(hash, key)
      return Hashing.identity(key) if hash._identity && Risc.object?(key) && !(Float === key || Integer === key)
      return Hashing.salted(key, hash._salt) if hash._salt
      return Hashing.identity(key) if Comparison.unique?(key)

      Hashing.identity(hashed_by_address?(key) ? Hashing.identity(key) : Hashing.of_object(key))
    end

    # Whether its `hash` is Kernel's.
    signature %i[value], :value, inline: true
    def self.hashed_by_address?(key)
      core = Risc.type_of(key)._core_class
      (Risc.same?(core, Object) || Risc.same?(core, Class)) && Objects.stock?(key, :hash)
    end

    signature %i[value value value], :value, inline: true
    def self.plain?(hash, key, klass) = Risc.object?(key) && Stock.exactly?(key, klass) && plain_table?(hash)

    signature %i[value], :value, inline: true
    def self.plain_table?(hash) = hash._identity.nil? && hash._salt.nil?

    signature %i[value], :value, inline: true
    def self.text_code(string) = Hashing.identity(Hashing.run(string._bytes, string._bytesize, 0))

    # The code that `Array#hash` leads to, or nil unless each element is a String or is like nothing but itself.
    signature %i[value], :value, inline: true
    def self.tuple_code(array)
      code = array._size
      at = Array._address(array, 0)
      stop = Array._address(array, code)
      while at != stop
        element = Risc.peek_value(at)
        if Comparison.unique?(element) then code = Hashing.mix(code, Hashing.identity(element))
        elsif Stock.exactly?(element, String)
          code = Hashing.mix(code, Hashing.run(element._bytes, element._bytesize, 0))
        else return nil
        end
        at += Risc::WORD_BYTES
      end
      Hashing.identity(code)
    end

    # These three are false if the keys differ, and also if it takes a send to tell.
    signature %i[value value], :value, inline: true
    def self.same_text?(string, other)
      return true if Risc.same?(string, other)

      Risc.object?(other) && Stock.exactly?(other, String) && Risc.same?(string._bytesize, other._bytesize) &&
        (Risc.same?(string._encoding, other._encoding) || (string._ascii && other._ascii)) &&
        same_bytes?(Risc.address(string._bytes), Risc.address(other._bytes), Risc.untag(string._bytesize))
    end

    signature %i[value value], :value, inline: true
    def self.same_number?(number, other)
      return false unless Risc.object?(other) && Stock.keys?
      return Risc.unbox(number) == Risc.unbox(other) if Float === number && Float === other

      Integer === number && Integer === other && Risc.same?(!number._negative, !other._negative) &&
        Risc.same?(number._length, other._length) &&
        same_bytes?(Integers.run(number), Integers.run(other), Integers.size(number))
    end

    signature %i[value value], :value, inline: true
    def self.same_tuple?(array, other)
      return false unless Risc.object?(other) && Stock.exactly?(other, Array) && Risc.same?(array._size, other._size)

      mine = Array._address(array, 0)
      theirs = Array._address(other, 0)
      at = Risc.untag(array._size) << Risc::WORD_SHIFT
      while (at -= Risc::WORD_BYTES) >= 0
        left = Risc.peek_value(mine, at)
        right = Risc.peek_value(theirs, at)
        next if Risc.same?(left, right)
        return false unless Risc.object?(left) && Stock.exactly?(left, String) && same_text?(left, right)
      end
      true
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
