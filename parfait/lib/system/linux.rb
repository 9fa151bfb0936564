# frozen_string_literal: true

module Parfait
  # The kernel's calls, on Ruby values. Each gives an Integer, which for an error is minus its number. This is the only
  # part of `system/` that knows of words and of the layout of the kernel's structures.
  module Linux
    AT_FDCWD = -100
    AT_SYMLINK_NOFOLLOW = 0x100
    AT_REMOVEDIR = 0x200
    AT_EMPTY_PATH = 0x1000
    O_LARGEFILE = 0o400000
    O_DIRECTORY = 0o40000
    O_CLOEXEC = 0o2000000
    F_DUPFD_CLOEXEC = 1030
    F_GETFD = 1
    F_SETFD = 2
    F_GETFL = 3
    F_SETFL = 4
    TCGETS = 0x5401
    TIOCGWINSZ = 0x5413
    POLLIN = 1
    POLLPRI = 2
    POLLOUT = 4
    POLLERR = 8
    POLLHUP = 16
    POLLNVAL = 32
    SIG_DFL = 0
    SIG_IGN = 1
    SIGNAL_SET_BYTES = 8

    signature %i[value], :word, inline: true
    def self.word(number) = Integers.to_word(number)

    # The address of Bytes, or zero for nil.
    signature %i[value], :word, inline: true
    def self.pointer(bytes) = bytes ? Risc.address(bytes) : Risc.word(0)

    signature [], :word, inline: true
    def self.scratch = Risc.state + State::SCRATCH

    # The address of a copy of a String, with a zero after it.
    signature %i[value], :word
    def self.c_string(string) = Risc.address(terminated(string))

    def self.terminated(string)
      Risc.counting
      bytes = Bytes.make(string._bytesize + 1)
      Bytes.copy(bytes, 0, string._bytes, 0, string._bytesize)
      bytes
    end

    # The String that starts at an address and ends before a zero.
    signature %i[word], :value
    def self.string_at(address)
      length = Risc.word(0)
      length += 1 while Risc.peek_u8(address + length) != 0
      bytes = Bytes.make(Risc.tag(length))
      ByteRuns.move(Risc.address(bytes), address, length)
      String._from_bytes(bytes, Risc.tag(length), Encoding._external)
    end

    def self.string_in(bytes, offset) = string_at(ByteRuns.at(bytes, offset))

    # The program's name and arguments, then nil, then its environment, then nil.
    def self.start_string(index)
      address = Risc.peek_word(Start.initial_stack + ((Risc.untag(index) + 1) << Risc::WORD_SHIFT))
      address == 0 ? nil : string_at(address)
    end

    def self.argument_count = Risc.tag(Risc.peek_word(Start.initial_stack))

    # Fields of a structure, at offsets in bytes.
    def self.u8(bytes, offset) = Risc.tag(Risc.load_u8(bytes, offset))
    def self.u16(bytes, offset) = Risc.tag(Risc.peek_u16(ByteRuns.at(bytes, offset)))
    def self.u32(bytes, offset) = Integers.from_unsigned(Risc.peek_u32(ByteRuns.at(bytes, offset)))
    def self.long(bytes, index) = Integers.from_word(Risc.load_word(bytes, index))

    def self.i64(bytes, offset)
      Integers.from_halves(Risc.peek_u32(ByteRuns.at(bytes, offset), 4), Risc.peek_u32(ByteRuns.at(bytes, offset)))
    end

    def self.u64(bytes, offset)
      address = ByteRuns.at(bytes, offset)
      Integers.from_unsigned_halves(Risc.peek_u32(address, 4), Risc.peek_u32(address))
    end

    def self.put32(bytes, offset, number)
      Risc.poke_u32(ByteRuns.at(bytes, offset), 0, word(number))
      bytes
    end

    def self.put64(bytes, offset, number) = put32(put32(bytes, offset, number), offset + 4, number >> 32)
    def self.timespec(seconds, nanoseconds) = put64(put64(Bytes.make(16), 0, seconds), 8, nanoseconds)

    def self.read(file, bytes, offset, length)
      Risc.tag(Risc.syscall(:read, word(file), ByteRuns.at(bytes, offset), Risc.untag(length)))
    end

    def self.write(file, bytes, offset, length)
      Risc.tag(Risc.syscall(:write, word(file), ByteRuns.at(bytes, offset), Risc.untag(length)))
    end

    def self.pread(file, bytes, length, position)
      vector = io_vector(bytes, length)
      Risc.tag(Risc.syscall(:preadv, word(file), pointer(vector), 1, word(position), word(position >> 32)))
    end

    def self.pwrite(file, bytes, length, position)
      vector = io_vector(bytes, length)
      Risc.tag(Risc.syscall(:pwritev, word(file), pointer(vector), 1, word(position), word(position >> 32)))
    end

    # It does not keep `bytes` alive.
    def self.io_vector(bytes, length)
      vector = Bytes.make(2 * Risc::WORD_BYTES)
      Risc.store_word(vector, 0, Risc.address(bytes))
      Risc.store_word(vector, 1, Risc.untag(length))
      vector
    end

    def self.open(path, flags, mode)
      file = Risc.syscall(:openat, AT_FDCWD, c_string(path), word(flags) | O_LARGEFILE | O_CLOEXEC, word(mode))
      absent?(Risc.tag(file)) ? Embedded.files._open_embedded(path, flags) : Risc.tag(file)
    end

    # Whether the executable may have the file that the disk has not.
    def self.absent?(result) = Embedded.files && result == -System::ENOENT

    # A file that has no name and is on no disk.
    def self.memory_file = Risc.tag(Risc.syscall(:memfd_create, c_string("solder"), 1))

    def self.seek(file, offset, whence)
      return Integers.from_word(Risc.syscall(:llseek, word(file), word(offset), word(whence))) if Risc::WORD_BITS == 64

      position = Bytes.make(8)
      result = Risc.syscall(:llseek, word(file), word(offset >> 32), word(offset), pointer(position), word(whence))
      result < 0 ? Risc.tag(result) : i64(position, 0)
    end

    def self.close(file) = Risc.tag(Risc.syscall(:close, word(file)))
    def self.fsync(file) = Risc.tag(Risc.syscall(:fsync, word(file)))
    def self.fdatasync(file) = Risc.tag(Risc.syscall(:fdatasync, word(file)))
    def self.dup3(from, to, flags) = Risc.tag(Risc.syscall(:dup3, word(from), word(to), word(flags)))
    def self.pipe(ends) = Risc.tag(Risc.syscall(:pipe2, pointer(ends), O_CLOEXEC))
    def self.terminal?(file) = Risc.syscall(:ioctl, word(file), TCGETS, scratch) == 0

    # Zero for what is no terminal.
    def self.terminal_columns(file)
      size = Bytes.make(8)
      ioctl(file, TIOCGWINSZ, size) == 0 ? Risc.tag(Risc.load_u16(size, 1)) : 0
    end

    # The argument of these two is an Integer or Bytes.
    def self.fcntl(file, command, argument)
      raw = Integer === argument ? word(argument) : pointer(argument)
      Integers.from_word(Risc.syscall(:fcntl, word(file), word(command), raw))
    end

    def self.ioctl(file, command, argument)
      raw = Integer === argument ? word(argument) : pointer(argument)
      Integers.from_word(Risc.syscall(:ioctl, word(file), word(command), raw))
    end

    # Each entry is a 32-bit descriptor, 16 bits of events wanted and 16 of events found. The kernel leaves the time
    # that remains in `timeout`, which is a `timespec` or nil.
    def self.poll(entries, count, timeout)
      Risc.tag(Risc.syscall(:ppoll, pointer(entries), Risc.untag(count), pointer(timeout), 0, SIGNAL_SET_BYTES))
    end

    def self.poll_entry(entries, index, file, events)
      Risc.counting
      put32(put32(entries, index * 8, file), (index * 8) + 4, events)
    end

    def self.polled(entries, index) = Risc.tag(Risc.load_u16(entries, (Risc.untag(index) << 2) + 3))

    def self.clock_time(clock, time) = Risc.tag(Risc.syscall(:clock_gettime, word(clock), pointer(time)))
    def self.clock_resolution(clock, time) = Risc.tag(Risc.syscall(:clock_getres, word(clock), pointer(time)))

    # Sets what a signal does, and gives what it did: SIG_DFL, SIG_IGN or an address. The kernel ignores `table`,
    # in which the interpreter notes signals, since it cannot run a handler.
    def self.handle_signal(signal, handler, flags = 0, table = nil)
      before = set_action(word(signal), word(handler), word(flags), pointer(table))
      Risc.below?(Risc.word(-4096), before) ? Risc.tag(before) : Integers.from_unsigned(before)
    end

    signature %i[word word word word], :word, inline: false, allocates: false, checks_stack: false
    def self.set_action(signal, handler, flags, table)
      action = scratch
      previous = action + (State::SCRATCH_BYTES / 2)
      Risc.poke_word(action, 0, handler)
      Risc.poke_word(action, Risc::WORD_BYTES, flags)
      Risc.poke_word(action, 2 * Risc::WORD_BYTES, table)
      Risc.poke_u32(action, 3 * Risc::WORD_BYTES, 0)
      Risc.poke_u32(action, (3 * Risc::WORD_BYTES) + 4, 0)
      result = Risc.syscall(:sigaction, signal, action, previous, SIGNAL_SET_BYTES)
      result < 0 ? result : Risc.peek_word(previous)
    end

    signature %i[word word], :value, inline: true
    def self.signal_stack(bottom, bytes)
      Risc.poke_word(scratch, 0, bottom)
      Risc.poke_word(scratch, Risc::WORD_BYTES, 0)
      Risc.poke_word(scratch, 2 * Risc::WORD_BYTES, bytes)
      Risc.tag(Risc.syscall(:sigaltstack, scratch, 0))
    end

    def self.pid = Risc.tag(Risc.syscall(:getpid))
    def self.kill(pid, signal) = Risc.tag(Risc.syscall(:kill, word(pid), word(signal)))
    def self.wait(pid, status, flags) = Risc.tag(Risc.syscall(:wait4, word(pid), pointer(status), word(flags), 0))

    def self.exit(status)
      Risc.syscall(:exit_group, word(status))
      Risc.unreachable
    end
  end
end
