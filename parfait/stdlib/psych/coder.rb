# frozen_string_literal: true

module Psych
  # What an object's `encode_with` fills and its `init_with` reads.
  class Coder
    attr_accessor :tag, :style, :implicit
    attr_reader :type, :scalar, :seq, :object

    def initialize(tag)
      @tag = tag
      @type = :map
      @map = {}
      @seq = []
    end

    def scalar=(value)
      @type = :scalar
      @scalar = value
    end

    def seq=(list)
      @type = :seq
      @seq = list
    end

    def map=(map)
      @type = :map
      @map = map
    end

    def map(tag = @tag, style = @style)
      @tag = tag
      @style = style
      yield self if block_given?
      @map
    end

    def [](key) = map[key]

    def []=(key, value)
      @type = :map
      @map[key] = value
    end
    alias add []=

    def represent_scalar(tag, value)
      @tag = tag
      self.scalar = value
    end

    def represent_seq(tag, list)
      @tag = tag
      self.seq = list
    end

    def represent_map(tag, map)
      @tag = tag
      self.map = map
    end

    def represent_object(tag, object)
      @tag = tag
      @type = :object
      @object = object
    end
  end
end
