# frozen_string_literal: true

module Parfait
  # One `@@name` of one module.
  class ClassVariable
    # contested   some other module has had one of the same name, so that it may hide this one
    slots :class_variable_name, :class_variable_value, :class_variable_owner, :next_class_variable, :contested
  end

  # The class variables of modules. Of those along the ancestors only one may have a given name.
  module ClassVariables
    def self.each_own(mod)
      variable = mod._first_class_variable
      while variable
        yield variable
        variable = variable._next_class_variable
      end
    end

    def self.own(mod, name)
      each_own(mod) { |variable| return variable if Risc.same?(variable._class_variable_name, name) }
      nil
    end

    # The singleton class of a module shares that module's variables.
    def self.each_holder(mod, &)
      return Ancestry.each_ancestor(mod, &) unless mod._singleton && Module === mod._attached_object

      yield mod
      Ancestry.each_ancestor(mod._attached_object, &)
    end

    def self.lookup(mod, name)
      found = own(mod, name)
      return found if found && !found._contested

      found = nil
      each_holder(mod) do |holder|
        variable = own(holder, name)
        next if variable.nil? || Risc.same?(variable, found)
        return variable unless variable._contested
        raise "class variable #{name} of #{found._class_variable_owner} is overtaken by #{holder}" if found

        found = variable
      end
      found
    end

    def self.exists?(mod, name)
      each_holder(mod) { |holder| return true if own(holder, name) }
      false
    end

    def self.get(mod, name)
      variable = lookup(mod, name)
      raise NameError.new("uninitialized class variable #{name} in #{mod}", name, receiver: mod) unless variable

      variable._class_variable_value
    end

    def self.set(mod, name, value)
      variable = lookup(mod, name)
      Errors.check_frozen(variable ? variable._class_variable_owner : mod)
      (variable || add(mod, name))._class_variable_value = value
    end

    def self.add(mod, name)
      variable = Risc.instantiate(ClassVariable)
      variable._class_variable_name = name
      variable._class_variable_owner = mod
      namesake = (@newest ||= {})[name]
      namesake._contested = variable._contested = true if namesake
      @newest[name] = variable
      variable._next_class_variable = mod._first_class_variable
      mod._first_class_variable = variable
    end

    def self.remove(mod, removed)
      following = removed._next_class_variable
      mod._first_class_variable = following if Risc.same?(mod._first_class_variable, removed)
      each_own(mod) { |one| one._next_class_variable = following if Risc.same?(one._next_class_variable, removed) }
      removed._class_variable_value
    end

    # The module whose variables the code in a Scope sees, or nil at the top level.
    def self.holder_for(scope)
      scope = scope._outer_scope until scope.nil? || (scope._lexical && !scope._definee._singleton)
      scope&._definee
    end

    def self.demand_holder(scope) = holder_for(scope) || raise("class variable access from toplevel")
  end

  # `@@name`
  module Runtime
    def self.class_variable(scope, name) = ClassVariables.get(ClassVariables.demand_holder(scope), name)

    def self.set_class_variable(scope, name, value)
      ClassVariables.set(ClassVariables.demand_holder(scope), name, value)
    end

    def self.class_variable_defined?(scope, name)
      ClassVariables.exists?(ClassVariables.holder_for(scope) || Object, name)
    end
  end
end

# Class variables by name.
class Module
  def class_variable_get(name) = ClassVariables.get(self, _variable_to_reach(name))
  def class_variable_set(name, value) = ClassVariables.set(self, _variable_to_reach(name), value)
  def class_variable_defined?(name) = ClassVariables.exists?(self, _variable_to_reach(name))
  def _variable_to_reach(name) = Borders.class_variable(self, Spelling.class_variable(name, self))

  def class_variables(inherit = true)
    names = []
    ClassVariables.each_holder(self) do |holder|
      next unless inherit || Risc.same?(holder, self)

      first = names._size
      ClassVariables.each_own(holder) { |variable| names.insert(first, variable._class_variable_name) }
    end
    names.uniq
  end

  def remove_class_variable(name)
    name = Spelling.class_variable(name, self)
    Errors.check_frozen(self)
    variable = ClassVariables.own(self, name)
    return ClassVariables.remove(self, variable) if variable
    raise NameError.new("cannot remove #{name} for #{self}", name, receiver: self) if ClassVariables.exists?(self, name)

    raise NameError.new("class variable #{name} not defined for #{self}", name, receiver: self)
  end
end
