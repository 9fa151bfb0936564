# frozen_string_literal: true

# An IO's state, and how it ends.
#
# `channel` is nil until it is initialised. `outlet` is the Channel that it writes to, which is the same one except in a
# two-way pipe. The encodings are numbers, or nil if they are not set.
class IO
  include Enumerable
  include File::Constants

  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2
  SEEK_DATA = 3
  SEEK_HOLE = 4
  READABLE = 1
  PRIORITY = 2
  WRITABLE = 4

  module WaitReadable; end
  module WaitWritable; end
  class TimeoutError < IOError; end
  class EAGAINWaitReadable < Errno::EAGAIN; include WaitReadable; end
  class EAGAINWaitWritable < Errno::EAGAIN; include WaitWritable; end
  class EINPROGRESSWaitReadable < Errno::EINPROGRESS; include WaitReadable; end
  class EINPROGRESSWaitWritable < Errno::EINPROGRESS; include WaitWritable; end
  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable

  slots :channel, :outlet, :lines_read, :outer_encoding, :inner_encoding, :conversion, :binary_mode, :child_pid

  def self._standard(descriptor, name)
    channel = Channel.make(descriptor, name, descriptor == 0, descriptor != 0)
    channel._synchronous = descriptor == 2
    Risc.instantiate(IO)._use_channel(channel)
  end

  def self.new(...)
    Errors.warning("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
    super(...)
  end

  def self.try_convert(object) = IO === object ? object : Convert.request(object, :to_io, _io_class) { object.to_io }
  def self._from(object) = IO === object ? object : Convert.demand(object, :to_io, _io_class) { object.to_io }

  # IO itself. To pass the constant would link all these class methods into every program.
  def self._io_class = Risc.type_of(STDERR)._core_class

  # What the forms of `open` with a block do.
  def self._closing(io)
    yield io
  ensure
    begin
      if Objects.responds?(io, :close) && !(Objects.responds?(io, :closed?) && io.__send__(:closed?))
        io.__send__(:close)
      end
    rescue IOError => e
      raise unless e.message == "closed stream"
    end
  end

  def to_io = self
  def fileno = _open_channel._descriptor
  alias to_i fileno

  def path = @channel&._channel_path&.dup
  alias to_path path

  def tty? = Linux.terminal?(fileno)
  alias isatty tty?

  def sync = _open_outlet._synchronous ? true : false

  def sync=(wanted)
    _open_outlet._synchronous = wanted
  end

  def pid = _open_channel && @child_pid
  def autoclose? = !_open_channel._keeps_descriptor

  def autoclose=(wanted)
    _open_channel._keeps_descriptor = !wanted
    wanted
  end

  def timeout = _known_channel._patience

  def timeout=(seconds)
    Clock.interval(seconds) unless seconds.nil?
    _known_channel._patience = @outlet._patience = seconds
    self
  end

  def inspect
    return Descriptions.plain(self) unless @channel

    name = @channel._channel_path
    shown = @channel._descriptor ? name || "fd #{@channel._descriptor}" : "#{"#{name} " if name}(closed)"
    "#<#{Objects.class_of(self)}:#{shown}>"
  end

  def closed? = _known_channel._descriptor.nil?

  def close
    return nil if closed?

    begin
      @outlet._shut(true) unless Risc.same?(@outlet, @channel)
    ensure
      @outlet = @channel
      _close_channel
    end
    nil
  end

  def close_read
    return nil if closed?
    return _close_half(@channel._can_write, "reading") if Risc.same?(@outlet, @channel)

    @channel._shut(true)
    @channel = @outlet
    nil
  end

  def close_write
    return nil if closed?
    return _close_half(@channel._can_read, "writing") if Risc.same?(@outlet, @channel)

    outlet = @outlet
    @outlet = @channel
    outlet._shut(true)
    nil
  end

  def _close_half(has_other_half, half)
    return close unless has_other_half
    raise IOError, "closing non-duplex IO for #{half}" unless @child_pid
  end

  def _close_channel
    @channel._shut(!@channel._keeps_descriptor)
  ensure
    pid = @child_pid
    @child_pid = nil
    Children.wait(pid, 0) if pid
  end

  def _closing(&) = IO._closing(self, &)

  def _use_channel(channel)
    @channel = @outlet = channel
    @lines_read = 0
    Orphans.watch(self, channel) if channel._descriptor > 2
    self
  end

  def _use_outlet(channel) = Orphans.watch(self, @outlet = channel)

  def _known_channel = @channel || raise(IOError, "uninitialized stream")
  def _open_channel = _known_channel._descriptor ? @channel : raise(IOError, "closed stream")
  def _open_outlet = _open_channel && @outlet

  def _reader
    raise IOError, "not opened for reading" unless _open_channel._can_read

    @outlet._drain unless Risc.same?(@outlet, @channel)
    @channel
  end

  def _writer = _open_outlet._can_write ? @outlet : raise(IOError, "not opened for writing")
end

STDIN = IO._standard(0, "<STDIN>")
STDOUT = IO._standard(1, "<STDOUT>")
STDERR = IO._standard(2, "<STDERR>")
