# frozen_string_literal: true

module Parfait
  # The text of one object inside that of another.
  module Inspection
    # Always a String, whatever the object's `inspect` answers.
    def self.of(object)
      text = object.inspect
      String === text ? text : "#{text}"
    end

    def self.append(text, object)
      Risc.small?(object) && Objects.stock?(object, :inspect) ? text._append_integer(object) : text._append(of(object))
    end
  end
end
