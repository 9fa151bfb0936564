# frozen_string_literal: true

# An IO's position, its descriptor's settings, and waiting for it.
class IO
  def self.select(readers, writers = nil, failing = nil, timeout = nil)
    timeout = Clock.interval(timeout) unless timeout.nil? || timeout == Float::INFINITY
    watched = [readers, writers, failing].each_with_index.flat_map do |list, role|
      unless list.nil? || Array === list
        raise TypeError, "wrong argument type #{Objects.class_of(list)} (expected Array)"
      end

      (list || []).map { |object| [object, role == 1 ? _from(object)._open_outlet : _from(object)._open_channel, role] }
    end
    entries = Bytes.make(watched.size * 8)
    watched.each_with_index do |(_, channel, role), index|
      Linux.poll_entry(entries, index, channel._descriptor, [Linux::POLLIN, Linux::POLLOUT, Linux::POLLPRI][role])
    end
    timeout = Linux.timespec(0, 0) if watched.any? { |_, channel, role| role == 0 && channel._unread > 0 }
    System.check(Blocking.poll(entries, watched.size, Bytes === timeout ? timeout : nil))
    _ready_among(watched, entries)
  end

  def self._ready_among(watched, entries)
    ready = [[], [], []]
    watched.each_with_index do |(object, channel, role), index|
      events = Linux.polled(entries, index)
      raise System.error(System::EBADF) if events & Linux::POLLNVAL != 0

      events &= Linux::POLLPRI if role == 2
      ready[role] << object if events != 0 || (role == 0 && channel._unread > 0)
    end
    ready.all? { |list| list.empty? } ? nil : ready
  end

  def wait_readable(timeout = nil) = _reader._unread > 0 || (@channel._poll(READABLE, timeout) == 0 ? nil : self)
  def wait_writable(timeout = nil) = _writer._poll(WRITABLE, timeout) == 0 ? nil : self
  def wait_priority(timeout = nil) = _reader._unread > 0 || (@channel._poll(PRIORITY, timeout) == 0 ? nil : self)

  # `wait(events, timeout)` gives the events; `wait(timeout, :read)` gives the IO.
  def wait(*arguments)
    modes, numbers = arguments.partition { |argument| Symbol === argument }
    by_mask = modes.empty? && numbers.size == 2
    raise ArgumentError, "timeout given more than once" if numbers.size > 1 && !by_mask

    events = by_mask ? System.int(numbers.first) : modes.inject(0) { |mask, mode| mask | _events_named(mode) }
    raise ArgumentError, "Events must be positive integer!" if by_mask && events <= 0

    events = READABLE if events == 0
    return by_mask ? READABLE : true if events & READABLE != 0 && _open_channel._unread > 0

    found = _open_channel._poll(events, numbers.last)
    found = events if found & (Linux::POLLERR | Linux::POLLHUP) != 0
    return nil if found == 0

    by_mask ? found & events : self
  end

  def pos
    channel = _open_channel
    channel._synchronise
    channel._checked(Linux.seek(channel._descriptor, 0, SEEK_CUR), "rb_io_tell") - channel._unread
  end
  alias tell pos

  def pos=(offset)
    _reposition(offset, SEEK_SET, "rb_io_set_pos")
  end

  def seek(offset, whence = SEEK_SET) = _reposition(offset, whence, "rb_io_seek") && 0

  def rewind
    _reposition(0, SEEK_SET, "rb_io_rewind")
    @lines_read = 0
  end

  def sysseek(offset, whence = SEEK_SET)
    raise IOError, "sysseek for buffered IO" if _open_channel._unread > 0

    Errors.warning("sysseek for buffered IO") if @outlet._output_count > 0
    @channel._checked(Linux.seek(fileno, Convert.to_long(offset), _whence(whence)), "rb_io_sysseek")
  end

  def close_on_exec? = _open_channel._checked(Linux.fcntl(fileno, Linux::F_GETFD, 0)) & 1 == 1

  def close_on_exec=(wanted)
    [_open_channel, @outlet].each do |side|
      side._checked(Linux.fcntl(side._descriptor, Linux::F_SETFD, wanted ? 1 : 0))
    end
  end

  def fcntl(command, argument = 0)
    command = Convert.to_long(command)
    _control(argument, 32, "rb_fcntl") { |raw| Linux.fcntl(fileno, command, raw) }
  end

  def ioctl(command, argument = 0)
    command = Convert.to_long(command)
    _control(argument, [(command >> 16) & 0x3fff, 256].max, "rb_ioctl") { |raw| Linux.ioctl(fileno, command, raw) }
  end

  # Advice is only a hint, so checking it is enough.
  def advise(advice, offset = 0, length = 0)
    raise TypeError, "wrong argument type #{Convert.describe(advice)} (expected Symbol)" unless Symbol === advice
    unless %i[normal sequential random willneed dontneed noreuse].include?(advice)
      raise NotImplementedError, "Unsupported advice: #{advice.inspect}"
    end

    [offset, length].each { |number| Convert.to_long(number) unless number.nil? }
    _open_channel && nil
  end

  # A String is lengthened to `size` bytes, for the kernel to fill.
  def _control(argument, size, function)
    raw = (Risc.same?(argument, true) && 1) || argument || 0
    if (buffer = Convert.try_str(raw))
      Errors.check_frozen(buffer)
      buffer._append_bytes(0, size - buffer._bytesize) if buffer._bytesize < size
      buffer._reserve(0)._ascii = nil
    end
    raw = buffer ? buffer._bytes : Convert.to_long(raw)
    _open_channel._checked(System.patiently { yield raw }, function)
  end

  def _reposition(offset, whence, function)
    offset = Convert.to_long(offset)
    whence = _whence(whence)
    channel = _open_channel
    channel._synchronise
    position = channel._checked(Linux.seek(channel._descriptor, offset, whence), function)
    channel._forget_input
    position
  end

  def _whence(whence) = %i[SET CUR END DATA HOLE].index(whence) || System.int(whence)

  def _events_named(mode)
    case mode
    when :r, :read, :readable then READABLE
    when :w, :write, :writable then WRITABLE
    when :rw, :read_write, :readable_writable then READABLE | WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end
end

module Kernel
  module_function

  def select(...) = IO.select(...)
end
