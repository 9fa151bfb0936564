# frozen_string_literal: true

module Parfait
  # Reads the directives of `pack` and `unpack`.
  class PackTemplate
    LETTERS = "@ABCDEFGHIJLMNPQSUVXZabcdefghijlmnpqsuvwx"
    SYMBOLS = %i[@ A B C D E F G H I J L M N P Q S U V X Z a b c d e f g h i j l m n p q s u v w x].freeze

    # repeat_count is nil if the directive has none, and star says whether it has `*`.
    slots :directives, :directive_at, :operation, :directive_letter, :repeat_count, :star, :native, :byte_order

    def read_from(template, operation)
      @directives = Convert.to_str(template)._check_ascii_compatible._snapshot
      @directive_at = 0
      @operation = operation
    end

    def peek = @directives._peek_byte(@directive_at)
    def count(default = 1) = @repeat_count || default

    # Moves to the next directive and answers its letter as a Symbol, or nil.
    def advance
      @directive_at = @directives._find_byte(10, @directive_at) || @directives._bytesize while skip_spaces == 35
      return nil if (@directive_letter = peek) < 0

      @directive_at += 1
      read_modifiers
      read_count
      SYMBOLS._at(LETTERS._find_byte(@directive_letter, 0) || unknown)
    end

    def letter_text = String._from_byte(@directive_letter, Codec::US_ASCII)

    def skip_spaces
      @directive_at += 1 while Ascii.space?(peek)
      peek
    end

    def read_modifiers
      @native = @byte_order = nil
      while (sign = peek) == 95 || sign == 33 || sign == 60 || sign == 62
        unless "sSiIlLqQjJ"._find_byte(@directive_letter, 0)
          raise ArgumentError, "'#{sign.chr}' allowed only after types sSiIlLqQjJ"
        end
        raise RangeError, "Can't use both '<' and '>'" if @byte_order && (sign == 60 || sign == 62)

        sign == 60 || sign == 62 ? @byte_order = sign : @native = true
        @directive_at += 1
      end
    end

    def read_count
      @repeat_count = nil
      return @directive_at += 1 if (@star = peek == 42)

      while Ascii.digit?(peek)
        @repeat_count = (count(0) * 10) + peek - 48
        raise RangeError, "pack length too big" unless Risc.small?(@repeat_count)

        @directive_at += 1
      end
    end

    def unknown
      raise ArgumentError, "% is not supported" if @directive_letter == 37

      shown = letter_text
      shown = Escapes.append_code(+"", @directive_letter, false) unless Ascii.printable?(@directive_letter)
      template = @directives.b.dump[1..-2]
      raise ArgumentError, "unknown #{@operation} directive '#{shown}' in '#{template}'"
    end

    # The width in bytes of an Integer directive, or nil for any other.
    def integer_width(letter)
      case letter
      when :c, :C then 1
      when :s, :S, :n, :v then 2
      when :i, :I, :N, :V then 4
      when :l, :L then @native ? Risc::WORD_BYTES : 4
      when :q, :Q then 8
      when :j, :J then Risc::WORD_BYTES
      end
    end

    def float_width(letter)
      case letter
      when :f, :F, :e, :g then 4
      when :d, :D, :E, :G then 8
      end
    end

    # `n`, `N`, `g` and `G` are always big-endian, and `n` and `v` unsigned.
    def big_endian? = @byte_order == 62 || @directive_letter | 32 == 110 || @directive_letter | 32 == 103
    def signed? = Ascii.lower?(@directive_letter) && @directive_letter != 110 && @directive_letter != 118
  end

  # IEEE 754's formats, as Integers of their bits.
  module FloatBits
    def self.of_double(float)
      double = Risc.unbox(float)
      Integers.from_unsigned_halves(Risc.high_half(double), Risc.low_half(double))
    end

    def self.to_double(bits) = Risc.box(Risc.join_halves(Integers.to_word(bits >> 32), Integers.to_word(bits)))

    def self.of_single(float)
      return 0x7fc00000 if float.nan?

      sign = Floats.signed?(Risc.unbox(float)) ? 0x80000000 : 0
      return sign | 0x7f800000 if float.abs > 3.4028234663852886e38
      return sign if float == 0

      exponent = Math.frexp(float)._at(1)
      exponent = -125 if exponent < -125
      # A significand that rounds up to the next power of two carries into the exponent.
      sign | (((exponent + 125) << 23) + Math.ldexp(float.abs, 24 - exponent).round(half: :even))
    end

    def self.to_single(bits)
      exponent = (bits >> 23) & 0xff
      fraction = bits & 0x7fffff
      magnitude = if exponent == 0xff then fraction == 0 ? Float::INFINITY : Float::NAN
                  elsif exponent == 0 then Math.ldexp(fraction, -149)
                  else Math.ldexp(fraction | 0x800000, exponent - 150)
                  end
      bits >> 31 == 0 ? magnitude : -magnitude
    end
  end
end
