# frozen_string_literal: true

module Parfait
  # The binary search of Array#bsearch and Range#bsearch.
  module Bisection
    # The least Integer in `low...high` for which the block is true, or any for which it is zero.
    def self.search(low, high, rounding)
      found = nil
      while low < high
        middle = middle_of(low + high - 1, rounding, low <= 0 && high >= 0)
        verdict = yield middle
        side = side_of(verdict)
        return middle if side == 0

        found = middle if Risc.same?(verdict, true)
        side < 0 ? high = middle : low = middle + 1
      end
      found
    end

    # Which zero is found depends on how the middle is rounded, which in CRuby is :up for an Array, :down for a Range
    # of bignums, and for other Ranges :inward, that is down unless the part spans zero.
    def self.middle_of(sum, rounding, spans_zero)
      up = Risc.same?(rounding, :up) || (Risc.same?(rounding, :inward) && spans_zero && sum < 0)
      (up ? sum + 1 : sum) / 2
    end

    # Negative if the search goes on below the value judged, and positive if above.
    def self.side_of(verdict)
      return -1 if Risc.same?(verdict, true)
      return 1 unless verdict
      return Comparison.order(verdict, 0) if Numeric === verdict

      raise TypeError, "wrong argument type #{Objects.class_of(verdict)} (must be numeric, true, false or nil)"
    end

    # Floats are in the same order as their bits, so they are searched by that rank.
    def self.rank_of(float)
      magnitude = Risc.abs(Risc.unbox(float))
      rank = Integers.from_unsigned_halves(Risc.high_half(magnitude), Risc.low_half(magnitude))
      float < 0.0 ? -rank : rank
    end

    def self.float_at(rank)
      magnitude = rank.abs
      float = Risc.box(Risc.join_halves(Integers.to_word(magnitude >> 32), Integers.to_word(magnitude & 0xffff_ffff)))
      rank < 0 ? -float : float
    end
  end
end
