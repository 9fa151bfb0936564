# frozen_string_literal: true

module Parfait
  # Arithmetic progressions of numbers, for Range#step, Numeric#step and ArithmeticSequence. `last` may be nil.
  module Stepping
    def self.floating?(first, last, step) = Float === first || Float === last || Float === step

    def self.each(first, last, step, exclusive, &)
      return each_float(first, last, step, exclusive, &) if floating?(first, last, step)

      descending = step < 0
      value = first
      until !last.nil? && past?(value, last, descending, exclusive)
        yield value
        value += step
      end
    end

    def self.past?(value, last, descending, exclusive)
      return descending ? value <= last : value >= last if exclusive

      descending ? value < last : value > last
    end

    # Each value is a product, so that rounding errors do not add up.
    def self.each_float(first, last, step, exclusive)
      first = Convert.to_float(first)
      step = Convert.to_float(step)
      last = float_limit(last, step)
      count = float_count(first, last, step, exclusive)
      index = 0.0
      while index < count
        value = step.infinite? ? first : (index * step) + first
        yield !exclusive && step != 0.0 && (step > 0.0 ? last < value : value < last) ? last : value
        index += 1.0
      end
    end

    def self.float_limit(last, step)
      return Convert.to_float(last) unless last.nil?

      step < 0.0 ? -Float::INFINITY : Float::INFINITY
    end

    # How many values there are, as a Float. An end that is missed only through rounding counts as reached.
    def self.float_count(first, last, step, exclusive)
      return Float::INFINITY if step == 0.0
      return (step > 0.0 ? first <= last : first >= last) ? 1.0 : 0.0 if step.infinite?

      steps = (last - first) / step
      return 0.0 if steps.nan? || steps < 0.0 || (exclusive && steps == 0.0)
      return steps if steps.infinite?

      slack = Array._smaller((first.abs + last.abs + (last - first).abs) / step.abs * Float::EPSILON, 0.5)
      whole = exclusive ? (steps < 1.0 ? 0 : (steps - slack).floor) : (steps + slack).floor
      following = ((whole + 1) * step) + first
      whole += 1 if first != last && !past?(following, last, first > last, exclusive)
      (whole + 1).to_f
    end

    def self.size(first, last, step, exclusive)
      return float_size(first, last, Convert.to_float(step), exclusive) if floating?(first, last, step)
      return Float::INFINITY if last.nil? || step == 0

      steps = (last - first).div(step)
      return 0 if steps < 0

      exclusive && first + (step * steps) == last ? steps : steps + 1
    end

    def self.float_size(first, last, step, exclusive)
      count = float_count(Convert.to_float(first), float_limit(last, step), step, exclusive)
      count.infinite? ? count : count.to_i
    end
  end
end
