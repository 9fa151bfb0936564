# frozen_string_literal: true

module Parfait
  # Optimised code takes it that one send on one class reaches one method.
  #
  # Code that cannot be sure tests `holds` before each use. Code does without the test only where
  # the compiler saw the definition run first and saw nothing that could change it. Such an
  # assumption is *armed*: should a program break it all the same, that is an error, never a wrong
  # answer.
  class Assumption
    # overridden   some instance has a singleton class with this name, so it never holds again
    # assumed_definition   nil for no method, or a block's for one from `define_method`, whose Proc is then the payload
    slots :holds, :armed, :overridden, :assumed_class, :assumed_selector, :assumed_definition, :assumed_payload,
          :next_assumption

    def _review
      entry = Methods.select(@assumed_class, @assumed_selector)
      @holds = !@overridden && (entry.nil? ? @assumed_definition.nil? : _describes?(entry))
      Assumptions.broken("#{@assumed_class}##{@assumed_selector._selector_name}") if @armed && !@holds
    end

    def _describes?(entry)
      return false if @assumed_definition.nil?
      return false if Risc.same?(@assumed_selector._selector_style, :public) && !Risc.same?(entry._visibility, :public)
      unless Risc.same?(@assumed_definition._body_kind, :block)
        return Risc.same?(entry._definition, @assumed_definition) && Risc.same?(entry._payload, @assumed_payload)
      end

      @assumed_payload = entry._payload
      Proc === @assumed_payload && Risc.same?(@assumed_payload._definition._generic, @assumed_definition)
    end
  end

  module Assumptions
    def self.review(mod, name)
      assumption = name._assumptions
      while assumption
        assumption._overridden = true if overrides?(mod, assumption)
        assumption._review
        assumption = assumption._next_assumption
      end
    end

    def self.overrides?(mod, assumption)
      return false if !mod._extends_objects || assumption._assumed_class._singleton

      mod._singleton ? Risc.same?(mod._parent_class, assumption._assumed_class) : true
    end

    # Called once the definitions that these assumptions wait for have run.
    def self.arm(assumptions)
      assumptions._each_item do |assumption|
        assumption._armed = true
        assumption._review
      end
    end

    def self.confirm_class(klass, planned)
      broken(klass._module_name) unless Risc.same?(klass, planned)
      klass
    end

    def self.confirm_number(number, foreseen, name)
      same = if Float === foreseen then Float === number && (number == foreseen || foreseen.nan?)
             else Integer === number && Risc.same?(Integers.compare(foreseen, number), 0)
             end
      broken(name._string) unless same
    end

    # The name of a constant that code has built in knows how many more assignments were foreseen.
    def self.constant_changes(name)
      Risc.counting
      return unless name._foreseen_assignments

      broken(name._string) if name._foreseen_assignments == 0
      name._foreseen_assignments -= 1
    end

    # The change has been made, so the program cannot be allowed to rescue this and go on.
    def self.broken(what)
      Start.fail("#{what} was changed in a way that the compiler did not foresee; build this program with -O0")
    end
  end
end
