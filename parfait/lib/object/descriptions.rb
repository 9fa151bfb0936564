# frozen_string_literal: true

module Parfait
  # The words for objects and modules that do not depend on their own `to_s`.
  module Descriptions
    # Objects lie below 4 GiB.
    def self.address(object)
      text = "0x00000000"._unfrozen_copy
      shift = Risc.word(32)
      while shift > 0
        shift -= 4
        digit = Risc.shift_right(Risc.bits(object) & ~Risc::IMMEDIATE_MASK, shift) & 15
        text._append_byte(Risc.tag(digit < 10 ? digit + 48 : digit + 87))
      end
      text
    end

    # As in `#<Point:0x0000000004001230`, without the end.
    def self.opening(object) = "#<#{path(Objects.class_of(object))}:#{address(object)}"
    def self.plain(object) = "#{opening(object)}>"
    def self.path(mod) = mod._module_name || plain(mod)

    def self.of_module(mod)
      return Refinements.describe(mod) if mod._refined_module
      return path(mod)._unfrozen_copy unless mod._singleton

      attached = mod._attached_object
      "#<Class:#{Module === attached ? Inspection.of(attached) : plain(attached)}>"
    end

    # How the message of a NameError speaks of a receiver.
    def self.receiver(object)
      return object.inspect if object.nil? || Risc.same?(object, true) || Risc.same?(object, false)
      return "main" if Risc.same?(object, Objects.main)
      return "#{kind(object)} #{own_name(object)}" if Module === object
      return plain(object) if Objects.lookup_class(object)._singleton

      "an instance of #{own_name(Objects.class_of(object))}"
    end

    def self.kind(mod) = Class === mod ? "class" : "module"

    def self.own_name(mod)
      name = mod.__send__(:name)
      String === name ? name : Inspection.of(mod)
    end

    def self.with_variables(object)
      names = Variables.names(object)
      chooses = Objects.responds?(object, :instance_variables_to_inspect)
      wanted = object.__send__(:instance_variables_to_inspect) if chooses
      unless wanted.nil? || Array === wanted
        raise TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, " \
                         "but it returned #{Objects.class_of(wanted)}"
      end
      names = names.select { |name| wanted.include?(name) } if wanted
      return plain(object) if names.empty?

      Recursion.guard(:inspect, object) do |recursive|
        next "#{opening(object)} ...>" if recursive

        shown = names.map { |name| "#{name}=#{Inspection.of(Variables.get(object, name))}" }
        "#{opening(object)} #{shown.join(", ")}>"
      end
    end
  end

  # Checks the names that reflection is given, and makes Symbols of them.
  module Spelling
    def self.instance_variable(name, receiver) = variable(name, receiver, 1, "an instance")
    def self.class_variable(name, receiver) = variable(name, receiver, 2, "a class")

    def self.variable(name, receiver, signs, sort)
      symbol = Convert.to_name(name)
      text = symbol._string
      return symbol if text._peek_byte(0) == 64 && text._peek_byte(signs - 1) == 64 && identifier?(text, signs)

      raise NameError.new("'#{text}' is not allowed as #{sort} variable name", name, receiver:)
    end

    def self.constant(name, receiver)
      symbol = Convert.to_name(name)
      return symbol if constant?(symbol._string)

      raise NameError.new("wrong constant name #{symbol}", symbol, receiver:)
    end

    def self.constant?(text)
      return false unless identifier?(text, 0)

      first = text._byte(0)
      first < 0x80 ? first >= 65 && first <= 90 : text[0] != text[0].downcase
    end

    def self.identifier?(text, start)
      Risc.counting
      first = text._peek_byte(start)
      return false if first < 0 || Ascii.digit?(first)

      start += 1 while start < text._bytesize && (text._byte(start) >= 0x80 || Ascii.word?(text._byte(start)))
      start == text._bytesize
    end
  end
end
