# frozen_string_literal: true

module Parfait
  # A file descriptor and its two buffers: the bytes beneath an IO. At most one buffer holds anything at a time, unless
  # the file cannot seek.
  class Channel
    BUFFER_BYTES = 8192
    # The function that CRuby's message names when a write fails.
    WRITING = "rb_sys_fail_on_write"

    # `descriptor` is nil once closed. `at_terminal` is nil until the first write. `listed` says that the Channel is
    # among those to drain at exit. `long_writer` is the thread that is writing past the buffer.
    slots :descriptor, :channel_path, :can_read, :can_write, :synchronous, :at_terminal, :listed, :patience,
          :input_buffer, :input_start, :input_stop, :output_buffer, :output_count, :channel_owner, :keeps_descriptor,
          :earlier_writer, :later_writer, :draining, :may_wait, :is_socket, :long_writer, :waiting_writers

    def self.make(descriptor, path, readable, writable)
      channel = Risc.instantiate(Channel)
      channel._descriptor = descriptor
      channel._channel_path = path
      channel._can_read = readable
      channel._can_write = writable
      channel._input_start = channel._input_stop = channel._output_count = 0
      channel
    end

    # The Channels that have written are a chain, in the order in which they began.
    def self.list(channel)
      (channel._earlier_writer = @last_writer) ? @last_writer._later_writer = channel : @first_writer = channel
      @last_writer = channel
    end

    def self.unlist(channel)
      earlier = channel._earlier_writer
      later = channel._later_writer
      earlier ? earlier._later_writer = later : @first_writer = later
      later ? later._earlier_writer = earlier : @last_writer = earlier
    end

    def self.drain_all
      channel = @first_writer
      while channel
        channel._last_drain
        channel = channel._later_writer
      end
    end

    # The best that can be done with no memory, or in a signal's handler. It leaves out a buffer that is being written,
    # part of which may have gone already.
    signature [], :value, checks_stack: false, allocates: false
    def self.drain_at_once
      channel = @first_writer
      while channel
        count = Risc.untag(channel._output_count)
        unless channel._draining || count == 0
          Risc.syscall(:write, Risc.untag(channel._descriptor), Risc.address(channel._output_buffer), count)
        end
        channel = channel._later_writer
      end
    end

    def _duplicate
      descriptor = _checked(Orphans.making_room { Linux.fcntl(@descriptor, Linux::F_DUPFD_CLOEXEC, 3) })
      copy = Channel.make(descriptor, @channel_path, @can_read, @can_write)
      copy._synchronous = @synchronous
      copy._patience = @patience
      copy._is_socket = @is_socket
      copy
    end

    def _mode_name = @can_read ? (@can_write && "r+") || "r" : "w"

    def _checked(result, function = nil)
      return result if result >= 0

      error = System.error(Risc.tag(-Risc.untag(result)), @channel_path, function)
      # A program whose reader has gone away ends without a word, as `ruby x.rb | head` does.
      error._fatal_signal = Signals::PIPE if result == -System::EPIPE && (@descriptor == 1 || @descriptor == 2)
      Exceptions.raise_made(error)
    end

    # Makes a call that may block, whether or not the descriptor is one that does. A socket's calls never do.
    def _blocking(events)
      Signals.deliver
      _await(events) if !@is_socket && (@patience || Blocking.shared?)
      until (result = @descriptor ? yield : raise(IOError, "closed stream")) >= 0
        break unless result == -System::EINTR || result == -System::EAGAIN

        result == -System::EINTR ? Signals.deliver : _await_change(events)
      end
      result
    end

    # For a descriptor that is known not to be ready. It may still not be afterwards.
    def _await_change(events)
      return _await(events) unless Blocking.shared?

      _time_out unless Blocking.scheduler.call(:await, @descriptor, events, @patience && Clock.interval(@patience))
    end

    def _read_once(bytes, offset, length)
      @is_socket ? Linux.receive(@descriptor, bytes, offset, length) : Linux.read(@descriptor, bytes, offset, length)
    end

    def _write_once(bytes, offset, length)
      @is_socket ? Linux.transmit(@descriptor, bytes, offset, length) : Linux.write(@descriptor, bytes, offset, length)
    end

    def _portion(length) = @is_socket ? length : Blocking.portion(length)

    def _await(events) = _poll(events, @patience) == 0 ? _time_out : nil
    def _time_out = raise(IO::TimeoutError, "Blocking operation timed out!")

    # The events that came to pass within the time, which is a number of seconds or nil.
    def _poll(events, seconds)
      entry = Linux.poll_entry(Bytes.make(8), 0, @descriptor, events)
      timeout = seconds && Clock.interval(seconds)
      System.check(Blocking.poll(entry, 1, timeout))
      Linux.polled(entry, 0)
    end

    # Gives how many bytes an unbuffered socket took at once. Mostly that is all, and it needs no buffer.
    def _offer(string)
      return 0 unless @is_socket && @synchronous && @output_count == 0 && !@long_writer

      written = _write_once(string._bytes, 0, string._bytesize)
      written == -System::EAGAIN ? 0 : _checked(written, WRITING)
    end

    # Adds to the output. `_end_output` must follow the last part.
    def _emit(string)
      Risc.counting
      length = string._bytesize
      _begin_output if @output_count == 0
      if length > BUFFER_BYTES - @output_count || @long_writer
        _clear_output
        return _emit_directly(string._snapshot) if length > BUFFER_BYTES
      end
      Bytes.copy(@output_buffer, @output_count, string._bytes, 0, length)
      @output_count += length
    end

    def _clear_output
      _drain
      _drain while @long_writer && Blocking.scheduler.call(:await_writer, self)
      raise IOError, "closed stream" unless @descriptor
    end

    def _begin_output
      _give_back_input
      return if @listed

      @output_buffer = Bytes.unfilled(BUFFER_BYTES)
      @at_terminal = !@is_socket && Linux.terminal?(@descriptor)
      @listed = true
      Channel.list(self)
      Signals.guard_output unless @at_terminal || @synchronous
    end

    def _emit_directly(string)
      Blocking.scheduler&.call(:long_write, self)
      _write_all(string)
    ensure
      Blocking.scheduler&.call(:end_write, self)
    end

    def _write_all(string)
      Risc.counting
      done = 0
      while done < string._bytesize
        written = _blocking(Linux::POLLOUT) { _write_once(string._bytes, done, _portion(string._bytesize - done)) }
        done += _checked(written, WRITING)
      end
    end

    # What a synchronous stream fails to write is not kept for later.
    def _end_output
      return unless @synchronous || @at_terminal

      result = _try_drain
      @output_count = 0
      _checked(result, WRITING)
    end

    def _drain = _checked(_try_drain, WRITING)

    # Gives zero, or an error. The buffer is right at every step, since a signal's handler may write too.
    def _try_drain
      Risc.counting
      while @output_count > 0
        @draining = true
        written = _blocking(Linux::POLLOUT) { _write_once(@output_buffer, 0, _portion(@output_count)) }
        return written if written < 0

        @output_count -= written
        Bytes.copy(@output_buffer, 0, @output_buffer, written, @output_count)
        @draining = false
      end
      0
    end

    # Makes the kernel's position the program's.
    def _synchronise
      _drain
      _give_back_input
    end

    def _give_back_input
      return unless @input_buffer

      _forget_input if _unread > 0 && !@is_socket && Linux.seek(@descriptor, -_unread, IO::SEEK_CUR) >= 0
    end

    def _forget_input = @input_start = @input_stop = 0
    def _unread = Risc.tag(Risc.untag(@input_stop) - Risc.untag(@input_start))

    # The descriptor is given up even if the output cannot be written. The three standard ones stay open, as in CRuby.
    def _shut(closing) = _checked(_release(closing, true), "fptr_finalize_flush")

    # An unbuffered socket's unfinished write is given up, since its peer may never read.
    def _last_drain = @is_socket && @synchronous && @draining ? 0 : _try_drain

    def _release(closing, interrupting)
      result = _last_drain
      return result unless @descriptor

      Blocking.scheduler&.call(:closing, @descriptor) if interrupting
      closed = closing && @descriptor > 2 ? Linux.close(@descriptor) : 0
      Channel.unlist(self) if @listed
      @descriptor = @listed = @input_buffer = @output_buffer = nil
      @can_read = @can_write = false
      @output_count = _forget_input
      result < 0 || closed == -System::EINTR ? result : closed
    end

    # Whether there is input in the buffer, after reading more if there was none.
    def _input?
      return true if @input_start < @input_stop

      # Another thread may fill the buffer while this one waits.
      count = _reading { @input_start < @input_stop ? (return true) : _fill }
      System.check(count, "fd:#{@descriptor} #{@channel_path}", "io_fillbuf") if count < 0
      @input_start = 0
      @input_stop = count
      count > 0
    end

    # A socket that must wait gives its buffer to the next, so that many quiet connections take little memory.
    def _fill
      count = _read_once(@input_buffer ||= Channel.swap_spare(nil) || Bytes.make(BUFFER_BYTES), 0, BUFFER_BYTES)
      return count unless count == -System::EAGAIN

      Channel.swap_spare(@input_buffer)
      @input_buffer = nil
      _forget_input
      count
    end

    def self.swap_spare(buffer)
      spare = @spare_buffer
      @spare_buffer = buffer
      spare
    end

    def _read_into(bytes, offset, length) = _reading { _read_once(bytes, offset, length) }

    def _reading
      _drain if @output_count > 0 && !(@is_socket && @synchronous)
      _await(Linux::POLLIN) if !@is_socket && !Blocking.shared? && _would_wait?
      _blocking(Linux::POLLIN) { yield }
    end

    # Waiting is done apart from reading, so that a signal can become an exception meanwhile.
    def _would_wait?
      @may_wait = Linux.seek(@descriptor, 0, IO::SEEK_CUR) < 0 if @may_wait.nil?
      @may_wait && Linux.poll(Linux.poll_entry(Bytes.make(8), 0, @descriptor, Linux::POLLIN), 1, Bytes.make(16)) == 0
    end

    def _peek_input = _input? ? Linux.u8(@input_buffer, @input_start) : nil

    def _next_input
      byte = _peek_input
      @input_start += 1 if byte
      byte
    end

    # Moves at most `count` of the buffered bytes to the end of a String.
    def _take_input(string, count)
      count = _unread if count > _unread
      return string if count == 0

      Bytes.copy(string._reserve(count)._bytes, string._bytesize, @input_buffer, @input_start, count)
      @input_start += count
      Channel.lengthen(string, count)
    end

    def self.lengthen(string, count)
      string._bytesize += count
      string._ascii = nil
      string
    end

    # Appends `count` bytes, or all if that is nil. It stops short only at the end of the file. As in CRuby it does not
    # read ahead, so what follows is left for `sysread` or another process.
    def _take_all(string, count)
      stop = count ? string._bytesize + count : Risc::SMALL_MAX
      _take_input(string, stop - string._bytesize)
      while (wanted = stop - string._bytesize) > 0
        room = Risc.capacity(string._bytes) - string._bytesize
        room = string._bytesize < BUFFER_BYTES ? BUFFER_BYTES : string._bytesize if room <= 0
        break if _take_directly(string, room < wanted ? room : wanted) == 0
      end
      string
    end

    # One read, past the buffer.
    def _take_directly(string, count)
      count = _checked(_read_into(string._reserve(count)._bytes, string._bytesize, count), "io_fread")
      Channel.lengthen(string, count)
      count
    end

    # Appends up to and including the next such byte, and says whether it was found within `limit` bytes.
    def _take_through(string, byte, limit)
      while limit > 0 && _input?
        count = _unread < limit ? _unread : limit
        found =
          Risc.tag(ByteRuns.find_byte(ByteRuns.at(@input_buffer, @input_start), Risc.untag(count), Risc.untag(byte)))
        _take_input(string, found < 0 ? count : found + 1)
        return true if found >= 0

        limit -= count
      end
      false
    end

    def _put_back(string)
      length = string._bytesize
      if @input_buffer.nil? || length > @input_start
        room = length + _unread > BUFFER_BYTES ? length + _unread : BUFFER_BYTES
        moved = Bytes.make(room)
        Bytes.copy(moved, room - _unread, @input_buffer, @input_start, _unread) if @input_buffer
        @input_start = room - _unread
        @input_stop = room
        @input_buffer = moved
      end
      @input_start -= length
      Bytes.copy(@input_buffer, @input_start, string._bytes, 0, length)
    end
  end
end
