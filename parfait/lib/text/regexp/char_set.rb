# frozen_string_literal: true

module Parfait
  module Pattern
    # An immutable set of character codes, as the sorted codes at which membership changes.
    class CharSet
      LIMIT = 1 << 24

      slots :edges, :leading_mask

      def self.none = new([])
      def self.all = new([0, LIMIT])
      def self.all_but_newline = @all_but_newline ||= range(10, 10).complement
      def self.range(first, last) = new([first, last + 1])
      def self.of(codes) = codes.inject(none) { |set, code| set.union(range(code, code)) }

      def initialize(edges) = @edges = edges

      def holds?(code) = (@edges.bsearch_index { |edge| edge > code } || @edges._size).odd?
      def beyond_ascii? = @edges._size > 0 && @edges.last > NON_ASCII
      def all_beyond_ascii? = @edges.last == LIMIT && @edges._at(@edges._size - 2) <= NON_ASCII

      def lone_code = @edges._size == 2 && @edges._at(1) == @edges._at(0) + 1 ? @edges._at(0) : nil
      def union(other) = @edges._size == 0 ? other : combine(other, 1)
      def intersection(other) = combine(other, 2)

      def complement
        edges = @edges.first == 0 ? @edges.drop(1) : [0] + @edges
        edges.last == LIMIT ? edges.pop : edges._push(LIMIT)
        CharSet.new(edges)
      end

      def each_range
        index = 0
        while index < @edges._size
          yield @edges._at(index), @edges._at(index + 1)
          index += 2
        end
      end

      def mask
        @leading_mask ||= begin
          bits = beyond_ascii? ? 1 << NON_ASCII : 0
          each_range do |first, stop|
            break if first >= NON_ASCII

            bits |= (1 << (stop < NON_ASCII ? stop : NON_ASCII)) - (1 << first)
          end
          bits
        end
      end

      # The codes that are in at least `needed` of the two sets. An odd index lies inside a range.
      def combine(other, needed)
        theirs = other._edges
        edges = []
        mine_passed = theirs_passed = 0
        while mine_passed < @edges._size || theirs_passed < theirs._size
          next_mine = mine_passed < @edges._size ? @edges._at(mine_passed) : LIMIT + 1
          next_theirs = theirs_passed < theirs._size ? theirs._at(theirs_passed) : LIMIT + 1
          mine_passed += 1 if next_mine <= next_theirs
          theirs_passed += 1 if next_theirs <= next_mine
          inside = (mine_passed & 1) + (theirs_passed & 1) >= needed
          edges._push(next_mine < next_theirs ? next_mine : next_theirs) unless Risc.same?(inside, edges._size & 1 == 1)
        end
        CharSet.new(edges)
      end
    end
  end
end
