# frozen_string_literal: true

module Parfait
  module Pattern
    # How many bytes of CRuby's own bytecode a node takes.
    #
    # A match can depend on it. CRuby spells out the rounds of a small repeat, and those go on after one that took
    # nothing. A larger repeat becomes a loop, which stops there.
    module Footprint
      SPELLED_OUT = 50
      LONGEST_REPEATED_TEXT = 100
      JUMP = 5
      BITMAP = 32
      EMPTY_CHECK = 6
      COUNTER = 10
      GROUP = 6

      # Whether the rounds that a repeat counts are spelled out.
      def self.spelled_out?(repeat, size = of(repeat._inner))
        most = repeat._most or return size * repeat._fewest <= SPELLED_OUT

        most <= 1 || (repeat._greedy && (size + JUMP) * most <= SPELLED_OUT)
      end

      def self.of(node)
        return node._footprint if node._footprint

        inside = node.parts.sum { |part| of(part) }
        case node
        when Text then of_text(node._codes)
        when OneOf then of_set(node._char_set)
        when Sequence then inside + node.parts.each_cons(2).sum { |step, following| of_hints(step, following) }
        when Alternation then inside + (2 * JUMP * (node.parts.size - 1))
        when Repeat then of_repeat(node, inside)
        when Group then inside + GROUP + (node._called ? (2 * JUMP) + 1 : 0)
        when Atomic then inside + 2
        when Absence then inside + JUMP + 2
        when Lookaround then inside + (node._inverted ? JUMP - 1 : 0) + (node._behind ? 0 : 2)
        when Conditional then inside + (2 * JUMP) + 2
        when BackReference then node._caseless || node._referred._at(0) > 2 ? 3 : 1
        when Anchor then 1
        else JUMP
        end
      end

      def self.width(code) = 1 + [0x80, 0x800, 0x10000].count { |least| code >= least }

      # Each run of characters of one width is an instruction, which has a length unless it is short.
      def self.of_text(codes)
        codes.chunk { |code| width(code) }.sum do |width, run|
          (width * run.size) + ((width == 1 && run.size <= 5) || (width == 2 && run.size <= 3) ? 1 : JUMP)
        end
      end

      def self.of_caseless_text(codes) = codes.sum { |code| width(code) } + (codes.size == 1 ? 1 : JUMP)

      def self.of_set(set)
        set = set.complement if set.all_beyond_ascii?
        return 1 + BITMAP unless set.beyond_ascii?

        wide = set._edges.count { |edge| edge >= 0x80 }
        JUMP + (4 * (wide + 1)) + (wide == set._edges.size ? 0 : BITMAP)
      end

      def self.of_repeat(repeat, size)
        inner = repeat._inner
        fewest = repeat._fewest
        most = repeat._most
        return 1 + fewest if size == 1 && OneOf === inner && inner._is_dot && repeat._greedy && !most
        return of_repeated_text(repeat, size) if Text === inner && fewest > 1 && fewest <= LONGEST_REPEATED_TEXT

        round = size + (inner.shortest == 0 ? EMPTY_CHECK : 0)
        spelled = spelled_out?(repeat, size)
        return (spelled ? size * fewest : JUMP) + round + (2 * JUMP) if !most && (spelled || fewest <= 1)
        return round + COUNTER unless spelled

        (size * most) + ((most - fewest) * (repeat._greedy ? JUMP : 2 * JUMP))
      end

      def self.of_repeated_text(repeat, size)
        of_text(repeat._inner._codes * repeat._fewest) + of_repeat(repeat.optional_rounds, size)
      end

      # An endless repeat looks at the text that must come next, and gives nothing back if that could not help.
      def self.of_hints(step, following)
        step = step._inner while Group === step
        return 0 unless Repeat === step && step._greedy && !step._most && (head = head_of(following))

        simple = step._fewest <= 1 && (Text === step._inner || (OneOf === step._inner && !step._inner._is_dot))
        (Text === head ? 1 : 0) + (simple && step._inner.leading(0) & head.leading(0) == 0 ? 2 : 0)
      end

      def self.head_of(node)
        case node
        when Text then node
        when OneOf then node unless node._is_dot
        when Sequence, Group, Atomic then head_of(node.parts.first)
        when Repeat then head_of(node._inner) if node._fewest > 0
        when Lookaround then head_of(node._inner) unless node._behind || node._inverted
        end
      end
    end
  end
end
