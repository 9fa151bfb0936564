# frozen_string_literal: true

# Appending, joining, repeating and padding.
class String
  def <<(other)
    return Texts.concatenate(self, other) if String === other && !Risc.frozen?(self)

    Risc.out_of_line
    Errors.check_frozen(self)
    return _append_byte(other) if Risc.small?(other) && Risc.small_below?(other, _plain_codes)
    return _append_code(other) if Integer === other

    other = Convert.to_str(other)
    Errors.check_frozen(self)
    _append(other)
  end

  def concat(*others)
    Errors.check_frozen(self)
    return self << others._at(0) if others._size == 1

    addition = String._buffer(16, @encoding)
    others._each_own { |other| addition << other }
    _append(addition)
  end

  def prepend(*others)
    Errors.check_frozen(self)
    addition = String._buffer(16, @encoding)
    others.each { |other| addition._append(Convert.to_str(other)) }
    _splice_text(0, 0, addition)
  end

  def append_as_bytes(*others)
    Errors.check_frozen(self)
    addition = String._buffer(16, Codec::BINARY)
    others.each do |other|
      case other
      when String then addition._append_part(other, 0, other._bytesize)
      when Integer then addition._append_byte(other & 0xff)
      else raise TypeError, "wrong argument type #{Objects.class_of(other)} (expected String or Integer)"
      end
    end
    _append_part(addition, 0, addition._bytesize)
  end

  def +(other)
    other = Convert.to_str(other)
    ascii = (@ascii && other._ascii) || nil
    encoding = Risc.same?(@encoding, other._encoding) || ascii ? @encoding : _encoding_with(other)
    length = @bytesize + other._bytesize
    bytes = SharedBytes.room_for(length)
    ByteRuns.copy(Risc.address(bytes), Risc.address(@bytes), Risc.untag(@bytesize))
    ByteRuns.copy(ByteRuns.at(bytes, @bytesize), Risc.address(other._bytes), Risc.untag(other._bytesize))
    Texts.make(bytes, length, encoding, ascii, true)
  end

  def *(times)
    times = Convert.to_long(times)
    raise ArgumentError, "negative argument" if times < 0

    length = @bytesize * times
    raise ArgumentError, "argument too big" if !Risc.small?(length) && length.bit_length > 63

    String._buffer(length, @encoding)._append_repeated(self, length)
  end

  def ljust(width, padding = Risc.unset) = _justify(width, padding, 0)
  def center(width, padding = Risc.unset) = _justify(width, padding, 1)
  def rjust(width, padding = Risc.unset) = _justify(width, padding, 2)

  def _space = Codec.wide?(@encoding) ? Codec.character(32, @encoding) : String._from_byte(32, @encoding)

  # `halves` is how many halves of the padding go on the left.
  def _justify(width, padding, halves)
    width = Convert.to_position(width)
    padding = Convert.to_str(padding) unless Risc.unset?(padding)
    if Texts.simple?(self) && @bytesize > 0 && (Risc.unset?(padding) || (padding._bytesize == 1 && padding._ascii))
      return _pad_with_byte(width - length, Risc.unset?(padding) ? 32 : padding._byte(0), halves)
    end

    padding = _space if Risc.unset?(padding)
    encoding = _encoding_with(padding)
    raise ArgumentError, "zero width padding" if padding._bytesize == 0

    missing = width - length
    return _unfrozen_copy if missing <= 0

    left = halves == 2 ? missing : (missing >> 1) * halves
    before = padding._cycled_bytes(left)
    after = padding._cycled_bytes(missing - left)
    result = String._buffer(before + @bytesize + after, encoding)
    result._append_repeated(padding, before)._append_part(self, 0, @bytesize)._append_repeated(padding, after)
  end

  def _pad_with_byte(missing, byte, halves)
    return _unfrozen_copy if missing <= 0

    bytes = SharedBytes.room_for(@bytesize + missing)
    left = halves == 2 ? missing : (missing >> 1) * halves
    ByteRuns.fill(Risc.address(bytes), Risc.untag(byte), Risc.untag(left))
    ByteRuns.fill(ByteRuns.at(bytes, left + @bytesize), Risc.untag(byte), Risc.untag(missing - left))
    ByteRuns.copy(ByteRuns.at(bytes, left), Risc.address(@bytes), Risc.untag(@bytesize))
    Texts.make(bytes, @bytesize + missing, @encoding, @ascii || nil, true)
  end

  # How many bytes make `count` characters when the text is repeated.
  def _cycled_bytes(count) = @bytesize == 1 ? count : (count / length * @bytesize) + _advance(0, count % length)

  # The methods below do not check for frozenness, and all answer self.

  def _append(other)
    length = Risc.untag(other._bytesize)
    unless other._ascii && @ascii
      return _append_mixed(other) unless other._ascii && Texts.known_utf8?(self)

      @char_count = Risc.tag(Risc.untag(@char_count) + length)
    end
    Texts.append(self, Risc.address(other._bytes), length)
    self
  end

  # No other class has this name, so interpolation calls it without a test.
  alias _append_piece _append

  # Keeps the count of characters if it is known, so that asking for it between appends stays cheap.
  def _append_mixed(other)
    Risc.counting
    encoding = Risc.same?(@encoding, other._encoding) ? @encoding : _encoding_with(other)
    return self if other._bytesize == 0

    _ascii? if @bytesize <= ByteRuns::SHORT_BYTES
    count = @ascii ? @bytesize : Risc.same?(@ascii, false) && @char_count
    other_count = count && count >= 0 ? other._valid_count : -1
    ascii = other_count >= 0 ? other._ascii? && @ascii : nil
    Texts.append(self, Risc.address(other._bytes), Risc.untag(other._bytesize))
    @encoding = encoding
    @ascii = ascii
    @char_count = Risc.same?(ascii, false) ? count + other_count : nil
    self
  end

  # Appends a small Integer in decimal.
  def _append_integer(number)
    return _append(Digits.decimal(number)) unless Texts.simple?(self)

    length = Texts.decimal_length(number)
    start = Texts.lengthen(self, length)
    @char_count = Risc.tag(Risc.untag(@char_count) + length) if Texts.known_utf8?(self)
    @ascii = nil if Risc.same?(@ascii, false) && !Texts.known_utf8?(self)
    rest = Risc.untag(number)
    Risc.poke_u8(start, 0, rest < 0 ? Risc.word(45) : Risc.word(48))
    rest = -rest if rest < 0
    while rest != 0
      tens = Risc.divide_unsigned(rest, 10)
      Risc.poke_u8(start + (length -= 1), 0, rest - (tens * 10) + 48)
      rest = tens
    end
    self
  end

  # Appends some of another String's bytes, whatever its encoding.
  def _append_part(other, at, length)
    Texts.append(self, ByteRuns.at(other._bytes, at), Risc.untag(length))
    @ascii = nil unless @ascii && other._ascii
    self
  end

  def _append_byte(byte)
    Risc.poke_u8(Texts.lengthen(self, 1), 0, Risc.untag(byte))
    @ascii = nil unless @ascii && Risc.small_less?(byte, 0x80)
    self
  end

  def _append_bytes(byte, count)
    return self if count <= 0

    SharedBytes.refuse unless Risc.small?(count)
    ByteRuns.fill(Texts.lengthen(self, Risc.untag(count)), Risc.untag(byte), Risc.untag(count))
    @ascii = nil unless @ascii && byte < 0x80
    self
  end

  def _append_utf8(code)
    _reserve(6)
    @bytesize += Risc.tag(Utf8.encode(ByteRuns.at(@bytes, @bytesize), Integers.to_word(code)))
    @ascii = nil unless @ascii && code < 0x80
    self
  end

  # How many codes are each one byte that can simply be appended.
  def _plain_codes
    return 0x100 if Risc.same?(@encoding, Codec::BINARY)

    Texts.simple?(self) ? 0x80 : 0
  end

  # Appends a character as `<<` does.
  def _append_code(code)
    return _relabel(Codec::BINARY)._append_byte(code) if @encoding == Codec::US_ASCII && code >= 0x80 && code <= 0xff

    _append(Codec.character(code, @encoding))
  end

  # Appends `length` bytes of copies of another String.
  def _append_repeated(other, length)
    return _append_bytes(other._byte(0), length) if other._bytesize == 1 && length < ByteRuns::LONG_BYTES

    start = _reserve(length)._bytesize
    done = length < other._bytesize ? length : other._bytesize
    _append_part(other, 0, done)
    while done < length
      return _fill_from_first_eight(length) if done == 8 && start == 0 && length >= ByteRuns::LONG_BYTES

      step = done < length - done ? done : length - done
      _append_part(self, start, step)
      done += step
    end
    self
  end

  def _fill_from_first_eight(length)
    @bytesize = Risc.tag(ByteRuns.repeat_eight(Risc.address(@bytes), Risc.untag(length)))
    _append_part(self, 0, length - @bytesize)
  end

  # Appends the upper-case hexadecimal digits of a code, at least `width` of them.
  def _append_hex(code, width)
    width += 1 while code >> (width * 4) != 0
    while width > 0
      width -= 1
      digit = (code >> (width * 4)) & 15
      _append_byte(digit < 10 ? digit + 48 : digit + 55)
    end
    self
  end
end
