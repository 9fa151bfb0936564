# frozen_string_literal: true

module Parfait
  # What reflection says of the library's methods, where that follows from how CRuby happens to define them.
  module CoreSignatures
    # Each alias and then its original. CRuby defines every other second name as a method of its own.
    ALIASES = " Array#to_s inspect Array#append push Array#prepend unshift Hash#to_s inspect Struct#to_s inspect " \
              "Data#to_s inspect Set#to_s inspect Set#+ | Set#union | Set#difference - Set#intersection & " \
              "Set#< proper_subset? Set#> proper_superset? Set#<= subset? Set#>= superset? Set#<< add Set#eql? == " \
              "Set#=== include? Set#member? include? Set#map! collect! Set#filter! select! Set#length size " \
              "Proc#inspect to_s Fiber#inspect to_s Thread#inspect to_s Module#inspect to_s Float#inspect to_s " \
              "Integer#inspect to_s TrueClass#inspect to_s FalseClass#inspect to_s Float#magnitude abs " \
              "Integer#magnitude abs Numeric#conj conjugate Numeric#imag imaginary String#dedup -@ " \
              "Symbol#intern to_sym Symbol#id2name to_s Encoding#to_s name IO#to_i fileno Time#iso8601 xmlschema " \
              "Time.gm utc Time.mktime local Marshal.restore load Kernel#yield_self then " \
              "MatchData#deconstruct captures "

    # CRuby writes these in Ruby, so their arity counts the one argument that they need.
    NEED_ONE = " Time.at Dir.glob Dir.open Dir#initialize Array#pack String#unpack String#unpack1 Marshal.load " \
               "Marshal.restore Kernel#Float Kernel.Float Kernel#Integer Kernel.Integer IO#read_nonblock " \
               "IO#write_nonblock "

    def self.original_name(entry)
      at = find(ALIASES, entry) or return entry._original_name
      ALIASES._part(at, ALIASES._find_byte(32, at) - at).to_sym
    end

    def self.arity(entry) = find(NEED_ONE, entry) && -2

    # The offset just after the method's name in a list, or nil.
    def self.find(list, entry)
      return nil unless entry._definition._in_library

      home = entry._home
      owner = home._singleton ? home._attached_object : home
      return nil unless Module === owner

      key = " #{owner._module_name}#{home._singleton ? "." : "#"}#{entry._original_name._string} "
      (at = list._find_bytes(key, 0)) && (at + key._bytesize)
    end
  end
end
