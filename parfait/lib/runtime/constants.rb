# frozen_string_literal: true

module Parfait
  # A constant whose value is unset is still to be loaded by its `autoloader`. That Proc takes the entry, and whether
  # to load the file or only to say if it has been.
  class ConstantEntry
    # constant_place   the Location of its assignment, unless it is the library's
    # loading_thread   the mark of the thread that is running the autoloader
    slots :constant_name, :constant_value, :next_constant, :private_constant, :autoloader, :autoload_path,
          :deprecated_constant, :constant_place, :constant_owner, :loading_thread

    # Whether its file is yet to be loaded, or to be finished by another thread.
    def _awaited? = @autoloader && (@loading_thread ? Features.foreign?(@loading_thread) : Risc.unset?(@constant_value))
  end

  # Remembers what one mention of a constant found. The value is unset while it knows nothing.
  class ConstantSite
    # site_body   the Definition of the class body or file around the mention
    slots :site_name, :site_value, :site_owner, :site_body, :next_constant_site, :site_linked
  end

  module Constants
    def self.each_entry(mod)
      entry = mod._first_constant
      while entry
        yield entry
        entry = entry._next_constant
      end
    end

    def self.own(mod, name)
      each_entry(mod) { |entry| return entry if Risc.same?(entry._constant_name, name) }
      nil
    end

    # A search passes by a constant whose file is being loaded, or did not define it.
    def self.findable(mod, name)
      entry = own(mod, name)
      entry if entry && (!Risc.unset?(entry._constant_value) || entry._awaited?)
    end

    def self.inherited_entry(mod, name)
      entry = findable(mod, name)
      Ancestry.each_ancestor(mod) { |ancestor| break if (entry = findable(ancestor, name)) } unless entry
      entry
    end

    def self.innermost(scope)
      scope = scope._outer_scope until scope.nil? || scope._lexical
      scope ? scope._definee : Object
    end

    # The entry that a bare name finds, or nil.
    def self.lexical_entry(scope, name)
      mod = innermost(scope)
      while scope
        entry = findable(scope._definee, name) if scope._lexical
        if scope._lexical && scope._evaluated_on && scope._definee._singleton
          entry ||= findable(scope._definee._parent_class, name)
        end
        return entry if entry

        scope = scope._outer_scope
      end
      entry = inherited_entry(mod, name)
      entry ||= inherited_entry(mod._attached_object, name) if mod._singleton && Module === mod._attached_object
      entry || (Class === mod && !mod._singleton ? nil : inherited_entry(Object, name))
    end

    # The entry that `mod::name` finds, private or not, or nil.
    def self.scoped_entry(mod, name)
      entry = inherited_entry(mod, name)
      entry if Risc.same?(mod, Object) || !Risc.same?(entry, own(Object, name))
    end

    # Unset if loading it does not define it.
    def self.value_of(entry)
      entry._autoloader.call(entry, true) if entry._awaited?
      entry._constant_value
    end

    # Runs the search again for as long as it finds a constant that its file does not define.
    def self.loaded_entry
      entry = yield
      entry = yield while entry && Risc.unset?(value_of(entry))
      entry
    end

    def self.lexical(scope, name, site = nil)
      found(loaded_entry { lexical_entry(scope, name) }, innermost(scope), name, site)
    end

    signature %i[value], :value, inline: false
    def self.resolve(site) = lexical(site._site_body._latest_scope, site._site_name, site)

    def self.scoped(site, mod)
      return site._site_value if Risc.same?(site._site_owner, mod) && !Risc.unset?(site._site_value)

      Risc.out_of_line
      name = site._site_name
      entry = loaded_entry { scoped_entry(check_owner(mod), name) }
      refuse_private(mod, name) if entry&._private_constant
      found(entry&._private_constant ? nil : entry, mod, name, site)
    end

    # A program's own `const_missing` is asked instead.
    def self.refuse_private(mod, name)
      return unless Objects.stock?(mod, :const_missing)

      owner = own(mod, name) ? mod : Ancestry.list(mod).find { |ancestor| own(ancestor, name) } || Object
      raise NameError.new("private constant #{owner}::#{name} referenced", name, receiver: owner)
    end

    def self.found(entry, mod, name, site)
      value = entry ? value_of(entry) : Risc.unset
      return mod.__send__(:const_missing, name) if Risc.unset?(value)

      warn_deprecated(entry) if entry._deprecated_constant
      return value if site.nil? || entry._deprecated_constant || entry._loading_thread

      unless site._site_linked
        site._site_linked = true
        site._next_constant_site = name._constant_sites
        name._constant_sites = site
      end
      site._site_owner = mod
      site._site_value = value
    end

    def self.warn_deprecated(entry)
      owner = entry._constant_owner
      Warnings.deprecated("constant #{Risc.same?(owner, Object) ? "" : owner}::#{entry._constant_name} is deprecated")
    end

    def self.check_owner(mod)
      raise TypeError, "#{mod.inspect} is not a class/module" unless Module === mod

      mod
    end

    # What an assignment does. `owner` is unset unless the name has a scope.
    def self.assign(scope, owner, name, value) = set(Classes.container(scope, owner), name, value)

    def self.set(mod, name, value)
      Errors.check_frozen(mod)
      Assumptions.constant_changes(name)
      entry = own(mod, name) || add_entry(mod, name)
      warn_reassigned(mod, entry) unless Risc.unset?(entry._constant_value)
      entry._constant_place = Unwind.innermost_call
      entry._constant_value = value
      entry._autoloader = nil unless entry._loading_thread
      christen(value, mod, name) if Module === value
      forget(name)
      mod.__send__(:const_added, name)
      value
    end

    def self.warn_reassigned(mod, entry)
      name = entry._constant_name
      Errors.warning("already initialized constant #{qualified(mod, name)}")
      Errors.warning("previous definition of #{name} was here", entry._constant_place) if entry._constant_place
    end

    def self.add_entry(mod, name)
      entry = Risc.instantiate(ConstantEntry)
      entry._constant_name = name
      entry._constant_value = Risc.unset
      entry._next_constant = mod._first_constant
      mod._first_constant = entry
    end

    def self.qualified(mod, name)
      return name._string if Risc.same?(mod, Object)

      "#{mod._module_name || mod.inspect}::#{name._string}".freeze
    end

    # A module takes the name of its first constant; one under an anonymous module may get a better one.
    def self.christen(mod, owner, name)
      return if mod._module_name && !(temporary?(mod) && !temporary?(owner))

      mod._module_name = qualified(owner, name)
      mod._provisional_name = temporary?(owner)
      each_entry(mod) do |entry|
        inner = entry._constant_value
        christen(inner, mod, entry._constant_name) if !Risc.unset?(inner) && Module === inner && !temporary?(mod)
      end
    end

    def self.temporary?(mod) = mod._module_name.nil? || mod._provisional_name

    def self.remove(mod, removed)
      Assumptions.constant_changes(removed._constant_name)
      mod._first_constant = removed._next_constant if Risc.same?(mod._first_constant, removed)
      each_entry(mod) do |entry|
        entry._next_constant = removed._next_constant if Risc.same?(entry._next_constant, removed)
      end
      forget(removed._constant_name)
    end

    # Called whenever what a name finds may have changed.
    def self.forget(name)
      site = name._constant_sites
      name._constant_sites = nil
      while site
        site._site_value = Risc.unset
        site._site_linked = false
        site = site._next_constant_site
      end
    end
  end
end
