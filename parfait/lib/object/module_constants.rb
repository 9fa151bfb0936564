# frozen_string_literal: true

# A module's constants.
class Module
  def self.constants(inherit = Risc.unset)
    return _constant_names(Risc.unset?(inherit) || inherit) unless Risc.unset?(inherit) && Risc.same?(self, Module)

    lexical = nesting
    Listings.constant_names(lexical + Ancestry.list(lexical.first || Object) + Ancestry.list(Object))
  end

  def constants(inherit = true) = _constant_names(inherit)

  def _constant_names(inherit)
    return Listings.constant_names([self]) unless inherit

    modules = Ancestry.list(self)
    modules = modules.take_while { |mod| !Risc.same?(mod, Object) } unless Risc.same?(self, Object)
    Listings.constant_names(modules)
  end

  def const_set(name, value) = Constants.set(self, Spelling.constant(name, self), Borders.set_constant(value))

  def const_get(name, inherit = true)
    _follow_path(name, inherit) do |mod, part, entry|
      if entry && Risc.unset?(Constants.value_of(entry))
        entry = Constants.loaded_entry { mod._constant_entry(part, inherit) }
      end
      Borders.constant(Constants.found(entry, mod, part, nil), mod, part)
    end
  end

  def const_defined?(name, inherit = true)
    _follow_path(name, inherit) do |mod, part, entry, last|
      return false unless Definitions.constant_present?(entry)

      last || Constants.found(entry, mod, part, nil)
    end
  end

  def const_source_location(name, inherit = true)
    _follow_path(name, inherit) do |mod, part, entry, last|
      return nil unless entry

      next Constants.found(entry, mod, part, nil) unless last

      Signatures.place_of_call(entry._constant_place) || []
    end
  end

  # Yields for each part of a name like "A::B". The block gives the module for the next.
  def _follow_path(name, inherit)
    parts = Symbol === name ? [name] : Convert.to_str(name).split("::", -1)
    mod = self
    if parts._size > 1 && parts._at(0).empty?
      parts._shift
      mod = Object
    end
    Spelling.constant(name, self) if parts.empty? || (parts._size > 1 && parts.any? { |part| part.empty? })
    parts._each_indexed do |text, index|
      raise TypeError, "#{Inspection.of(mod)} does not refer to class/module" unless Module === mod

      part = Spelling.constant(text, mod)
      entry = inherit && index > 0 ? Constants.scoped_entry(mod, part) : mod._constant_entry(part, inherit)
      mod = yield mod, part, entry, index == parts._size - 1
    end
    mod
  end

  def _constant_entry(name, inherit)
    return Constants.findable(self, name) unless inherit

    Constants.inherited_entry(self, name) || (Constants.inherited_entry(Object, name) unless Class === self)
  end

  def const_missing(name)
    shown = Risc.same?(self, Object) ? name : "#{Descriptions.own_name(self)}::#{name}"
    raise NameError.new("uninitialized constant #{shown}#{Missing.remark(self, name)}", name, receiver: self)
  end

  def private_constant(*names)
    _each_named_constant(names) { |entry| entry._private_constant = true }
    self
  end

  def public_constant(*names)
    _each_named_constant(names) { |entry| entry._private_constant = false }
    self
  end

  def deprecate_constant(*names)
    _each_named_constant(names) do |entry|
      entry._deprecated_constant = true
      entry._constant_owner = self
    end
    self
  end

  def _each_named_constant(names)
    Errors.check_frozen(self)
    names.each do |given|
      name = Convert.to_name(given)
      yield Constants.own(self, name) || _no_constant(name)
      Constants.forget(name)
    end
  end

  def _no_constant(name) = raise(NameError.new("constant #{self}::#{name} not defined", name, receiver: self))

  def autoload(name, feature)
    name = Convert.to_name(name)
    feature = Objects.freeze(Features.name_from(feature)._unfrozen_copy)
    raise NameError.new("autoload must be constant name: #{name}", name) unless Spelling.constant?(name._string)
    raise ArgumentError, "empty feature name" if feature.empty?

    Errors.check_frozen(self)
    entry = Constants.own(self, name)
    return nil if entry && !Risc.unset?(entry._constant_value)

    entry ||= Constants.add_entry(self, name)
    entry._constant_owner = self
    entry._constant_place = Unwind.innermost_call
    entry._autoload_path = feature
    entry._autoloader = ->(awaited, loads) { loads ? Features.autoload(awaited) : Features.loaded?(feature) }
    Constants.forget(name)
    __send__(:const_added, name)
    nil
  end

  def autoload?(name, inherit = true)
    name = Convert.to_name(name)
    entry = inherit ? Constants.inherited_entry(self, name) : Constants.own(self, name)
    entry._autoload_path if Definitions.constant_present?(entry) && entry._awaited?
  end

  private

  def const_added(_name) = nil

  def remove_const(name)
    name = Convert.to_name(name)
    unless Spelling.constant?(name._string)
      raise NameError.new("'#{name}' is not allowed as a constant name", name, receiver: self)
    end

    Errors.check_frozen(self)
    entry = Constants.own(self, name) || _no_constant(name)
    Constants.warn_deprecated(entry) if entry._deprecated_constant
    Constants.remove(self, entry)
    Risc.unset?(entry._constant_value) ? nil : entry._constant_value
  end
end
