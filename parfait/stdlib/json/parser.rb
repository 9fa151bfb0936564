# frozen_string_literal: true

module JSON
  # The options and errors of one document. `Parfait::JsonReader` reads it, and calls the private methods here.
  class Parser
    NO_OPTIONS = {}.freeze
    private_constant :NO_OPTIONS

    def self.parse(source, options) = new(source, options).parse

    attr_reader :source

    def initialize(source, options = nil)
      @source = as_utf8(Parfait::Convert.to_str(source))
      @options = options || NO_OPTIONS
      return unless options && options[:symbolize_names] && options[:create_additions]

      raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
    end

    def parse
      return Parfait::JsonReader.read(self, @source, 100, false, false, false) if @options.empty?

      adjusts = %i[object_class array_class create_additions on_load freeze].any? { |name| @options[name] }
      most_depth = Parfait::Convert.to_long(@options.fetch(:max_nesting, 100) || 0)
      Parfait::JsonReader.read(self, @source, most_depth, @options[:symbolize_names], adjusts, @options[:decimal_class])
    end

    private

    def as_utf8(source)
      return source if source.encoding == Encoding::UTF_8

      source.encoding == Encoding::BINARY ? source.dup.force_encoding(Encoding::UTF_8) : source.encode(Encoding::UTF_8)
    end

    def option(name) = @options[name]
    def refuse_depth(depth) = raise(NestingError, "nesting of #{depth} is too deep")

    def note_duplicate(key, at)
      refuse("duplicate key #{key.to_s.inspect}", at) if @options[:allow_duplicate_key] == false
    end

    def after_comments(at)
      while (byte = @source.getbyte(at)) == 47 || byte == 32 || byte == 10 || byte == 13 || byte == 9
        at = byte == 47 ? after_comment(at) : at + 1
      end
      at
    end

    def after_comment(at)
      kind = @source.getbyte(at + 1)
      refuse("unexpected token %s", at) unless kind == 47 || kind == 42
      stop = (@bytes ||= @source.b).byteindex(kind == 47 ? "\n" : "*/", at + 2)
      refuse("unexpected end of input, expected closing '*/'", at) if kind == 42 && !stop
      kind == 42 ? stop + 2 : stop || @source.bytesize
    end

    def decimal(text)
      klass = @options[:decimal_class]
      return klass.try_convert(text) if klass.respond_to?(:try_convert)
      return klass.new(text) if klass.respond_to?(:new)

      case klass.name
      when "BigDecimal" then BigDecimal(text)
      when "Rational" then Rational(text)
      when "Float" then Float(text)
      else raise NotImplementedError, "solder cannot use #{klass} as a decimal_class"
      end
    end

    def adjusted(value)
      if value.is_a?(Hash)
        name = @options[:create_additions] && value[JSON.create_id]
        klass = name && Parfait::Bridge.class_named(name)
        if @options[:object_class]
          value = value.each_with_object(@options[:object_class].new) { |(key, part), all| all[key] = part }
        end
        value = klass.json_create(value) if klass.respond_to?(:json_create)
      elsif value.is_a?(Array) && @options[:array_class]
        value = value.each_with_object(@options[:array_class].new) { |part, all| all << part }
      end
      value = @options[:on_load].call(value) if @options[:on_load]
      @options[:freeze] ? value.freeze : value
    end

    # "%s" stands for the text at the place.
    def refuse(complaint, at)
      before = @source.byteslice(0, at).b
      line = before.count("\n") + 1
      column = at - (before.rindex("\n") || -1)
      word = @source.byteslice(at, 32).scrub("").each_char.take_while { |char| !"\0\t\n\r ".include?(char) }
      shown = at >= @source.bytesize ? "EOF" : "'#{word.join}'"
      error = ParserError.new("#{complaint.sub("%s") { shown }} at line #{line} column #{column}")
      error.instance_variable_set(:@line, line)
      error.instance_variable_set(:@column, column)
      raise error
    end
  end
end
