# frozen_string_literal: true

module Parfait
  # Tells at a glance that numbers, Strings, Symbols and Arrays still compare as the library has it, so that hashing
  # and sorting can leave out their sends.
  module Stock
    # Called when a program changes a method, and for each method of a module that it mixes in.
    def self.note_change(mod, name)
      @keys_changed = true if (Risc.same?(name, :hash) || Risc.same?(name, :eql?)) && watched?(mod)
      @order_changed = true if Risc.same?(name, :<=>) && watched?(mod)
    end

    # Each of these classes has the methods itself, so what it inherits does not count.
    def self.watched?(mod)
      part_of?(Array, mod) || part_of?(String, mod) || part_of?(Symbol, mod) || part_of?(Integer, mod) ||
        part_of?(Float, mod)
    end

    def self.part_of?(klass, mod) = Ancestry.segment(klass)._item_index(mod)

    def self.keys? = !@keys_changed
    def self.order? = !@order_changed

    # Whether an object, which is no immediate, has no subclass or singleton class.
    signature %i[value value], :value, inline: true
    def self.exactly?(object, klass) = Risc.same?(Risc.load_slot(object, 0)._base, klass._instance_type)

    # The same, and it has no instance variables either.
    signature %i[value value], :value, inline: true
    def self.bare?(object, klass)
      type = klass._instance_type
      Risc.same?(Risc.type_of(object), type) || Risc.same?(Risc.type_of(object), type._frozen_twin)
    end
  end
end
