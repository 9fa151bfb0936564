# frozen_string_literal: true

module Parfait
  module Pattern
    # CRuby merges a repeat of a repeat, such as `(?:a?)+`, into one, and the result does not always match the same.
    module NestedRepeats
      # `?`, `*`, `+` and their lazy forms have the kinds 0 to 5.
      OPTIONAL = 0
      ANY = 1
      SOME = 2
      LAZY = 3
      # Rows are by the inner kind, and columns by the outer. A digit is the merged kind, "-" leaves the two as they
      # are, and "+" makes them `(?:x+)??`.
      MERGED = %w[01134- 111++1 112-+2 344344 444444 ---445].freeze

      def self.repeat(node, fewest, most, greedy)
        return node if fewest == 1 && most == 1

        inner = Repeat === node && kind(node._fewest, node._most, node._greedy)
        outer = inner && kind(fewest, most, greedy)
        if outer
          case (merged = MERGED._at(inner)._byte(outer))
          when 43 then return of_kind(of_kind(node._inner, SOME), LAZY + OPTIONAL)
          when 48..53 then return of_kind(node._inner, merged - 48)
          end
        elsif (inner == ANY || inner == SOME) && greedy && most && most > 1
          most = fewest == 0 ? 1 : fewest
        end
        Repeat.new(node, fewest, most, greedy)
      end

      def self.kind(fewest, most, greedy)
        return nil if most ? fewest != 0 || most != 1 : fewest > 1

        (most ? OPTIONAL : ANY + fewest) + (greedy ? 0 : LAZY)
      end

      def self.of_kind(node, kind)
        Repeat.new(node, kind % LAZY == SOME ? 1 : 0, kind % LAZY == OPTIONAL ? 1 : nil, kind < LAZY)
      end
    end
  end
end
