# frozen_string_literal: true

module Parfait
  # The hyperbolic functions of raw doubles, and `expm1` and `log1p` beneath them.
  #
  # glibc computes these with formulas that are up to two units off in the last place. Programs print
  # what CRuby gets from it, so the same formulas are used here, rounding at the same steps.
  module Hyperbolic
    # Upper halves of doubles.
    NEGLIGIBLE = 0x3c90_0000
    TINY = 0x3e30_0000
    HALF_LOG_2 = 0x3fd6_2e42
    ONE = 0x3ff0_0000
    THREE_HALVES_LOG_2 = 0x3ff0_a2b2
    TWENTY_TWO = 0x4036_0000
    HUGE = 0x41b0_0000
    ROOT_2_FRACTION = 0x6_a09e
    LOG_OF_MAX = 709.782712893384

    # With x = k log 2 + r, and r coth(r / 2) as a polynomial that is interpolated at Chebyshev's nodes.
    signature %i[double], :double
    def self.expm1(x)
      top = Floats.top(x)
      return x if top < NEGLIGIBLE
      return Powers.exp(x) - 1.0 if top >= TWENTY_TWO && !(x > -38.0 && x < 709.0)

      twos = Risc.word(0)
      lost = Risc.double(0.0)
      if top > HALF_LOG_2
        twos = Floats.signed?(x) ? Risc.word(-1) : Risc.word(1)
        twos = Risc.truncate((x * Powers::INVERSE_LOG_2) + Floats.with_sign(0.5, x)) if top >= THREE_HALVES_LOG_2
        head = x - (Risc.to_double(twos) * Powers::LOG_2_HEAD)
        tail = Risc.to_double(twos) * Powers::LOG_2_TAIL
        x = head - tail
        lost = head - x - tail
      end
      half = x * 0.5
      z = x * half
      z2 = z * z
      series = (z * -0.03333333333333332) + 1.0 + (z2 * ((z * -7.936507763455969e-05) + 0.001587301587288591))
      series += z2 * z2 * ((z * -2.013762724533672e-07) + 4.008256661466082e-06)
      t = Risc.double(3.0) - (series * half)
      error = z * ((series - t) / (Risc.double(6.0) - (x * t)))
      twos == 0 ? x - ((x * error) - z) : restore(x, (x * (error - lost)) - lost - z, twos)
    end

    # 2**twos * (1 + r - error) - 1, in the order that loses least.
    signature %i[double double word], :double, inline: true
    def self.restore(r, error, twos)
      return ((r - error) * 0.5) - 0.5 if twos == -1
      return r < -0.25 ? (error - (r + 0.5)) * -2.0 : ((r - error) * 2.0) + 1.0 if twos == 1

      power = Floats.power_of_two(twos)
      return ((Risc.double(1.0) - (error - r)) * power) - 1.0 if twos < 0 || twos > 56
      return (Risc.double(1.0) - Floats.power_of_two(-twos) - (error - r)) * power if twos < 20

      (r - (error + Floats.power_of_two(-twos)) + 1.0) * power
    end

    signature %i[double], :double
    def self.log1p(x)
      return Powers.odd_log(x + 1.0) unless x > -1.0 && Floats.finite?(x)
      return x - (x * x * 0.5) if Floats.top(x) < 0x3e20_0000
      if Floats.top(x) < (Floats.signed?(x) ? Risc.word(0x3fd2_bec3) : Risc.word(0x3fda_827a))
        return log_near_one(x, 0, 0.0)
      end

      sum = x + 1.0
      twos = (Floats.top(sum) >> 20) - Floats::BIAS
      lost = (twos > 0 ? Risc.double(1.0) - (sum - x) : x - (sum - 1.0)) / sum
      twos += 1 if (Floats.top(sum) & Floats::FRACTION_MASK) >= ROOT_2_FRACTION
      log_near_one(Floats.scale(sum, -twos) - 1.0, twos, lost)
    end

    # log(2**twos * (1 + f)) + lost, from the series of 2 atanh(f / (2 + f)), interpolated likewise.
    signature %i[double word double], :double
    def self.log_near_one(f, twos, lost)
      half_square = f * 0.5 * f
      s = f / (f + 2.0)
      z = s * s
      z2 = z * z
      series = (z * 0.666666666666667) + (z2 * ((z * 0.28571428626001427) + 0.3999999999989945))
      series += z2 * z2 * ((z * 0.18182889433757515) + 0.22222211130560726)
      series += z2 * z2 * z2 * ((z * 0.14616576421644387) + 0.15331711346672997)
      rest = s * (half_square + series)
      return f - (half_square - rest) if twos == 0

      count = Risc.to_double(twos)
      (count * Powers::LOG_2_HEAD) - (half_square - (rest + ((count * Powers::LOG_2_TAIL) + lost)) - f)
    end

    signature %i[double], :double
    def self.sinh(x)
      top = Floats.top(x)
      return x if top < TINY
      return Floats.with_sign(half_exp(Risc.abs(x)), x) if top >= TWENTY_TWO

      t = expm1(Risc.abs(x))
      Floats.with_sign(0.5, x) * (top < ONE ? t + t - (t * t / (t + 1.0)) : t + (t / (t + 1.0)))
    end

    signature %i[double], :double
    def self.cosh(x)
      x = Risc.abs(x)
      return half_exp(x) if Floats.top(x) >= TWENTY_TWO

      if Floats.top(x) <= HALF_LOG_2
        t = expm1(x)
        return (t * t / ((t + 1.0) * 2.0)) + 1.0
      end
      t = Powers.exp(x)
      (t * 0.5) + (Risc.double(0.5) / t)
    end

    signature %i[double], :double
    def self.half_exp(x)
      return Powers.exp(x) * 0.5 if x < LOG_OF_MAX

      root = Powers.exp(x * 0.5)
      root * 0.5 * root
    end

    signature %i[double], :double
    def self.tanh(x)
      top = Floats.top(x)
      return Floats.nan?(x) ? x : Floats.with_sign(1.0, x) if top >= TWENTY_TWO

      t = expm1(Risc.abs(x) * (top < ONE ? Risc.double(-2.0) : Risc.double(2.0)))
      Floats.with_sign(top < ONE ? -t / (t + 2.0) : Risc.double(1.0) - (Risc.double(2.0) / (t + 2.0)), x)
    end

    signature %i[double], :double
    def self.asinh(x)
      return x if Floats.top(x) < TINY
      return -asinh(-x) if Floats.signed?(x)
      return Powers.log(x) + Powers::LOG_2 if Floats.top(x) > HUGE

      root = Risc.sqrt((x * x) + 1.0)
      return Powers.log(x + x + (Risc.double(1.0) / (root + x))) if Floats.top(x) > 0x4000_0000

      log1p(x + (x * x / (root + 1.0)))
    end

    signature %i[double], :double
    def self.acosh(x)
      return Powers.log(x) + Powers::LOG_2 if Floats.top(x) >= HUGE
      return Powers.log(x + x - (Risc.double(1.0) / (x + Risc.sqrt((x * x) - 1.0)))) if x > 2.0

      t = x - 1.0
      log1p(t + Risc.sqrt(t + t + (t * t)))
    end

    signature %i[double], :double
    def self.atanh(x)
      return x if Floats.top(x) < TINY

      size = Risc.abs(x)
      twice = size + size
      gap = Risc.double(1.0) - size
      Floats.with_sign(log1p(size < 0.5 ? twice + (twice * size / gap) : twice / gap) * 0.5, x)
    end
  end
end
