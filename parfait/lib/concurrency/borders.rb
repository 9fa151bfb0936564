# frozen_string_literal: true

module Parfait
  # The library's way to Isolation. It goes through a Proc, so that a program with no Ractor holds none of that.
  module Borders
    def self.guard=(requests)
      @guard = requests
    end

    def self.variable(value, object, name) = @guard ? @guard.call(:variable, value, object, name) : value
    def self.set_variable(object) = @guard&.call(:set_variable, nil, object, nil)
    def self.constant(value, mod, name) = @guard ? @guard.call(:constant, value, mod, name) : value
    def self.set_constant(value) = @guard ? @guard.call(:set_constant, value, nil, nil) : value
    def self.class_variable(mod, name) = @guard ? @guard.call(:class_variable, name, mod, name) : name
    def self.confinement(block) = @guard&.call(:confinement, nil, block, nil)
    def self.call_of(entry) = @guard&.call(:call_of, nil, entry, nil)
  end
end
