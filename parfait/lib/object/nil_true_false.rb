# frozen_string_literal: true

# `nil`. Its conversions to Rational and Complex are defined with those classes.
class NilClass
  class << self
    undef new
    def _allocate = _refuse_allocation
  end

  def nil? = true
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |

  def ===(other) = other.nil? || self == other ? true : false
  def =~(_other) = nil
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def to_s = :""._string
  def inspect = :nil.to_s
end

# `true`.
class TrueClass
  class << self
    undef new
    def _allocate = _refuse_allocation
  end

  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
  def ===(other) = Risc.same?(other, true) || self == other ? true : false
  def to_s = :true._string
  alias inspect to_s
end

# `false`.
class FalseClass
  class << self
    undef new
    def _allocate = _refuse_allocation
  end

  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |

  def ===(other) = Risc.same?(other, false) || self == other ? true : false
  def to_s = :false._string
  alias inspect to_s
end
