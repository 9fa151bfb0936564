# frozen_string_literal: true

module Parfait
  # Tells at a glance that numbers, Strings, Symbols and Arrays still compare as the library has it, so that hashing
  # and sorting can leave out their sends.
  module Stock
    # Called when a program changes a method. Any module may come to stand before these classes.
    def self.note_change(mod, name)
      return if Class === mod && !watched?(mod)

      @keys_changed = true if Risc.same?(name, :hash) || Risc.same?(name, :eql?)
      @order_changed = true if Risc.same?(name, :<=>)
    end

    def self.watched?(klass)
      Risc.same?(klass, Array) || Risc.same?(klass, String) || Risc.same?(klass, Symbol) ||
        Risc.same?(klass, Integer) || Risc.same?(klass, Float)
    end

    def self.keys? = !@keys_changed
    def self.order? = !@order_changed

    # Whether an object, which is no immediate, has no subclass or singleton class.
    signature %i[value value], :value, inline: true
    def self.exactly?(object, klass) = Risc.same?(Risc.load_slot(object, 0)._base, klass._instance_type)
  end
end
