# frozen_string_literal: true

module Parfait
  # The binary search of Array#bsearch and Range#bsearch.
  module Bisection
    # The least Integer in `low...high` for which the block is true, or any for which it is zero.
    def self.search(low, high)
      found = nil
      while low < high
        middle = low + ((high - low) / 2)
        verdict = yield middle
        side = side_of(verdict)
        return middle if side == 0

        found = middle if Risc.same?(verdict, true)
        side < 0 ? high = middle : low = middle + 1
      end
      found
    end

    # Negative if the search goes on below the value judged, and positive if above.
    def self.side_of(verdict)
      return -1 if Risc.same?(verdict, true)
      return 1 unless verdict
      return Comparison.order(verdict, 0) if Numeric === verdict

      raise TypeError, "wrong argument type #{Objects.class_of(verdict)} (must be numeric, true, false or nil)"
    end
  end
end
