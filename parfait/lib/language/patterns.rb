# frozen_string_literal: true

module Parfait
  # Takes values apart for multiple assignment, `when` and patterns. Counts and indices are small Integers.
  module Runtime
    def self.to_elements(value) = Array === value ? value : Arguments.spread(value)
    def self.element(array, index) = array._element(index)
    def self.advance(index, count) = Risc.tag(Risc.untag(index) + Risc.untag(count))
    def self.exactly?(array, count) = Risc.same?(array._size, count)
    def self.at_least?(array, count) = !Risc.small_less?(array._size, count)
    def self.leading_elements(array, count) = array._part(0, count < array._size ? count : array._size)

    def self.middle_elements(array, before, after)
      count = array._size - before - after
      count > 0 ? array._section(before, count) : []
    end

    def self.trailing_element(array, before, after, index)
      start = array._size - after
      array._element((start < before ? before : start) + index)
    end

    # `when *patterns`
    def self.any_case?(patterns, subject)
      patterns._each_indexed { |pattern, _| return true if pattern === subject }
      false
    end

    def self.any_true?(values)
      values._each_indexed { |value, _| return true if value }
      false
    end

    # An Array, or false.
    def self.deconstruct(value)
      stock = Objects.stock?(value, :deconstruct) && Objects.stock?(value, :respond_to?)
      return value if stock && Array === value

      Risc.out_of_line
      return false unless stock || Convert.responds?(value, :deconstruct)

      elements = value.__send__(:deconstruct)
      raise TypeError, "deconstruct must return Array" unless Array === elements

      elements
    end

    # What the keys of a pattern stand for in a Struct or a Data. It is false if the pattern fails at its first key, and
    # nil if it takes `deconstruct_keys` to tell.
    signature %i[value value], :value, inline: true
    def self.member_values(value, keys) = Data === value || Struct === value ? Records.values_for(value, keys) : nil

    # A Hash, or false. `keys` is nil, or an Array that every match of this pattern shares.
    def self.deconstruct_keys(value, keys, copy)
      stock = Objects.stock?(value, :deconstruct_keys) && Objects.stock?(value, :respond_to?)
      return value if stock && Hash === value && !copy

      Risc.out_of_line
      return false unless stock || Convert.responds?(value, :deconstruct_keys)

      hash = value.__send__(:deconstruct_keys, stock ? keys : keys&._copy)
      raise TypeError, "deconstruct_keys must return Hash" unless Hash === hash

      copy ? hash.dup : hash
    end

    # `reason` is nil, or for a lone pattern an Array of a Symbol and the details of the test that failed.
    def self.no_matching_pattern(value, reason)
      Risc.cold
      raise NoMatchingPatternError, Inspection.of(value) unless reason

      kind, subject, detail, open = reason
      message = "#{Inspection.of(value)}: #{mismatch_text(kind, subject, detail, open)}"
      raise NoMatchingPatternKeyError.new(message, key: detail, matchee: subject) if kind == :key

      raise NoMatchingPatternError, message
    end

    def self.mismatch_text(kind, subject, detail, open)
      return "guard clause does not return true" if kind == :guard
      return "key not found: #{Inspection.of(detail)}" if kind == :key

      shown = Inspection.of(subject)
      case kind
      when :unequal then "#{shown} === #{Inspection.of(detail)} does not return true"
      when :no_elements then "#{shown} does not respond to #deconstruct"
      when :no_keys then "#{shown} does not respond to #deconstruct_keys"
      when :length then "#{shown} length mismatch (given #{subject._size}, expected #{detail}#{"+" if open})"
      when :not_found then "#{shown} does not match to find pattern"
      when :left_over then "rest of #{shown} is not empty"
      else "#{shown} is not empty"
      end
    end
  end
end
