# frozen_string_literal: true

module Parfait
  # The exact numbers that times are made of.
  module Moments
    # An Integer, or else a Rational that is not whole.
    def self.exact(number)
      return number if Integer === number

      ratio = Rational === number || Float === number ? number.to_r : converted(number)
      Rational === ratio && ratio.denominator == 1 ? ratio.numerator : ratio
    end

    # Strings and Times have `to_r` but are not numbers, which shows in their having no `to_int`.
    def self.converted(object)
      if Convert.responds?(object, :to_int)
        number = Convert.responds?(object, :to_r) ? object.__send__(:to_r) : object.to_int
        return number if Integer === number || Rational === number
      end
      raise TypeError, "can't convert #{Objects.class_of(object)} into an exact number"
    end

    def self.to_float(nanoseconds)
      Integer === nanoseconds ? nanoseconds.to_f / 1e9 : (nanoseconds / Clock::BILLION).to_f
    end
  end
end
