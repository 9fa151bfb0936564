# frozen_string_literal: true

# From bytes to characters. Every `at` is a byte offset. In broken text each stray byte counts as a character.
class String
  def length
    return @bytesize if @ascii

    Risc.out_of_line
    count = _valid_count
    count >= 0 ? count : _count_between(0, @bytesize)
  end
  alias size length

  def ascii_only? = _ascii?
  def valid_encoding? = _valid?

  def ord
    return _byte(0) if @ascii && !Risc.same?(@bytesize, 0)

    Risc.out_of_line
    raise ArgumentError, "empty string" if @bytesize == 0

    _code_at(0)
  end

  def chr = @bytesize == 0 ? _unfrozen_copy : _part(0, _width(0))

  def each_byte
    return _enumerate(:each_byte) { @bytesize } unless block_given?

    at = 0
    while Risc.small_less?(at, @bytesize)
      yield _byte(at)
      at = Risc.tag(Risc.untag(at) + 1)
    end
    self
  end

  def bytes(&block)
    return each_byte(&block) if block

    list = Array._with_capacity(@bytesize)
    each_byte { |byte| list._push(byte) }
    list
  end

  def each_char
    return _enumerate(:each_char) { length } unless block_given?

    text = _unfrozen_copy
    at = 0
    while Risc.small_less?(at, text._bytesize)
      char = Texts.character(text, at)
      at = Risc.tag(Risc.untag(at) + Risc.untag(char._bytesize))
      yield char
    end
    self
  end

  def chars(&block)
    return each_char(&block) if block

    list = Array._with_capacity(length)
    each_char { |char| list._push(char) }
    list
  end

  def each_codepoint(&block)
    return _enumerate(:each_codepoint) { length } unless block
    return each_byte(&block) if _single_bytes?

    _snapshot._each_code(&block)
    self
  end

  def codepoints(&block)
    return each_codepoint(&block) if block

    list = Array._with_capacity(length)
    each_codepoint { |code| list._push(code) }
    list
  end

  def reverse
    return _unfrozen_copy if @bytesize < 2

    bytes = SharedBytes.room_for(@bytesize)
    if _single_bytes?
      ByteRuns.reverse(Risc.address(bytes), Risc.address(@bytes), Risc.untag(@bytesize))
    else
      _each_width do |at, width|
        ByteRuns.copy(ByteRuns.at(bytes, @bytesize - at - width), ByteRuns.at(@bytes, at), Risc.untag(width))
      end
    end
    Texts.make(bytes, @bytesize, @encoding, @ascii || nil, true)
  end

  def reverse! = _take_text(reverse)

  def sum(bits = 16)
    bits = Convert.to_index(bits)
    total = 0
    at = Risc.word(0)
    while at < Risc.untag(@bytesize)
      # The sum of every other one of this many bytes fits in sixteen bits.
      stop = at + 512
      stop = Risc.untag(@bytesize) if stop > Risc.untag(@bytesize)
      part = Risc.word(0)
      while stop - at >= 4
        four = Risc.peek_u32(Risc.address(@bytes) + at)
        part += (four & 0xff00ff) + (Risc.shift_right(four, 8) & 0xff00ff)
        at += 4
      end
      part = (part & 0xffff) + Risc.shift_right(part, 16)
      while at < stop
        part += Risc.load_u8(@bytes, at)
        at += 1
      end
      total += Risc.tag(part)
    end
    bits <= 0 || bits >= 64 ? total : total & ((1 << bits) - 1)
  end

  def _ascii? = @ascii.nil? ? _look_for_ascii : @ascii

  def _character_at(at)
    width = _width(at)
    char = Texts.part(self, Risc.untag(at), Risc.untag(width))
    char._ascii = false if width > 1
    char
  end

  def _look_for_ascii
    @char_count = nil
    length = Risc.untag(@bytesize)
    @ascii = Codec.ascii_compatible?(@encoding) && ByteRuns.ascii_length(Risc.address(@bytes), length) == length
  end

  # The number of characters, or -1 if the text is broken.
  def _valid_count
    return @bytesize if @encoding == Codec::BINARY || _ascii?

    @char_count ||= _validate
  end

  def _validate
    encoding = @encoding
    return Risc.tag(Utf8.validate(Risc.address(@bytes), Risc.untag(@bytesize))) if Risc.same?(encoding, Codec::UTF_8)
    return -1 if Risc.same?(encoding, Codec::US_ASCII)
    return @bytesize if Risc.same?(encoding, Codec::BINARY) || Codec.single_byte?(encoding)

    count = at = 0
    while at < @bytesize
      width = Codec.width(self, at)
      return -1 if width <= 0

      at += width
      count += 1
    end
    count
  end

  def _valid? = @ascii || _valid_count >= 0
  def _valid_utf8? = @encoding == Codec::UTF_8 && _valid?

  def _check_valid
    _invalid_bytes unless _valid?
    self
  end

  def _invalid_bytes = raise(ArgumentError, "invalid byte sequence in #{Codec.name_of(@encoding)}")

  def _check_ascii_compatible
    return self if Codec.ascii_compatible?(@encoding)

    raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{Codec.name_of(@encoding)}"
  end

  def _check_not_dummy
    return self unless Codec.dummy?(@encoding)

    raise Encoding::CompatibilityError, "incompatible encoding with this operation: #{Codec.name_of(@encoding)}"
  end

  # Whether characters and bytes have the same offsets.
  def _single_bytes? = @ascii || @encoding == Codec::BINARY || _ascii? || Codec.single_byte?(@encoding)

  # How far it is to the next character.
  def _width(at)
    return 1 if @ascii || (Risc.load_u8(@bytes, at) < 0x80 && Texts.simple?(self))

    Risc.out_of_line
    _width_slowly(at)
  end

  def _width_slowly(at)
    return Risc.tag(Utf8.lead_width(Risc.load_u8(@bytes, at))) if Texts.known_utf8?(self) && _byte(at) >= 0xc0

    width = Codec.width(self, at)
    return width if width > 0

    unit = Codec.unit(@encoding)
    unit < @bytesize - at ? unit : @bytesize - at
  end

  def _code_at(at)
    return _byte(at) if @ascii || (Risc.load_u8(@bytes, at) < 0x80 && Texts.simple?(self))

    Risc.out_of_line
    width = Codec.width(self, at)
    _invalid_bytes if width <= 0
    Codec.decode(self, at, width)
  end

  # The code of an ASCII character, and -1 for any other or past the end.
  def _ascii_at(at)
    return -1 if at >= @bytesize
    return Risc.small_less?(_byte(at), 0x80) ? _byte(at) : -1 if Texts.simple?(self)

    Risc.out_of_line
    code = Codec.wide?(@encoding) && Codec.width(self, at) > 0 ? _code_at(at) : _byte(at)
    code < 0x80 && (!Codec.wide?(@encoding) || Codec.width(self, at) > 0) ? code : -1
  end

  def _each_width
    _ascii?
    at = 0
    while at < @bytesize
      width = _width(at)
      yield at, width
      at += width
    end
  end

  def _each_code = _each_width { |at, _| yield _code_at(at) }

  # Where the character that holds a byte starts.
  def _head(at)
    return at if at >= @bytesize || _single_bytes?

    if @encoding == Codec::UTF_8
      head = at
      head -= 1 while head > 0 && at - head < 3 && _byte(head) & 0xc0 == 0x80
      head == at || head + _width(head) <= at ? at : head
    elsif Codec.wide?(@encoding)
      head = at - (at % Codec.unit(@encoding))
      @encoding < Codec::UTF_32BE && head >= 2 && _width(head - 2) == 4 ? head - 2 : head
    else
      # Only a byte below 0x40 is certainly a character of its own.
      head = at
      head -= 1 while head > 0 && _byte(head) >= 0x40
      head += _width(head) while head + _width(head) <= at
      head
    end
  end

  def _boundary?(at) = @ascii || _head(at) == at

  def _check_boundary(at)
    return if _boundary?(at) && !_inside_broken_character?(at)

    raise IndexError, "offset #{at} does not land on character boundary"
  end

  def _inside_broken_character?(at)
    @encoding == Codec::UTF_8 && at > 0 && _peek_byte(at) & 0xc0 == 0x80
  end

  # The byte offset that lies `count` characters on, or the end.
  def _advance(at, count)
    return count < @bytesize - at ? at + count : @bytesize if _single_bytes?
    return @bytesize if count >= @bytesize - at
    return Bookmark.offset(self, count) if at == 0 && count >= Bookmark::LEAST_INDEX && _valid_utf8?
    return _skip_utf8(at, count) if _valid_utf8?

    while count > 0 && at < @bytesize
      at += _width(at)
      count -= 1
    end
    at
  end

  def _skip_utf8(at, count)
    at + Risc.tag(Utf8.skip(ByteRuns.at(@bytes, at), Risc.untag(@bytesize - at), Risc.untag(count)))
  end

  def _count_between(at, stop)
    return stop - at if _single_bytes?
    return Risc.tag(Utf8.count(ByteRuns.at(@bytes, at), Risc.untag(stop - at))) if _valid_utf8?

    count = 0
    while at < stop
      at += _width(at)
      count += 1
    end
    count
  end
end
