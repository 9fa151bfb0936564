# frozen_string_literal: true

module Parfait
  # What only the main Ractor may reach. The compiler calls these in a program that mentions Ractor.
  module Isolation
    OWN_GLOBALS = %i[$stdin $stdout $stderr $> $VERBOSE $-v $-w $-W $DEBUG $-d $! $@ $? $$ $/ $-0 $-a $-l $-p].freeze

    # The built-in libraries stand for C extensions, whose methods any Ractor may call.
    BUILT_IN_ROOT = "/solder/stdlib/"

    def self.enforce
      Borders.guard = @requests ||= proc { |request, value, subject, name| answer(request, value, subject, name) }
    end

    def self.answer(request, value, subject, name)
      case request
      when :variable then variable(value, nil, subject, name)
      when :set_variable then set_variable(subject)
      when :constant then constant(value, nil, owner_of(subject, name), name, false) if apart?
      when :set_constant then set_constant(value)
      when :class_variable then class_variable_of(subject, name)
      when :confinement then return Sharing.shared?(subject) ? true : Scheduler.current._own_ractor
      when :call_of then call_of(subject)
      end
      value
    end

    def self.owner_of(mod, name) = Ancestry.list(mod).find { |ancestor| Constants.own(ancestor, name) } || Object

    def self.call_of(entry)
      return if Risc.same?(entry._confinement, Scheduler.current._own_ractor) || Risc.same?(entry._confinement, true)
      return if entry._payload._definition._in_library || entry._payload.source_location[0].start_with?(BUILT_IN_ROOT)

      raise "defined with an un-shareable Proc in a different Ractor"
    end

    def self.apart? = Ractors.running > 0 && !Scheduler.current._own_ractor.nil?
    def self.refuse(message) = raise(Ractor::IsolationError, message)

    # `passed` is nil, or a Cell with the last value that was found shareable here, to save walking it again.
    def self.unshareable?(value, passed)
      return false if !apart? || (passed && Risc.same?(Risc.load_slot(passed, 1), value))
      return true unless Sharing.shareable?(value)

      Risc.store_slot(passed, 1, value) if passed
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

    def self.class_variable(scope, name) = apart? && class_variable_of(ClassVariables.demand_holder(scope), name)

    def self.class_variable_of(holder, name)
      refuse("can not access class variables from non-main Ractors (#{name} from #{holder})") if apart?
    end

    def self.variable(value, passed, object, name)
      variable_of_ractor if Ractor === object
      return unless Module === object && unshareable?(value, passed)

      refuse("can not get unshareable values from instance variables of classes/modules from non-main Ractors " \
             "(#{name} from #{object})")
    end

    def self.variable_of_ractor
      refuse("can not access instance variables of shareable objects from non-main Ractors") if apart?
    end

    def self.set_variable(object)
      variable_of_ractor if Ractor === object
      refuse("can not set instance variables of classes/modules by non-main Ractors") if Module === object && apart?
    end
  end
end
