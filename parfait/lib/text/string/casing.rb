# frozen_string_literal: true

class String
  def upcase(first = Risc.unset, second = Risc.unset) = _in_case(Casing::UP, Casing.options(first, second, false))
  def downcase(first = Risc.unset, second = Risc.unset) = _in_case(Casing::DOWN, Casing.options(first, second, true))
  def swapcase(first = Risc.unset, second = Risc.unset) = _in_case(Casing::SWAP, Casing.options(first, second, false))

  def capitalize(first = Risc.unset, second = Risc.unset)
    _in_case(Casing::TITLE, Casing.options(first, second, false))
  end

  def upcase!(...) = _take_if_changed(upcase(...))
  def downcase!(...) = _take_if_changed(downcase(...))
  def swapcase!(...) = _take_if_changed(swapcase(...))
  def capitalize!(...) = _take_if_changed(capitalize(...))

  def _in_case(wanted, option)
    bytewise = @encoding == Codec::BINARY || @encoding == Codec::US_ASCII || (!Risc.same?(option, :turkic) && _ascii?)
    bytewise ||= option == :ascii && @encoding == Codec::UTF_8 && (wanted <= Casing::DOWN || _valid?)
    return _in_ascii_case(wanted) if bytewise
    return _in_utf8_case(wanted, option) if option != :turkic && _valid_utf8?

    Casing.convert(_check_not_dummy, wanted, option)
  end

  # The ASCII letters are done all at once, and then the others one by one.
  def _in_utf8_case(wanted, option)
    text = _in_ascii_case(wanted)
    out = _buffer_like
    at = 0
    while true
      plain = Risc.tag(ByteRuns.ascii_length(ByteRuns.at(@bytes, at), Risc.untag(@bytesize - at)))
      out._append_part(text, at, plain) if plain > 0
      return out if (at += plain) == @bytesize

      width = Utf8.lead_width(Risc.load_u8(@bytes, at))
      code = Risc.tag(Utf8.decode(ByteRuns.at(@bytes, at), width))
      table = Casing.table(code, wanted == Casing::TITLE && at > 0 ? Casing::DOWN : wanted, option)
      Unicode.map_case(table, code) { |mapped| out._append_utf8(mapped) }
      at += Risc.tag(width)
    end
  end

  def _in_ascii_case(wanted)
    bytes = SharedBytes.room_for(@bytesize)
    # A byte is flipped if, with `blind` set in it, it is one of the 26 from `first`.
    blind = wanted == Casing::SWAP ? Risc.word(0x20202020) : Risc.word(0)
    first = wanted == Casing::SWAP || wanted == Casing::UP ? Risc.word(97) : Risc.word(65)
    bias = (Risc.word(0x80) - first) * ByteRuns::LOW_BITS
    end_bias = bias - 0x1a1a1a1a
    # Four bytes are done at once. Every Bytes has room for that many, unless it is empty.
    index = Risc.untag(@bytesize)
    while index > 0
      index = index < 4 ? Risc.word(0) : index - 4
      four = Risc.peek_u32(Risc.address(@bytes) + index)
      low = (four | blind) & 0x7f7f7f7f
      letters = (low + bias) & ~(low + end_bias) & ~four
      Risc.poke_u32(Risc.address(bytes) + index, 0, four ^ Risc.shift_right(letters & ByteRuns::HIGH_BITS, 2))
    end
    Risc.store_u8(bytes, 0, Risc.untag(Ascii.upcase(_byte(0)))) if wanted == Casing::TITLE && @bytesize > 0
    Texts.make(bytes, @bytesize, @encoding, @ascii || nil, true)
  end
end

module Parfait
  # Unicode's case mapping, one character at a time, as in CRuby.
  module Casing
    UP = 0
    DOWN = 1
    SWAP = 2
    TITLE = 3
    DOTTED_CAPITAL_I = 0x130
    DOTLESS_I = 0x131
    # CRuby changes only their ASCII letters.
    UNCASED = %w[IBM866 KOI8-R Windows-1256].freeze

    # The option that matters: nil, :ascii, :turkic or :fold.
    def self.options(first, second, may_fold) = Risc.unset?(first) ? nil : check_options(first, second, may_fold)

    def self.check_options(first, second, may_fold)
      if Risc.same?(first, :turkic) || Risc.same?(first, :lithuanian)
        partner = first == :turkic ? :lithuanian : :turkic
        return first == :turkic ? first : nil if Risc.unset?(second)
        return :turkic if Risc.same?(second, partner)

        raise ArgumentError, "invalid second option"
      end
      raise ArgumentError, "too many options" unless Risc.unset?(second)
      raise ArgumentError, "option :fold only allowed for downcasing" if first == :fold && !may_fold
      raise ArgumentError, "invalid option" unless Risc.same?(first, :ascii) || Risc.same?(first, :fold)

      first
    end

    def self.convert(string, wanted, option)
      raise ArgumentError, "input string invalid" unless string._valid?

      encoding = string._encoding
      cased = Codec.unicode?(encoding) || (Unicode.charset?(encoding) && !UNCASED.include?(Codec.name_of(encoding)))
      out = String._buffer(string._bytesize, encoding)
      string._each_width do |at, width|
        code = string._code_at(at)
        here = wanted == TITLE && at > 0 ? DOWN : wanted
        if code >= 0x80 && (option == :ascii || !cased)
          out._append_part(string, at, width)
        elsif encoding >= Codec::ISO_8859_1
          append_charset_byte(out, code, here, option)
        else
          append(out, code, here, Codec.unicode?(encoding) ? option : nil)
        end
      end
      out
    end

    # A letter keeps its case if the encoding lacks the other.
    def self.append_charset_byte(out, byte, wanted, option)
      encoding = out._encoding
      code = Unicode.from_byte(encoding, byte)
      mapped = code ? append(String._with_capacity(8), code, wanted, option).codepoints : [0xffff]
      mapped = mapped.first(1) if code == DOTTED_CAPITAL_I
      mapped = mapped.map { |letter| letter < 0x80 ? letter : Unicode.to_byte(encoding, letter) }
      (mapped.all? ? mapped : [byte]).each { |result| out._append_byte(result) }
    end

    def self.append(out, code, wanted, option)
      if option == :turkic && (code | 32 == 105 || code == DOTTED_CAPITAL_I)
        up = wanted == SWAP ? code == 105 : wanted != DOWN
        dotted = code != 73
        return Codec.append(out, dotted ? DOTTED_CAPITAL_I : 73) if up

        return Codec.append(out, dotted ? 105 : DOTLESS_I)
      end
      if code < 0x80
        down = wanted == DOWN || (wanted == SWAP && Ascii.upper?(code))
        return Codec.append(out, down ? Ascii.downcase(code) : Ascii.upcase(code))
      end
      Unicode.map_case(table(code, wanted, option), code) { |mapped| Codec.append(out, mapped) }
      out
    end

    def self.table(code, wanted, option)
      lower = Risc.table(:lower_case)
      case wanted
      when UP then Risc.table(:upper_case)
      when DOWN then option == :fold ? Risc.table(:folded_case) : lower
      when TITLE then code >= 0x1c90 && code <= 0x1cbf ? lower : Risc.table(:title_case) # Georgian has no title case.
      else
        return Risc.table(:swapped_title_case) if Unicode.case_run(Risc.table(:swapped_title_case), code)

        Unicode.case_run(lower, code) ? lower : Risc.table(:upper_case)
      end
    end
  end
end
