# frozen_string_literal: true

class String
  def encode(to = Risc.unset, from = Encoding._numbered(@encoding), **options)
    if Risc.unset?(to)
      to = Encoding.default_internal || encoding
      options = { invalid: :replace, undef: :replace }.merge(options) if Encoding.default_internal
    end
    Transcoder.new(to, from, options).convert(self)
  end

  def encode!(...)
    Errors.check_frozen(self)
    _take_text(encode(...))
  end
end

class Encoding
  class CompatibilityError < EncodingError; end
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def error_char = _conversion_detail(2)
    def source_encoding = _conversion_detail(0)
    def destination_encoding = _conversion_detail(1)
    def source_encoding_name = source_encoding&.name
    def destination_encoding_name = destination_encoding&.name

    slots :unconverted

    def _conversion_detail(index) = @unconverted&._at(index)
  end

  class InvalidByteSequenceError < EncodingError
    def error_bytes = _sequence_detail(2)
    def readagain_bytes = _sequence_detail(3)
    def incomplete_input? = _sequence_detail(4)
    def source_encoding = _sequence_detail(0)
    def destination_encoding = _sequence_detail(1)
    def source_encoding_name = source_encoding&.name
    def destination_encoding_name = destination_encoding&.name

    slots :bad_sequence

    def _sequence_detail(index) = @bad_sequence&._at(index)
  end
end

module Parfait
  # One call of String#encode, or one Converter. Every conversion goes through Unicode, and its errors name UTF-8 as
  # that step.
  class Transcoder
    BYTE_ORDER_MARK = 0xfeff

    slots :from_number, :to_number, :replaces_invalid, :replaces_undefined, :replacement, :fallback, :xml, :newline,
          :converted

    def initialize(to, from, options)
      @to_number = number_of(to, from, to)
      @from_number = number_of(from, from, to)
      @replaces_invalid = replacing?(options[:invalid], "invalid byte sequence")
      @replaces_undefined = replacing?(options[:undef], "undefined character")
      @replacement = options[:replace].nil? ? nil : Convert.to_str(options[:replace])
      @replaces_undefined = true if @replacement && !@replaces_invalid
      @fallback = options[:fallback]
      @xml = choice(options, :xml, %i[text attr])
      @newline = choice(options, :newline, %i[universal crlf cr lf])
      @newline ||= (:universal if options[:universal_newline]) || (:crlf if options[:crlf_newline]) ||
                   (:cr if options[:cr_newline]) || (:lf if options[:lf_newline])
    end

    def number_of(encoding, from, to)
      return encoding._usable._number if Encoding === encoding

      found = Encoding._named(Convert.to_str(encoding))
      found ? found._number : not_found(from, to)
    end

    def not_found(from, to) = raise(Encoding::ConverterNotFoundError, "code converter not found (#{from} to #{to})")

    def replacing?(value, what)
      raise ArgumentError, "unknown value for #{what}" unless value.nil? || value == :replace

      !value.nil?
    end

    def choice(options, name, allowed)
      value = options[name]
      return value if value.nil? || allowed.include?(value)

      raise ArgumentError, "unexpected value for #{name} option#{": #{value}" if Symbol === value}"
    end

    def convert(string)
      source = string._unfrozen_copy._relabel(@from_number)
      same = @from_number == @to_number
      source = source.scrub(@replacement) if same && @replaces_invalid
      plain = same || (source._ascii? && Codec.ascii_compatible?(@to_number))
      return source._relabel(@to_number) if plain && !@xml && !@newline

      check_path unless plain
      source = source._rest(mark_bytes)._relabel(order_of(source)) if mark_bytes > 0 && source._bytesize > 0
      rewrite(source)._relabel(@to_number)
    end

    def check_path
      return if @from_number != @to_number && convertible?(@from_number) && convertible?(@to_number)

      not_found(Codec.name_of(@from_number), Codec.name_of(@to_number))
    end

    def convertible?(encoding) = encoding <= Codec::UTF_32 || Codec.japanese?(encoding) || Unicode.charset?(encoding)

    def marked?(encoding) = encoding == Codec::UTF_16 || encoding == Codec::UTF_32
    def big_endian_form(encoding) = encoding == Codec::UTF_16 ? Codec::UTF_16BE : Codec::UTF_32BE
    def mark_bytes = marked?(@from_number) ? Codec.unit(big_endian_form(@from_number)) : 0
    def writes_unicode? = Codec.unicode?(@to_number) || marked?(@to_number)

    # The encoding to read a text in. UTF-16 and UTF-32 are read in the order that their mark gives.
    def order_of(source)
      return @from_number unless marked?(@from_number)

      big = big_endian_form(@from_number)
      [big, big + 1].find { |order| source._bytes_at?(Codec.character(BYTE_ORDER_MARK, order), 0) } ||
        invalid_bytes(source._relabel(big), 0, 0)
    end

    def rewrite(source)
      open_output(source._bytesize)
      begin_text(source._bytesize > 0)
      at = 0
      quick = !@xml && Recoding.handles?(source._encoding, @converted._encoding)
      least = @newline ? 14 : 0
      at = step(source, at) while (at = quick ? Recoding.run(source, at, @converted, least) : at) < source._bytesize
      end_text
      @converted
    end

    def open_output(capacity)
      @converted = String._buffer(capacity, marked?(@to_number) ? big_endian_form(@to_number) : @to_number)
    end

    def begin_text(present)
      Codec.append(@converted, BYTE_ORDER_MARK) if present && marked?(@to_number)
      write_ascii("\"") if @xml == :attr
    end

    def end_text = (write_ascii("\"") if @xml == :attr)

    # Whether what becomes of the last bytes of a text would depend on any that follow.
    def needs_more?(source, at)
      return true if Codec.width(source, at) == at - source._bytesize

      merges_newlines? && source._ascii_at(at) == 13 && at + Codec.unit(source._encoding) == source._bytesize
    end

    def merges_newlines? = @newline == :universal || @newline == :lf

    # Converts one character and answers where the next starts.
    def step(source, at)
      width = Codec.width(source, at)
      code = width > 0 ? Codec.decode(source, at, width) : nil
      if code && code < 0x80
        write_plain(code, source._ascii_at(at + width))
      elsif @from_number == @to_number
        width = source._width(at)
        @converted._append_part(source, at, width)
      elsif code
        write_character(code) { source._part(at, width) }
      else
        @replaces_invalid ? write_replacement : invalid_bytes(source, at, width)
        width = source._broken_width(at, width)
      end
      at + width
    end

    def write_plain(code, following)
      if @xml && (entity = entity_for(code)) then write_ascii(entity)
      elsif code == 10 && @newline == :crlf then write_ascii("\r\n")
      elsif code == 10 && @newline == :cr then write_ascii("\r")
      elsif code == 13 && merges_newlines? then write_ascii(following == 10 ? "" : "\n")
      else Codec.append(@converted, code)
      end
    end

    def entity_for(code)
      case code
      when 38 then "&amp;"
      when 60 then "&lt;"
      when 62 then "&gt;"
      when 34 then "&quot;" if @xml == :attr
      when 39 then "&apos;" if @xml == :attr
      end
    end

    def write_ascii(text) = text.each_byte { |byte| Codec.append(@converted, byte) }

    # The block gives the character as a String.
    def write_character(code)
      unless Codec.unicode?(@from_number) || marked?(@from_number)
        code = to_unicode(code)
        return undefined(yield, nil) unless code
      end
      return Codec.append(@converted, code) if Codec.unicode?(@converted._encoding)

      native = from_unicode(code)
      return Codec.append(@converted, native) if native

      @replaces_undefined && !@xml ? write_replacement : undefined(Codec.character(code, Codec::UTF_8), code)
    end

    def to_unicode(code)
      return Japanese.to_unicode(@from_number, code) if Codec.japanese?(@from_number)

      Unicode.from_byte(@from_number, code) if Unicode.charset?(@from_number)
    end

    def from_unicode(code)
      return code if code < 0x80
      return Japanese.from_unicode(@to_number, code) if Codec.japanese?(@to_number)

      Unicode.to_byte(@to_number, code) if Unicode.charset?(@to_number)
    end

    def write_replacement
      return write_text(@replacement) if @replacement

      Codec.append(@converted, Codec.unicode?(@converted._encoding) ? 0xfffd : 63)
    end

    def write_text(text)
      text = text.encode(@converted.encoding) unless text._ascii? && !Codec.wide?(@converted._encoding)
      @converted._append_part(text, 0, text._bytesize)
    end

    # `code` is nil if the character has no place in Unicode.
    def undefined(char, code)
      return write_ascii(String._with_capacity(12)._append("&#x")._append_hex(code, 1)._append(";")) if @xml && code
      return write_replacement if @replaces_undefined

      substitute = @fallback && fall_back(char)
      return write_substitute(Convert.to_str(substitute)) unless substitute.nil?

      error = Encoding::UndefinedConversionError.new(undefined_message(char, code))
      error._unconverted = [char.encoding, Encoding._numbered(code ? @to_number : Codec::UTF_8), char]
      raise error
    end

    def fall_back(char)
      return @fallback.call(char) if Proc === @fallback || Method === @fallback

      Objects.responds?(@fallback, :[]) ? @fallback.__send__(:[], char) : nil
    end

    def write_substitute(text)
      write_text(text)
    rescue Encoding::UndefinedConversionError
      raise ArgumentError, "too big fallback string"
    end

    def undefined_message(char, code)
      shown = code ? String._with_capacity(8)._append("U+")._append_hex(code, 4) : char.b.dump
      path = [@from_number, Codec::UTF_8, @to_number].uniq.map { |number| converter_name(number) }
      names = [Codec.name_of(@from_number), Codec.name_of(@to_number)]
      return "#{shown} from #{names.first} to #{names.last}" if path == names

      "#{shown} to #{code ? path.last : "UTF-8"} in conversion from #{names.first} to #{path.drop(1).join(" to ")}"
    end

    def converter_name(number)
      name = Codec.name_of(number)
      name._starts_with?("Windows-") && !Codec.japanese?(number) ? name.upcase : name
    end

    # How far it had to read to see that a character is broken.
    def reread_bytes(source, at) = source._encoding == Codec::UTF_16LE && at + 1 < source._bytesize ? 2 : 1

    def invalid_bytes(source, at, width)
      length = source._broken_width(at, width)
      bad = source._part(at, length).b
      incomplete = width < 0 && at + length == source._bytesize
      following = width < 0 && !incomplete ? source._part(at + length, reread_bytes(source, at + length)).b : nil
      shown = "#{"incomplete " if incomplete}#{bad.dump}#{" followed by #{following.dump}" if following}"
      error = Encoding::InvalidByteSequenceError.new("#{shown} on #{Codec.name_of(@from_number)}")
      target = @from_number == Codec::UTF_8 ? @to_number : Codec::UTF_8
      error._bad_sequence = [Encoding._numbered(@from_number), Encoding._numbered(target), bad, following, incomplete]
      raise error
    end
  end
end
