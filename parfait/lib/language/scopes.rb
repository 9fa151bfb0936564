# frozen_string_literal: true

module Parfait
  # What depends on where the code stands: `alias`, `undef`, `defined?` and the name of the running method.
  module Runtime
    # A program calls this just before a method, such as `private`, that needs to know where it was called.
    def self.note_scope(scope) = @noted_scope = scope

    # The Scope of the caller, or nil if the call was not written plainly.
    def self.take_scope
      scope = @noted_scope
      @noted_scope = nil
      scope
    end

    def self.drop_scope(result)
      @noted_scope = nil
      result
    end

    def self.alias_method(scope, new_name, old_name)
      Definitions.add_alias(scope._target, new_name, old_name)
      nil
    end

    def self.undef_method(scope, name)
      Definitions.undefine(scope._target, name)
      nil
    end

    def self.method_name(scope) = scope._running_entry&._original_name
    def self.callee_name(scope) = scope._running_entry&._entry_name

    def self.stock?(object, name) = Objects.stock?(object, name)
    def self.lexical_constant(scope, name) = Constants.lexical(scope, name)

    # The body of a singleton class gives one of these to `return` from the method around it.
    def self.returning(value)
      jump = Risc.instantiate(Jump)
      jump._jump_value = value
      jump
    end

    def self.returning?(result) = Jump === result
    def self.returned_value(jump) = jump._jump_value

    def self.refuse_bare_super(scope)
      raise "super called outside of method" unless scope._running_entry

      raise "implicit argument passing of super from method defined by define_method() is not supported. " \
            "Specify all arguments explicitly."
    end

    def self.ivar_defined?(object, name) = Variables.set?(object, name)
    def self.constant_defined?(scope, name) = Definitions.constant_present?(Constants.lexical_entry(scope, name))
    def self.function_defined?(object, name) = Objects.responds?(object, name) || Sends.claims?(object, name, true)

    def self.scoped_constant_defined?(mod, name)
      entry = Constants.scoped_entry(Constants.check_owner(mod), name)
      Definitions.constant_present?(entry) && !entry._private_constant
    end

    def self.call_defined?(receiver, name, sender)
      entry = Dispatch.entry_for(receiver, name)
      return Sends.claims?(receiver, name, false) unless entry

      entry._visibility == :public || (entry._visibility == :protected && Objects.kind?(sender, entry._home))
    end

    def self.super_defined?(scope, object)
      entry = scope._running_entry
      return false unless entry

      name = entry._original_name
      Methods.lookup(Objects.lookup_class(object), name, entry._home) || Sends.claims?(object, name, true)
    end
  end
end
