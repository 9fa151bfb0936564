# frozen_string_literal: true

module Zlib
  # The alphabets of RFC 1951.
  module Codes
    END_OF_BLOCK = 256
    LENGTH_BITS = [*(0..27).map { |code| [(code / 4) - 1, 0].max }, 0].freeze
    DISTANCE_BITS = (0..29).map { |code| [(code / 2) - 1, 0].max }.freeze
    # The order in which a block gives the widths of the code in which it gives its other widths.
    WIDTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15].freeze
    WIDTH_BITS = [*[0] * 16, 2, 3, 7].freeze
    FIXED_WIDTHS = (([8] * 144) + ([9] * 112) + ([7] * 24) + ([8] * 8)).freeze
    FIXED_DISTANCE_WIDTHS = ([5] * 32).freeze
  end
  private_constant :Codes
end
