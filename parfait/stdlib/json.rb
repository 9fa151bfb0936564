# frozen_string_literal: true

require_relative "json/parser"
require_relative "json/state"
require_relative "json/to_json"

# JavaScript Object Notation.
module JSON
  VERSION = "2.18.0"
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Infinity
  PRETTY = { indent: "  ", space: " ", object_nl: "\n", array_nl: "\n" }.freeze
  private_constant :PRETTY

  class JSONError < StandardError; end

  class ParserError < JSONError
    attr_reader :line, :column
  end

  class NestingError < ParserError; end

  class GeneratorError < JSONError
    attr_reader :invalid_object

    def initialize(message, invalid_object = nil)
      super(message)
      @invalid_object = invalid_object
    end
  end

  # Text that is JSON already.
  Fragment = Struct.new(:json) do
    def to_json(*) = json
  end

  # Options for both directions. The block turns other objects into ones that JSON has.
  class Coder
    def initialize(options = nil, &as_json)
      @options = { **(options || {}), strict: true, as_json: }
    end

    def dump(object, io = nil) = State.new(@options).generate(object, io)
    alias generate dump

    def load(source) = JSON.parse(source, @options)
    alias parse load

    def load_file(path) = load(File.read(path, encoding: Encoding::UTF_8))
  end

  # The names that the C extension gives these.
  module Ext
    Parser = JSON::Parser

    module Generator
      State = JSON::State
    end
  end

  class << self
    attr_writer :create_id

    def create_id = @create_id || "json_class"
    def [](object, options = nil) = object.respond_to?(:to_str) ? parse(object, options) : generate(object, options)
  end

  module_function

  def parse(source, options = nil) = Parser.new(source, options).parse
  def parse!(source, options = nil) = JSON.parse(source, { allow_nan: true, max_nesting: false, **(options || {}) })
  def load_file(path, options = nil) = JSON.parse(File.read(path, encoding: Encoding::UTF_8), options)
  def load_file!(path, options = nil) = JSON.parse!(File.read(path, encoding: Encoding::UTF_8), options)
  def generate(object, options = nil) = State.from_state(options).generate(object)
  def fast_generate(object, options = nil) = JSON.generate(object, { max_nesting: false, **options.to_h })

  def pretty_generate(object, options = nil)
    JSON.generate(object, options.is_a?(State) ? options : PRETTY.merge(options.to_h))
  end

  def dump(object, *arguments)
    options = arguments.last.is_a?(Hash) ? arguments.pop : {}
    io = arguments.first.respond_to?(:write) || arguments.first.nil? ? arguments.shift : nil
    State.new({ allow_nan: true, max_nesting: arguments.first, **options }).generate(object, io)
  rescue NestingError
    raise ArgumentError, "exceed depth limit"
  end

  def load(source, callback = nil, options = nil)
    options, callback = callback if callback.is_a?(Hash) && options.nil?
    options = { allow_nan: true, allow_blank: true, max_nesting: false, create_additions: true, **(options || {}) }
    options[:create_additions] &&= !options[:symbolize_names]
    source = source.read if !source.respond_to?(:to_str) && source.respond_to?(:read)
    source = "null" if options[:allow_blank] && (source.nil? || source.to_str.empty?)
    JSON.parse(source, callback ? options.merge(on_load: callback) : options)
  end

  alias unsafe_load load
  module_function :unsafe_load
end

module Kernel
  private

  def JSON(object, options = nil) = JSON[object, options]
end
