# frozen_string_literal: true

module Parfait
  # The checks and errors around changes to a module, which keywords and Module's methods share.
  module Definitions
    def self.demand_class_or_module(mod) = Module === mod ? mod : raise(TypeError, "class or module required")

    def self.demand_module(mod)
      return mod if Module === mod && !(Class === mod)

      raise TypeError, "wrong argument type #{Convert.describe(mod)} (expected Module)"
    end

    def self.mix_all(modules, target, verb, action, hook)
      Errors.arity(0, 1, nil) if modules.empty?
      modules.each do |mod|
        raise TypeError, "Cannot #{verb} refinement" if demand_module(mod)._refined_module
      end
      modules.reverse_each do |mod|
        Sends.by_name(mod, action, :function, [target], false, nil)
        Sends.by_name(mod, hook, :function, [target], false, nil)
      end
    end

    # The method that a change to `mod` starts from. A module may name one of Object's.
    def self.existing(mod, name)
      Methods.lookup(mod, name) || (Methods.lookup(mod._refined_module || Object, name) unless Class === mod) ||
        no_method(mod, name)
    end

    def self.no_method(mod, name)
      raise NameError.new("undefined method '#{name}' for #{Descriptions.kind(mod)} '#{mod}'", name, receiver: mod)
    end

    # As `existing`, but past the modules that are prepended.
    def self.existing_at_origin(mod, name)
      entry = Methods.own(mod, name) || Methods.lookup(mod, name, mod)
      entry&._definition ? entry : existing(mod, name)
    end

    def self.add_alias(mod, new_name, old_name)
      Classes.check_modifiable(mod)
      entry = existing(mod, old_name)
      Matches.trace_method(entry)
      Methods.copy(entry, mod, new_name, Methods.always_private?(mod, new_name) ? :private : entry._visibility)
      new_name
    end

    # Objects had `=~` until Ruby 3.2, and the libraries of those Rubies undefine it.
    def self.undefine(mod, name)
      Classes.check_modifiable(mod)
      unless Methods.lookup(mod, name) || (name == :=~ && Features.uses_installation?)
        no_method(mod._singleton && Module === mod._attached_object ? mod._attached_object : mod, name)
      end
      warn_of_loss("undefining", name)
      Methods.undefine(mod, name)
    end

    def self.remove(mod, name)
      Classes.check_modifiable(mod)
      warn_of_loss("removing", name)
      unless Methods.own(mod, name)&._definition
        raise NameError.new("method '#{name}' not defined in #{mod}", name, receiver: mod)
      end

      Methods.remove(mod, name)
    end

    def self.warn_of_loss(action, name)
      case name
      when :object_id, :__id__, :__send__, :initialize
        Errors.warning("#{action} '#{name}' may cause serious problems")
      end
    end

    # `private` and its kin. Without names they set the default of their caller's Scope.
    def self.restrict(mod, names, visibility)
      if names.empty?
        Runtime.take_scope&._default_visibility = visibility
        return nil
      end
      result = names._size == 1 ? names._at(0) : names
      listed = Array === result ? result : names
      listed.each { |name| restrict_one(mod, Convert.to_name(name), visibility) }
      result
    end

    def self.restrict_one(mod, name, visibility)
      Classes.check_modifiable(mod)
      entry = existing_at_origin(mod, name)
      return Methods.set_visibility(mod, entry, visibility) unless visibility == :module_function

      Methods.set_visibility(mod, entry, :private)
      Copies.rehome(Methods.copy(entry, Classes.singleton_of(mod), name, :public), Classes.singleton_of(mod))
    end

    # The visibility that a call in the body of `mod` gives to the methods that it makes.
    def self.default_visibility(mod)
      scope = Runtime.take_scope
      scope && Risc.same?(scope._definee, mod) ? scope._default_visibility : :public
    end

    def self.attributes(mod, names, readers, writers)
      visibility = default_visibility(mod)
      visibility = :private if Risc.same?(visibility, :module_function)
      defined = []
      names._each_indexed do |given, _|
        name = Convert.to_name(given)
        unless Spelling.identifier?(name._string, 0)
          raise Risc.instantiate(NameError)._about("invalid attribute name '#{name}'", name, mod)
        end

        variable = Symbols.intern("@#{name._string}")
        writer = Symbols.intern("#{name._string}=") if writers
        defined._push(Methods.define_reader(mod, name, variable, visibility)._entry_name) if readers
        defined._push(Methods.define_writer(mod, writer, variable, visibility)._entry_name) if writers
      end
      defined
    end

    # `define_method`. `body` is unset if the block is to be used.
    def self.define(mod, name, body, block, visibility)
      if visibility == :module_function
        define(mod, name, body, block, :private)
        return define(Classes.singleton_of(mod), name, body, block, :public)
      end
      body = block || raise(ArgumentError, "tried to create Proc object without a block") if Risc.unset?(body)
      case body
      when Proc then Methods.define_from_proc(mod, name, body, visibility)
      when Method, UnboundMethod then define_like(mod, name, body._method_entry, visibility)
      else raise TypeError, "wrong argument type #{Objects.class_of(body)} (expected Proc/Method/UnboundMethod)"
      end
      name
    end

    def self.define_like(mod, name, entry, visibility)
      home = entry._home
      if Class === home && !Ancestry.includes?(mod, home)
        raise TypeError, "can't bind singleton method to a different class" if home._singleton

        raise TypeError, "bind argument must be a subclass of #{home}"
      end
      Copies.lend_helpers(entry)
      copy = Methods.copy(entry, mod, name, Methods.always_private?(mod, name) ? :private : visibility)
      Copies.rehome(copy, mod) unless Ancestry.includes?(mod, home)
    end

    def self.mark_keywords(mod, names)
      names.each do |given|
        name = Convert.to_name(given)
        entry = existing(mod, name)
        definition = MethodObjects.body(entry)&._definition || entry._definition
        fault = definition._in_library ? "method not defined in Ruby" : nil
        fault = "can only set in method defining module" unless Methods.own(mod, name)
        next Errors.warning("Skipping set of ruby2_keywords flag for #{name} (#{fault})") if fault

        Arguments.mark_keywords(definition, name, "method")
      end
      nil
    end

    # Whether an entry has a value, or a file that is still to be loaded.
    def self.constant_present?(entry)
      return false unless entry
      return true unless Risc.unset?(entry._constant_value)

      entry._awaited? && !entry._autoloader.call(entry, false) ? true : false
    end
  end
end
