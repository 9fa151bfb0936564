# frozen_string_literal: true

module Parfait
  # What `gets` and its kin are asked for: `(separator = $/, limit = nil, chomp: false)`, or just a limit.
  class LineRequest
    slots :line_separator, :line_limit, :chomps

    def self.make(arguments, chomp)
      Errors.arity(arguments.size, 0, 2) if arguments.size > 2
      request = Risc.instantiate(LineRequest)
      separator = arguments.empty? ? $/ : arguments._at(0)
      limit = arguments[1]
      if arguments.size == 1 && !separator.nil? && !(text = Convert.try_str(separator))
        limit = separator
        separator = $/
      end
      request._line_separator = separator.nil? ? nil : text || Convert.to_str(separator)
      limit = Convert.to_position(limit) unless limit.nil?
      request._line_limit = (limit || -1) >= 0 ? limit : Risc::SMALL_MAX
      request._chomps = chomp
      request
    end

    # A loop over empty lines would never end.
    def _repeatable(name) = @line_limit == 0 ? raise(ArgumentError, "invalid limit: 0 for #{name}") : self
  end
end

class IO
  def gets(*arguments, chomp: false, **)
    $_ = (arguments._size == 0 && _buffered_line($/, chomp)) || _next_line(LineRequest.make(arguments, chomp))
  end

  def readline(*arguments, chomp: false) = gets(*arguments, chomp: chomp) || _end_of_file

  def each_line(*arguments, **options)
    return to_enum(:each_line, *arguments, **options) unless block_given?

    _each_requested(LineRequest.make(arguments, options[:chomp])._repeatable("each_line")) { |line| yield line }
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **) = _all_lines(LineRequest.make(arguments, chomp))
  alias to_a readlines

  def lineno = _reader && @lines_read

  def lineno=(number)
    @lines_read = _reader && System.int(number)
    number
  end

  def _all_lines(request)
    lines = []
    _each_requested(request._repeatable("readlines")) { |line| lines._push(line) }
    lines
  end

  def _each_requested(request)
    separator = request._line_separator if request._line_limit == Risc::SMALL_MAX
    while (line = _buffered_line(separator, request._chomps) || _next_line(request))
      yield line
    end
    self
  end

  # The next line, if it ends with a line feed that is in the buffer already, and needs no conversion. Otherwise nil.
  def _buffered_line(separator, chomp)
    channel = @channel
    encoding = _source_encoding
    plain = channel && Risc.same?(@outlet, channel) && !@inner_encoding && !@conversion && encoding < Codec::UTF_16BE
    return nil unless plain && separator && Risc.same?(separator._bytesize, 1) && Risc.same?(separator._byte(0), 10)

    left = Risc.untag(channel._input_stop) - Risc.untag(channel._input_start)
    return nil if left <= 0

    from = ByteRuns.at(channel._input_buffer, channel._input_start)
    length = ByteRuns.find_byte_inline(from, left, Risc.word(10)) + 1
    return nil if length == 0

    channel._input_start = Risc.tag(Risc.untag(channel._input_start) + length)
    length -= length > 1 && Risc.peek_u8(from + length, -2) == 13 ? Risc.word(2) : Risc.word(1) if chomp
    bytes = Texts.blank(length)
    ByteRuns.copy(Risc.address(bytes), from, length)
    _count_line
    Texts.make(bytes, Risc.tag(length), encoding, nil, true)
  end

  def _next_line(request)
    channel = _reader
    line = String._empty(_source_encoding)
    limit = request._line_limit
    return _incoming(line) if limit == 0

    separator = request._line_separator
    paragraphs = separator && separator._bytesize == 0
    _skip_blank_lines(channel) if paragraphs
    separator = _as_read(paragraphs ? "\n\n" : separator) if separator
    if separator && _take_line(channel, line, separator, limit)
      _skip_blank_lines(channel) if paragraphs
      line._truncate(_without_separator(line, separator)) if request._chomps
    else
      channel._take_all(line, limit) unless separator
      return nil if line._bytesize == 0
      return _incoming(_with_whole_characters(channel, line)) if line._bytesize == limit
    end
    _count_line
    _incoming(line)
  end

  def _count_line = Risc.once { Global.named(:$.) }._global_value = (@lines_read += 1)

  # The separator in the encoding of the file.
  def _as_read(separator)
    encoding = _source_encoding
    return separator if separator._encoding == encoding || (separator._ascii? && !Codec.wide?(encoding))

    @inner_encoding || Codec.wide?(encoding) ? separator.encode(Encoding._numbered(encoding)) : separator
  end

  # Says whether the line ends with the separator.
  def _take_line(channel, line, separator, limit)
    length = separator._bytesize
    last = separator._byte(length - 1)
    while _read_through(channel, line, last, limit)
      return true if length == 1 && last < 0x40

      start = line._bytesize - length
      return true if start >= 0 && line._bytes_at?(separator, start) && line._head(start) == start
    end
    false
  end

  # With universal newlines a carriage return is a line feed, and so may end the line.
  def _read_through(channel, line, last, limit)
    return channel._take_through(line, last, limit - line._bytesize) unless _converts_returns?

    while line._bytesize < limit && (byte = channel._next_input)
      channel._next_input if byte == 13 && channel._peek_input == 10
      byte = 10 if byte == 13
      line._append_byte(byte)
      return true if byte == last
    end
    false
  end

  def _converts_returns? = _universal_newline? && !Codec.wide?(_source_encoding)

  def _without_separator(line, separator)
    stop = line._bytesize - separator._bytesize
    (separator._only?(10) && line._ascii_before(13, stop)) || stop
  end

  def _skip_blank_lines(channel)
    channel._next_input while channel._peek_input == 10 || (channel._peek_input == 13 && _converts_returns?)
  end

  # A limit does not cut a character in two.
  def _with_whole_characters(channel, line)
    return line if line._single_bytes?

    start = 0
    most = line._bytesize + 16
    while start < line._bytesize
      _finish_character(channel, line, start, most)
      start += line._width(start)
    end
    line
  end
end
