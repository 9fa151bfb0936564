# frozen_string_literal: true

module Psych
  # A document as a tree. A Mapping's children are its keys and values in turn.
  module Nodes
    class Node
      include Enumerable

      attr_accessor :children, :tag, :anchor, :style, :start_line, :start_column

      def initialize(children = [], tag = nil)
        @children = children
        @tag = tag
      end

      def each(&block)
        return to_enum unless block

        children&.each { |child| child.each(&block) }
        yield self
      end

      def to_ruby(**options) = Constructor.new(**options).build(self)
      alias transform to_ruby

      def alias? = is_a?(Alias)
      def document? = is_a?(Document)
      def mapping? = is_a?(Mapping)
      def scalar? = is_a?(Scalar)
      def sequence? = is_a?(Sequence)
      def stream? = is_a?(Stream)
    end

    class Stream < Node
      def to_yaml = children.map { |document| Emitter.new({}).document(document.root) }.join
    end

    class Document < Node
      def root = children.first
    end

    class Sequence < Node
      BLOCK = 1
      FLOW = 2
    end

    class Mapping < Node
      BLOCK = 1
      FLOW = 2
    end

    class Alias < Node
      def initialize(anchor)
        super(nil)
        @anchor = anchor
      end
    end

    class Scalar < Node
      PLAIN = 1
      SINGLE_QUOTED = 2
      DOUBLE_QUOTED = 3
      LITERAL = 4
      FOLDED = 5

      attr_accessor :value

      def initialize(value, tag = nil, style = PLAIN)
        super(nil, tag)
        @value = value
        @style = style
      end

      def plain = tag.nil? && style == PLAIN
      def quoted = tag.nil? && style != PLAIN
    end
  end
end
