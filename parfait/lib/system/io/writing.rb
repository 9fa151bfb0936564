# frozen_string_literal: true

class IO
  def write(*objects)
    return _write_one(Runtime.to_text(objects._at(0))) if objects.size == 1

    channel = _writer
    total = 0
    objects._each_own do |object|
      string = _outgoing(Runtime.to_text(object))
      _writer._emit(string)
      total += string._bytesize
    end
    channel._end_output
    total
  end

  def <<(object)
    Printing.write(self, object)
    self
  end

  def puts(*objects) = Printing.puts(self, objects)
  def print(*objects) = Printing.print(self, objects)
  def putc(character) = Printing.putc(self, character)
  def printf(*arguments) = Printing.printf(self, arguments)

  def flush
    _open_outlet._drain
    @channel._give_back_input
    self
  end

  def fsync = flush && @outlet._checked(Linux.fsync(@outlet._descriptor), "rb_io_fsync")
  def fdatasync = flush && @outlet._checked(Linux.fdatasync(@outlet._descriptor), "rb_io_fdatasync")

  def syswrite(object)
    string = Runtime.to_text(object)._snapshot
    channel = _writer
    Errors.warning("syswrite for buffered IO") if channel._output_count > 0
    written = channel._blocking(Linux::POLLOUT) { channel._write_once(string._bytes, 0, string._bytesize) }
    channel._checked(written, "rb_io_syswrite")
  end

  def pwrite(object, offset)
    string = Runtime.to_text(object)
    offset = Convert.to_long(offset)
    channel = _writer
    channel._drain
    written = System.patiently { Linux.pwrite(channel._descriptor, string._bytes, string._bytesize, offset) }
    channel._checked(written, "rb_io_pwrite")
  end

  def write_nonblock(object, exception: true)
    System.boolean(exception, "exception")
    string = Runtime.to_text(object)
    channel = _writer
    channel._drain
    written = _never_blocking(channel)._write_once(string._bytes, 0, string._bytesize)
    return channel._checked(written, "io_write_nonblock") unless written == -System::EAGAIN

    exception ? raise(EAGAINWaitWritable, "write would block") : :wait_writable
  end

  def _never_blocking(channel)
    return channel if channel._is_socket

    flags = channel._checked(Linux.fcntl(channel._descriptor, Linux::F_GETFL, 0))
    channel._checked(Linux.fcntl(channel._descriptor, Linux::F_SETFL, flags | NONBLOCK)) if flags & NONBLOCK == 0
    channel
  end

  def _write_one(string) = string._bytesize == 0 ? 0 : _write_bytes(_outgoing(string))

  def _write_bytes(string)
    channel = _writer
    length = string._bytesize
    taken = channel._offer(string)
    return length if taken == length

    channel._emit(taken == 0 ? string : string._rest(taken))
    channel._end_output
    length
  end

  def _write_line(line)
    channel = _writer
    channel._emit(_outgoing(line))
    channel._emit(_outgoing("\n"))
    channel._end_output
  end

  def _outgoing(string) = @outer_encoding || @conversion ? _encoded_for_output(string) : string

  def _encoded_for_output(string)
    target = @outer_encoding.nil? || @outer_encoding == Codec::BINARY ? string._encoding : @outer_encoding
    return string.encode(Encoding._numbered(target), **@conversion.except(:universal_newline)) if @conversion
    return string if target == string._encoding || (string._ascii? && Codec.ascii_compatible?(target))

    string.encode(Encoding._numbered(target))
  end
end
