# frozen_string_literal: true

module Parfait
  # Calls of C. `docs/c.md` describes the whole.
  #
  # C runs on a stack of its own: the one that the kernel made, or in a library that of its caller. So a fiber's stack
  # may be small, and Messages still lie next to each other when C calls back.
  module Foreign
    # Where C's frames start. The collector scans them, since they hold registers of Ruby's.
    C_STACK_TOP = Risc::FREE_FOREIGN_OFFSET
    # Whether something is to be thrown as soon as C returns.
    PENDING = C_STACK_TOP + Risc::WORD_BYTES
    # How many callbacks are in progress.
    NESTED = PENDING + Risc::WORD_BYTES
    # The address of C's `errno`. The library never sets it, so it need not be saved after each call.
    ERRNO = NESTED + Risc::WORD_BYTES
    # Not zero if the program is a library.
    GUEST = ERRNO + Risc::WORD_BYTES

    signature [], :value, inline: true
    def self.guest? = State.get(GUEST) != 0

    signature [], :value, inline: true
    def self.in_callback? = State.get(NESTED) != 0

    # Runs before the first call of C.
    def self.start
      return if State.get(ERRNO) != 0
      if State.get(Risc::LOOK_UP_OFFSET) == 0
        raise NotImplementedError, "the risc interpreter cannot call C; run the program under QEMU or on ARM"
      end

      take_over unless guest?
      State.set(ERRNO, Risc.call_c(function("__errno_location")))
      # Looking it up later would clear the error that it is to report.
      function("dlerror")
      Environment.mirror { |name, value| set_variable(name, value) }
    end

    def self.take_over
      State.set(Risc::ARRIVAL_OFFSET, Risc.code(:Callbacks, :arrive))
      State.set(C_STACK_TOP, Start.initial_stack & -16)
      State.set(Risc::C_STACK_OFFSET, State.get(C_STACK_TOP))
      finisher = State.get(Risc::FINISHER_OFFSET)
      Risc.call_c(function("__cxa_atexit"), finisher, 0, 0) if finisher != 0
      # C has buffers to write, and work to do at exit.
      Start.ending = proc { |status| call("exit", status, 0) }
    end

    signature %i[value], :word
    def self.function(name)
      Integers.to_word((@functions ||= {})[name] ||= look_up(name))
    end

    def self.look_up(name)
      address = Risc.call_c(State.get(Risc::LOOK_UP_OFFSET), 0, Linux.c_string(name))
      raise LoadError, "C cannot be called from a statically linked program" if address == 0

      Integers.from_unsigned(address)
    end

    # For the library's own calls, which leave `errno` as the program's last call did.
    def self.call(name, first, second, third = 0)
      before = errno
      result = Risc.call_c(function(name), word(first), word(second), word(third))
      self.errno = before
      after_call
      Integers.from_unsigned(result)
    end

    signature %i[value], :word
    def self.word(argument) = String === argument ? Linux.c_string(argument) : Integers.to_word(argument)

    def self.set_variable(name, value) = value ? call("setenv", name, value, 1) : call("unsetenv", name, 0)

    def self.errno
      start
      Integers.from_word(signed(Risc.peek_u32(State.get(ERRNO)), 32))
    end

    def self.errno=(number)
      start
      Risc.poke_u32(State.get(ERRNO), 0, Integers.to_word(number))
    end

    # All of Ruby's threads are one to C, so each takes its `errno` along.
    def self.exchange_errno(from, to)
      return if (errno = State.get(ERRNO)) == 0

      from._saved_errno = Risc.tag(Risc.peek_u32(errno))
      Risc.poke_u32(errno, 0, Risc.untag(to._saved_errno || 0))
    end

    signature %i[value value], :word, inline: true
    def self.at(address, offset) = Integers.to_word(address) + Risc.untag(offset)

    # Extends the sign of the lowest bits.
    signature %i[word word], :word, inline: true
    def self.signed(word, bits) = word << (Risc.word(Risc::WORD_BITS) - bits) >> (Risc.word(Risc::WORD_BITS) - bits)

    # Passes all the registers of a frame, and so many bytes of arguments after them.
    signature %i[word word word], :value, inline: true
    def self.call_with(function, frame, stacked)
      stack = State.get(Risc::C_STACK_OFFSET)
      ByteRuns.move(stack - stacked, frame + Risc::FRAME_STACKED, stacked) if stacked != 0
      State.set(Risc::C_STACK_OFFSET, stack - stacked)
      Risc.call_c(State.get(Risc::CALLER_OFFSET), frame, function)
      State.set(Risc::C_STACK_OFFSET, stack)
      after_call
    end

    signature [], :value, inline: true
    def self.after_call
      Callbacks.throw_pending if State.get(PENDING) != 0
    end

    # The address of a String's own bytes, with a zero after them. C may keep it, so this is no copy.
    signature %i[value], :word
    def self.terminated(string)
      size = Risc.untag(string._bytesize)
      unless size < Risc.untag(Risc.capacity(string._bytes)) && Risc.load_u8(string._bytes, size) == 0
        Risc.store_u8(string._reserve(1)._bytes, size, 0)
      end
      Risc.address(string._bytes)
    end

    signature %i[word word], :value
    def self.binary(address, length)
      bytes = Bytes.make(Integers.from_unsigned(length))
      ByteRuns.move(Risc.address(bytes), address, length)
      String._from_bytes(bytes, Risc.tag(length), Codec::BINARY)
    end

    # The bytes before the first zero, or so many if there is none. It reads nothing past the zero.
    signature %i[word word], :value
    def self.text(address, most)
      length = Risc.word(0)
      length += 1 while length != most && Risc.peek_u8(address + length) != 0
      binary(address, length)
    end
  end
end
