# frozen_string_literal: true

module Parfait
  # The arithmetic of `sum` and `inject`.
  module Folding
    def self.real?(value) = Float === value || Integer === value || Rational === value

    # Exactly what `left + right` loses to rounding (Dekker). Their exponents say which is the larger.
    signature %i[double double], :double, inline: true
    def self.rounding_error(left, right)
      Floats.top(left) < Floats.top(right) ? right - (left + right) + left : left - (left + right) + right
    end

    # Naming the usual operators makes their sends as quick as a block's.
    def self.apply(name, left, right)
      return left.__send__(:+, right) if Risc.same?(name, :+)
      return left.__send__(:*, right) if Risc.same?(name, :*)

      Risc.out_of_line
      if Integer === left
        return left.__send__(:-, right) if Risc.same?(name, :-)
        return left.__send__(:^, right) if Risc.same?(name, :^)
        return left.__send__(:|, right) if Risc.same?(name, :|)
        return left.__send__(:&, right) if Risc.same?(name, :&)
      end
      left.public_send(name, right)
    end
  end
end

# Reducing the elements to one value.
module Enumerable
  def inject(first = Risc.unset, second = Risc.unset)
    unless Risc.unset?(second)
      Errors.warning("given block not used") if block_given? && $VERBOSE
      return _fold_by_name(first, Convert.to_name(second))
    end
    return _fold(first) { |result, value| yield result, value } if block_given?

    Errors.arity(0, 1, 2) if Risc.unset?(first)
    _fold_by_name(Risc.unset, Convert.to_name(first))
  end
  alias reduce inject

  def _fold_by_name(initial, name)
    summable = Risc.same?(name, :+) && Array === self && _has?(0) && Objects.stock?(self, :each)
    summable &&= Objects.stock?(0, :+)
    sum = _small_sum(Risc.unset?(initial) ? 0 : initial) if summable
    sum || _fold(initial) { |result, value| Folding.apply(name, result, value) }
  end

  def _fold(initial)
    started = !Risc.unset?(initial)
    result = started ? initial : nil
    _each_value do |value|
      result = started ? yield(result, value) : value
      started = true
    end
    result
  end

  def sum(initial = 0, &) = _sum(initial, &)

  # From the first Float on, and while all are real numbers, the sum is `float`, and `error` gathers what rounding
  # takes from it. Otherwise it is `total`.
  def _sum(total)
    real = Folding.real?(total)
    floating = false
    float = error = 0.0
    _each_own do |element|
      value = block_given? ? yield(element) : element
      if !floating && Risc.small?(total) && Risc.small?(value)
        total += value
      elsif real && (Float === value || ((floating || Float === total) && Folding.real?(value)))
        float = Convert.to_float(total) unless floating
        floating = true
        addend = Convert.to_float(value)
        finite = float.finite? && addend.finite?
        error += Risc.box(Folding.rounding_error(Risc.unbox(float), Risc.unbox(addend))) if finite
        float += addend
      else
        total = (floating ? float : total).__send__(:+, value)
        real &&= Folding.real?(value)
        floating = false
      end
    end
    floating ? float + error : total
  end
end
