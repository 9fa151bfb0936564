# frozen_string_literal: true

# The comparisons that follow from `<=>`.
module Comparable
  def ==(other)
    return true if Risc.same?(self, other)

    order = Recursion.guard(:compare, self, other) { |recursive| recursive ? nil : self <=> other }
    !order.nil? && Convert.to_order(order, self, other) == 0
  end

  def <(other) = _order(other) < 0
  def <=(other) = _order(other) <= 0
  def >(other) = _order(other) > 0
  def >=(other) = _order(other) >= 0
  def between?(min, max) = !Comparison.less?(self, min) && !Comparison.greater?(self, max)

  def clamp(min, max = Risc.unset)
    return _clamp(min, max) unless Risc.unset?(max)
    raise TypeError, "wrong argument type #{Convert.describe(min)} (expected Range)" unless Range === min
    raise ArgumentError, "cannot clamp with an exclusive range" if min._exclusive && !min._end.nil?

    _clamp(min._begin, min._end)
  end

  def _order(other) = Convert.to_order(self <=> other, self, other)

  def _clamp(min, max)
    if !min.nil? && !max.nil? && Comparison.greater?(min, max)
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end

    order = min.nil? ? 1 : Comparison.order(self, min)
    return order == 0 ? self : min if order <= 0

    !max.nil? && Comparison.greater?(self, max) ? max : self
  end
end
