# frozen_string_literal: true

require_relative "date"
require_relative "strscan"

# YAML 1.1. Text becomes nodes in Parser and objects in Constructor; objects become nodes in Representer and text in
# Emitter.
module Psych
  VERSION = "5.3.1"

  class Exception < RuntimeError; end
  class BadAlias < Exception; end

  class AliasesNotEnabled < BadAlias
    def initialize
      super("Alias parsing was not enabled. To enable it, pass `aliases: true` to `Psych::load` or `Psych::safe_load`.")
    end
  end

  class AnchorNotDefined < BadAlias
    def initialize(anchor) = super("An alias referenced an unknown anchor: #{anchor}")
  end

  class DisallowedClass < Exception
    def initialize(action, name) = super("Tried to #{action} unspecified class: #{name}")
  end

  class SyntaxError < Exception
    attr_reader :file, :line, :column, :offset, :problem, :context

    def initialize(file, line, column, offset, problem, context)
      @file = file
      @line = line
      @column = column
      @offset = offset
      @problem = problem
      @context = context
      super("(#{file || "<unknown>"}): #{[problem, context].compact.join(" ")} at line #{line} column #{column}")
    end
  end

  class Set < Hash; end
  class Omap < Hash; end

  class << self
    attr_writer :load_tags, :dump_tags

    def load_tags = @load_tags ||= {}
    def dump_tags = @dump_tags ||= {}

    def add_tag(tag, klass)
      load_tags[tag] = klass.name
      dump_tags[klass] = tag
    end

    def parse(yaml, filename: nil) = Parser.new(yaml, filename).to_enum(:each_document).first || false
    def parse_file(path, fallback: false) = parse(read(path), filename: path) || fallback

    def parse_stream(yaml, filename: nil, &block)
      parser = Parser.new(yaml, filename)
      block ? parser.each_document(&block) : Nodes::Stream.new(parser.to_enum(:each_document).to_a)
    end

    def unsafe_load(yaml, filename: nil, fallback: false, **options)
      (document = parse(yaml, filename:)) ? document.to_ruby(**options) : fallback
    end

    def safe_load(yaml, permitted_classes: [], aliases: false, fallback: nil, **options)
      unsafe_load(yaml, permitted_classes:, aliases:, fallback:, **options)
    end

    def load(yaml, permitted_classes: [Symbol], **options) = safe_load(yaml, permitted_classes:, **options)
    def load_file(path, **options) = load(read(path), filename: path, **options)
    def safe_load_file(path, **options) = safe_load(read(path), filename: path, **options)
    def unsafe_load_file(path, **options) = unsafe_load(read(path), filename: path, **options)

    def load_stream(yaml, filename: nil, fallback: [], **options)
      objects = []
      parse_stream(yaml, filename:) do |document|
        object = document.to_ruby(**options)
        block_given? ? yield(object) : objects << object
      end
      objects.empty? && !block_given? ? fallback : objects
    end

    def safe_load_stream(yaml, permitted_classes: [], aliases: false, **options, &)
      load_stream(yaml, permitted_classes:, aliases:, **options, &)
    end

    def dump(object, io = nil, options = {})
      return dump(object, nil, io) if io.is_a?(Hash)

      text = Emitter.new(options).document(Representer.new(options).node(object))
      io ? io.write(text) && io : text
    end

    def safe_dump(object, io = nil, options = {})
      if io.is_a?(Hash)
        safe_dump(object, nil, io)
      else
        dump(object, io, { permitted_classes: [], aliases: false, **options })
      end
    end

    def dump_stream(*objects) = objects.map { |object| dump(object) }.join

    private

    def read(path) = File.read(path, mode: "r:bom|utf-8")
  end
end

class Object
  def self.yaml_tag(tag) = Psych.add_tag(tag, self)
  def to_yaml(options = {}) = Psych.dump(self, options)
end

require_relative "psych/nodes"
require_relative "psych/parser"
require_relative "psych/scalar_reading"
require_relative "psych/scalars"
require_relative "psych/coder"
require_relative "psych/constructor"
require_relative "psych/representer"
require_relative "psych/emitter"
