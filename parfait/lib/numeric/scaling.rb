# frozen_string_literal: true

module Parfait
  # Reads and prints nearly all Floats without big Integers, by carrying a product with a power of ten as the sum of
  # two doubles. That is good to some 75 bits, and each method gives nil if more would be needed to decide.
  module Scaling
    # Beyond this power of ten, a product's parts could leave the range of normal doubles.
    REACH = 280
    # Ten times as much as a sum can be wrong by, relative to itself.
    DOUBT = 1e-21
    # What that comes to in a number of 18 digits.
    DOUBTFUL_UNITS = 1e-3

    signature %i[word], :word, inline: true
    def self.index_of(count) = (count + REACH) << 1

    # A Bytes in which the doubles at `index_of(count)` and the next add up to `10**count`. Each is made when needed.
    signature %i[word], :value, inline: true
    def self.powers(count)
      powers = @powers
      powers && !Floats.zero?(Risc.load_double(powers, index_of(count))) ? powers : add_power(Risc.tag(count))
    end

    def self.add_power(count)
      Risc.cold
      powers = (@powers ||= Bytes.make(((2 * REACH) + 1) * 16))
      above = Decimal.numerator(0, count)
      below = Decimal.numerator(0, -count)
      head = Integers.ratio(above, below)
      Risc.store_double(powers, index_of(Risc.untag(count)) + 1, Risc.unbox(remainder(above, below, head)))
      Risc.store_double(powers, index_of(Risc.untag(count)), Risc.unbox(head))
      powers
    end

    # The Float nearest to `above / below - head`.
    def self.remainder(above, below, head)
      twos = Floats.unit_exponent(Risc.unbox(head))
      scale = Decimal.numerator(-twos, 0)
      rest = (above * scale) - (Floats.significand(Risc.unbox(head)) * Decimal.numerator(twos, 0) * below)
      return 0.0 if rest == 0

      rest < 0 ? -Integers.ratio(-rest, below * scale) : Integers.ratio(rest, below * scale)
    end

    # The Float nearest to `number * 10**count`, for a number of up to 64 bits.
    signature %i[value word], :value
    def self.float(number, count)
      return nil if count > REACH || count < -REACH

      powers = powers(count)
      power = Risc.load_double(powers, index_of(count))
      lower = Risc.to_double(Integers.low(number) & 0xfff)
      upper = Integers.to_double(number & -0x1000)
      head = upper + lower
      tail = ((upper - head + lower) * power) + (head * Risc.load_double(powers, index_of(count) + 1))
      tail += Floats.product_error(head, power)
      head *= power
      nearest = head + (tail + (head * DOUBT))
      nearest == head + (tail - (head * DOUBT)) ? Risc.box(nearest) : nil
    end

    # What `Decimal.shortest` gives for a positive double that has 17 or 18 digits when scaled by `10**places`. All but
    # the last nine are split off, so the search for a round number among its neighbours happens in words.
    signature %i[double word], :value
    def self.shortest(double, places)
      return nil if places > REACH || places < -REACH
      return nil if (Risc.low_half(double) | (Floats.top(double) & Floats::FRACTION_MASK)) == 0

      powers = powers(places)
      power = Risc.load_double(powers, index_of(places))
      tail = Floats.product_error(double, power) + (double * Risc.load_double(powers, index_of(places) + 1))
      upper = Risc.truncate(double * power * 1e-9) - 1
      rest = (double * power) - (Risc.to_double(upper) * 1e9) + tail
      reach = power * Floats.power_of_two((Floats.top(double) >> 20) - (Floats::BIAS + Float::MANT_DIG))
      below = whole_part(rest - reach)
      most = whole_part(rest + reach)
      return nil if (below | most) < 0

      unit = Risc.word(1)
      while unit < Digits::BILLION && Risc.divide_unsigned(below, 10) != Risc.divide_unsigned(most, 10)
        below = Risc.divide_unsigned(below, 10)
        most = Risc.divide_unsigned(most, 10)
        unit *= 10
      end
      nearest = below + 1 == most ? most : whole_part((rest / Risc.to_double(unit)) + 0.5)
      nearest < 0 ? nil : Decimal.pair_of_parts(upper, nearest * unit, places)
    end

    # Negative if the double is too near a whole number to tell.
    signature %i[double], :word, inline: true
    def self.whole_part(double)
      whole = Risc.truncate(double - DOUBTFUL_UNITS)
      whole == Risc.truncate(double + DOUBTFUL_UNITS) ? whole : Risc.word(-1)
    end
  end
end
