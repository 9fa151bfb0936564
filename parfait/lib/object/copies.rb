# frozen_string_literal: true

module Parfait
  # What `dup` and `clone` do before they call `initialize_copy`.
  module Copies
    # Whether a value is always frozen, and is its own copy.
    def self.unique?(object) = !Risc.object?(object) || Symbol === object || Float === object || Integer === object
    def self.check_changeable(object) = unique?(object) ? Errors.frozen(object) : Errors.check_frozen(object)

    def self.check_freeze_option(object, freeze)
      return if freeze.nil? || Risc.same?(freeze, true)
      raise ArgumentError, "unexpected value for freeze: #{Objects.class_of(freeze)}" if freeze
      raise ArgumentError, "can't unfreeze #{Objects.class_of(object)}" if unique?(object)
    end

    # Whether a copy needs nothing but the library's own slots.
    signature %i[value value], :value, inline: true
    def self.plain?(object, klass)
      type = Risc.type_of(object)
      (Risc.same?(type, klass._instance_type) || Risc.same?(type, klass._instance_type._frozen_twin)) &&
        Objects.stock?(object, :initialize_dup) && Objects.stock?(object, :initialize_copy)
    end

    # A collection's copy starts empty, in case a program's `initialize_copy` does not fill it.
    def self.of(object)
      return of_module(object) if Module === object

      copy = Objects.copy(object)
      copy._forget_contents if Array === copy || Hash === copy || Set === copy
      copy
    end

    def self.with_singleton(object)
      copy = of(object)
      copy_singleton(object, copy) unless Module === object
      copy
    end

    def self.copy_singleton(object, copy)
      singleton = Objects.lookup_class(object)
      copy_contents(singleton, Classes.singleton_of(copy)) if singleton._singleton
    end

    def self.of_module(mod)
      raise TypeError, "can't copy singleton class" if mod._singleton
      raise TypeError, "can't copy the root class" if Risc.same?(mod, BasicObject)

      copy = Class === mod ? Classes.make_class(mod._parent_class) : Classes.make_module(Objects.class_of(mod))
      copy_contents(mod, copy)
      copy_singleton(mod, copy)
      copy_layout(mod, copy) if Class === mod
      copy
    end

    # A core class's methods rely on hidden ones, and on being that very class.
    def self.copy_layout(klass, copy)
      type = klass._instance_type
      copy._instance_type = type._rebased(copy)
      copy._record_shape = klass._record_shape
      return unless Risc.same?(type._core_class, klass) || Methods.own(Classes.singleton_of(klass), :_allocate)

      Classes.lend_allocator(CopiedCoreClass, Classes.singleton_of(copy)) unless Risc.same?(klass, Object)
    end

    def self.copy_contents(from, to)
      segment = Ancestry.segment(from)
      to._segment = segment._resized(segment._item_count)
      to._segment._set_item(segment._item_index(from), to)
      copy_methods(from, to)
      Listings.constant_entries(from).each { |entry| copy_constant(entry, to) }
      ClassVariables.each_own(from) do |variable|
        ClassVariables.add(to, variable._class_variable_name)._class_variable_value = variable._class_variable_value
      end
      Variables.names(from).each { |name| Variables.set(to, name, Variables.get(from, name)) }
      segment._each_item { |part, _| Ancestry.announce(to, part) }
    end

    def self.copy_constant(entry, mod)
      copy = Objects.copy_cell(entry)
      copy._next_constant = mod._first_constant
      mod._first_constant = copy
    end

    def self.copy_methods(from, to)
      Methods.own_entries(from).reverse_each do |original|
        entry = Methods.duplicate(lend_helpers(original), to, original._entry_name, original._visibility)
        rehome(entry, to) if Risc.same?(original._home, from)
        Methods.install(entry)
      end
    end

    # A method of a core module may be run on an object that lacks the module, and so its hidden methods. From then
    # on, all objects have those.
    def self.lend_helpers(entry)
      helper = entry._home._stock_methods if entry._definition&._in_library && !(Class === entry._home)
      while helper
        name = helper._entry_name
        if name._hidden_name && !Methods.own(BasicObject, name)
          Methods.install(Methods.duplicate(helper, BasicObject, name, helper._visibility))
        end
        helper = helper._next_entry
      end
      entry
    end

    # Makes `super` in a copied method go on from its new module.
    def self.rehome(entry, to)
      entry._home = to
      entry._super_selector = nil
      Methods.rescope(entry)
    end
  end

  # Lends its one method to the copies of core classes.
  class CopiedCoreClass
    def _allocate = raise(NotImplementedError, "a copy of a core class cannot have instances; make a subclass")
  end
end
