# frozen_string_literal: true

module Parfait
  # The gamma function of a finite Float that is not a pole, by Stirling's series in Precise numbers.
  module GammaFunction
    # From here on, the terms below give 120 bits.
    LEAST = 40
    # B(2n) / (2n (2n - 1)), for Bernoulli's numbers B.
    NUMERATORS = [1, -1, 1, -1, 1, -691, 1, -3617, 43_867, -174_611, 77_683, -236_364_091].freeze
    DENOMINATORS = [12, 360, 1260, 1680, 1188, 360_360, 156, 122_400, 244_188, 125_400, 5796, 1_506_960].freeze
    # Below this the function is 1 / x, to the last bit.
    TINY = 1e-20

    def self.pole?(x) = x <= 0.0 && x == x.floor
    def self.sign(x) = x < 0.0 && x.floor.odd? ? -1 : 1

    def self.value(x)
      return 1.0 / x if x.abs < TINY
      return x > 0.0 ? Float::INFINITY : 0.0 * sign(x) if x.abs > 200.0
      return Precise.exp_to_float(precise_log(Precise.from_float(x))) * sign(x) unless x == x.floor

      product = 1
      2.upto(x.floor - 1) { |factor| product *= factor }
      product.to_f
    end

    # The logarithm of the magnitude.
    def self.log(x)
      return -Math.log(x.abs) if x.abs < TINY

      x == 1.0 || x == 2.0 ? 0.0 : Precise.to_float(precise_log(Precise.from_float(x)))
    end

    def self.precise_log(x)
      one = Precise.one
      if x < 0
        sine = Precise.sin(Precise.multiply(Precise.pi, x % one))
        return Precise.log(Precise.divide(Precise.pi, sine)) - precise_log(one - x)
      end

      product = one
      least = LEAST * one
      while x < least
        product = Precise.multiply(product, x)
        x += one
      end
      stirling(x) - Precise.log(product)
    end

    def self.stirling(x)
      square = Precise.multiply(x, x)
      series = 0
      (NUMERATORS.size - 1).downto(0) do |index|
        series = Precise.divide(series, square) + (Precise.one * NUMERATORS._at(index) / DENOMINATORS._at(index))
      end
      @half_log_of_turn ||= Precise.log(2 * Precise.pi) >> 1
      Precise.multiply(x - (Precise.one >> 1), Precise.log(x)) - x + @half_log_of_turn + Precise.divide(series, x)
    end
  end
end
