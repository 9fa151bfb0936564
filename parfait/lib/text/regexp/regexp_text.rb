# frozen_string_literal: true

module Parfait
  # Regexps and their options as text.
  module RegexpText
    SPECIAL = "[]{}()|-*.\\?+^$# "

    def self.option_for(letter)
      case letter
      when 105 then Regexp::IGNORECASE
      when 120 then Regexp::EXTENDED
      when 109 then Regexp::MULTILINE
      end
    end

    def self.letters(options)
      "#{"m" if options & Regexp::MULTILINE != 0}#{"i" if options & Regexp::IGNORECASE != 0}" \
        "#{"x" if options & Regexp::EXTENDED != 0}"
    end

    # What the second argument of Regexp.new means.
    def self.options_from(argument)
      return argument & 0x3f if Integer === argument

      text = Convert.try_str(argument)
      unless text
        odd = argument && !Risc.same?(argument, true)
        Errors.warning("expected true or false as ignorecase: #{argument.inspect}") if odd && $VERBOSE
        return argument ? Regexp::IGNORECASE : 0
      end

      text.bytes.inject(0) do |all, letter|
        all | (option_for(letter) || raise(ArgumentError, "unknown regexp option: #{text}"))
      end
    end

    def self.literal(source, options)
      encoding = Codec.ascii_compatible?(source._encoding) ? source._encoding : Codec::US_ASCII
      out = String._buffer(source._bytesize + 8, encoding)
      append_source(out._append("/"), source, source._encoding == Encoding._for_inspect)
      out._append("/#{letters(options)}#{"n" if options & Regexp::NOENCODING != 0}")
    end

    # (?mi-x:source), taking in any options with which the source starts.
    def self.embedded(source, options)
      source, options = unwrapped(source, options) if Codec.ascii_compatible?(source._encoding)
      off = letters(~options)
      out = String._buffer(source._bytesize + 8, source._encoding)
      append_ascii(out, "(?#{letters(options)}#{"-" unless off.empty?}#{off}:")
      append_source(out, source, true)
      append_ascii(out, ")")
    end

    def self.unwrapped(source, options)
      inner = source
      modes = options
      while inner._bytesize >= 4 && inner._starts_with?("(?")
        at = 2
        off = false
        while (option = option_for(inner._peek_byte(at))) || (!off && inner._peek_byte(at) == 45)
          off = true unless option
          modes = off ? modes & ~option : modes | option if option
          at += 1
        end
        next inner = inner._rest(at + 1) if inner._peek_byte(at) == 41

        whole = inner._peek_byte(at) == 58 && inner._ends_with?(")") && inner._part(at + 1, inner._bytesize - at - 2)
        return whole && well_formed?(whole, modes) ? [whole, modes] : [source, options]
      end
      [inner, modes]
    end

    def self.well_formed?(source, options)
      Pattern::Parser.parse(source, options, Codec::US_ASCII)
    rescue RegexpError
      false
    end

    def self.append_ascii(out, text)
      text.each_byte { |byte| Codec.append(out, byte) }
      out
    end

    # Escapes slashes and what cannot be seen.
    def self.append_source(out, source, keep_wide)
      quoted = false
      source._each_width do |at, width|
        code = source._ascii_at(at)
        if code < 0 then append_wide(out, source, at, width, keep_wide)
        elsif quoted || (code != 47 && (Ascii.printable?(code) || Ascii.space?(code))) then Codec.append(out, code)
        else append_ascii(out, code == 47 ? "\\/" : Escapes.append_code(String._with_capacity(4), code, false))
        end
        quoted = !quoted && code == 92
      end
    end

    def self.append_wide(out, source, at, width, keep)
      valid = Codec.width(source, at) > 0
      return out._append_part(source, at, width) if valid && keep

      code = valid ? source._code_at(at) : source._byte(at)
      append_ascii(out, Escapes.append_code(String._with_capacity(10), code, valid && Codec.unicode?(source._encoding)))
    end

    def self.quote(text)
      out = String._buffer(text._bytesize + 8, text._ascii? ? Codec::US_ASCII : text._encoding)
      text._each_width do |at, width|
        code = text._ascii_at(at)
        if code >= 9 && code <= 13 then append_ascii(out, Escapes.append_short(String._with_capacity(2), code, -1))
        elsif code > 0 && SPECIAL._find_byte(code, 0) then Codec.append(Codec.append(out, 92), code)
        else out._append_part(text, at, width)
        end
      end
      out
    end

    # The parts are Regexps and Strings.
    def self.union(parts)
      fixed = parts.select { |part| Regexp === part ? part.fixed_encoding? : !part._ascii? }.map(&:encoding)
      encodings = fixed.uniq
      raise ArgumentError, "incompatible encodings: #{encodings.first(2).join(" and ")}" if encodings.size > 1

      encoding = encodings.first || Encoding::BINARY
      if !encoding.ascii_compatible? && fixed.size < parts.size
        raise ArgumentError, "ASCII incompatible encoding: #{encoding.name}"
      end

      source = String._buffer(32, encoding._number)
      parts.each_with_index do |part, index|
        Codec.append(source, 124) if index > 0
        text = Regexp === part ? embedded(part.source, part.options) : quote(part)
        source._append_part(text, 0, text._bytesize)
      end
      Regexp.new(source)
    end
  end
end
