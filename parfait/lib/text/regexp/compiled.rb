# frozen_string_literal: true

module Parfait
  module Pattern
    # The groups that have one name. Once a Symbol has asked for them, it is name_symbol, and they are in the list
    # that next_asked links.
    class GroupName
      slots :name_text, :named_numbers, :name_symbol, :next_asked

      def initialize(text, numbers)
        @name_text = text
        @named_numbers = numbers
      end
    end

    # All that follows from a pattern's source and options. Equal Regexps may share one.
    #
    # Instructions are made when the pattern first meets text: main_program for ASCII text, utf8_program for other
    # UTF-8, and other_program for the latest encoding besides. They may be one and the same.
    class Compiled
      RECENT_COUNT = 32

      # first_parser has read the pattern for its own encoding, and is kept only until main_program is made.
      slots :given_source, :given_options, :final_source, :final_options, :name_list, :first_parser, :main_program,
            :utf8_program, :other_program, :first_asked, :has_keep

      def self.of(source, options)
        @recent ||= Storage.make(RECENT_COUNT)
        place = Hashing.bytes(source._bytes, source._bytesize) % RECENT_COUNT
        known = @recent._item(place)
        return known if known&._given?(source, options)

        new(source._unfrozen_copy, options).tap { |compiled| @recent._set_item(place, compiled) }
      end

      def initialize(source, options)
        @given_source = source
        @given_options = options
        source = checked_source(source, options)
        parser = Parser.parse(source, options, Codec::US_ASCII)
        encoding = fixed_encoding(parser, source, options)
        @first_parser = encoding && parser._alphabet._consulted ? Parser.parse(source, options, encoding) : parser
        @has_keep = parser._moves_start
        @name_list = parser._group_names.map { |name, numbers| GroupName.new(name, numbers) }
        @final_options = options & (Regexp::IGNORECASE | Regexp::EXTENDED | Regexp::MULTILINE | Regexp::NOENCODING)
        @final_options |= Regexp::FIXEDENCODING if encoding
        @final_source = Objects.freeze(source._unfrozen_copy._relabel(encoding || Codec::US_ASCII))
      end

      def checked_source(source, options)
        raise RegexpError, "can't make regexp with dummy encoding: /#{source.b}/" if Codec.dummy?(source._encoding)
        return source if options & Regexp::NOENCODING == 0 || source._encoding == Codec::BINARY
        return source.b if source._ascii?

        raise RegexpError, "/.../n has a non escaped non ASCII character in non ASCII-8BIT script: /#{source}/"
      end

      # The one encoding of text that the pattern can match, or nil if it can match any.
      def fixed_encoding(parser, source, options)
        required = parser._required_encoding
        if required && required != source._encoding && options & (Regexp::FIXEDENCODING | Regexp::NOENCODING) != 0
          parser.reject("incompatible character encoding")
        end
        own = options & Regexp::FIXEDENCODING != 0 || (parser._uses_property && source._encoding != Codec::US_ASCII)
        required || (own ? source._encoding : nil)
      end

      def _given?(source, options)
        options == @given_options && source._encoding == @given_source._encoding && source._same_bytes?(@given_source)
      end

      def _parse(encoding) = Parser.parse(@final_source, @final_options, encoding)
      def _program_in(encoding, patient) = Program.new(self, _parse(encoding), encoding, patient)

      # The numbers of the groups that a Symbol or String names, or nil.
      def _numbers_named(name)
        group = @first_asked
        group = group._next_asked while group && !Risc.same?(group._name_symbol, name)
        group ? group._named_numbers : _look_up(name)
      end

      def _look_up(name)
        text = Symbol === name ? name._string : name
        found = @name_list.find { |group| group._name_text._equal?(text) } or return nil
        if Symbol === name
          found._name_symbol = name
          found._next_asked = @first_asked
          @first_asked = found
        end
        found._named_numbers
      end

      # A pattern that means the same in every encoding gets one program for both ASCII and UTF-8.
      def _ascii_program
        return @main_program if @main_program

        encoding = @final_source._encoding
        encoding = Codec::UTF_8 if @final_options & Regexp::FIXEDENCODING == 0 && !@first_parser._alphabet._consulted
        @main_program = Program.new(self, @first_parser, encoding, false)
        @utf8_program = @main_program if encoding == Codec::UTF_8
        @first_parser = nil
        @main_program
      end

      def _program_for(text)
        own = @final_source._encoding
        encoding = text._check_valid._encoding
        return _ascii_program if text._ascii? && Codec.ascii_compatible?(own)

        fixed = @final_options & Regexp::FIXEDENCODING != 0
        if fixed ? encoding != own : !Codec.ascii_compatible?(encoding)
          raise Encoding::CompatibilityError, "incompatible encoding regexp match (#{Codec.label_of(own)} regexp " \
                                              "with #{Codec.label_of(encoding)} string)"
        end
        return @utf8_program ||= _program_in(encoding, false) if encoding == Codec::UTF_8
        return @other_program if @other_program && @other_program._program_encoding == encoding
        return @main_program if @main_program && @main_program._program_encoding == encoding

        @other_program = _program_in(encoding, false)
      end
    end

    # What the compiler calls, in the interpreter, to compile a literal ahead. They answer nil where the program
    # would raise, and leave that to it.
    module Foresight
      signature %i[value value], :value, inline: false
      def self.text(length, encoding) = String._from_bytes(Bytes.make(length), length, encoding)

      # One step of an interpolation.
      signature %i[value value], :value, inline: false
      def self.join(text, part)
        text + "#{part}"
      rescue StandardError
        nil
      end

      signature %i[value value], :value, inline: false
      def self.regexp(source, options)
        Regexp._literal(source, options, nil)
      rescue StandardError, ScriptError
        nil
      end

      signature %i[value], :value, inline: false
      def self.source(regexp) = Regexp === regexp ? regexp._source : nil

      signature %i[value], :value, inline: false
      def self.compiled(regexp)
        return nil unless Codec.ascii_compatible?(regexp._source._encoding)

        compiled = regexp._compiled
        compiled._ascii_program
        compiled._program_for("é") unless regexp.fixed_encoding?
        compiled
      rescue RegexpError
        nil
      end
    end
  end
end
