# frozen_string_literal: true

module Parfait
  module Pattern
    # The part of the parser that reads characters, escapes and bracketed classes.
    class Reader
      END_OF_SOURCE = -1
      # These join Regexp's own options. With neither, `\w` is ASCII and `\b` and `[[:alpha:]]` are not.
      ASCII_CLASSES = 0x100
      UNICODE_CLASSES = 0x200
      # Limits the parser's own recursion.
      DEEPEST = 4095

      # required_encoding is the encoding that the pattern ties itself to, or nil. lone_member is the one character
      # that the last bracketed class lists, or nil.
      slots :pattern_source, :source_codes, :place, :modes, :alphabet, :required_encoding, :uses_property, :nesting,
            :given_options, :foldable, :lone_member

      def initialize(source, options, encoding)
        @pattern_source = source
        @modes = @given_options = options
        @alphabet = Alphabet.new(encoding)
        @place = @nesting = 0
        reject("invalid multibyte character") unless source._valid?
        # The parser may look this far past the end.
        @source_codes = source.codepoints.push(END_OF_SOURCE, END_OF_SOURCE, END_OF_SOURCE, END_OF_SOURCE)
        @required_encoding = source._encoding unless source._ascii?
      end

      def reject(message) = raise(RegexpError, "#{message}: #{RegexpText.literal(@pattern_source, @given_options)}")

      def peek(ahead = 0) = @source_codes._at(Risc.tag(Risc.untag(@place) + Risc.untag(ahead)))
      def mode?(mode) = @modes & mode != 0

      def take
        code = peek
        @place += 1 unless code == END_OF_SOURCE
        code
      end

      def at?(char, ahead = 0) = Risc.same?(peek(ahead), char._byte(0))

      # Takes some ASCII text if it comes next.
      def skip(text) = Risc.same?(@source_codes._at(@place), text._byte(0)) && skip_whole(text)

      def skip_whole(text)
        index = 1
        index += 1 while index < text._bytesize && peek(index) == text._byte(index)
        return false if index < text._bytesize

        @place += index
        true
      end

      def nested
        reject("parse depth limit over") if (@nesting += 1) > DEEPEST
        result = yield
        @nesting -= 1
        result
      end

      # Nil if there is no digit.
      def number(base, most_digits = Risc::SMALL_MAX)
        value = nil
        while most_digits > 0 && (digit = Ascii.hex_value(peek)) && digit < base
          value = ((value || 0) * base) + digit
          most_digits -= 1
          @place += 1
        end
        value
      end

      # The text up to a character, which is passed too. Nil, with nothing taken, if it never comes.
      def text_until(closer)
        length = 0
        length += 1 until peek(length) == closer || peek(length) == END_OF_SOURCE
        return nil unless peek(length) == closer

        text = String._buffer(length, Codec.wide?(@pattern_source._encoding) ? Codec::UTF_8 : @pattern_source._encoding)
        length.times { Codec.append(text, take) }
        @place += 1
        text
      end

      def require_encoding(encoding, complaint)
        reject(complaint) if @required_encoding && @required_encoding != encoding
        @required_encoding = encoding
      end

      # The characters of the escape after a backslash. Only `\u{…}` has more than one.
      def escaped_codes
        return unicode_escape if skip("u")

        byte = escaped_byte or return [take]
        byte < 0x80 || Codec.wide?(@pattern_source._encoding) ? [byte] : [escaped_character(byte)]
      end

      # Nil if the escape is only a quoted character.
      def escaped_byte
        reject("too short escape sequence") if peek == END_OF_SOURCE
        return number(16, 2) || reject("invalid hex escape") if skip("x")
        return modified_byte("meta") | 0x80 if skip("M-")
        return (byte = modified_byte("control")) == 63 ? 0x7f : byte & 0x9f if skip("C-") || skip("c")

        reject("too short meta escape") if at?("M")
        reject("too short control escape") if at?("C")
        if (octal = number(8, 3))
          return octal > 0xff ? reject("invalid escape code") : octal
        end

        control = peek < 0x80 && Escapes.control(peek)
        control ? take && control : nil
      end

      def modified_byte(modifier)
        reject("too short #{modifier} escape") if peek < 0 || peek >= 0x80
        skip("\\") ? escaped_byte || take : take
      end

      # Escaped bytes past ASCII spell a character of the source's encoding.
      def escaped_character(first)
        encoding = @pattern_source._encoding == Codec::US_ASCII ? Codec::BINARY : @pattern_source._encoding
        char = String._buffer(4, encoding)._append_byte(first)
        while (width = Codec.width(char, 0)) == -char._bytesize
          reject("too short escaped multibyte character") if peek == END_OF_SOURCE
          char._append_byte((skip("\\") && escaped_byte) || reject("invalid multibyte escape"))
        end
        reject("invalid multibyte escape") if width <= 0
        require_encoding(encoding, "escaped non ASCII character in UTF-8 regexp")
        char._code_at(0)
      end

      def unicode_escape
        start = @place
        unless skip("{")
          code = number(16, 4)
          return @place - start == 4 ? [unicode_code(code)] : reject("invalid Unicode escape")
        end
        codes = []
        until skip("}")
          next take if peek >= 0 && Ascii.space?(peek)

          codes << unicode_code(number(16) || reject("invalid Unicode list"))
        end
        codes.empty? ? reject("invalid Unicode list") : codes
      end

      def unicode_code(code)
        reject("invalid Unicode range") if code > 0x10ffff || Codec.surrogate?(code)
        require_encoding(Codec::UTF_8, "UTF-8 mixed within #{@pattern_source.encoding} source") if code >= 0x80
        code
      end

      # The set of `\d`, `\w`, `\s`, `\h` or a capital of them, or nil.
      def shorthand_class
        name = case peek | 32
               when 100 then "digit"
               when 119 then "word"
               when 115 then "space"
               when 104 then "xdigit"
               else return nil
               end
        set = mode?(UNICODE_CLASSES) ? @alphabet.posix_class(name) : @alphabet.shorthand_class(name)
        Ascii.upper?(take) ? set.complement : set
      end

      def named_class(name) = mode?(ASCII_CLASSES) ? Alphabet.ascii_class(name) : @alphabet.posix_class(name)

      # The set of `\p{…}` or `\P{…}`, or nil.
      def property_class(caseless)
        return nil unless peek | 32 == 112 && at?("{", 1)

        inverted = take == 80
        @place += 1
        inverted = !inverted if skip("^")
        name = text_until(125) or reject("invalid character property name {#{@pattern_source[@place..]}}")
        @uses_property = true
        set = @alphabet.property(name.downcase(:ascii).delete(" _-"))
        reject("invalid character property name {#{name}}") unless set
        set = @alphabet.caseless(set) if caseless
        inverted ? set.complement : set
      end

      # [^a-z&&[:alpha:]], after the opening bracket. Case is ignored once, for the outermost class.
      def bracketed_class(outermost)
        @foldable = CharSet.none if outermost
        inverted = skip("^")
        reject("empty char-class") if at?("]") && !@source_codes.drop(@place + 1).include?(93)
        set = class_members(at?("]"))
        until skip("]")
          @place += 2
          set = set.intersection(class_members(false))
        end
        @lone_member = set.lone_code
        set = caseless_class(set) if outermost && mode?(Regexp::IGNORECASE)
        inverted ? set.complement : set
      end

      # What came from `\w` or `\W` does not cross the edge of ASCII, as `k` would to the Kelvin sign.
      def caseless_class(set)
        return @alphabet.caseless(set) unless @alphabet.unicode?

        sides = [CharSet.range(0, 0x7f), CharSet.range(0, 0x7f).complement]
        sides.inject(@alphabet.caseless(set.intersection(@foldable))) do |all, side|
          all.union(@alphabet.caseless(set.intersection(side)).intersection(side))
        end
      end

      # The members up to `]` or `&&`.
      def class_members(starts_with_bracket)
        set = CharSet.none
        codes = nil
        while starts_with_bracket || !(at?("]") || (at?("&") && at?("&", 1)))
          starts_with_bracket = false
          is_inner = at?("[") && !at?(":", 1)
          member = class_member
          if CharSet === member && range_follows?
            reject("unmatched range specifier in char-class") unless is_inner
            # A range goes on from before an inner class, and a dash with nothing before it is itself.
            member = member.union(foldable(class_range(codes))) if codes
          end
          codes = CharSet === member || range_follows? ? nil : member
          member = foldable(range_follows? ? class_range(member) : CharSet.of(member)) unless CharSet === member
          set = set.union(member)
        end
        set
      end

      def foldable(set)
        @foldable = @foldable.union(set) if set && mode?(Regexp::IGNORECASE)
        set
      end

      def range_follows? = at?("-") && !at?("]", 1) && !(at?("&", 1) && at?("&", 2)) && peek(1) != END_OF_SOURCE

      def class_range(firsts)
        @place += 1
        lasts = class_member
        reject("char-class value at end of range") if CharSet === lasts
        reject("empty range in char class") if firsts.last > lasts.first
        CharSet.range(firsts.last, lasts.first).union(CharSet.of(firsts + lasts))
      end

      # A CharSet, or a list of codes.
      def class_member
        reject("premature end of char-class") if peek == END_OF_SOURCE
        return foldable(posix_bracket) || nested { bracketed_class(false) } if skip("[")
        return [take] unless skip("\\")

        shorthand_class || foldable(property_class(false)) || escaped_codes
      end

      # [:alpha:], after the opening bracket, or nil.
      def posix_bracket
        start = @place
        if skip(":")
          inverted = skip("^")
          set = (name = text_until(58)) && skip("]") && named_class(name)
          return inverted ? set.complement : set if set
        end
        @place = start
        nil
      end
    end
  end
end
