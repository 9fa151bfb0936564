# frozen_string_literal: true

# The methods of ordinary objects.
module Kernel
  def class = Objects.class_of(self)
  def singleton_class = Classes.shown_singleton(self)
  def itself = self
  def nil? = false
  def eql?(other) = Risc.same?(self, other)
  def ===(other) = Risc.same?(self, other) || self == other ? true : false
  def <=>(other) = Risc.same?(self, other) || self == other ? 0 : nil
  def !~(other) = __send__(:=~, other) ? false : true
  def hash = Hashing.identity(self)
  def object_id = Identity.number_of(self)
  def to_s = Descriptions.plain(self)
  def inspect = Descriptions.with_variables(self)
  def frozen? = Copies.unique?(self) || Risc.frozen?(self)

  def freeze
    return self if Copies.unique?(self)

    Objects.freeze(Objects.lookup_class(self)) if Objects.lookup_class(self)._singleton
    Objects.freeze(self)
  end

  def is_a?(mod) = Objects.kind?(self, Definitions.demand_class_or_module(mod))
  alias kind_of? is_a?

  def instance_of?(mod) = Risc.same?(Objects.class_of(self), Definitions.demand_class_or_module(mod))

  def tap
    yield self
    self
  end

  def then = block_given? ? yield(self) : _enumerate(:then) { 1 }
  alias yield_self then

  def dup
    return self if Copies.unique?(self)
    return _duplicate if Array === self && Copies.plain?(self, Array)
    return _duplicate if Hash === self && Copies.plain?(self, Hash)
    return _duplicate if Set === self && Copies.plain?(self, Set)

    copy = Copies.of(self)
    copy.initialize_dup(self)
    copy
  end

  def clone(freeze: nil)
    Copies.check_freeze_option(self, freeze)
    return self if Copies.unique?(self)

    copy = Copies.with_singleton(self)
    freeze.nil? ? copy.initialize_clone(self) : copy.initialize_clone(self, freeze:)
    freeze || (freeze.nil? && Risc.frozen?(self)) ? Objects.freeze(copy) : copy
  end

  def initialize_dup(original)
    initialize_copy(original)
    self
  end

  def initialize_clone(original, freeze: nil)
    Copies.check_freeze_option(self, freeze)
    initialize_copy(original)
    self
  end

  def initialize_copy(original)
    return self if Risc.same?(self, original)

    Copies.check_changeable(self)
    return self if Risc.same?(Objects.class_of(self), Objects.class_of(original))

    raise TypeError, "initialize_copy should take same class object"
  end

  def send(name = Risc.unset, *arguments, **keywords, &block)
    Sends.by_name(self, name, :function, arguments, keywords, block)
  end

  def public_send(name = Risc.unset, *arguments, **keywords, &block)
    Dispatch.note_sender(nil)
    Sends.by_name(self, name, :public, arguments, keywords, block)
  end

  def respond_to?(name, include_private = false)
    name = Convert.to_name(name)
    entry = Dispatch.entry_for(self, name)
    return true if entry && (include_private || entry._visibility == :public)

    Sends.claims?(self, name, include_private ? true : false)
  end

  def respond_to_missing?(_name, _include_private) = false

  def instance_variables = Variables.names(self)

  def instance_variable_get(name)
    name = Spelling.instance_variable(name, self)
    Borders.variable(Variables.get(self, name), self, name)
  end

  def instance_variable_defined?(name) = Variables.set?(self, Spelling.instance_variable(name, self))

  def instance_variable_set(name, value)
    name = Spelling.instance_variable(name, self)
    Copies.check_changeable(self)
    Borders.set_variable(self)
    Variables.set(self, name, value)
  end

  def remove_instance_variable(name)
    name = Spelling.instance_variable(name, self)
    Copies.check_changeable(self)
    Borders.set_variable(self)
    return Variables.remove(self, name) if Variables.set?(self, name)

    raise NameError.new("instance variable #{name} not defined", name, receiver: self)
  end

  def extend(*modules)
    Definitions.mix_all(modules, self, "extend object with", :extend_object, :extended)
    self
  end

  def define_singleton_method(name, body = Risc.unset, &block)
    Definitions.define(Classes.singleton_of(self), Convert.to_name(name), body, block, :public)
  end

  def method(name) = MethodObjects.bound(self, Convert.to_name(name), true)
  def public_method(name) = MethodObjects.bound(self, Convert.to_name(name), false)

  def singleton_method(name)
    name = Convert.to_name(name)
    entry = Dispatch.entry_for(self, name)
    singleton = Objects.lookup_class(self)
    if entry && singleton._singleton && Ancestry.segment(singleton)._item_index(entry._entry_owner)
      return MethodObjects.bound(self, name, true)
    end

    raise NameError.new("undefined singleton method '#{name}' for '#{Inspection.of(self)}'", name, receiver: self)
  end

  def methods(regular = true) = regular ? Listings.of_object(self, true, nil) : singleton_methods(false)
  def public_methods(all = true) = Listings.of_object(self, all, :public)
  def protected_methods(all = true) = Listings.of_object(self, all, :protected)
  def private_methods(all = true) = Listings.of_object(self, all, :private)
  def singleton_methods(all = true) = Listings.of_singleton(self, all)

  private

  def instance_variables_to_inspect = nil
end

# Every class but BasicObject descends from it.
class Object
  include Kernel
end
