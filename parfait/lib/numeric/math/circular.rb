# frozen_string_literal: true

module Parfait
  # Sine, cosine and tangent of raw doubles, within 0.51 units in the last place.
  #
  # An angle is a whole number of steps, 256 to the turn, whose sine and cosine are in a table, and a
  # rest of at most half a step, which is kept as a head of 26 bits and a tail.
  module Circular
    TURN = 256
    QUARTER = 64
    # What to compute. The first two are also the steps to add to get there from the sine.
    SINE = 0
    COSINE = 64
    TANGENT = -1
    STEPS_PER_RADIAN = 40.74366543152521
    # A step in three parts. Multiples of the first two are exact for angles below MODERATE_HALF, 2**21, and below
    # LARGE_HALF, 2**32, if the count of steps is taken in two parts.
    STEP_HEAD = 0.024543692357838154
    STEP_MIDDLE = 2.4833210487962276e-10
    STEP_TAIL = 9.567553118338697e-19
    MODERATE_HALF = 0x4140_0000
    LARGE_HALF = 0x41f0_0000
    # Adding this rounds to a multiple of 2**26.
    COARSE_ROUNDER = Floats::ROUNDER * 67_108_864.0
    # Where the result is near zero, a rest below 2**-20 has lost too many bits, or below 2**-12 for the larger angles.
    CANCELLED_HALF = 0x3eb0_0000
    WIDELY_CANCELLED_HALF = 0x3f30_0000

    # What the table ends with: the latest angle, and what its sine and its cosine both need.
    LATEST = (TURN + QUARTER) * 3
    LATEST_STEPS = (LATEST + 4) * 8 / Risc::WORD_BYTES

    # For each step of a turn and a quarter: the sine's first 26 bits, its other bits, and all of it.
    def self.table = @table || make_table

    def self.make_table
      table = Bytes.make((LATEST + 5) * 8)
      sine = 0
      following = Precise.sin(Precise.pi / 128)
      factor = 2 * Precise.sin(Precise.pi * 63 / 128)
      (QUARTER + 1).times do |step|
        store_sine(table, step, step == QUARTER ? Precise.one : sine)
        previous = sine
        sine = following
        following = Precise.multiply(factor, sine) - previous
      end
      @table = table
    end

    def self.store_sine(table, step, sine)
      Precise.store_split(table, 3 * step, sine, 26)
      Precise.store(table, (3 * step) + 2, sine)
      3.times do |part|
        double = Risc.load_double(table, (3 * step) + part)
        Risc.store_double(table, (3 * (128 - step)) + part, double)
        Risc.store_double(table, (3 * (128 + step)) + part, -double)
        Risc.store_double(table, (3 * (TURN - step)) + part, -double)
        Risc.store_double(table, (3 * (TURN + step)) + part, double) if step < QUARTER
      end
    end

    signature %i[double word], :double
    def self.evaluate(x, function)
      return function == COSINE ? Risc.double(1.0) : x if Floats.top(x) < 0x3e40_0000
      return evaluate_exactly(Risc.box(x), function) if Floats.top(x) >= LARGE_HALF
      return from_latest(@table, function) if function != TANGENT && latest?(table, x)

      shifted = (x * STEPS_PER_RADIAN) + Floats::ROUNDER
      steps = Floats.rounded_word(shifted)
      count = shifted - Floats::ROUNDER
      if Floats.top(x) < MODERATE_HALF
        rest = x - (count * STEP_HEAD) - (count * STEP_MIDDLE)
        least = Risc.word(CANCELLED_HALF)
      else
        coarse = count + COARSE_ROUNDER - COARSE_ROUNDER
        fine = count - coarse
        rest = x - (coarse * STEP_HEAD) - (fine * STEP_HEAD) - (coarse * STEP_MIDDLE) - (fine * STEP_MIDDLE)
        least = Risc.word(WIDELY_CANCELLED_HALF)
      end
      if (steps & 63) == 0 && Floats.top(rest) < least && !Floats.zero?(count)
        return evaluate_exactly(Risc.box(x), function) if function == TANGENT || ((steps + function) & 127) == 0

        x = Risc.double(0.0)
      end
      head = Floats.head(rest)
      finish(x, steps, head, rest - head - (count * STEP_TAIL), function)
    end

    signature %i[value double], :value, inline: true
    def self.latest?(sines, x)
      Risc.load_u32(sines, 2 * LATEST) == Risc.low_half(x) &&
        Risc.load_u32(sines, (2 * LATEST) + 1) == Risc.high_half(x)
    end

    signature %i[value word], :double
    def self.evaluate_exactly(angle, function)
      return Floats.nan unless angle.finite?

      bits = Precise::BITS + Risc.tag(Floats.exponent(Risc.unbox(angle)))
      step = Precise.pi_to(bits - 7)
      pair = (Precise.from_float(angle, bits) + (step >> 1)).divmod(step)
      rest = (pair._at(1) - (step >> 1)) >> (bits - Precise::BITS)
      head = Floats.head(Risc.unbox(Precise.to_float(rest)))
      tail = Risc.unbox(Precise.to_float(rest - Precise.from_float(Risc.box(head))))
      finish(0.0, Integers.to_word(pair._at(0)), head, tail, function)
    end

    # `angle` is zero if the other of sine and cosine cannot be had from the same rest.
    signature %i[double word double double word], :double, inline: true
    def self.finish(angle, steps, head, tail, function)
      sines = table
      r = head + tail
      z = r * r
      sine_less_r = ((((z * -0.0001984126984126984) + 0.008333333333333333) * z) - 0.16666666666666666) * z * r
      Risc.store_double(sines, LATEST, angle)
      Risc.store_double(sines, LATEST + 1, head)
      Risc.store_double(sines, LATEST + 2, tail + sine_less_r)
      Risc.store_double(sines, LATEST + 3, ((((z * -0.001388888888888889) + 0.041666666666666664) * z) - 0.5) * z)
      Risc.store_word(sines, LATEST_STEPS, steps)
      function == TANGENT ? tangent(sines, steps) : from_latest(sines, function)
    end

    signature %i[value word], :double, inline: true
    def self.from_latest(sines, function)
      index = ((Risc.load_word(sines, LATEST_STEPS) + function) & 255) * 3
      leading(sines, index) + trailing(sines, index)
    end

    # sin(a + r) = sin a cos r + cos a sin r, as the sum of `leading` and `trailing`, for the latest rest.
    signature %i[value word], :double, inline: true
    def self.leading(sines, index)
      Risc.load_double(sines, index) + (Risc.load_double(sines, index + 192) * Risc.load_double(sines, LATEST + 1))
    end

    signature %i[value word], :double, inline: true
    def self.trailing(sines, index)
      head = Risc.load_double(sines, LATEST + 1)
      lost = Risc.load_double(sines, index) - leading(sines, index)
      lost += Risc.load_double(sines, index + 192) * head
      lost += Risc.load_double(sines, index + 1) + (Risc.load_double(sines, index + 193) * head)
      lost += Risc.load_double(sines, index + 194) * Risc.load_double(sines, LATEST + 2)
      lost + (Risc.load_double(sines, index + 2) * Risc.load_double(sines, LATEST + 3))
    end

    signature %i[value word], :double
    def self.tangent(sines, steps)
      index = (steps & 255) * 3
      sine = leading(sines, index)
      sine_tail = trailing(sines, index)
      index = ((steps + COSINE) & 255) * 3
      cosine = leading(sines, index)
      cosine_tail = trailing(sines, index)
      whole = cosine + cosine_tail
      guess = Floats.head((sine + sine_tail) / whole)
      short = Floats.head(whole)
      guess + ((sine - (guess * short) + sine_tail - (guess * (cosine - short + cosine_tail))) / whole)
    end
  end
end
