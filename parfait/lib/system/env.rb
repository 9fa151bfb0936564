# frozen_string_literal: true

module Parfait
  # The environment's variables. The kernel has no copy to keep up to date: a child process is handed this one.
  module Environment
    # Names and values are frozen, and binary so that equal bytes are one name.
    def self.table = @table ||= inherited_table

    def self.inherited_table
      table = {}
      index = Linux.argument_count + 1
      while (entry = Linux.start_string(index))
        entry._relabel(Codec::BINARY)
        equals = entry._find_byte(61, 0)
        table[entry._part(0, equals)] ||= entry._rest(equals + 1) if equals
        index += 1
      end
      table
    end

    def self.checked(object, role)
      string = Convert.to_str(object)
      unless Codec.ascii_compatible?(string._encoding)
        raise ArgumentError, "bad environment variable #{role}: ASCII incompatible encoding: #{string.encoding}"
      end
      raise ArgumentError, "bad environment variable #{role}: contains null byte" if string._find_byte(0, 0)

      string.b
    end

    def self.shown(bytes)
      return nil unless bytes

      text = bytes._unfrozen_copy._relabel(Codec::UTF_8)
      text = text.encode(Encoding.default_internal) if Encoding.default_internal && text._valid?
      text.freeze
    end

    def self.get(name) = shown(table[checked(name, "name")])

    def self.remove(name)
      key = checked(name, "name")
      note_change(key, nil)
      shown(table.delete(key))
    end

    def self.clear = table.each_key { |key| note_change(key, nil) }.clear

    # Gives the block each change, those so far too, for C's copy of the environment.
    def self.mirror(&block)
      @mirror = block
      @changed&.each_key { |key| yield key, table[key] }
    end

    def self.note_change(key, bytes) = @mirror ? @mirror.call(key, bytes) : (@changed ||= {})[key] = true

    def self.set(name, value)
      return remove(name) && nil if value.nil?

      key = checked(name, "name")
      bytes = checked(value, "value")
      raise System.error(System::EINVAL, "setenv(#{key})") if key.empty? || key._find_byte(61, 0)

      note_change(key, bytes)
      table[key] = bytes
      value
    end

    def self.pairs = table.map { |name, value| [shown(name), shown(value)] }
    def self.copy = pairs.to_h

    # Removes the variables for which the block is true, and says whether there were any.
    def self.remove_where
      pairs.count { |name, value| yield(name, value) && remove(name) } > 0
    end
  end

  # The class of ENV, which to a program is an Object with singleton methods.
  class EnvironmentObject
    include Enumerable

    def class = Object
    def to_s = +"ENV"
    def inspect = Environment.copy.inspect
    def rehash = nil
    def freeze = raise(TypeError, "cannot freeze ENV")
    def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

    def clone(freeze: nil)
      if [nil, true, false].include?(freeze)
        raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
      end

      raise ArgumentError, "unexpected value for freeze: #{Objects.class_of(freeze)}"
    end

    def [](name) = Environment.get(name)
    def store(name, value) = Environment.set(name, value)
    alias []= store

    def fetch(name, default = Risc.unset)
      Errors.warning("block supersedes default value argument") if block_given? && !Risc.unset?(default)
      value = Environment.get(name)
      return value if value
      return yield name if block_given?
      return default unless Risc.unset?(default)

      raise KeyError.new("key not found: \"#{Convert.to_str(name)}\"", receiver: self, key: name)
    end

    def delete(name) = Environment.remove(name) || (block_given? ? yield(name) : nil)
    def key?(name) = Environment.get(name) ? true : false
    alias has_key? key?
    alias include? key?
    alias member? key?

    def value?(value) = (text = Convert.try_str(value)) && values.include?(text)
    alias has_value? value?

    def size = Environment.table.size
    alias length size

    def empty? = size == 0
    def keys = Environment.copy.keys
    def values = Environment.copy.values
    def to_a = Environment.pairs
    def to_hash = Environment.copy
    def to_h(&) = Environment.copy.to_h(&)
    def invert = Environment.copy.invert
    def key(value) = Environment.copy.key(Convert.to_str(value))
    def values_at(*names) = names.map { |name| Environment.get(name) }
    def except(*names) = Environment.copy.except(*names)
    def slice(*names) = names.filter_map { |name| (value = Environment.get(name)) && [name, value] }.to_h
    def rassoc(value) = (text = Convert.try_str(value)) && (name = key(text)) && [name, text]

    def assoc(name)
      name = Convert.to_str(name)
      (value = Environment.get(name)) && [name, value]
    end

    def each_pair(&) = block_given? ? Environment.copy.each_pair(&) && self : _enumerate(:each_pair) { size }
    alias each each_pair

    def each_key(&) = block_given? ? keys.each(&) && self : _enumerate(:each_key) { size }
    def each_value(&) = block_given? ? values.each(&) && self : _enumerate(:each_value) { size }
    def reject(&) = block_given? ? Environment.copy.reject(&) : _enumerate(:reject) { size }
    def select(&) = block_given? ? Environment.copy.select(&) : _enumerate(:select) { size }
    alias filter select

    def reject!(&)
      return _enumerate(:reject!) { size } unless block_given?

      Environment.remove_where(&) ? self : nil
    end

    def select!
      return _enumerate(:select!) { size } unless block_given?

      reject! { |name, value| !yield(name, value) }
    end
    alias filter! select!

    def delete_if(&) = block_given? ? reject!(&) || self : _enumerate(:delete_if) { size }
    def keep_if(&) = block_given? ? select!(&) || self : _enumerate(:keep_if) { size }
    def clear = Environment.clear && self

    def shift
      pair = Environment.pairs.first
      Environment.remove(pair._at(0)) if pair
      pair
    end

    def update(*others)
      others.each do |other|
        next if Risc.same?(other, self)

        Convert.to_hash(other).each_pair do |name, value|
          old = block_given? && Environment.get(name)
          Environment.set(name, old ? yield(name, old, value) : value)
        end
      end
      self
    end
    alias merge! update

    def replace(other)
      wanted = Convert.to_hash(other).to_h { |name, value| [Convert.to_str(name), Convert.to_str(value)] }
      update(wanted).keep_if { |name, _| wanted.key?(name) }
    end
  end
end

ENV = Risc.instantiate(EnvironmentObject)
