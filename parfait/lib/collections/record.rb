# frozen_string_literal: true

module Parfait
  # What a class made by `Struct.new` or `Data.define` knows of its members. Its instances hold their values in the
  # words after the header.
  class RecordShape
    slots :members, :keyword_init

    def self.define(superclass, members, keyword_init)
      members._each_indexed do |member, index|
        raise ArgumentError, "duplicate member: #{member}" if members.index(member) != index
      end
      shape = Risc.instantiate(RecordShape)
      shape._members = members
      shape._keyword_init = keyword_init
      klass = Classes.make_record(superclass, members._size)
      klass._record_shape = shape
      members._each_indexed { |member, index| Methods.define_slot_reader(klass, member, Risc::FIRST_SLOT + index) }
      klass
    end

    # Nil for Struct and Data themselves, and for their plain subclasses.
    def self.of_class(klass)
      klass = klass._parent_class while klass && !klass._record_shape
      klass&._record_shape
    end

    def self.of(record) = of_class(Objects.lookup_class(record)) || raise(TypeError, "uninitialized struct")
  end

  # What Struct and Data do alike.
  module Records
    ANY_HASH = {}.freeze

    def self.members(record) = RecordShape.of(record)._members
    def self.at(record, index) = Risc.load_slot(record, Risc.untag(index) + Risc::FIRST_SLOT)

    def self.put(record, index, value)
      Risc.store_slot(record, Risc.untag(index) + Risc::FIRST_SLOT, value)
      value
    end

    def self.values(record)
      values = Array._with_capacity(members(record)._size)
      each_index(record) { |index| values._push_reserved(at(record, index)) }
      values
    end

    def self.each_index(record)
      count = Risc.untag(members(record)._size)
      index = Risc.word(0)
      while index < count
        yield Risc.tag(index)
        index += 1
      end
    end

    def self.each_pair(record) = members(record)._each_indexed { |member, index| yield member, at(record, index) }

    # The index of the member that a Symbol, String or Integer stands for, or nil.
    def self.index(record, key)
      members = members(record)
      return position(members, key) if Symbol === key
      return position(members, Convert.to_name(key)) if String === key

      index = members._resolve(Convert.to_position(key))
      members._has?(index) ? index : nil
    end

    signature %i[value value], :value, inline: true
    def self.position(members, name)
      members._each_indexed { |member, index| return index if Risc.same?(member, name) }
      nil
    end

    def self.copy(record, original)
      return record if Risc.same?(record, original)

      Errors.check_frozen(record)
      raise TypeError, "initialize_copy should take same class object" unless same_class?(record, original)

      each_index(record) { |index| put(record, index, at(original, index)) }
      record
    end

    def self.same_class?(record, other) = Risc.same?(Objects.class_of(record), Objects.class_of(other))

    def self.equals?(record, other)
      all_pairs?(record, other) { |left, right| Comparison.equal_parts?(left, right, record, other) }
    end

    def self.same_key?(record, other)
      all_pairs?(record, other) { |left, right| Comparison.same_key_parts?(left, right, record, other) }
    end

    def self.all_pairs?(record, other)
      return true if Risc.same?(record, other)
      return false unless Risc.same?(Risc.type_of(record), Risc.type_of(other)) || same_class?(record, other)

      each_index(record) do |index|
        left = at(record, index)
        right = at(other, index)
        return false unless Risc.same?(left, right) || yield(left, right)
      end
      true
    end

    def self.code(record)
      code = Hashing.identity(Objects.class_of(record))
      each_index(record) { |index| code = Hashing.add_part(code, at(record, index), record) }
      code
    end

    def self.as_hash(record)
      members = members(record)
      return small_hash(record, members) if !block_given? && members._size <= Table::LINEAR_LIMIT

      hash = Hash._with_capacity(members._size)
      each_pair(record) do |member, value|
        block_given? ? hash._store_pair(yield(member, value)) : hash._store(member, value)
      end
      hash
    end

    def self.small_hash(record, members)
      hash = Hash._with_entries(members._size)
      members._each_indexed { |member, index| Runtime.put_pair(hash, index, member, at(record, index)) }
      hash
    end

    # Tells whether the keys of `fields` were just the members. If not, only some may have been filled.
    def self.fill_by_name(record, members, fields)
      return false unless Risc.same?(fields._size, members._size)

      fields._each_entry_unguarded do |entry|
        index = position(members, fields._key_at(entry))
        return false unless index

        put(record, index, fields._value_at(entry))
      end
      true
    end

    # For `Runtime.member_values`.
    signature %i[value value], :value, inline: false
    def self.values_for(record, keys)
      return nil unless Objects.stock?(record, :deconstruct_keys) && Objects.stock?(record, :respond_to?) &&
                        Objects.stock?(ANY_HASH, :key?) && Objects.stock?(ANY_HASH, :[])

      members = members(record)
      return false unless position(members, keys._at(0))

      values = Array._with_capacity(keys._size)
      keys._each_unguarded { |key| values._push_reserved(at(record, position(members, key) || (return nil))) }
      values
    end

    # The block checks and converts each key.
    def self.deconstruct_keys(record, keys)
      return as_hash(record) if keys.nil?
      raise TypeError, "wrong argument type #{Objects.class_of(keys)} (expected Array or nil)" unless Array === keys

      hash = {}
      members = members(record)
      return hash if keys._size > members._size

      keys._each_own do |key|
        key = yield key unless Symbol === key
        position = Symbol === key ? position(members, key) : index(record, key)
        break unless position

        hash._store(key, at(record, position))
      end
      hash
    end

    def self.text(record, kind)
      name = Objects.class_of(record)._module_name
      name = nil if name&.start_with?("#")
      Recursion.guard(:inspect, record) do |recursive|
        next "#<#{kind} #{name || Objects.class_of(record)}:...>" if recursive

        text = String._buffer(64, Codec::BINARY)._append("#<")._append(kind)._append(" ")._append(name || "")
        members(record)._each_indexed do |member, index|
          text._append(index > 0 ? ", " : " ") if name || index > 0
          Inspection.append(text._append(label(member))._append("="), at(record, index))
        end
        text._append(">")
      end
    end

    # Only the name of a local variable or a constant goes without its colon.
    def self.label(member)
      name = member._string
      return name if Hash._word?(name)

      Hash._label(member) == name && !name.end_with?("?", "!") ? name : member.inspect
    end

    def self.undefined(klass, name)
      raise NoMethodError.new("undefined method '#{name}' for class #{klass}", name, receiver: klass)
    end
  end
end
