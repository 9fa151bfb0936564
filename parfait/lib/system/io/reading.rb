# frozen_string_literal: true

# Reading by the byte and by the character.
class IO
  def read(length = nil, buffer = nil)
    length = _length_to_read(length) unless length.nil?
    # CRuby makes room first, and so does not fill its memory from an endless device.
    raise NoMemoryError, "failed to allocate memory" if length && length >> 29 >= 64

    string = _emptied(buffer, length ? Codec::BINARY : _source_encoding)
    channel = _reader
    channel._take_all(string, length)
    return string._bytesize == 0 && length > 0 ? nil : string if length

    string._take_text(_incoming(string._relabel(_source_encoding)))
  end

  def readpartial(length, buffer = nil)
    length = _length_to_read(length)
    string = _emptied(buffer, Codec::BINARY)
    channel = _reader
    return channel._take_input(string, length) if length == 0 || channel._unread > 0

    channel._take_directly(string, length) == 0 ? _end_of_file : string
  end

  def sysread(length, buffer = nil)
    length = _length_to_read(length)
    return buffer.nil? ? String._empty(Codec::BINARY) : Convert.to_str(buffer) if length == 0
    raise IOError, "sysread for buffered IO" if _reader._unread > 0

    readpartial(length, buffer)
  end

  def read_nonblock(length, buffer = nil, exception: true)
    System.boolean(exception, "exception")
    length = _length_to_read(length)
    string = _emptied(buffer, Codec::BINARY)
    channel = _reader
    return channel._take_input(string, length) if length == 0 || channel._unread > 0

    channel._drain unless channel._is_socket && channel._synchronous
    count = _never_blocking(channel)._read_once(string._reserve(length)._bytes, 0, length)
    return exception ? raise(EAGAINWaitReadable, "read would block") : :wait_readable if count == -System::EAGAIN
    return Channel.lengthen(string, count) if channel._checked(count, "io_read_nonblock") > 0

    _end_of_file if exception
  end

  def pread(length, offset, buffer = nil)
    length = Convert.to_position(length)
    offset = Convert.to_long(offset)
    raise ArgumentError, "negative string size (or size too big)" if length < 0

    buffer = Convert.to_str(buffer) unless buffer.nil?
    return buffer || String._empty(Codec::BINARY) if length == 0

    channel = _reader
    channel._drain
    string = String._buffer(length, buffer ? buffer._encoding : Codec::BINARY)
    count = channel._checked(System.patiently { Linux.pread(channel._descriptor, string._bytes, length, offset) })
    _end_of_file if count == 0
    Channel.lengthen(string, count)
    buffer ? buffer._take_text(string) : string
  end

  def eof? = !_reader._input?
  alias eof eof?

  def getbyte = _reader._next_input
  def readbyte = getbyte || _end_of_file

  def getc
    channel = _reader
    return nil unless channel._input?

    encoding = _source_encoding
    character = String._from_byte(channel._next_input, encoding)
    return _incoming(character) if character._ascii && !@conversion

    _finish_character(channel, character, 0, 8)
    width = character._width(0)
    channel._put_back(character._rest(width)) if width < character._bytesize
    character = character._part(0, width)
    channel._next_input if _universal_newline? && character._ascii_at(0) == 13 && channel._peek_input == 10
    _incoming(character)
  end

  def readchar = getc || _end_of_file

  def each_byte
    return _enumerate(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return _enumerate(:each_char) unless block_given?

    while (character = getc)
      yield character
    end
    self
  end

  def each_codepoint
    return _enumerate(:each_codepoint) unless block_given?

    each_char { |character| yield character.ord }
  end

  def ungetbyte(byte)
    channel = _reader
    return nil if byte.nil?

    channel._put_back(Integer === byte ? String._from_byte(byte & 0xff, Codec::BINARY) : Convert.to_str(byte))
    nil
  end

  def ungetc(character)
    channel = _reader
    encoding = @inner_encoding || _source_encoding
    text = Integer === character ? character.chr(Encoding._numbered(encoding)) : Convert.to_str(character)
    text = text.encode(Encoding._numbered(@outer_encoding), Encoding._numbered(encoding)) if @inner_encoding
    channel._put_back(text)
    nil
  end

  # Reads on while the bytes from `start` are only the beginning of a character.
  def _finish_character(channel, string, start, most)
    while string._bytesize < most && Codec.width(string, start) == start - string._bytesize && channel._input?
      string._append_byte(channel._next_input)
    end
  end

  def _length_to_read(length)
    length = Convert.to_long(length)
    length < 0 ? raise(ArgumentError, "negative length #{length} given") : Convert.to_position(length)
  end

  # The String to read into. A buffer that is given keeps its encoding and its room.
  def _emptied(buffer, encoding)
    return String._empty(encoding) if buffer.nil?

    buffer = Convert.to_str(buffer)
    Errors.check_frozen(buffer)
    buffer._truncate(0)
  end

  def _end_of_file = raise(EOFError, "end of file reached")
  def _source_encoding = @outer_encoding || Encoding._external
  def _universal_newline? = @conversion && (@conversion[:universal_newline] || @conversion[:newline] == :universal)

  def _incoming(string)
    return string unless @inner_encoding || _universal_newline?

    options = @conversion ? @conversion.slice(:invalid, :undef, :replace, :fallback) : {}
    options[:universal_newline] = true if _universal_newline?
    string.encode(Encoding._numbered(@inner_encoding || string._encoding), **options)
  end
end
