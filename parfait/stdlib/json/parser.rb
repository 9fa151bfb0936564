# frozen_string_literal: true

module JSON
  # Reads one document, byte by byte. Each `read_` method starts at `@at`, and leaves it after what it read.
  class Parser
    ESCAPES = { 34 => 34, 47 => 47, 92 => 92, 98 => 8, 102 => 12, 110 => 10, 114 => 13, 116 => 9 }.freeze
    NO_OPTIONS = {}.freeze
    # Keys repeat, so recent ones are kept under a code of their bytes, and found again without making a String.
    KEY_SLOTS = 256
    private_constant :ESCAPES, :NO_OPTIONS, :KEY_SLOTS

    def self.parse(source, options) = new(source, options).parse

    attr_reader :source

    def initialize(source, options = nil)
      @source = as_utf8(SolderBridge.text(source))
      @options = options || NO_OPTIONS
      @most_depth = @options.fetch(:max_nesting, 100) || 0
      @symbolizes = @options[:symbolize_names]
      @decimal_class = @options[:decimal_class]
      @adjusts = options && %i[object_class array_class create_additions on_load freeze].any? { |name| options[name] }
      return unless @symbolizes && @options[:create_additions]

      raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
    end

    def parse
      @at = 0
      @keys = Array.new(@source.bytesize > 1024 ? KEY_SLOTS * 2 : 0)
      value = read_value(0)
      refuse("unexpected token at end of stream %s") if next_sign
      value
    end

    private

    def as_utf8(source)
      return source if source.encoding == Encoding::UTF_8

      source.encoding == Encoding::BINARY ? source.dup.force_encoding(Encoding::UTF_8) : source.encode(Encoding::UTF_8)
    end

    # The next byte that is not space or comment, which is not passed.
    def next_sign
      byte = @source.getbyte(@at)
      byte && byte > 47 ? byte : skip_blanks(byte)
    end

    def skip_blanks(byte)
      while byte == 32 || byte == 10 || byte == 13 || byte == 9 || (byte == 47 && skip_comment)
        byte = @source.getbyte(@at += 1)
      end
      byte
    end

    # Stops on the comment's last byte.
    def skip_comment
      kind = @source.getbyte(@at + 1)
      refuse("unexpected token %s") unless kind == 47 || kind == 42
      stop = @source.byteindex(kind == 47 ? "\n" : "*/", @at + 2)
      refuse("unexpected end of input, expected closing '*/'") if kind == 42 && !stop
      @at = kind == 42 ? stop + 1 : stop || (@source.bytesize - 1)
    end

    def read_value(depth)
      byte = next_sign
      value = if byte == 34 then read_string
              elsif byte == 123 then read_object(depth + 1)
              elsif byte == 91 then read_array(depth + 1)
              elsif byte && byte <= 57 && (byte >= 48 || byte == 45) then read_number(byte)
              else read_word(byte)
              end
      @adjusts ? adjusted(value) : value
    end

    def read_word(byte)
      case byte
      when 116 then word("true", true)
      when 102 then word("false", false)
      when 110 then word("null", nil)
      when 78 then odd_number("NaN", NaN)
      when 73 then odd_number("Infinity", Infinity)
      when nil then refuse("unexpected end of input")
      else refuse("unexpected character: %s")
      end
    end

    def word(spelling, value)
      index = 1
      index += 1 while index < spelling.bytesize && @source.getbyte(@at + index) == spelling.getbyte(index)
      refuse("unexpected token %s") if index < spelling.bytesize
      @at += index
      value
    end

    def odd_number(spelling, value) = @options[:allow_nan] ? word(spelling, value) : refuse("unexpected token %s")

    def enter(depth)
      raise NestingError, "nesting of #{depth} is too deep" if depth > @most_depth && @most_depth != 0

      @at += 1
    end

    # Passes a comma, and says whether an element follows.
    def more?(closer)
      return false unless next_sign == 44

      @at += 1
      !(next_sign == closer && @options[:allow_trailing_comma])
    end

    def read_array(depth)
      enter(depth)
      array = []
      more = next_sign != 93
      while more
        array << read_value(depth)
        more = more?(93)
      end
      refuse("expected ',' or ']' after array value") unless next_sign == 93
      @at += 1
      array
    end

    def read_object(depth)
      enter(depth)
      object = {}
      more = next_sign != 125
      while more
        refuse("expected object key, got#{":" unless object.empty?} %s") unless next_sign == 34
        key = read_key
        refuse("expected ':' after object key") unless next_sign == 58
        @at += 1
        size = object.size
        object[key] = read_value(depth)
        refuse("duplicate key #{key.to_s.inspect}") if object.size == size && @options[:allow_duplicate_key] == false
        more = more?(125)
      end
      refuse("expected ',' or '}' after object value, got: %s") unless next_sign == 125
      @at += 1
      object
    end

    def read_key
      return as_key(read_string) if @keys.empty?

      source = @source
      at = start = @at + 1
      code = 0
      while (byte = source.getbyte(at)) && byte != 34 && byte != 92 && byte >= 32
        code = ((code * 31) + byte) & 0xffff
        at += 1
      end
      return as_key(read_string) unless byte == 34

      @at = at + 1
      known_key((code % KEY_SLOTS) * 2, start, at - start)
    end

    def known_key(slot, start, length)
      text = @keys[slot]
      if text && text.bytesize == length
        index = 0
        index += 1 while index < length && text.getbyte(index) == @source.getbyte(start + index)
        return @keys[slot + 1] if index == length
      end
      @keys[slot + 1] = as_key(@keys[slot] = @source.byteslice(start, length))
    end

    def as_key(text)
      key = @symbolizes ? text.to_sym : text.freeze
      @adjusts ? adjusted(key) : key
    end

    def read_string
      start = @at + 1
      stop = plain_stop(start)
      string = @source.byteslice(start, stop - start)
      until (byte = @source.getbyte(stop)) == 34
        refuse("unexpected end of input, expected closing \"", stop) unless byte
        start = byte == 92 ? read_escape(string, stop + 1) : read_control(string, stop)
        stop = plain_stop(start)
        string << @source.byteslice(start, stop - start)
      end
      @at = stop + 1
      string
    end

    def plain_stop(at)
      source = @source
      while (byte = source.getbyte(at)) && byte != 34 && byte != 92 && byte >= 32
        at += 1
      end
      at
    end

    def read_control(string, at)
      refuse("invalid ASCII control character in string: %s", at) unless @options[:allow_control_characters]
      string << @source.getbyte(at)
      at + 1
    end

    # Gives the place after the escape.
    def read_escape(string, at)
      byte = @source.getbyte(at)
      return read_code(string, at + 1) if byte == 117
      return at if byte.nil? || byte < 32

      string << (ESCAPES[byte] || refuse("invalid escape character in string: %s", at - 1))
      at + 1
    end

    def read_code(string, at)
      code = hexadecimal(at)
      if code & 0xfc00 == 0xd800
        refuse("incomplete surrogate pair at %s", at - 2) unless @source.byteslice(at + 4, 2) == "\\u"
        low = hexadecimal(at + 6)
        refuse("invalid surrogate pair at %s", at - 2) unless low & 0xfc00 == 0xdc00
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff)
        at += 6
      end
      string << (code & 0x1ff800 == 0xd800 ? [code].pack("U") : code)
      at + 4
    end

    def hexadecimal(at)
      digits = @source.byteslice(at, 4).b
      digits.count("0-9a-fA-F") == 4 ? digits.hex : refuse("incomplete unicode character escape sequence at %s", at - 2)
    end

    def read_number(first)
      start = @at
      return odd_number("-Infinity", MinusInfinity) if first == 45 && @source.getbyte(start + 1) == 73

      at = digits = first == 45 ? start + 1 : start
      value = 0
      while (byte = @source.getbyte(at)) && byte >= 48 && byte <= 57
        value = (value * 10) + byte - 48 if at - digits < 9
        at += 1
      end
      refuse("invalid number: %s") if at == digits || (at > digits + 1 && @source.getbyte(digits) == 48)
      return read_float(start, at) if byte == 46 || byte == 101 || byte == 69

      @at = at
      return @source.byteslice(start, at - start).to_i if at - digits > 9

      first == 45 ? -value : value
    end

    def read_float(start, at)
      at = digits_stop(at + 1) if @source.getbyte(at) == 46
      byte = @source.getbyte(at)
      if byte == 101 || byte == 69
        sign = @source.getbyte(at + 1)
        at = digits_stop(sign == 43 || sign == 45 ? at + 2 : at + 1)
      end
      @at = at
      text = @source.byteslice(start, at - start)
      @decimal_class ? decimal(text) : text.to_f
    end

    def digits_stop(start)
      at = start
      while (byte = @source.getbyte(at)) && byte >= 48 && byte <= 57
        at += 1
      end
      at == start ? refuse("invalid number: %s") : at
    end

    def decimal(text)
      return @decimal_class.try_convert(text) if @decimal_class.respond_to?(:try_convert)

      @decimal_class.respond_to?(:new) ? @decimal_class.new(text) : Kernel.__send__(@decimal_class.name, text)
    end

    def adjusted(value)
      if value.is_a?(Hash)
        name = @options[:create_additions] && value[JSON.create_id]
        klass = name && Object.const_get(name)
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
    def refuse(complaint, at = @at)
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
