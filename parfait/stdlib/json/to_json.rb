# frozen_string_literal: true

module JSON
  # `to_json` comes from modules, so that a class may define its own and still call `super`.
  module CoreMethods
    def to_json(state = nil, *) = State.from_state(state).generate_core(self)
  end

  module ObjectMethods
    def to_json(state = nil, *) = State.from_state(state).generate_core(to_s)
  end
end

class Object
  include JSON::ObjectMethods
end

class Hash
  include JSON::CoreMethods
end

class Array
  include JSON::CoreMethods
end

class String
  include JSON::CoreMethods
end

class Integer
  include JSON::CoreMethods
end

class Float
  include JSON::CoreMethods
end

class NilClass
  include JSON::CoreMethods
end

class TrueClass
  include JSON::CoreMethods
end

class FalseClass
  include JSON::CoreMethods
end
