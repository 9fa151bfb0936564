# frozen_string_literal: true

module Parfait
  # Real numbers as Integers with BITS bits after the point. They are slow and far more exact than
  # doubles: Math's tables are computed with them on first use, and so are its rare cases.
  module Precise
    BITS = 160

    def self.one = 1 << BITS
    def self.multiply(left, right) = (left * right) >> BITS
    def self.divide(left, right) = (left << BITS) / right
    def self.pi = pi_to(BITS)
    def self.log_of_two = @log_of_two ||= 2 * odd_series(one / 3, one / 9)

    def self.from_float(float, bits = BITS)
      magnitude = Floats.significand(Risc.unbox(float)) << (Floats.unit_exponent(Risc.unbox(float)) + bits)
      float < 0.0 ? -magnitude : magnitude
    end

    def self.to_float(number, exponent = 0)
      number < 0 ? -Integers.scaled(-number, exponent - BITS) : Integers.scaled(number, exponent - BITS)
    end

    # Stores two doubles that add up to a number. The first keeps `bits` bits after the point.
    def self.store_pair(table, index, number, bits)
      head = number.abs >> (BITS - bits) << (BITS - bits)
      head = -head if number < 0
      store(table, index, head)
      store(table, index + 1, number - head)
    end

    # The same, where the first keeps `count` bits in all.
    def self.store_split(table, index, number, count)
      store_pair(table, index, number, BITS - number.abs.bit_length + count)
    end

    def self.store(table, index, number) = Risc.store_double(table, index, Risc.unbox(to_float(number)))

    # Pi with any number of bits after the point, by Machin's formula.
    def self.pi_to(bits)
      unless @pi_bits && bits + 16 <= @pi_bits
        length = (bits + 16) | 255
        @pi = (16 * inverse_arctangent(5, length)) - (4 * inverse_arctangent(239, length))
        @pi_bits = length
      end
      @pi >> (@pi_bits - bits)
    end

    def self.inverse_arctangent(denominator, bits)
      power = (1 << bits) / denominator
      sum = 0
      odd = 1
      while power > 0
        sum += odd & 2 == 0 ? power / odd : -(power / odd)
        power /= denominator * denominator
        odd += 2
      end
      sum
    end

    # first * (1 + ratio / 3 + ratio**2 / 5 + ...)
    def self.odd_series(first, ratio)
      sum = 0
      odd = 1
      while first.abs > 1
        sum += first / odd
        first = multiply(first, ratio)
        odd += 2
      end
      sum
    end

    # Of a number well below one.
    def self.arctangent(number) = odd_series(number, -multiply(number, number))

    def self.log(number)
      twos = (number * 3).bit_length - BITS - 2
      number >>= twos
      ratio = divide(number - one, number + one)
      (twos * log_of_two) + (2 * odd_series(ratio, multiply(ratio, ratio)))
    end

    # Of a number near zero.
    def self.exp(number)
      sum = 0
      term = one
      count = 0
      while term.abs > 1
        sum += term
        count += 1
        term = multiply(term, number) / count
      end
      sum
    end

    def self.exp_to_float(number)
      twos = number / log_of_two
      to_float(exp(number - (twos * log_of_two)), twos)
    end

    def self.sin(number)
      square = -multiply(number, number)
      sum = 0
      count = 1
      while number.abs > 1
        sum += number
        number = multiply(number, square) / ((count + 1) * (count + 2))
        count += 2
      end
      sum
    end
  end
end
