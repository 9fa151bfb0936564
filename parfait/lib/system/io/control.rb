# frozen_string_literal: true

# An IO's position, and its descriptor's settings.
class IO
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
    nil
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
end
