# frozen_string_literal: true

module Parfait
  # The methods and constants of CRuby's core that the library still lacks.
  module Missing
    # The error for a call that found no method, if it would have found one in CRuby.
    def self.error(receiver, name)
      Ancestry.each_ancestor(Objects.lookup_class(receiver)) do |mod|
        owner = mod._singleton ? mod._attached_object : mod
        next unless Module === owner && owner._module_name

        head = "#{owner._module_name}#{mod._singleton ? "." : "#"}"
        return NotImplementedError.new("solder does not have #{head}#{name} yet") if listed?("#{head} ", name._string)
      end
      nil
    end

    # What to add to the error for a constant that CRuby has. A name without a scope may be one of Object's.
    def self.remark(mod, name)
      return "" unless Symbol === name

      known = listed?("Object:: ", name._string) || listed?("#{mod._module_name}:: ", name._string)
      known ? ": solder does not have it yet" : ""
    end

    def self.listed?(head, name)
      Risc.counting
      start = 0
      while (stop = METHODS._find_byte(10, start))
        return true if at?(head, start) && among?(" #{name}", start, stop)

        start = stop + 1
      end
      false
    end

    def self.among?(word, start, stop)
      Risc.counting
      start += 1 until start == stop || (at?(word, start) && METHODS._byte(start + word._bytesize) <= 32)
      start < stop
    end

    def self.at?(text, start)
      Risc.counting
      size = text._bytesize
      start + size < METHODS._bytesize && Bytes.compare(METHODS._bytes, start, text._bytes, 0, size) == 0
    end
  end
end
