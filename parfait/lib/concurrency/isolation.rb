# frozen_string_literal: true

module Parfait
  # What only the main Ractor may reach. The compiler calls these in a program that mentions Ractor.
  module Isolation
    OWN_GLOBALS = %i[$stdin $stdout $stderr $> $VERBOSE $-v $-w $-W $DEBUG $-d $! $@ $? $$ $/ $-0 $-a $-l $-p].freeze

    def self.apart? = Ractors.running > 0 && !Scheduler.current._own_ractor.nil?
    def self.refuse(message) = raise(Ractor::IsolationError, message)

    # `passed` is a Cell with the last value that was found shareable here, which saves walking it again.
    def self.unshareable?(value, passed)
      return false if !apart? || Risc.same?(Risc.load_slot(passed, 1), value)
      return true unless Sharing.shareable?(value)

      Risc.store_slot(passed, 1, value)
      false
    end

    # CRuby spells it differently for a constant of a class around the code.
    def self.constant(value, passed, owner, name, lexical)
      return unless unshareable?(value, passed)

      ractor = lexical ? "ractor" : "Ractor"
      refuse("can not access non-shareable objects in constant #{owner}::#{name} by non-main #{ractor}.")
    end

    def self.set_constant(value)
      return if !apart? || Sharing.shareable?(value)

      refuse("can not set constants with non-shareable objects by non-main Ractors")
    end

    def self.global(name)
      refuse("can not access global variable #{name} from non-main Ractor") if apart? && !OWN_GLOBALS.include?(name)
    end

    def self.class_variable(scope, name)
      return unless apart?

      holder = ClassVariables.demand_holder(scope)
      refuse("can not access class variables from non-main Ractors (#{name} from #{holder})")
    end

    def self.variable(value, passed, object, name)
      return unless Module === object && unshareable?(value, passed)

      refuse("can not get unshareable values from instance variables of classes/modules from non-main Ractors " \
             "(#{name} from #{object})")
    end

    def self.set_variable(object)
      refuse("can not set instance variables of classes/modules by non-main Ractors") if Module === object && apart?
    end
  end
end
