# frozen_string_literal: true

module Parfait
  # Reads the directives of `pack` and `unpack`.
  class PackTemplate
    # What TRAITS says of a letter. The lowest bits are the width in bytes of a number, or zero for anything else.
    WIDTH = 15
    SIGNED = 16
    BIG_ENDIAN = 32
    FLOAT = 64
    KNOWN = 128

    # The directives that are not for numbers.
    LETTERS = "@ABHMPUXZabhmpuwx"
    NAMES = %i[@ A B H M P U X Z a b h m p u w x].freeze

    def self.traits
      traits = Bytes.make(256)
      add_traits(traits, LETTERS, KNOWN)
      [["C", 1], ["Snv", 2], ["ILNV", 4], ["Q", 8], ["J", Risc::WORD_BYTES], ["c", SIGNED | 1], ["s", SIGNED | 2],
       ["il", SIGNED | 4], ["q", SIGNED | 8], ["j", SIGNED | Risc::WORD_BYTES], ["Fefg", FLOAT | 4],
       ["DEGd", FLOAT | 8], ["GNgn", BIG_ENDIAN]].each { |letters, bits| add_traits(traits, letters, KNOWN | bits) }
      traits
    end

    def self.add_traits(traits, letters, bits)
      letters.each_byte { |letter| Risc.store_u8(traits, letter, Risc.load_u8(traits, letter) | Risc.untag(bits)) }
    end

    TRAITS = traits

    # repeat_count is nil if the directive has none, and star says whether it has `*`.
    slots :directives, :directive_at, :operation, :directive_letter, :directive_traits, :repeat_count, :star

    def _read_from(template, operation)
      template = Convert.to_str(template)
      template._check_ascii_compatible unless template._ascii
      @directives = Risc.frozen?(template) ? template : Texts.copy(template)
      @directive_at = 0
      @operation = operation
    end

    def peek = @directives._peek_byte(@directive_at)
    def count(default = 1) = @repeat_count || default
    def _trait?(trait) = (Risc.untag(@directive_traits) & Risc.untag(trait)) != 0
    def _field_bytes = Risc.tag(Risc.untag(@directive_traits) & WIDTH)

    # Moves to the next directive and answers its letter, or nil.
    def _advance
      text = @directives
      at = Risc.untag(@directive_at)
      return nil if at >= Risc.untag(text._bytesize)

      traits = Risc.load_u8(TRAITS, Risc.load_u8(text._bytes, at))
      return advance_past_space if traits == 0

      @directive_letter = text._byte(Risc.tag(at))
      @directive_traits = Risc.tag(traits)
      @directive_at = Risc.tag(at += 1)
      @repeat_count = @star = nil
      read_suffixes if at < Risc.untag(text._bytesize) && Risc.load_u8(TRAITS, Risc.load_u8(text._bytes, at)) == 0
      @directive_letter
    end

    def advance_past_space
      @directive_at = @directives._find_byte(10, @directive_at) || @directives._bytesize while skip_spaces == 35
      return _advance if peek < 0 || Risc.load_u8(TRAITS, peek) != 0

      @directive_letter = peek
      @directive_at += 1
      read_suffixes
      unknown
    end

    def letter_text = String._from_byte(@directive_letter, Codec::US_ASCII)
    def letter_name = NAMES._at(LETTERS._find_byte(@directive_letter, 0))

    def skip_spaces
      @directive_at += 1 while Ascii.space?(peek)
      peek
    end

    def read_suffixes
      sign = peek
      read_modifiers if sign == 95 || sign == 33 || sign == 60 || sign == 62
      return @directive_at += 1 if (@star = peek == 42)

      @repeat_count = nil
      while Ascii.digit?(peek)
        @repeat_count = (count(0) * 10) + peek - 48
        raise RangeError, "pack length too big" unless Risc.small?(@repeat_count)

        @directive_at += 1
      end
    end

    def read_modifiers
      ordered = false
      while (sign = peek) == 95 || sign == 33 || sign == 60 || sign == 62
        unless "sSiIlLqQjJ"._find_byte(@directive_letter, 0)
          raise ArgumentError, "'#{sign.chr}' allowed only after types sSiIlLqQjJ"
        end

        if sign == 60 || sign == 62
          raise RangeError, "Can't use both '<' and '>'" if ordered

          ordered = true
          @directive_traits |= BIG_ENDIAN if sign == 62
        elsif @directive_letter | 32 == 108
          @directive_traits = (@directive_traits & ~WIDTH) | Risc::WORD_BYTES
        end
        @directive_at += 1
      end
    end

    def unknown
      raise ArgumentError, "% is not supported" if @directive_letter == 37

      shown = letter_text
      shown = Escapes.append_code(+"", @directive_letter, false).downcase unless Ascii.printable?(@directive_letter)
      plain = @directives._valid? && !@directives.b.count("\0-\x1f\x7f").positive?
      template = plain ? @directives : @directives.inspect[1..-2]
      raise ArgumentError, "unknown #{@operation} directive '#{shown}' in '#{template}'"
    end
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
