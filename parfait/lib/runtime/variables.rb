# frozen_string_literal: true

module Parfait
  # Remembers where one instance variable was for the last Type seen.
  class VariableSite
    # settled_type   one that a write leaves as it is
    # declared_at    for an attribute, the Location of the call that made it
    slots :variable_name, :read_type, :read_place, :write_type, :write_place, :written_type, :settled_type, :declared_at
  end

  # Instance variables on the generic path. A place that is not set holds nil.
  module Variables
    def self.site(name)
      site = Risc.instantiate(VariableSite)
      site._variable_name = name
      site
    end

    signature %i[value value], :value, inline: false
    def self.read(object, site)
      type = Risc.type_of(object)
      unless Risc.same?(type, site._read_type)
        Risc.cold
        site._read_place = type._place_of(site._variable_name)
        site._read_type = type
      end
      fetch(object, site._read_place)
    end

    signature %i[value value value], :value, inline: false
    def self.write(object, site, value)
      type = Risc.type_of(object)
      unless Risc.same?(type, site._write_type)
        Risc.cold
        written = type_after(object, site._variable_name)
        site._write_place = written._place_of(site._variable_name)
        site._written_type = written
        site._write_type = type
        site._settled_type = type if Risc.same?(written, type)
      end
      store(object, site._written_type, site._write_place, value)
    end

    def self.get(object, name) = fetch(object, Risc.type_of(object)._place_of(name))

    def self.set(object, name, value)
      type = type_after(object, name)
      store(object, type, type._place_of(name), value)
    end

    def self.set?(object, name) = Risc.type_of(object)._set_variables._item_index(name) ? true : false
    def self.names(object) = Risc.type_of(object)._set_variables._item_array

    # The variable is set, and the object is not frozen.
    def self.remove(object, name)
      type = Risc.type_of(object)
      value = get(object, name)
      store(object, type._without_variable(name), type._place_of(name), nil)
      value
    end

    def self.type_after(object, name)
      Errors.check_frozen(object)
      type = Risc.type_of(object)
      type._set_variables._item_index(name) ? type : type._with_variable(name)
    end

    signature %i[value value], :value, inline: true
    def self.fetch(object, place)
      return nil unless place
      return Risc.load_slot(object, place) if place >= 0

      extension = Risc.load_slot(object, 1)
      extension._item(-1 - place) if extension && -1 - place < extension._item_count
    end

    signature %i[value value value value], :value, inline: true
    def self.store(object, type, place, value)
      if place >= 0
        Risc.store_slot(object, place, value)
      else
        extension_with(object, -1 - place)._set_item(-1 - place, value)
      end
      Risc.store_slot(object, 0, type)
      value
    end

    def self.extension_with(object, index)
      extension = Risc.load_slot(object, 1)
      return extension if extension && index < extension._item_count

      Risc.out_of_line
      extension = extension ? extension._resized(index * 2) : Storage.make(index + 2)
      Risc.store_slot(object, 1, extension)
      extension
    end
  end
end
