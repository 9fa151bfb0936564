# frozen_string_literal: true

module Parfait
  # What may pass between Ractors as it is, and how the rest is copied. No walk here is recursive, so depth is no limit.
  module Sharing
    # Whether an object is shareable whatever it holds.
    def self.shared?(object)
      Copies.unique?(object) || Module === object || Ractor === object || Ractor::Port === object ||
        Encoding === object || (Proc === object && @procs&._lookup(object)) || Risc.same?(object, ENV)
    end

    # Yields each object that this one holds. If `replace`, it then holds what the block gives.
    def self.each_part(object, replace, &)
      Variables.names(object).each do |name|
        part = yield Variables.get(object, name)
        Variables.store(object, Risc.type_of(object), Risc.type_of(object)._place_of(name), part) if replace
      end
      case object
      when Array then object._each_indexed { |part, index| replace ? object._put(index, yield(part)) : yield(part) }
      when Hash then each_in_table(object, replace, &)
      when Set then each_in_table(object._table, replace, &)
      when Struct, Data, Range then each_slot(object, replace, &)
      end
    end

    def self.each_slot(object, replace)
      (Risc::FIRST_SLOT...Risc.type_of(object)._first_variable).each do |index|
        part = yield Risc.load_slot(object, index)
        Risc.store_slot(object, index, part) if replace
      end
    end

    # The keys that are put in need not be complete yet, so the caller rehashes.
    def self.each_in_table(hash, replace)
      default = yield hash._default
      hash._default = default if replace
      hash._each_entry do |entry|
        key = yield hash._key_at(entry)
        value = yield hash._value_at(entry)
        Risc.store_element(hash._entries, entry + 1, key, :key) if replace
        hash._put_value(entry, value) if replace
      end
    end

    # Yields each object that can be reached and is not `shared?`, once, before it looks at that object's parts.
    def self.walk(root)
      seen = {}.compare_by_identity
      waiting = [root]
      until waiting.empty?
        object = waiting._pop
        next if shared?(object) || seen[object]

        seen[object] = true
        yield object
        each_part(object, false) { |part| waiting._push(part) }
      end
    end

    def self.shareable?(root)
      return true if shared?(root)

      walk(root) { |object| return false unless Risc.frozen?(object) && !(Proc === object) }
      true
    end

    def self.make_shareable(root)
      walk(root) do |object|
        next share_proc(object) if Proc === object
        raise Ractor::Error, "can not make shareable object for #{Inspection.of(object)}" if uncopyable?(object)

        object.__send__(:freeze) unless Risc.frozen?(object)
        raise Ractor::Error, "#freeze does not freeze object correctly" unless Risc.frozen?(object)
      end
      root
    end

    def self.uncopyable?(object)
      Proc === object || Thread === object || Fiber === object || Thread::Queue === object || Method === object ||
        Thread::Mutex === object || Binding === object
    end

    # A deep copy that shares what it can. To `move` is to make the originals unusable as well.
    def self.copy(root, move)
      return root if shareable?(root)

      copies = {}.compare_by_identity
      waiting = []
      stand_in = proc do |object|
        copies.fetch(object) { shareable?(object) ? object : copies[object] = waiting._push(twin(object)).last }
      end
      result = stand_in.call(root)
      each_part(waiting._pop, true, &stand_in) until waiting.empty?
      copies.values.reverse_each { |copy| rehash(Set === copy ? copy._table : copy) }
      copies.each_key { |original| retire(original) } if move
      result
    end

    def self.twin(object)
      raise TypeError, "allocator undefined for #{Objects.class_of(object)}" if uncopyable?(object)

      object.__send__(:clone)
    end

    def self.rehash(hash)
      return unless Hash === hash && hash._size > 0

      rebuilt = hash._blank
      hash._each_pair { |key, value| rebuilt._insert(Keys.code(rebuilt, key), key, value) }
      hash._become(rebuilt)
    end

    def self.retire(object)
      moved = (@moved_types ||= {}.compare_by_identity)[Risc.type_of(object)] ||=
        Risc.type_of(object)._rebased(Ractor::MovedObject)
      Risc.store_slot(object, 0, moved)
    end

    # Yields the name of each variable that a block takes from around it, and its word in the Proc. One that is assigned
    # more than once has none.
    def self.each_outer_variable(block)
      pairs = block._definition._outer_variables
      pairs&._each_item { |name, index| yield name, pairs._item(index + 1) if index.even? }
    end

    def self.with_self(block, receiver)
      copy = Objects.copy(block)
      copy._block_self = receiver unless block._definition._in_library
      copy
    end

    def self.isolated(block, receiver)
      names = []
      each_outer_variable(block) { |name, _| names._push(name) }
      return with_self(block, receiver) if names.empty?

      raise ArgumentError, "can not isolate a Proc because it accesses outer variables (#{names.join(", ")})."
    end

    def self.share_proc(block)
      unless block._definition._in_library || shareable?(block._block_self)
        raise Ractor::IsolationError, "Proc's self is not shareable: #{Inspection.of(block)}"
      end

      each_outer_variable(block) { |name, word| check_captured(name, word && Risc.load_slot(block, word), word) }
      Isolation.enforce
      (@procs ||= WeakTable.make)._assign(block, true)
      Objects.freeze(block)
    end

    def self.check_captured(name, value, constant)
      return if constant && shareable?(value)

      reason = "the outer variable '#{name}' may be reassigned."
      reason = "it can refer unshareable object #{Inspection.of(value)} from variable '#{name}'" if constant
      raise Ractor::IsolationError, "cannot make a shareable Proc because #{reason}"
    end
  end
end
