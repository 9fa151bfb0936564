# frozen_string_literal: true

module JSON
  # The options and the depth of one generation, which is what `to_json` methods hand on.
  class State
    SHORT_ESCAPES =
      { 8 => "\\b", 9 => "\\t", 10 => "\\n", 12 => "\\f", 13 => "\\r", 34 => '\\"', 47 => "\\/", 92 => "\\\\" }.freeze
    OPTIONS = %i[indent space space_before object_nl array_nl as_json allow_nan ascii_only max_nesting script_safe
                 strict depth buffer_initial_length].freeze
    private_constant :SHORT_ESCAPES, :OPTIONS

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
      text = writing { |out| write(out, object) }
      io&.write(text)
      io || text
    end

    # For the `to_json` of a core class, which a subclass's own reaches by `super`.
    def generate_core(object)
      writing do |out|
        case object
        when Hash then write_hash(out, object)
        when Array then write_array(out, object)
        when String then write_string(out, object)
        else write(out, object)
        end
      end
    end

    private

    def writing
      depth = @depth
      yield out = +""
      out
    ensure
      @depth = depth
    end

    # Only the core classes themselves are written without asking their `to_json`.
    def write(out, object)
      case object
      when String then object.instance_of?(String) ? write_string(out, object) : write_other(out, object)
      when Integer then out << object.to_s
      when Hash then object.instance_of?(Hash) ? write_hash(out, object) : write_other(out, object)
      when Array then object.instance_of?(Array) ? write_array(out, object) : write_other(out, object)
      when Float then write_float(out, object)
      when nil then out << "null"
      when true then out << "true"
      when false then out << "false"
      else write_other(out, object)
      end
    end

    def write_other(out, object, converted: false)
      return out << object.json if object.is_a?(Fragment)
      return out << object.to_json(self) unless @strict
      return write_string(out, object.name) if object.is_a?(Symbol)
      raise GeneratorError.new("#{object} not allowed in JSON", object) if converted || !@as_json

      case (plain = @as_json.call(object, false))
      when String, Integer, Float, Hash, Array, nil, true, false then out << generate_core(plain)
      else write_other(out, plain, converted: true)
      end
    end

    def write_float(out, float)
      raise GeneratorError.new("#{float} not allowed in JSON", float) unless float.finite? || @allow_nan

      size = float.abs
      out << (size < 1e15 && (size >= 1e-4 || size == 0) ? float.to_s : extreme_float(float.to_s))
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

    def descend
      @depth += 1
      return unless @depth > @max_nesting && @max_nesting != 0

      raise NestingError, "nesting of #{@depth} is too deep. Did you try to serialize objects with circular references?"
    end

    def break_line(out, newline)
      out << newline unless newline.empty?
      @depth.times { out << @indent } unless @indent.empty?
    end

    def write_array(out, array)
      descend
      out << "["
      index = 0
      while index < array.size
        out << "," if index != 0
        break_line(out, @array_nl)
        write(out, array[index])
        index += 1
      end
      @depth -= 1
      break_line(out, @array_nl) unless index == 0 || @array_nl.empty?
      out << "]"
    end

    def write_hash(out, hash)
      descend
      out << "{"
      first = true
      colon = @space.empty? && @space_before.empty? ? ":" : "#{@space_before}:#{@space}"
      hash.each_pair do |key, value|
        out << "," unless first
        first = false
        break_line(out, @object_nl)
        write_string(out, key.is_a?(Symbol) ? key.name : key.to_s)
        write(out << colon, value)
      end
      @depth -= 1
      break_line(out, @object_nl) unless first || @object_nl.empty?
      out << "}"
    end

    def write_string(out, string)
      string = as_utf8(string) unless string.ascii_only?
      out << '"'
      @ascii_only || @script_safe ? write_guarded(out, string) : write_escaped(out, string)
      out << '"'
    end

    def write_escaped(out, string)
      kept = at = 0
      while (byte = string.getbyte(at))
        if byte < 32 || byte == 34 || byte == 92
          out << string.byteslice(kept, at - kept) << escape(byte)
          kept = at + 1
        end
        at += 1
      end
      out << (kept == 0 ? string : string.byteslice(kept, at - kept))
    end

    def write_guarded(out, string)
      string.each_codepoint do |code|
        unsafe = @script_safe && (code == 47 || code == 0x2028 || code == 0x2029)
        out << (unsafe || code < 32 || code == 34 || code == 92 || (@ascii_only && code > 127) ? escape(code) : code)
      end
    end

    def escape(code)
      return escape(0xd7c0 + (code >> 10)) + escape(0xdc00 + (code & 0x3ff)) if code > 0xffff

      SHORT_ESCAPES[code] || "\\u#{code.to_s(16).rjust(4, "0")}"
    end

    def as_utf8(string)
      text = string.encoding == Encoding::BINARY ? string.dup.force_encoding(Encoding::UTF_8) : string
      unless text.encoding == Encoding::UTF_8 && (text.equal?(string) || text.valid_encoding?)
        text = string.encode(Encoding::UTF_8)
      end
      text.valid_encoding? ? text : raise(GeneratorError.new("source sequence is illegal/malformed utf-8", string))
    rescue EncodingError => e
      raise GeneratorError.new(e.message, string)
    end
  end
end
