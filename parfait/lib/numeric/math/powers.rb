# frozen_string_literal: true

module Parfait
  # Exponentials, logarithms and powers of raw doubles, within 0.52 units in the last place.
  #
  # Each looks up a nearby point in a table and corrects it by a few terms of Taylor's series. What
  # must be more exact than a double is carried as a head and a much smaller tail.
  module Powers
    STEPS = 128
    # The heads are short enough for their multiples to be exact.
    LOG_2_HEAD = 0.6931471803691238
    LOG_2_TAIL = 1.9082149292705877e-10
    LOG_2 = 0.6931471805599453
    STEP_HEAD = 0.00541521234663378
    STEP_TAIL = 1.4907929134926466e-12
    STEPS_PER_UNIT = 184.6649652337873
    INVERSE_LOG_2 = 1.4426950408889634
    INVERSE_LOG_2_TAIL = 2.0355273740931033e-17
    INVERSE_LOG_10 = 0.4342944819032518
    LOG10_OF_2 = 0.3010299956639812
    LOG10_OF_2_HEAD = 0.30102999566361177
    LOG10_OF_2_TAIL = 3.694239077158931e-13
    # Upper halves of doubles: 1, 800, 512, and where the logarithm's table starts, near the root of a half.
    UNIT_HALF = 0x3ff0_0000
    BEYOND_RANGE_HALF = 0x4089_0000
    LARGE_HALF = 0x4080_0000
    FIRST_HALF = 0x3fe6_b000

    # For each i: 2**(i / STEPS), and its relative error.
    def self.exp_table = @exp_table || make_exp_table

    def self.make_exp_table
      table = Bytes.make(STEPS * 16)
      factor = Precise.exp(Precise.log_of_two / STEPS)
      power = Precise.one
      STEPS.times do |index|
        rounded = Precise.from_float(Precise.to_float(power))
        Precise.store(table, 2 * index, rounded)
        Precise.store(table, (2 * index) + 1, Precise.divide(power - rounded, rounded))
        power = Precise.multiply(power, factor)
      end
      @exp_table = table
    end

    # For each interval: an inverse of its middle, so short that multiplying by it and taking away one
    # is exact, and the head and tail of minus its logarithm.
    def self.log_table = @log_table || make_log_table

    def self.make_log_table
      table = Bytes.make(STEPS * 24)
      STEPS.times do |index|
        middle = Risc.box(Risc.join_halves((Risc.untag(index) << 13) + FIRST_HALF + 0x1000, Risc.word(0)))
        bits = middle < 1.0 ? 7 : 8
        inverse = ((1 << bits) / middle).round << (Precise::BITS - bits)
        Precise.store(table, 3 * index, inverse)
        Precise.store_pair(table, (3 * index) + 1, -Precise.log(inverse), 32)
      end
      @log_table = table
    end

    signature %i[double], :double, inline: true
    def self.exp(x) = exp_sum(x, 0.0)

    # exp(x + tail), for a tail that is far smaller than a step.
    signature %i[double double], :double
    def self.exp_sum(x, tail)
      large = Floats.top(x) >= LARGE_HALF
      return x < 0.0 ? Risc.double(0.0) : x * Floats.infinity if large && !(Risc.abs(x) < 800.0)

      shifted = (x * STEPS_PER_UNIT) + Floats::ROUNDER
      steps = Floats.rounded_word(shifted)
      count = shifted - Floats::ROUNDER
      r = (x - (count * STEP_HEAD)) + (tail - (count * STEP_TAIL))
      table = exp_table
      index = (steps & 127) << 1
      series = (((((r * 0.008333333333333333) + 0.041666666666666664) * r) + 0.16666666666666666) * r) + 0.5
      power = Risc.load_double(table, index)
      excess = power * (r + (Risc.load_double(table, index + 1) + (r * r * series)))
      return scale_sum(power, excess, steps >> 7) if large

      power += excess
      Risc.join_halves(Risc.high_half(power) + (steps >> 7 << 20), Risc.low_half(power))
    end

    # (head + tail) * 2**count. Adding one first makes a subnormal result round only once.
    signature %i[double double word], :double
    def self.scale_sum(head, tail, count)
      result = Floats.scale(head + tail, count)
      return result if result >= Float::MIN

      head = Floats.scale(head, count + 1022)
      tail = Floats.scale(tail, count + 1022)
      sum = head + 1.0
      (sum + (Risc.double(1.0) - sum + head + tail) - 1.0) * Float::MIN
    end

    # Whether a double is positive, finite and not subnormal.
    signature %i[double], :value, inline: true
    def self.ordinary?(x) = Risc.below?(Risc.high_half(x) - Floats::HIDDEN_BIT, Risc.word(0x7fe0_0000))

    # The upper half of a positive double counted from the table's start, as if none were subnormal.
    signature %i[double], :word, inline: true
    def self.position(x)
      return Risc.high_half(x) - FIRST_HALF if ordinary?(x)

      Risc.high_half(x * Floats.power_of_two(54)) - FIRST_HALF - 0x360_0000
    end

    # The r for which x = 2**k * (1 + r) / inverse. It is exact, and below 0.006.
    signature %i[double word double], :double, inline: true
    def self.log_argument(x, position, inverse)
      x *= Floats.power_of_two(54) unless ordinary?(x)
      fraction = Risc.join_halves((position & Floats::FRACTION_MASK) + FIRST_HALF, Risc.low_half(x))
      head = Floats.head(fraction)
      ((head * inverse) - 1.0) + ((fraction - head) * inverse)
    end

    # The logarithm of zero, infinity, NaN or a negative number.
    signature %i[double], :double
    def self.odd_log(x)
      return -Floats.infinity if Floats.zero?(x)

      x < 0.0 ? Floats.nan : x
    end

    signature %i[double], :value, inline: true
    def self.has_log?(x) = ordinary?(x) || (x > 0.0 && Floats.finite?(x))

    signature %i[double], :double
    def self.log(x)
      return odd_log(x) unless has_log?(x)

      table = log_table
      place = position(x)
      index = ((place >> 13) & 127) * 3
      r = log_argument(x, place, Risc.load_double(table, index))
      twos = Risc.to_double(place >> 20)
      known = (twos * LOG_2_HEAD) + Risc.load_double(table, index + 1)
      head = known + r
      tail = known - head + r + ((twos * LOG_2_TAIL) + Risc.load_double(table, index + 2))
      series = (((((r * -0.125) + 0.14285714285714285) * r) - 0.16666666666666666) * r) + 0.2
      series = (((((series * r) - 0.25) * r) + 0.3333333333333333) * r) - 0.5
      head + (tail + (r * r * series))
    end

    # log(x) * (factor + factor_tail), computed to 68 bits; or the exponential of that.
    signature %i[double double double value], :double
    def self.log_product(x, factor, factor_tail, exponential)
      table = log_table
      place = position(x)
      index = ((place >> 13) & 127) * 3
      r = log_argument(x, place, Risc.load_double(table, index))
      twos = Risc.to_double(place >> 20)
      known = (twos * LOG_2_HEAD) + Risc.load_double(table, index + 1)
      first = known + r
      r_head = Floats.head(r)
      square = r_head * r_head * -0.5
      second = first + square
      series = (((((r * -0.1) + 0.1111111111111111) * r) - 0.125) * r) + 0.14285714285714285
      series = (((((((series * r) - 0.16666666666666666) * r) + 0.2) * r) - 0.25) * r) + 0.3333333333333333
      tail = (known - first + r) + (first - second + square) + ((r_head - r) * (r + r_head) * 0.5)
      tail += (twos * LOG_2_TAIL) + Risc.load_double(table, index + 2) + (r * r * r * series)
      head = Floats.head(second + tail)
      tail += second - head
      factor_head = Floats.head(factor)
      tail = (tail * factor) + (head * (factor - factor_head + factor_tail))
      head *= factor_head
      exponential ? exp_sum(head, tail) : head + tail
    end

    signature %i[double], :double
    def self.log2(x) = has_log?(x) ? log_product(x, INVERSE_LOG_2, INVERSE_LOG_2_TAIL, false) : odd_log(x)

    # This rounds where glibc does, to give its results.
    signature %i[double], :double
    def self.log10(x)
      return odd_log(x) unless has_log?(x)

      count = Floats.exponent(x)
      count -= 1 if count > 0
      twos = Risc.to_double(count)
      (twos * LOG10_OF_2_TAIL) + (log(Floats.scale(x, -count)) * INVERSE_LOG_10) + (twos * LOG10_OF_2_HEAD)
    end

    # C's `pow`.
    signature %i[double double], :double
    def self.power(base, exponent)
      return odd_power(base, exponent) unless ordinary?(base) && Floats.modest?(exponent)

      if Risc.low_half(exponent) == 0
        return base * base if Risc.high_half(exponent) == 0x4000_0000
        return Risc.sqrt(base) if Risc.high_half(exponent) == 0x3fe0_0000
      end
      # The logarithm's magnitude is at least this, so a large power may be out of range for sure.
      if Floats.top(exponent) >= LARGE_HALF
        least = Risc.high_half(base) < UNIT_HALF ? base - 1.0 : (base - 1.0) / base
        least *= exponent
        return Floats.signed?(least) ? Risc.double(0.0) : Floats.infinity if Floats.top(least) >= BEYOND_RANGE_HALF
      end
      log_product(base, exponent, 0.0, true)
    end

    signature %i[double double], :double
    def self.odd_power(base, exponent)
      return Risc.double(1.0) if Floats.zero?(exponent) || base == 1.0
      return base + exponent if Floats.nan?(base) || Floats.nan?(exponent)

      if Floats.signed?(base)
        return Floats.nan if Floats.truncate(exponent) != exponent && has_log?(-base)

        magnitude = power(-base, exponent)
        return Floats.truncate(exponent) == exponent && Floats.odd?(exponent) ? -magnitude : magnitude
      end
      return log_product(base, exponent, 0.0, true) if has_log?(base) && Risc.abs(exponent) < 1e20

      Risc.same?(base < 1.0, exponent < 0.0) ? Floats.infinity : Risc.double(0.0)
    end

    # The root of the sum of the squares, with a step of Newton's method that cancels little (Borges, 2019).
    signature %i[double double], :double
    def self.hypot(x, y)
      return Floats.infinity if Floats.infinite?(x) || Floats.infinite?(y)

      x = Risc.abs(x)
      y = Risc.abs(y)
      return hypot(y, x) if x < y
      if Floats.zero?(y) || !Floats.finite?(x) || Floats.nan?(y) || Floats.top(x) - Floats.top(y) > 0x360_0000
        return x + y
      end

      unless Risc.below?(Floats.top(x) - 0x3000_0000, Risc.word(0x2000_0000))
        count = Floats.exponent(x)
        return Floats.scale(hypot(Floats.scale(x, -count), Floats.scale(y, -count)), count)
      end
      root = Risc.sqrt((x * x) + (y * y))
      if root <= y + y
        gap = root - y
        excess = (x * (gap + gap - x)) + ((gap - ((x - y) * 2.0)) * gap)
      else
        gap = root - x
        excess = ((gap + gap) * (x - (y + y))) + ((((gap * 4.0) - y) * y) + (gap * gap))
      end
      root - (excess / (root + root))
    end

    # CRuby follows the C library's cube root with a step of Newton's method, which shows in the last bit.
    signature %i[double], :double
    def self.cube_root(x)
      return x unless has_log?(Risc.abs(x))

      root = Floats.with_sign(log_product(Risc.abs(x), 0.3333333333333333, 1.850371707708594e-17, true), x)
      ((root * 2.0) + (x / root / root)) / 3.0
    end
  end
end
