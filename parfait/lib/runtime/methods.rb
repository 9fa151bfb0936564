# frozen_string_literal: true

module Parfait
  # Method tables. Each is a list with the newest entry first. The library's own entries are its
  # tail and never change, so library code can still reach them after a program has replaced them.
  module Methods
    # The entry of this very module, which may mark the name as undefined.
    def self.own(mod, name)
      entry = search(mod._first_method, name)
      entry && removed?(entry) ? nil : entry
    end

    signature %i[value], :value, inline: true
    def self.removed?(entry) = entry._definition.nil? && Risc.same?(entry._payload, :removed)

    def self.search(entry, name)
      entry = entry._next_entry until entry.nil? || Risc.same?(entry._entry_name, name)
      entry
    end

    # The method that instances of `mod` have, or nil. With `after`, it is the one that `super` reaches.
    def self.lookup(mod, name, after = nil)
      return Refinements.lookup_past(mod, name, after) if after&._refined_module

      return lookup_apart(mod, name, after) if after && !Ancestry.includes?(mod, after)

      Ancestry.each_ancestor(mod) do |ancestor|
        if after
          after = nil if Risc.same?(ancestor, after)
        elsif (entry = own(ancestor, name))
          return entry._borrowed ? lent(mod, entry) : entry._definition && entry
        end
      end
      nil
    end

    # `super` in a module's method that runs on an object without that module.
    def self.lookup_apart(mod, name, home)
      entry = lookup(mod, name)
      return entry unless entry && Risc.same?(entry._definition, own(home, name)&._definition)

      lookup(mod, name, entry._entry_owner)
    end

    def self.lent(mod, entry)
      owner = entry._entry_owner
      source = lookup(mod, entry._entry_name, owner)
      return entry if source.nil? && !(Class === mod)
      return nil unless source
      return entry if Risc.same?(source._definition, entry._definition) && Risc.same?(source._payload, entry._payload)

      duplicate(source, owner, entry._entry_name, entry._visibility)
    end

    def self.select(klass, selector)
      name = selector._selector_name
      found = library_method(klass, name) if Risc.same?(selector._selector_style, :library)
      found || lookup(klass, name, selector._after_module)
    end

    def self.library_method(klass, name)
      until klass.nil? || Risc.same?(klass, Object)
        entry = search(klass._stock_methods, name)
        return entry._definition ? entry : nil if entry

        klass = klass._parent_class
      end
    end

    # The entries of this very module that a program can see, undefined names included, newest first.
    def self.own_entries(mod)
      entries = []
      entry = mod._first_method
      may_be_replaced = false
      while entry
        name = entry._entry_name
        may_be_replaced ||= Risc.same?(entry, mod._stock_methods) && !Risc.same?(entry, mod._first_method)
        current = may_be_replaced ? Risc.same?(own(mod, name), entry) : !removed?(entry)
        entries._push(entry) if current && !name._hidden_name
        entry = entry._next_entry
      end
      entries
    end

    # What `def` does.
    def self.define(scope, definition)
      mod = scope._target
      name = definition._body_name
      wanted = scope._default_visibility
      both = Risc.same?(wanted, :module_function)
      entry = from_source(mod, scope, definition, both || always_private?(mod, name) ? :private : wanted)
      copy(entry, Classes.singleton_of(mod), name, :public) if both
      name
    end

    # What `def object.name` does.
    def self.define_singleton(scope, definition, object)
      from_source(Classes.singleton_of(object), scope, definition, :public)
      definition._body_name
    end

    def self.from_source(mod, scope, definition, visibility)
      entry = make(mod, definition._body_name, definition, visibility)
      definition._latest_scope = entry._scope = Scope.of_method(scope, entry)
      add(entry)
    end

    def self.always_private?(mod, name)
      case name
      when :initialize, :initialize_copy, :initialize_dup, :initialize_clone, :respond_to_missing? then !mod._singleton
      else false
      end
    end

    def self.define_reader(mod, name, variable, visibility)
      define_attribute(mod, name, Risc.native(:Methods, :read_attribute, 0), variable, visibility)
    end

    def self.define_writer(mod, name, variable, visibility)
      define_attribute(mod, name, Risc.native(:Methods, :write_attribute, 1), variable, visibility)
    end

    def self.define_attribute(mod, name, definition, variable, visibility)
      entry = make(mod, name, definition, visibility, variable)
      entry._site_cache = Variables.site(variable)
      entry._site_cache._declared_at = Unwind.innermost_call
      add(entry)
    end

    def self.define_slot_reader(mod, name, index)
      add(make(mod, name, Risc.native(:Methods, :read_slot, 0), :public, index))
    end

    def self.define_slot_writer(mod, name, index)
      add(make(mod, name, Risc.native(:Methods, :write_slot, 1), :public, index))
    end

    # What `define_method` does with a block. The payload is the block as a lambda.
    def self.define_from_proc(mod, name, block, visibility)
      entry = make(mod, name, Risc.native(:Methods, :call_proc, -1), always_private?(mod, name) ? :private : visibility)
      entry._payload = Procs.rescoped(block, Scope.of_method(block._scope, entry))
      entry._payload._strict = true
      entry._confinement = Borders.confinement(block)
      add(entry)
    end

    # Adds a method that does what another does, as `alias`, `module_function` and `define_method` do.
    def self.copy(original, mod, name, visibility)
      entry = duplicate(original, mod, name, visibility)
      entry._borrowed = nil
      add(rescope(entry))
    end

    # Makes the code of a copied entry know that entry as the one that it runs for.
    def self.rescope(entry)
      entry._scope = Scope.of_method(entry._scope._outer_scope, entry) if entry._scope
      body = entry._payload
      entry._payload = Procs.rescoped(body, Scope.of_method(body._scope._outer_scope, entry)) if Proc === body
      entry
    end

    def self.set_visibility(mod, original, visibility)
      return if Risc.same?(original._visibility, visibility)

      entry = duplicate(original, mod, original._entry_name, visibility)
      return install(entry) if Risc.same?(original._entry_owner, mod)

      entry._borrowed = true
      add(entry)
    end

    def self.duplicate(original, mod, name, visibility)
      entry = Objects.copy_cell(original)
      entry._entry_name = name
      entry._entry_owner = mod
      entry._visibility = visibility
      entry._duplicated = true
      entry
    end

    def self.remove(mod, name) = retire(mod, name, :removed, :method_removed, :singleton_method_removed)
    def self.undefine(mod, name) = retire(mod, name, :undefined, :method_undefined, :singleton_method_undefined)

    def self.retire(mod, name, mark, hook, singleton_hook)
      install(make(mod, name, nil, :public, mark))
      notify(mod, name, hook, singleton_hook)
    end

    def self.make(mod, name, definition, visibility, payload = nil)
      entry = Risc.instantiate(MethodEntry)
      entry._definition = definition
      entry._entry_name = entry._original_name = name
      entry._entry_owner = entry._home = mod
      entry._visibility = visibility
      entry._payload = payload
      entry
    end

    def self.add(entry)
      install(entry)
      notify(entry._entry_owner, entry._entry_name, :method_added, :singleton_method_added)
      entry
    end

    def self.notify(mod, name, hook, singleton_hook)
      receiver = mod._singleton ? mod._attached_object : mod
      Dispatch.dispatch(receiver, Selector.find(mod._singleton ? singleton_hook : hook, :function), 2, nil, name, nil,
                        nil, nil)
    end

    def self.install(entry)
      mod = entry._entry_owner
      Classes.check_modifiable(mod)
      Refinements.admit(entry._entry_name) if mod._refined_module
      unlink(mod, entry._entry_name)
      entry._next_entry = mod._first_method
      mod._first_method = entry
      changed(mod, entry._entry_name)
    end

    def self.unlink(mod, name)
      previous = nil
      entry = mod._first_method
      until Risc.same?(entry, mod._stock_methods)
        if Risc.same?(entry._entry_name, name)
          return previous ? previous._next_entry = entry._next_entry : mod._first_method = entry._next_entry
        end

        previous = entry
        entry = entry._next_entry
      end
    end

    def self.changed(mod, name)
      Stock.note_change(mod, name)
      Dispatch.forget(name)
      Assumptions.review(mod, name)
    end

    signature %i[value value value], :value
    def self.read_attribute(receiver, entry, shape)
      Arguments.check_count(entry._definition, shape >> 1) if shape != 0
      Borders.variable(Variables.read(receiver, entry._site_cache), receiver, entry._payload)
    end

    signature %i[value value value value value], :value
    def self.write_attribute(receiver, entry, shape, _block, value)
      Arguments.check_count(entry._definition, shape >> 1) if shape != 2
      Borders.set_variable(receiver)
      Variables.write(receiver, entry._site_cache, value)
    end

    signature %i[value value value], :value
    def self.read_slot(receiver, entry, shape)
      Arguments.check_count(entry._definition, shape >> 1) if shape != 0
      Risc.load_slot(receiver, entry._payload)
    end

    signature %i[value value value value value], :value
    def self.write_slot(receiver, entry, shape, _block, value)
      Arguments.check_count(entry._definition, shape >> 1) if shape != 2
      Errors.check_frozen(receiver)
      Risc.store_slot(receiver, entry._payload, value)
      value
    end

    signature %i[value value value value value], :value
    def self.write_hidden_slot(receiver, entry, _shape, _block, value)
      Risc.store_slot(receiver, entry._payload, value)
      value
    end

    signature %i[value value value value value value value value], :value
    def self.call_proc(receiver, entry, shape, block, first, second, third, fourth)
      Borders.call_of(entry)
      body = entry._payload
      Risc.tail_call(Risc.bits(body._definition._code), receiver, body, shape, block, first, second, third, fourth)
    end
  end
end
