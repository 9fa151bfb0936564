# frozen_string_literal: true

# What every object can do.
class BasicObject
  def initialize = nil
  def ==(other) = Risc.same?(self, other)
  alias equal? ==

  def !=(other) = self == other ? false : true
  def ! = self ? false : true
  def __id__ = Identity.number_of(self)

  def __send__(name = Risc.unset, *arguments, **keywords, &block)
    Sends.by_name(self, name, :function, arguments, keywords, block)
  end

  def instance_exec(*arguments, **keywords, &block)
    Procs.no_block unless block
    Sends.evaluate(block, nil, self, arguments, keywords)
  end

  def instance_eval(*source, &block) = Evaluator.run_in(nil, self, source, block)

  private

  def method_missing(name = nil, *arguments)
    Exceptions.raise_new(ArgumentError, "no method name given") unless Symbol === name

    Exceptions.raise_made(Sends.missing_error(self, name, arguments))
  end

  def singleton_method_added(_name) = nil
  def singleton_method_removed(_name) = nil
  def singleton_method_undefined(_name) = nil
end

Constants.set(BasicObject, :BasicObject, BasicObject)

# Equal Floats are the same object in CRuby, as are equal Integers below 2**62.
class Float
  def equal?(other)
    return false unless Float === other

    mine = Risc.unbox(self)
    theirs = Risc.unbox(other)
    Risc.high_half(mine) == Risc.high_half(theirs) && Risc.low_half(mine) == Risc.low_half(theirs)
  end
end

# See Float.
class Integer
  def equal?(other)
    Risc.same?(self, other) || (!Risc.small?(self) && Integer === other && bit_length < 63 && self == other)
  end
end

module Parfait
  # Numbers that tell objects apart. An address does so only among the live ones.
  module Identity
    def self.address_of(object) = Risc.tag(Risc.shift_right(Risc.bits(object), 2)) * 4

    def self.number_of(object)
      case object
      when nil then 8
      when true then 20
      when false then 0
      when Integer then object.bit_length < 63 ? (object * 2) + 1 : serial_of(object)
      when Float then (Hashing.of_float(object, 0) * 4) + 2
      else serial_of(object)
      end
    end

    def self.serial_of(object)
      @serials ||= WeakTable.make
      @serials._lookup(object) || @serials._assign(object, @last_serial = (@last_serial || 8) + 8)
    end
  end
end
