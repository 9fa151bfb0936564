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

    # A collection's text takes the encoding of its first part. `text` holds only a bracket.
    def self.append_first(text, part)
      text._relabel(Codec::US_ASCII) if Risc.same?(part._encoding, Codec::US_ASCII)
      text._append(part)
    end
  end
end
