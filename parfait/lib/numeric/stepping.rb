# frozen_string_literal: true

module Parfait
  # The arguments and arithmetic of `Numeric#step` and `Range#step`. A limit of nil is no limit.
  module Stepping
    def self.limit(positional, keyword)
      return Risc.unset?(positional) ? nil : positional if Risc.unset?(keyword)
      raise ArgumentError, "to is given twice" unless Risc.unset?(positional)

      keyword
    end

    def self.stride(positional, keyword)
      if Risc.unset?(positional)
        Risc.unset?(keyword) || keyword.nil? ? 1 : check_stride(keyword)
      else
        raise ArgumentError, "step is given twice" unless Risc.unset?(keyword)
        raise TypeError, "step must be numeric" if positional.nil?

        check_stride(positional)
      end
    end

    def self.check_stride(stride)
      raise ArgumentError, "step can't be 0" if stride == 0

      stride
    end

    def self.enumerator(first, last, positional, to, by)
      limit = limit(last, to)
      stride = positional.nil? && Risc.unset?(by) ? 1 : stride(positional, by)
      arguments = shown_arguments(last, positional, to, by)
      if Numeric === stride
        return Enumerator::ArithmeticSequence._make(first, :step, arguments, first, limit, stride, false)
      end

      first._enumerate(:step, limit, stride) do
        Coercion.positive?(stride)
        size(first, limit, stride, false)
      end
    end

    def self.shown_arguments(last, positional, to, by)
      arguments = []
      arguments._push(last) unless Risc.unset?(last)
      arguments._push(positional) unless Risc.unset?(positional)
      keywords = {}
      keywords[:by] = by unless Risc.unset?(by)
      keywords[:to] = to unless Risc.unset?(to)
      keywords.empty? ? arguments : arguments._push(keywords)
    end

    # One loop serves every sort of number, so that an inlined block is not copied. Floats are
    # counted beforehand, since adding them up would gather errors.
    def self.each(first, limit, stride, exclusive)
      descending = !Coercion.positive?(stride)
      counted = Float === first || Float === limit || Float === stride
      count = counted ? size(first, limit, stride, exclusive) : 0
      index = 0
      value = first
      while true
        if counted
          break unless index < count

          value = float_at(first, limit, stride, index)
          index += 1
        elsif !limit.nil? && past?(value, limit, descending, exclusive)
          break
        end
        yield value
        value += stride unless counted
      end
    end

    def self.past?(value, limit, descending, exclusive)
      return descending ? value <= limit : value >= limit if exclusive

      descending ? value < limit : value > limit
    end

    # How many steps there are: an Integer, or infinity.
    def self.size(first, limit, stride, exclusive)
      return Float::INFINITY if limit.nil?
      return float_size(first, limit, stride, exclusive) if Float === first || Float === limit || Float === stride
      return 0 if Coercion.positive?(stride) ? first > limit : first < limit

      count = (limit - first).__send__(:div, stride)
      exclusive && first + (count * stride) == limit ? count : count + 1
    end

    # The limit counts as reached if it is missed by no more than the rounding errors.
    def self.float_size(first, limit, stride, exclusive)
      first = to_float(first)
      limit = to_float(limit)
      stride = to_float(stride)
      return past?(first, limit, stride < 0, false) ? 0 : 1 if stride.infinite?

      count = (limit - first) / stride
      return count > 0 ? count : 0 unless count.finite?

      error = (first.abs + limit.abs + (limit - first).abs) / stride.abs * Float::EPSILON
      error = 0.5 if error > 0.5
      return 0 if exclusive ? count <= 0 : count < 0

      last = exclusive ? (count - error).floor : (count + error).floor
      last = 0 if exclusive && count < 1
      beyond = ((last + 1) * stride) + first
      last += 1 if first != limit && !past?(beyond, limit, first > limit, exclusive)
      last + 1
    end

    def self.float_at(first, limit, stride, index)
      stride = to_float(stride)
      return to_float(first) if stride.infinite?

      value = (index * stride) + to_float(first)
      return value if limit.nil?

      limit = to_float(limit)
      past?(value, limit, stride < 0, false) ? limit : value
    end

    def self.to_float(value)
      return value if Risc.float?(value)
      return value.to_f if Risc.small?(value)

      Risc.out_of_line
      raise TypeError, "no implicit conversion to float from string" if String === value
      raise TypeError, "no implicit conversion to float from #{value.inspect}" unless Risc.object?(value)

      NumberConversion.to_float(value)
    end
  end
end
