# frozen_string_literal: true

module Parfait
  # `erf` and `erfc` of raw doubles, from Taylor's series around the nearest sixteenth. Each series is
  # made when first needed. The one for `erfc` is of its logarithm, which keeps tiny results exact.
  module ErrorFunction
    TERMS = 13
    # In sixteenths: beyond these, erf is one and erfc is zero.
    ERF_NODES = 96
    ERFC_NODES = 440

    signature %i[double], :double
    def self.erf(x)
      size = Risc.abs(x)
      return Floats.nan?(x) ? x : Floats.with_sign(1.0, x) unless size < 6.0
      return x * 1.1283791670955126 if size < 1e-290

      Floats.with_sign(evaluate(size, :erf, 0.0), x)
    end

    signature %i[double], :double
    def self.erfc(x)
      return x if Floats.nan?(x)
      return x > -6.0 ? evaluate(-x, :erf, 1.0) : Risc.double(2.0) if x < 0.0

      x < 27.5 ? evaluate(x, :erfc, 0.0) : Risc.double(0.0)
    end

    signature %i[double value double], :double
    def self.evaluate(x, function, offset)
      node = Risc.truncate((x * 16.0) + 0.5)
      terms = Risc.same?(function, :erf) ? erf_terms(Risc.tag(node)) : erfc_terms(Risc.tag(node))
      h = x - (Risc.to_double(node) * 0.0625)
      series = Risc.double(0.0)
      index = Risc.word(TERMS + 1)
      while index > 3
        series = (series + Risc.load_double(terms, index)) * h
        index -= 1
      end
      known = Risc.load_double(terms, 0) + offset
      linear = Risc.load_double(terms, 2) * Floats.head(h)
      head = known + linear
      tail = known - head + linear + Risc.load_double(terms, 1) + (Risc.load_double(terms, 2) * (h - Floats.head(h)))
      tail += (Risc.load_double(terms, 3) + series) * h
      sum = head + tail
      Risc.same?(function, :erf) ? sum : Powers.exp_sum(sum, head - sum + tail)
    end

    # The value and the slope, each as a head and a tail, and then the other coefficients. `slopes` is
    # the series of the derivative.
    def self.pack(value, slopes)
      terms = Bytes.make((TERMS + 2) * 8)
      Precise.store_pair(terms, 0, value, 40)
      Precise.store_split(terms, 2, slopes._at(0), 26)
      1.upto(TERMS - 2) { |degree| Precise.store(terms, degree + 3, slopes._at(degree) / (degree + 1)) }
      terms
    end

    # The derivative g of erf has g' = -2 x g.
    def self.erf_terms(node)
      (@erf_terms ||= Array.new(ERF_NODES + 1))[node] ||= begin
        slopes = [slope(node)]
        (TERMS - 2).times { |degree| slopes << (-twice_x_times(slopes, node, degree) / (degree + 1)) }
        pack(precise_erf(node), slopes)
      end
    end

    # The derivative u of log erfc has u' = -u**2 - 2 x u.
    def self.erfc_terms(node)
      (@erfc_terms ||= Array.new(ERFC_NODES + 1))[node] ||= begin
        slopes = [node < 48 ? -Precise.divide(slope(node), Precise.one - precise_erf(node)) : far_slope(node)]
        (TERMS - 2).times do |degree|
          square = 0
          0.upto(degree) { |part| square += Precise.multiply(slopes._at(part), slopes._at(degree - part)) }
          slopes << (-(square + twice_x_times(slopes, node, degree)) / (degree + 1))
        end
        pack(Precise.log(Precise.divide(slope(0), -slopes._at(0))) - square_of(node), slopes)
      end
    end

    # One coefficient of 2 x times a series around the node.
    def self.twice_x_times(series, node, degree)
      (series._at(degree) * node / 8) + (degree > 0 ? 2 * series._at(degree - 1) : 0)
    end

    def self.square_of(node) = (node * node) << (Precise::BITS - 8)

    # 2 exp(-x**2) / sqrt(pi)
    def self.slope(node)
      root = Integers.square_root(Precise.pi << Precise::BITS)
      Precise.divide(2 * Precise.one, Precise.multiply(root, Precise.exp(square_of(node))))
    end

    # The slope times x + 2 x**3 / 3 + 4 x**5 / 15 + ...
    def self.precise_erf(node)
      term = node << (Precise::BITS - 4)
      sum = 0
      odd = 1
      while term > 0
        sum += term
        odd += 2
        term = term * (node * node) / (128 * odd)
      end
      Precise.multiply(slope(node), sum)
    end

    # The derivative of log erfc, by Laplace's continued fraction.
    def self.far_slope(node)
      x = node << (Precise::BITS - 4)
      fraction = x
      80.downto(1) { |depth| fraction = x + Precise.divide(depth << (Precise::BITS - 1), fraction) }
      -2 * fraction
    end
  end
end
