# frozen_string_literal: true

# Making an IO of a descriptor or a path, and choosing its encodings.
class IO
  def self.for_fd(...) = allocate._open_descriptor(...)

  def self.open(*arguments, **options, &)
    io = Sends.spread(self, :new, arguments._copy, options._copy)
    block_given? ? io._closing(&) : io
  end

  def self.sysopen(path, mode = nil, permissions = nil)
    path = System.path(path)
    _open_path(path, OpenMode.parse(mode, permissions, {}), "rb_io_s_sysopen")
  end

  def self._open_path(path, mode, function)
    flags = mode._open_flags || RDONLY
    descriptor = Orphans.making_room { System.patiently { Linux.open(path, flags, mode._permissions) } }
    System.check(descriptor, path, function)
  end

  def self.pipe(outer = nil, inner = nil, **options)
    ends = Bytes.make(8)
    System.check(Orphans.making_room { Linux.pipe(ends) })
    reader, writer = [RDONLY, WRONLY].map do |mode|
      allocate.tap { |io| io.initialize(Linux.u32(ends, mode * 4), mode) }
    end
    writer._outlet._synchronous = true
    [reader, writer].each { |io| io.binmode } if options[:binmode]
    reader.set_encoding(outer, inner, **options) unless outer.nil? && options[:binmode]
    return [reader, writer] unless block_given?

    reader._closing { writer._closing { yield [reader, writer] } }
  end

  def initialize(descriptor, mode = nil, **options) = _open_descriptor(descriptor, mode, **options)

  def initialize_copy(other)
    other = IO._from(other)
    return self if Risc.same?(other, self)

    other.flush
    _use_channel(other._channel._duplicate)
    _use_outlet(other._outlet._duplicate) unless Risc.same?(other._outlet, other._channel)
    @child_pid = nil
    _copy_settings(other)
  end

  def reopen(target, mode = nil, **options)
    Errors.check_frozen(self)
    other = mode.nil? && options.empty? ? IO.try_convert(target) : nil
    return _reopen_as(other) if other

    path = System.path(target)
    mode = OpenMode.parse(mode, nil, options)
    given = mode._open_flags
    mode._open_flags ||= _present_flags
    channel = Channel.make(IO._open_path(path, mode, "rb_io_reopen"), path.dup, mode._reads?, mode._writes?)
    begin
      @channel&._descriptor ? _take_over(channel) : _use_channel(channel._duplicate)
    ensure
      channel._shut(true)
    end
    given ? _configure(mode) : self
  end

  def binmode
    _open_channel
    @binary_mode = true
    @outer_encoding = Codec::BINARY
    @inner_encoding = @conversion = nil
    self
  end

  def binmode? = _open_channel && @binary_mode ? true : false
  def internal_encoding = @inner_encoding && Encoding._numbered(@inner_encoding)
  def external_encoding = @outer_encoding || !@outlet&._can_write ? Encoding._numbered(_source_encoding) : nil

  def set_encoding(outer, inner = nil, **options)
    mode = Risc.instantiate(OpenMode)
    mode._wants_binary = @binary_mode
    mode._read_encoding_pair(outer, inner)
    mode._read_conversion_options(options)
    wide = !Codec.ascii_compatible?(mode._outer_wanted || Encoding._external)
    if wide && _known_channel._can_read && !@binary_mode && !mode._inner_wanted
      raise ArgumentError, "ASCII incompatible encoding needs binmode"
    end

    mode._wants_mark = false
    _configure(mode)
  end

  def set_encoding_by_bom
    Errors.check_frozen(self)
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless binmode?
    raise ArgumentError, "encoding conversion is set" if @inner_encoding
    unless (@outer_encoding || 0) == Codec::BINARY
      raise ArgumentError, "encoding is set to #{external_encoding} already"
    end

    found = _take_mark
    found && Encoding._numbered(@outer_encoding = found)
  end

  def _open_descriptor(descriptor, mode = nil, **options)
    descriptor = System.int(descriptor)
    if Blocking.scheduler&.call(:reserved, descriptor)
      raise ArgumentError, "The given fd is not accessible because RubyVM reserves it"
    end

    mode = OpenMode.parse(mode, nil, options)
    access = System.check(Linux.fcntl(descriptor, Linux::F_GETFL, 0)) & OpenMode::ACCESS
    mode._open_flags ||= access
    raise System.error(System::EINVAL) unless access == RDWR || access == mode._open_flags & OpenMode::ACCESS

    path = options[:path].nil? ? nil : Convert.to_str(options[:path]).dup
    _use_channel(Channel.make(descriptor, path, mode._reads?, mode._writes?))
    @channel._synchronous = descriptor == 2
    @channel._keeps_descriptor = !options.fetch(:autoclose, true)
    _configure(mode)
  end

  def _open_file(path, mode)
    _use_channel(Channel.make(IO._open_path(path, mode, "rb_sysopen"), path.dup, mode._reads?, mode._writes?))
    _configure(mode)
  end

  def _configure(mode)
    @binary_mode = mode._wants_binary
    @conversion = mode._conversion_options
    outer = (_take_mark if mode._wants_mark) || mode._outer_wanted
    inner = mode._inner_wanted.nil? ? Encoding.default_internal&._number : mode._inner_wanted
    source = outer || Encoding._external
    @inner_encoding = inner && inner != source && source != Codec::BINARY ? inner : nil
    @outer_encoding = inner && source != Codec::BINARY ? source : outer
    self
  end

  # Reads a byte order mark, if there is one, and gives its encoding.
  def _take_mark
    return nil unless @channel._can_read

    start = String._empty(Codec::BINARY)
    start._append_byte(@channel._next_input) while start._bytesize < 4 && @channel._input?
    encoding = [Codec::UTF_8, Codec::UTF_32LE, Codec::UTF_32BE, Codec::UTF_16LE, Codec::UTF_16BE].find do |number|
      start._bytesize >= _mark_of(number)._bytesize && start._bytes_at?(_mark_of(number), 0)
    end
    @channel._put_back(start._rest(encoding ? _mark_of(encoding)._bytesize : 0))
    encoding
  end

  def _mark_of(encoding) = Codec.character(0xfeff, encoding)

  def _copy_settings(other)
    @lines_read = other._lines_read
    @outer_encoding = other._outer_encoding
    @inner_encoding = other._inner_encoding
    @conversion = other._conversion
    @binary_mode = other._binary_mode
    self
  end

  # The flags with which to open another file in this one's place.
  def _present_flags
    return RDONLY unless @channel&._descriptor && @outlet._can_write

    appends = Linux.fcntl(@outlet._descriptor, Linux::F_GETFL, 0) & APPEND
    return RDWR | appends | (appends == 0 ? 0 : CREAT) if @channel._can_read

    WRONLY | CREAT | (appends == 0 ? TRUNC : APPEND)
  end

  def _reopen_as(other)
    return self if Risc.same?(other, self)

    _open_channel
    other.flush
    _take_over(other._channel)
    @channel._synchronous = other._outlet._synchronous
    _copy_settings(other)
  end

  # Makes this descriptor refer to another's file.
  def _take_over(source)
    channel = @channel
    if channel._descriptor <= 2 && !(channel._descriptor == 0 ? source._can_read : source._can_write)
      raise ArgumentError, "#{channel._channel_path} can't change access mode " \
                           "from \"#{channel._mode_name}\" to \"#{source._mode_name}\""
    end

    channel._synchronise
    channel._forget_input
    if source._descriptor != channel._descriptor
      flags = channel._descriptor > 2 ? Linux::O_CLOEXEC : 0
      channel._checked(Linux.dup3(source._descriptor, channel._descriptor, flags))
    end
    channel._channel_path = source._channel_path if source._channel_path || channel._descriptor > 2
    channel._can_read = source._can_read
    channel._can_write = source._can_write
    channel._may_wait = nil
    channel._is_socket = source._is_socket
    channel._at_terminal = Linux.terminal?(channel._descriptor)
    self
  end
end
