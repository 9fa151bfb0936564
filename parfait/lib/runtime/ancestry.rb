# frozen_string_literal: true

module Parfait
  # The order of method lookup. Each module has a *segment*: itself with what is prepended and
  # included. A class's ancestors are its segment and then its superclass's ancestors.
  #
  # A module does not know who includes it, which would keep every extended object alive. Instead a
  # version counts changes to modules that are mixed in somewhere, and stale segments catch up.
  module Ancestry
    def self.each_ancestor(mod)
      while mod
        segment(mod)._each_item { |ancestor| yield ancestor }
        mod = mod._parent_class
      end
    end

    def self.includes?(mod, wanted)
      unless wanted._mixed_in
        mod = mod._parent_class until mod.nil? || Risc.same?(mod, wanted)
        return mod ? true : false
      end
      each_ancestor(mod) { |ancestor| return true if Risc.same?(ancestor, wanted) }
      false
    end

    def self.list(mod)
      ancestors = []
      each_ancestor(mod) { |ancestor| ancestors._push(ancestor) }
      ancestors
    end

    def self.segment(mod)
      catch_up(mod) unless Risc.same?(mod._segment_version, @version)
      mod._segment
    end

    signature %i[value], :value, inline: false
    def self.catch_up(mod)
      mod._segment_version = @version
      mod._segment._each_item do |member|
        next if Risc.same?(member, mod)

        before = true
        position = mod._segment._item_index(member)
        segment(member)._each_item do |part|
          before = false if Risc.same?(part, member)
          position = merge(mod, part, position, !before)
        end
      end
    end

    # What `include` and `prepend` do, once the hooks have been called.
    def self.mix(mod, added, prepend)
      Classes.check_modifiable(mod)
      raise ArgumentError, "cyclic #{prepend ? "prepend" : "include"} detected" if segment(added)._item_index(mod)

      position = prepend ? 0 : segment(mod)._item_index(mod) + 1
      segment(mod)
      segment(added)._each_item do |part|
        next if prepend && (mod._segment._item_index(part) || Risc::SMALL_MAX) < mod._segment._item_index(mod)

        position = prepend ? insert(mod, part, position) : merge(mod, part, position, true)
      end
      @version = (@version || 0) + 1 if mod._mixed_in
      segment(added)._each_item { |part| announce(mod, part) }
    end

    # Gives the position for the next part.
    def self.merge(mod, part, position, skip_inherited)
      Risc.counting
      found = mod._segment._item_index(part)
      return found < position ? position : found + 1 if found
      return position if skip_inherited && mod._parent_class && includes?(mod._parent_class, part)

      insert(mod, part, position)
    end

    def self.insert(mod, part, position)
      Risc.counting
      part._mixed_in = true
      mod._segment = mod._segment._with_item(part, position)
      position + 1
    end

    def self.announce(mod, part)
      part._extends_objects = true if mod._extends_objects
      entry = part._first_method
      while entry
        Methods.changed(mod, entry._entry_name)
        entry = entry._next_entry
      end
      Constants.each_entry(part) { |constant| Constants.forget(constant._constant_name) }
    end
  end
end
