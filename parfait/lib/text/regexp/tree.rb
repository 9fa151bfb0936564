# frozen_string_literal: true

module Parfait
  # A parsed regular expression. Options such as `i` and `m` have been spelled out in its nodes.
  #
  # `leading(follow)` is the mask of the characters that can come first, given the mask of those that can come after the
  # node. A mask has a bit for each ASCII character and one for all others. It says nothing about the end of the text.
  module Pattern
    ANYTHING = -1
    NON_ASCII = 128

    class Node
      # The parser notes a Footprint where the tree does not show it.
      slots :footprint

      def parts = []
      def shortest = 0
      def leading(_follow) = ANYTHING

      # How many characters every match has, or nil.
      def fixed_length = nil

      # Whether it is a look-ahead or an atomic group with a group inside, which a memo cannot skip.
      def hides_captures?
        (Atomic === self || (Lookaround === self && (!_behind || _inverted))) && contains? { |part| Group === part }
      end

      def captures? = Group === self || (!(Lookaround === self) && parts.any?(&:captures?))
      def contains?(&test) = yield(self) || parts.any? { |part| part.contains?(&test) }
    end

    # Characters that stand for themselves.
    class Text < Node
      slots :codes

      def initialize(codes) = @codes = codes
      def shortest = @codes.size
      def fixed_length = @codes.size
      def leading(_follow) = 1 << (@codes._at(0) < NON_ASCII ? @codes._at(0) : NON_ASCII)
    end

    # One character of a CharSet.
    class OneOf < Node
      slots :char_set, :is_dot

      def initialize(char_set) = @char_set = char_set
      def shortest = 1
      def fixed_length = 1
      def leading(_follow) = @char_set.mask
    end

    class Sequence < Node
      slots :steps

      def initialize(steps) = @steps = steps
      def parts = @steps
      def shortest = @steps.sum(&:shortest)
      def fixed_length = (lengths = @steps.map(&:fixed_length)).all? ? lengths.sum : nil

      def leading(follow)
        index = @steps.index { |step| step.shortest > 0 } || (@steps.size - 1)
        index.downto(0) { |place| follow = @steps._at(place).leading(follow) }
        follow
      end
    end

    class Alternation < Node
      slots :branches

      def initialize(branches) = @branches = branches
      def parts = @branches
      def shortest = @branches.map(&:shortest).min
      def fixed_length = (lengths = @branches.map(&:fixed_length).uniq).size == 1 ? lengths._at(0) : nil
      def leading(follow) = @branches.inject(0) { |mask, branch| mask | branch.leading(follow) }
    end

    # A class that ignores case, and then the letters that some of its members fold to, as `[ß]` matches "ss".
    class FoldedClass < Alternation
      # Whether a run of the class alone can match each of the other branches.
      slots :self_contained
    end

    # A node around one other.
    class Wrapper < Node
      slots :inner

      def initialize(inner) = @inner = inner
      def parts = [@inner]
      def shortest = @inner.shortest
      def fixed_length = @inner.fixed_length
      def leading(follow) = @inner.leading(follow)
    end

    class Repeat < Wrapper
      # most is nil if there is no limit.
      slots :fewest, :most, :greedy

      def initialize(inner, fewest, most, greedy)
        super(inner)
        @fewest = fewest
        @most = most
        @greedy = greedy
      end

      def optional_rounds = Repeat.new(@inner, 0, @most && (@most - @fewest), @greedy)
      def shortest = @fewest == 0 ? 0 : @inner.shortest * @fewest
      def fixed_length = @fewest == @most && (length = @inner.fixed_length) ? length * @fewest : nil
      def leading(follow) = @fewest == 0 ? @inner.leading(follow) | follow : @inner.leading(follow)
    end

    class Group < Wrapper
      # called says that some `\g` names it.
      slots :group_number, :called

      def initialize(inner, number)
        super(inner)
        @group_number = number
      end
    end

    class Atomic < Wrapper
    end

    # `(?~…)`: any text with no match of the inner node in it.
    class Absence < Wrapper
      def shortest = 0
      def fixed_length = nil
      def leading(_follow) = ANYTHING
    end

    class Lookaround < Wrapper
      slots :behind, :inverted

      def initialize(inner, behind, inverted)
        super(inner)
        @behind = behind
        @inverted = inverted
      end

      def shortest = 0
      def fixed_length = 0
      def leading(follow) = @behind || @inverted ? follow : follow & @inner.leading(ANYTHING)
    end

    # Steps back over characters, at the start of each branch of a look-behind.
    class Retreat < Node
      slots :distance

      def initialize(distance) = @distance = distance
    end

    # :text_start, :line_start, :text_end, :last_line_end, :line_end, :search_start, :keep, or, with the CharSet of word
    # characters, :boundary or :no_boundary.
    class Anchor < Node
      slots :anchor_kind, :word_set

      def initialize(kind, word_set = nil)
        @anchor_kind = kind
        @word_set = word_set
      end

      def fixed_length = 0

      def leading(follow)
        return 0 if @anchor_kind == :text_end

        @anchor_kind == :line_end || @anchor_kind == :last_line_end ? follow & (1 << 10) : follow
      end
    end

    # Several groups may have the name that it gives.
    class BackReference < Node
      slots :referred, :caseless

      def initialize(referred, caseless)
        @referred = referred
        @caseless = caseless
      end
    end

    class Conditional < Node
      slots :tested, :when_set, :when_unset

      def initialize(tested, when_set, when_unset)
        @tested = tested
        @when_set = when_set
        @when_unset = when_unset
      end

      def parts = [@when_set, @when_unset]
    end

    # `\g<…>`. Its callee is a name or a number until the whole pattern has been read, and then a Group.
    class Call < Node
      slots :callee, :entered

      def initialize(callee) = @callee = callee
      def shortest = visit(0, &:shortest)
      def fixed_length = visit(nil, &:fixed_length)

      # Yields the callee, unless that is already being looked at from here.
      def visit(when_recursive)
        return when_recursive if @entered || !(Group === @callee)

        @entered = true
        result = yield @callee
        @entered = false
        result
      end
    end

    # Finds the groups whose calls of themselves could never end.
    module Recursions
      def self.endless?(group) = first?(group._inner, group) || always?(group._inner, group)

      # Whether a node can enter the group before it takes a character.
      def self.first?(node, group)
        return true if Risc.same?(node, group)
        return node.visit(false) { |callee| first?(callee, group) } if Call === node
        return false if Repeat === node && node._most == 0

        node.parts.each do |part|
          return true if first?(part, group)
          break if Sequence === node && part.shortest > 0
        end
        false
      end

      def self.always?(node, group)
        return true if Risc.same?(node, group)

        case node
        when Call then node.visit(false) { |callee| always?(callee, group) }
        when Alternation, Conditional then node.parts.all? { |part| always?(part, group) }
        when Repeat then node._fewest > 0 && always?(node._inner, group)
        else node.parts.any? { |part| always?(part, group) }
        end
      end
    end
  end
end
