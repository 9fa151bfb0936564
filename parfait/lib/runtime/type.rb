# frozen_string_literal: true

module Parfait
  # What every object starts with. What a Type describes never changes: an object that gains a
  # variable, is frozen or gets a singleton class moves to another Type.
  #
  # Types that share a `base` share a lookup class, and their layouts extend the base's. Caches
  # and guards look only at the base.
  class Type
    # words           how many words an object has, all values; 0 for raw data, -1 for a Storage
    # lookup_class    where method lookup starts: the class or singleton class
    # layout          the names of the instance variables that have a place, set or not. The first
    #                 `inline_count` lie from word `first_variable`, the rest in the extension
    # set_variables   the names of those that are set, in the order of their first assignment
    # successors      the Types with one more variable set, linked through `next_successor`
    # core_class      the nearest class that belongs to the library
    # writable        a bit for each inline variable that can be assigned without a change of Type
    slots :base, :words, :serial, :lookup_class, :core_class, :layout, :first_variable, :inline_count, :set_variables,
          :writable, :frozen_type, :frozen_twin, :successors, :next_successor

    WRITABLE_BITS = 30

    # The word index of a variable; one less than minus its index in the extension; or nil.
    def _place_of(name)
      Risc.counting
      index = @layout._item_index(name)
      return nil unless index

      index < @inline_count ? @first_variable + index : @inline_count - index - 1
    end

    def _with_variable(name)
      count = @set_variables._item_count
      successor = @successors
      until successor.nil? || Risc.same?(successor._set_variables._item(count), name)
        successor = successor._next_successor
      end
      return successor if successor

      successor = _variant
      successor._layout = @layout._with_item(name) unless @layout._item_index(name)
      successor._set_variables = @set_variables._with_item(name)
      successor._next_successor = @successors
      @successors = successor._note_writable
    end

    def _without_variable(name)
      type = _variant
      type._set_variables = @set_variables._without_item(@set_variables._item_index(name))
      type._note_writable
    end

    def _note_writable
      Risc.counting
      @writable = 0
      @layout._each_item do |name, index|
        next unless index < @inline_count && index < WRITABLE_BITS && @set_variables._item_index(name)

        @writable = Risc.tag(Risc.untag(@writable) | (Risc.word(1) << Risc.untag(index)))
      end
      self
    end

    def _make_frozen_twin
      twin = _variant
      twin._frozen_type = true
      twin._writable = 0
      twin._frozen_twin = twin
      @frozen_twin = twin
    end

    # The first Type of a new family with this layout.
    def _rebased(lookup_class)
      type = _variant
      type._base = type
      type._serial = Type._next_serial
      type._lookup_class = lookup_class
      type._frozen_twin = type if @frozen_type
      type
    end

    # The same variables and size, for a copy that has another class or is not frozen.
    def _unfrozen_like(other)
      type = _variant
      type._frozen_type = false
      type._base = other._base
      type._serial = other._serial
      type._lookup_class = other._lookup_class
      type._note_writable
    end

    def _variant
      type = Objects.copy_cell(self)
      type._frozen_twin = type._successors = type._next_successor = nil
      type
    end

    # Code tells the compiler's Types apart by their serials. These lie above them all, and need not be unique.
    def self._next_serial = @last_serial = Risc.tag(((Risc.untag(@last_serial || 0) + 1) & 0xffffff) | 0x100_0000)
  end
end
