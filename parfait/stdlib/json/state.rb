# frozen_string_literal: true

module JSON
  # The options and the depth of one generation, which is what `to_json` methods hand on.
  class State
    OPTIONS = %i[indent space space_before object_nl array_nl as_json allow_nan ascii_only max_nesting script_safe
                 strict depth buffer_initial_length].freeze
    private_constant :OPTIONS

    def self.from_state(options) = options.is_a?(State) ? options : new(options)
    def self.generate(object, options, io) = new(options).generate(object, io)

    attr_accessor :indent, :space, :space_before, :object_nl, :array_nl, :as_json, :max_nesting, :script_safe, :strict,
                  :depth, :buffer_initial_length
    attr_writer :allow_nan, :ascii_only

    def initialize(options = nil)
      @indent = @space = @space_before = @object_nl = @array_nl = ""
      @as_json = @allow_nan = @ascii_only = @script_safe = @strict = false
      @max_nesting = 100
      @depth = 0
      @buffer_initial_length = 1024
      configure(options) if options
    end

    def configure(options)
      options.to_h.each do |name, value|
        name = name == :escape_slash ? :script_safe : name.to_sym
        self[name] = value || (name == :max_nesting && 0) || (self[name].is_a?(String) && "") if OPTIONS.include?(name)
      end
      self
    end
    alias merge configure

    def allow_nan? = @allow_nan
    def ascii_only? = @ascii_only
    def script_safe? = @script_safe
    def strict? = @strict
    def check_circular? = @max_nesting != 0
    def [](name) = instance_variable_get(:"@#{name}")

    def []=(name, value)
      instance_variable_set(:"@#{name}", value)
    end

    def to_h = OPTIONS.to_h { |name| [name, self[name]] }
    alias to_hash to_h

    def generate(object, io = nil)
      text = text_of(object, false)
      io&.write(text)
      io || text
    end

    # For the `to_json` of a core class, which a subclass's own reaches by `super`.
    def generate_core(object) = text_of(object, true)

    private

    # `Parfait::JsonWriter` writes the core classes themselves, and calls the methods below.
    def text_of(object, as_core)
      depth = @depth
      most_depth = Parfait::Convert.to_long(@max_nesting || 0)
      Parfait::JsonWriter.text_of(self, object, as_core, depth, most_depth, layout, @ascii_only || @script_safe)
    ensure
      @depth = depth
    end

    def layout
      return nil if @indent.empty? && @space.empty? && @space_before.empty? && @object_nl.empty? && @array_nl.empty?

      [@indent, "#{@space_before}:#{@space}", @object_nl, @array_nl].map { |text| Parfait::Convert.to_str(text) }
    end

    def text_of_other(object, depth, converted: false)
      return float_text(object) if object.is_a?(Float)
      return object.json if object.is_a?(Fragment)

      @depth = depth
      return object.to_json(self) unless @strict
      return generate_core(object.name) if object.is_a?(Symbol)
      raise GeneratorError.new("#{object} not allowed in JSON", object) if converted || !@as_json

      case (plain = @as_json.call(object, false))
      when String, Integer, Float, Hash, Array, nil, true, false then generate_core(plain)
      else text_of_other(plain, depth, converted: true)
      end
    end

    def float_text(float)
      raise GeneratorError.new("#{float} not allowed in JSON", float) unless float.finite? || @allow_nan

      extreme_float(float.to_s)
    end

    # The json library turns to an exponent at other sizes than Float#to_s does, and writes it differently.
    def extreme_float(text)
      mantissa, exponent = text.split("e")
      return text unless exponent || text.end_with?(".0")

      sign = "-" if text.start_with?("-")
      digits = mantissa.delete("-.").rstrip("0")
      exponent = exponent ? exponent.to_i : 15
      return "#{sign}0.#{"0" * (-1 - exponent)}#{digits}" if exponent.between?(-9, -1)

      "#{sign}#{digits[0]}#{".#{digits[1..]}" if digits.size > 1}e#{"+" if exponent > 0}#{exponent}"
    end

    def refuse_depth(depth)
      raise NestingError, "nesting of #{depth} is too deep. Did you try to serialize objects with circular references?"
    end

    # For a character that may need an escape, and has no short one but the slash.
    def spelling_of(code)
      return @script_safe ? "\\/" : "/" if code == 47
      return spelling_of(0xd7c0 + (code >> 10)) + spelling_of(0xdc00 + (code & 0x3ff)) if code > 0xffff && @ascii_only

      escaped = code < 32 || @ascii_only || code == 0x2028 || code == 0x2029
      escaped ? "\\u#{code.to_s(16).rjust(4, "0")}" : code.chr(Encoding::UTF_8)
    end

    def as_utf8(string)
      text = string.encoding == Encoding::BINARY ? string.dup.force_encoding(Encoding::UTF_8) : string
      unless text.encoding == Encoding::UTF_8 && (text.equal?(string) || text.valid_encoding?)
        text = string.encode(Encoding::UTF_8)
      end
      raise GeneratorError.new("source sequence is illegal/malformed utf-8", string) unless text.valid_encoding?

      Parfait::Convert.to_str(text)
    rescue EncodingError => e
      raise GeneratorError.new(e.message, string)
    end
  end
end
