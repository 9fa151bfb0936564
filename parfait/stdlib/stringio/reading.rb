# frozen_string_literal: true

class StringIO
  def eof?
    check_readable
    @state.position >= size
  end
  alias eof eof?

  def read(length = nil, buffer = nil)
    check_readable
    buffer = as_string(buffer) unless buffer.nil?
    return deliver(take_bytes(size), buffer, nil) if length.nil?

    length = as_integer(length)
    raise ArgumentError, "negative length #{length} given" if length.negative?
    return deliver(take_bytes(length), buffer, buffer&.encoding || Encoding::BINARY) unless length.positive? && eof?

    buffer&.clear
    nil
  end

  def sysread(length = nil, buffer = nil)
    data = read(length, buffer) or end_of_file
    length.nil? && buffer.nil? ? data.force_encoding(Encoding::BINARY) : data
  end
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true) = read(length, buffer) || (end_of_file if exception)

  def pread(length, offset, buffer = nil)
    length = as_integer(length)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length.negative?
    return buffer || String.new if length.zero?

    offset = as_integer(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset.negative?

    check_readable
    end_of_file if offset >= size
    buffer = as_string(buffer) unless buffer.nil?
    deliver(string.byteslice(offset, length), buffer, buffer ? buffer.encoding : Encoding::BINARY)
  end

  def getbyte
    check_readable
    byte = @state.string&.getbyte(@state.position)
    @state.position += 1 if byte
    byte
  end

  def getc
    check_readable
    state = @state
    return eof? ? nil : take_bytes(character_width(state.position)) if state.encoding

    character = Parfait::Bridge.character(state.string, state.position)
    state.position += character.bytesize if character
    character
  end

  def readbyte = getbyte || end_of_file
  def readchar = getc || end_of_file

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = getc)
      yield character
    end
    self
  end

  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)

  def gets(*arguments, chomp: false, **)
    return Parfait::Bridge.read_line(check_readable && next_line($/, nil, chomp)) if arguments.empty?

    separator, limit = line_request(arguments)
    Parfait::Bridge.read_line(next_line(separator, limit, chomp))
  end

  def readline(...) = gets(...) || end_of_file

  def each_line(*arguments, chomp: false, **, &block)
    block ? each_requested(arguments, chomp, "each_line", &block) : to_enum(:each_line, *arguments, chomp:)
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    lines = []
    each_requested(arguments, chomp, "readlines") { |line| lines << line }
    lines
  end

  private

  def check_readable = @readable || raise(IOError, "not opened for reading")
  def end_of_file = raise(EOFError, "end of file reached")

  def deliver(data, buffer, encoding)
    data.force_encoding(encoding) if encoding
    buffer ? buffer.replace(data) : data
  end

  def take_bytes(length)
    state = @state
    data = state.string&.byteslice(state.position, length) || String.new(encoding: external_encoding)
    state.position += data.bytesize
    state.encoding ? data.force_encoding(state.encoding) : data
  end

  def character_width(at)
    return 1 if string.getbyte(at) < 0x80 && external_encoding.ascii_compatible?

    string.byteslice(at, 4).force_encoding(external_encoding)[0].bytesize
  end

  def line_request(arguments)
    check_readable
    raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected 0..2)" if arguments.size > 2

    separator, limit = arguments.empty? ? [$/] : arguments
    if arguments.size == 1 && separator
      return (given = String.try_convert(separator)) ? [suitable(given), nil] : [$/, as_integer(separator)]
    end

    [separator && suitable(as_string(separator)), limit && as_integer(limit)]
  end

  def suitable(separator)
    encoding = external_encoding
    return separator if encoding.nil? || separator.encoding == encoding || separator.equal?($/)
    return separator if separator.ascii_only? && (separator.empty? || encoding.ascii_compatible?)

    raise ArgumentError, "encoding mismatch: #{encoding.name} IO with #{separator.encoding.name} RS"
  end

  def each_requested(arguments, chomp, name)
    separator, limit = line_request(arguments)
    raise ArgumentError, "invalid limit: 0 for #{name}" if limit&.zero?

    while (line = next_line(separator, limit, chomp))
      yield line
    end
    self
  end

  def next_line(separator, limit, chomp)
    state = @state
    line = !limit && !state.encoding && Parfait::Bridge.line(state.string, state.position, separator)
    return cut_line(separator, limit, chomp) unless line

    state.position += line.bytesize
    state.lineno += 1
    return line unless chomp && line.getbyte(-1) == 10

    line.byteslice(0, line.bytesize - (line.getbyte(-2) == 13 ? 2 : 1))
  end

  def cut_line(separator, limit, chomp)
    return take_bytes(0) if limit&.zero?

    paragraphs = separator&.empty?
    @state.position += 1 while paragraphs && string&.getbyte(pos) == 10
    return nil if eof?

    stop = limit&.positive? ? whole_characters(limit) : size
    separator = "\n\n" if paragraphs
    separator = separator.encode(external_encoding) if separator && !external_encoding.ascii_compatible?
    @state.lineno += 1
    found = separator && find_separator(separator, stop)
    found ? line_through(found, separator, paragraphs, chomp) : take_bytes(stop - pos)
  end

  def line_through(found, separator, paragraphs, chomp)
    stop = found + separator.bytesize
    stop += 1 while paragraphs && string.getbyte(stop) == 10
    return take_bytes(stop - pos) unless chomp

    found -= 1 if separator == "\n" && found > pos && string.getbyte(found - 1) == 13
    line = take_bytes(found - pos)
    @state.position = stop
    line
  end

  # Where a line of `limit` bytes ends if it is not to cut a character in two.
  def whole_characters(limit)
    return size if pos + limit >= size

    at = pos
    at += character_width(at) while at < pos + limit
    at
  end

  def find_separator(separator, stop) = Parfait::Bridge.find_bytes(string, separator, pos, stop)
end
