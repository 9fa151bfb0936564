# frozen_string_literal: true

module Parfait
  # What can be asked of, or done to, any object without sending to it.
  module Objects
    def self.allocate(type)
      object = Heap.allocate(type, Risc.untag(type._words) << Risc::WORD_SHIFT)
      index = Risc.untag(type._words) - 1
      while index > 0
        Risc.poke_value(Risc.bits(object), index << Risc::WORD_SHIFT, nil)
        index -= 1
      end
      object
    end

    # A new object with the same Type and words. It shares the extension.
    def self.copy_cell(object)
      Risc.counting
      type = Risc.type_of(object)
      copy = allocate(type)
      index = 1
      while index < type._words
        Risc.store_slot(copy, index, Risc.load_slot(object, index))
        index += 1
      end
      copy
    end

    # A copy with the same hidden slots and instance variables, not frozen, and without the
    # singleton class unless that is a metaclass. `initialize_copy` must unshare what it owns.
    def self.copy(object)
      copy = copy_cell(object)
      type = Risc.type_of(object)
      extension = Risc.load_slot(object, 1)
      Risc.store_slot(copy, 1, extension._resized(extension._item_count)) if extension
      plain = type._lookup_class._singleton && !(Module === object) ? class_of(object)._instance_type : type._base
      if type._frozen_type || !Risc.same?(plain, type._base)
        same_shape = plain._words == type._words && type._layout._item_count == 0 && !plain._frozen_type
        Risc.store_slot(copy, 0, same_shape ? plain : type._unfrozen_like(plain))
      end
      copy
    end

    def self.freeze(object)
      type = Risc.type_of(object)
      return object if type._frozen_type

      if (twin = type._frozen_twin).nil?
        Risc.out_of_line
        twin = type._make_frozen_twin
      end
      Risc.store_slot(object, 0, twin)
      object
    end

    def self.lookup_class(object) = Risc.type_of(object)._lookup_class

    def self.class_of(object)
      klass = lookup_class(object)
      klass = klass._parent_class while klass._singleton
      klass
    end

    def self.kind?(object, mod) = Ancestry.includes?(lookup_class(object), mod)

    # As `kind?`, for a class. It reads nothing of that, which the linker leaves out if nothing else needs it.
    signature %i[value value], :value, inline: false
    def self.descends?(object, klass)
      above = lookup_class(object)
      above = above._parent_class until above.nil? || Risc.same?(above, klass)
      above ? true : false
    end

    # Whether there is a method of any visibility. No hook is asked.
    def self.responds?(object, name) = Dispatch.entry_for(object, name) ? true : false

    # Whether the method is the library's own, and no alias or copy that the program made of one. One with a payload
    # was made by `define_method` or `attr_reader`.
    def self.stock?(object, name) = reaches_stock?(object, Selector.find(name, :function))

    # What `stock?` with a literal name is compiled to.
    def self.reaches_stock?(object, selector)
      base = Risc.type_of(object)._base
      return true if Risc.same?(selector._stock_base, base) || Risc.same?(selector._earlier_stock_base, base)

      look_for_stock(object, selector)
    end

    def self.look_for_stock(object, selector)
      Risc.cold
      entry = Dispatch.selected(object, selector)
      return false if entry.nil? || !entry._definition._in_library || !entry._payload.nil? || entry._duplicated

      selector._earlier_stock_base = selector._stock_base
      selector._stock_base = Risc.type_of(object)._base
      true
    end

    def self.main = @main ||= Risc.instantiate(Main)
  end
end
