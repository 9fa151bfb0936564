# frozen_string_literal: true

# A module's name, ancestors and methods.
class Module
  def self._allocate = Classes.make_module(self)

  def self.nesting
    modules = []
    scope = Runtime.take_scope
    while scope
      modules._push(scope._definee) if scope._lexical
      scope = scope._outer_scope
    end
    modules
  end

  def initialize(&block)
    Sends.evaluate(block, self, self, [self], nil) if block
  end

  def name = @module_name
  def to_s = Descriptions.of_module(self)
  alias inspect to_s

  def set_temporary_name(name)
    raise "can't change permanent name" unless Constants.temporary?(self)

    unless name.nil?
      name = Convert.to_str(name)
      raise ArgumentError, "empty class/module name" if name.empty?
      if name.delete_prefix("::").split("::", -1).all? { |part| Spelling.constant?(part) }
        raise ArgumentError, "the temporary name must not be a constant path to avoid confusion"
      end
    end
    _rename_for_now(name && Objects.freeze(name._unfrozen_copy))
    self
  end

  def _rename_for_now(name)
    @module_name = name
    @provisional_name = true
    Recursion.guard(:rename, self) do |recursive|
      next if recursive

      Constants.each_entry(self) do |entry|
        inner = entry._constant_value
        next if Risc.unset?(inner) || !(Module === inner) || !Constants.temporary?(inner) || Risc.same?(inner, self)

        inner._rename_for_now(name && Constants.qualified(self, entry._constant_name))
      end
    end
  end

  def singleton_class? = @singleton ? true : false
  def ===(object) = Objects.kind?(object, self)
  def ==(other) = Risc.same?(self, other)
  def freeze = Objects.freeze(self)

  def <=(other)
    raise TypeError, "compared with non class/module" unless Module === other
    return true if Ancestry.includes?(self, other)

    false if Ancestry.includes?(other, self)
  end

  def >=(other)
    raise TypeError, "compared with non class/module" unless Module === other

    other._at_most(self)
  end

  def _at_most(other) = self <= other
  def <(other) = Risc.same?(self, other) ? false : self <= other
  def >(other) = Risc.same?(self, other) ? false : self >= other

  def <=>(other)
    return 0 if Risc.same?(self, other)
    return nil unless Module === other
    return -1 if Ancestry.includes?(self, other)

    1 if Ancestry.includes?(other, self)
  end

  def ancestors = Ancestry.list(self)
  def included_modules = Ancestry.list(self).reject { |mod| Class === mod || Risc.same?(mod, self) }
  def include?(mod) = !Risc.same?(Definitions.demand_module(mod), self) && Ancestry.includes?(self, mod)

  def include(*modules)
    Definitions.mix_all(modules, self, "include", :append_features, :included)
    self
  end

  def prepend(*modules)
    Definitions.mix_all(modules, self, "prepend", :prepend_features, :prepended)
    self
  end

  def attr_reader(*names) = Definitions.attributes(self, names, true, false)
  def attr_writer(*names) = Definitions.attributes(self, names, false, true)
  def attr_accessor(*names) = Definitions.attributes(self, names, true, true)

  def attr(*names)
    flagged = names._size == 2 && (Risc.same?(names._at(1), true) || Risc.same?(names._at(1), false))
    Warnings.deprecated("optional boolean argument is obsoleted") if flagged
    writable = flagged && names._pop
    Definitions.attributes(self, names, true, writable)
  end

  def define_method(name, body = Risc.unset, &block)
    visibility = Definitions.default_visibility(self)
    Definitions.define(self, Convert.to_name(name), body, block, visibility)
  end

  def alias_method(new_name, old_name)
    Definitions.add_alias(self, Convert.to_name(new_name), Convert.to_name(old_name))
  end

  def remove_method(*names)
    names.each { |name| Definitions.remove(self, Convert.to_name(name)) }
    self
  end

  def undef_method(*names)
    names.each { |name| Definitions.undefine(self, Convert.to_name(name)) }
    self
  end

  def public_class_method(*names)
    Definitions.restrict(Classes.singleton_of(self), names, :public) unless names.empty?
    self
  end

  def private_class_method(*names)
    Definitions.restrict(Classes.singleton_of(self), names, :private) unless names.empty?
    self
  end

  def instance_methods(inherit = true) = Listings.of_module(self, inherit, nil)
  def public_instance_methods(inherit = true) = Listings.of_module(self, inherit, :public)
  def protected_instance_methods(inherit = true) = Listings.of_module(self, inherit, :protected)
  def private_instance_methods(inherit = true) = Listings.of_module(self, inherit, :private)
  def method_defined?(name, inherit = true) = Listings.has?(self, name, inherit, nil)
  def public_method_defined?(name, inherit = true) = Listings.has?(self, name, inherit, :public)
  def protected_method_defined?(name, inherit = true) = Listings.has?(self, name, inherit, :protected)
  def private_method_defined?(name, inherit = true) = Listings.has?(self, name, inherit, :private)
  def instance_method(name) = MethodObjects.unbound(self, Convert.to_name(name), true)
  def public_instance_method(name) = MethodObjects.unbound(self, Convert.to_name(name), false)

  def undefined_instance_methods
    Methods.own_entries(self).reject { |entry| entry._definition }.map { |entry| entry._entry_name }
  end

  def module_exec(*arguments, **keywords, &block)
    Procs.no_block unless block
    Sends.evaluate(block, self, self, arguments, keywords)
  end
  alias class_exec module_exec

  def module_eval(*source, &block) = Evaluator.run_in(self, self, source, block)
  alias class_eval module_eval

  def _mix_into(target, prepend)
    raise TypeError, "wrong argument type #{Convert.describe(target)} (expected Class)" unless Module === target

    Ancestry.mix(target, Definitions.demand_module(self), prepend)
    self
  end

  private

  def public(*names) = Definitions.restrict(self, names, :public)
  def protected(*names) = Definitions.restrict(self, names, :protected)
  def private(*names) = Definitions.restrict(self, names, :private)

  def module_function(*names)
    raise TypeError, "module_function must be called for modules" if Class === self

    Definitions.restrict(self, names, :module_function)
  end

  def ruby2_keywords(*names) = Definitions.mark_keywords(self, names)
  def append_features(target) = _mix_into(target, false)
  def prepend_features(target) = _mix_into(target, true)

  def extend_object(object)
    Errors.check_frozen(object) unless Copies.unique?(object)
    _mix_into(Classes.singleton_of(object), false)
    object
  end

  def included(_base) = nil
  def extended(_object) = nil
  def prepended(_base) = nil
  def method_added(_name) = nil
  def method_removed(_name) = nil
  def method_undefined(_name) = nil
end
