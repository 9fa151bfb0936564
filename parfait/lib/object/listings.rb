# frozen_string_literal: true

module Parfait
  # Lists of the methods and constants that modules have. A visibility of nil means all but the private.
  module Listings
    def self.shown?(entry, visibility)
      return false unless entry&._definition

      visibility ? entry._visibility == visibility : entry._visibility != :private
    end

    # The first module that has a name decides whether it is listed.
    def self.method_names(modules, visibility)
      seen = Hash._with_capacity(256)
      names = []
      modules._each_own do |mod|
        Methods.own_entries(mod)._each_own do |entry|
          next if seen._entry(entry._entry_name)

          seen._store(entry._entry_name, true)
          names._push(entry._entry_name) if shown?(entry, visibility)
        end
      end
      names
    end

    def self.of_module(mod, inherit, visibility)
      return method_names([mod], visibility) unless inherit

      method_names(Ancestry.list(mod) + (mod._refined_module ? Ancestry.list(mod._refined_module) : []), visibility)
    end

    def self.of_object(object, all, visibility)
      modules = Ancestry.list(Objects.lookup_class(object))
      klass = Objects.class_of(object)
      modules = modules.take(modules.index { |mod| Risc.same?(mod, klass) } + 1) unless all
      method_names(modules, visibility)
    end

    def self.of_singleton(object, all)
      singleton = Objects.lookup_class(object)
      return [] unless singleton._singleton
      return method_names([singleton], nil) unless all

      modules = []
      while singleton._singleton
        modules._append_all(Ancestry.segment(singleton)._item_array)
        singleton = singleton._parent_class
      end
      method_names(modules, nil)
    end

    def self.has?(mod, name, inherit, visibility)
      name = Convert.to_name(name)
      shown?(inherit ? Methods.lookup(mod, name) : Methods.own(mod, name), visibility)
    end

    # In the order of their definition.
    def self.constant_entries(mod)
      entries = []
      Constants.each_entry(mod) { |entry| entries._push(entry) }
      entries.reverse!
    end

    # The library's classes and modules, by the constants that lead to them from `outer`.
    def self.core_modules(outer, found = [])
      Constants.each_entry(outer) do |entry|
        mod = entry._constant_value
        next if entry._constant_place || Risc.unset?(mod) || !(Module === mod)
        next if found.any? { |one| Risc.same?(one, mod) }

        core_modules(mod, found._push(mod))
      end
      found
    end

    # Every class and module that is in use, apart from singleton classes.
    def self.all_modules
      found = {}.compare_by_identity
      waiting = core_modules(Object) + Classes.made_modules.filter_map { |weak| weak._target }
      while (mod = waiting.pop)
        next if found.key?(mod) || mod._singleton

        found[mod] = true
        mod._child_classes&.each { |weak| (child = weak._target) && waiting._push(child) }
      end
      found.keys
    end

    def self.constant_names(modules)
      entries = modules.flat_map { |mod| constant_entries(mod) }.uniq { |entry| entry._constant_name }
      shown = entries.select do |entry|
        !entry._private_constant && (entry._autoload_path || !Risc.unset?(entry._constant_value))
      end
      shown.map { |entry| entry._constant_name }
    end
  end
end
