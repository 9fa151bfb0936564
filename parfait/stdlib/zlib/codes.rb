# frozen_string_literal: true

module Zlib
  # The alphabets of RFC 1951, and Huffman codes for them.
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

  # The widths of the best code for some counts. Ties fall as they do in zlib, whose heap this therefore follows.
  class CodeBuilder
    def initialize(counts, limit)
      @counts = counts.dup
      @symbols = counts.size
      @limit = limit
    end

    def widths
      @heap = [0]
      @symbols.times { |symbol| @heap << symbol if @counts[symbol] > 0 }
      pad while @heap.size < 3
      @depths = Array.new(@symbols, 0)
      @parents = []
      @order = []
      ((@heap.size - 1) / 2).downto(1) { |index| sink(index) }
      join_least while @heap.size > 2
      limited(depths)
    end

    private

    # A code must have two symbols.
    def pad
      highest = @heap.drop(1).max || -1
      @heap << (highest < 2 ? highest + 1 : 0)
      @counts[@heap.last] = 1
    end

    def before?(one, other)
      @counts[one] < @counts[other] || (@counts[one] == @counts[other] && @depths[one] <= @depths[other])
    end

    def sink(index)
      node = @heap[index]
      while (child = index * 2) < @heap.size
        child += 1 if child + 1 < @heap.size && before?(@heap[child + 1], @heap[child])
        break if before?(node, @heap[child])

        @heap[index] = @heap[child]
        index = child
      end
      @heap[index] = node
    end

    def join_least
      one = @heap[1]
      @heap[1] = @heap.pop
      sink(1)
      other = @heap[1]
      @order << one << other
      @heap[1] = @parents[one] = @parents[other] = @counts.size
      @counts << (@counts[one] + @counts[other])
      @depths << ([@depths[one], @depths[other]].max + 1)
      sink(1)
    end

    def depths
      widths = Array.new(@counts.size, 0)
      @overflow = 0
      @order.reverse_each do |node|
        @overflow += 1 if widths[@parents[node]] == @limit
        widths[node] = [widths[@parents[node]] + 1, @limit].min
      end
      widths.first(@symbols)
    end

    # Makes room for the leaves that were too deep by moving shallower ones down, then deals the widths out again.
    def limited(widths)
      return widths if @overflow.zero?

      tally = Array.new(@limit + 1) { |width| widths.count(width) }
      ((@overflow + 1) / 2).times do
        width = (@limit - 1).downto(1).find { |shorter| tally[shorter] > 0 }
        tally[width] -= 1
        tally[width + 1] += 2
        tally[@limit] -= 1
      end
      leaves = @order.select { |node| node < @symbols }
      @limit.downto(1) { |width| leaves.shift(tally[width]).each { |leaf| widths[leaf] = width } }
      widths
    end
  end
  private_constant :Codes, :CodeBuilder
end
