# frozen_string_literal: true

module Parfait
  # The one function that runs where a C program has loaded a library. It copies the rest to low memory.
  #
  # There is no state and no image yet, so it can use only words, inlined methods and system calls.
  module Loader
    # The heap lies above the program, so that must start low.
    HIGHEST_STEP = 7
    # The first page stays unmapped, as in an executable.
    FIRST_ADDRESS = Pages::KERNEL_PAGE
    # Where the stack that the kernel would have made is put: in the gap below the image.
    INITIAL_STACK = Risc::STATE_BASE + Risc::IMAGE_OFFSET - 0x40_0000
    AT_HWCAP = 16

    # It returns only to refuse the call.
    signature %i[word], :value, inline: false, checks_stack: false
    def self.enter(frame)
      anchor = Risc.peek_word(frame, Risc::FRAME_ANCHOR)
      data = anchor + Foreign.signed(Risc.peek_u32(anchor), 32)
      thread = Risc.peek_word(frame, Risc::FRAME_THREAD)
      if Risc.peek_word(data, Risc::LIBRARY_OWNER) != thread
        return Risc.poke_word(frame, 0, data + Risc::LIBRARY_WRONG_THREAD) unless claim?(data, anchor)

        Risc.poke_word(data, Risc::LIBRARY_OWNER, thread)
      end
      shift = Risc.peek_word(data, Risc::LIBRARY_SHIFT)
      Risc.resume(frame, Risc.peek_word(data, Risc::LIBRARY_ARRIVAL) + shift, Risc.from_bits(frame)) if shift != 0

      shift = place(Risc.peek_word(data, Risc::LIBRARY_CONTENTS))
      shift == 0 ? Risc.poke_word(frame, 0, data + Risc::LIBRARY_NO_ROOM) : start(data, shift, frame)
    end

    # The lock is never given back, so exactly one thread gets it.
    signature %i[word word], :value, inline: true
    def self.claim?(data, anchor)
      Risc.peek_u32(anchor, Guest::NUMBER) != Guest::FINALIZER &&
        Foreign.signed(call(Risc.peek_word(data, Risc::LIBRARY_TRY_LOCK), data + Risc::LIBRARY_LOCK), 32) == 0
    end

    # On C's own stack, a call with one argument is the same to C as to risc.
    signature %i[word word], :word, inline: true
    def self.call(function, argument) = Risc.bits(Risc.call_code(function, Risc.from_bits(argument)))

    # Gives how far above its linked addresses the program now lies, or zero.
    signature %i[word], :word, inline: true
    def self.place(contents)
      last = contents + ((Risc::SEGMENT_COUNT - 1) * Risc::SEGMENT_ENTRY_BYTES)
      stop = Risc.peek_u32(last, Risc::SEGMENT_ADDRESS) + Risc.peek_u32(last, Risc::SEGMENT_BYTES)
      bytes = Pages.kernel_pages(stop) - FIRST_ADDRESS
      steps = Risc.word(0)
      while (steps += 1) <= HIGHEST_STEP
        wanted = (steps * Risc::LIBRARY_STEP) + FIRST_ADDRESS
        flags = Risc.word(Pages::PRIVATE_ANONYMOUS | Pages::NO_RESERVE)
        address = Risc.syscall(:mmap, wanted, bytes, Pages::READ_WRITE, flags, -1, 0)
        return wanted - FIRST_ADDRESS if address == wanted && fill?(contents, steps)

        Risc.syscall(:munmap, address, bytes) unless Risc.below?(Risc.word(-4096), address)
      end
      0
    end

    signature %i[word word], :value, inline: true
    def self.fill?(contents, steps)
      segment = contents
      while segment != contents + (Risc::SEGMENT_COUNT * Risc::SEGMENT_ENTRY_BYTES)
        start = Risc.peek_u32(segment, Risc::SEGMENT_ADDRESS) + (steps * Risc::LIBRARY_STEP)
        stop = start + Risc.peek_u32(segment, Risc::SEGMENT_BYTES)
        copy(start, stop, contents + Risc.peek_u32(segment, Risc::SEGMENT_SOURCE),
             contents + Risc.peek_u32(segment, Risc::SEGMENT_MARKS),
             Risc.peek_u32(segment, Risc::SEGMENT_INCREMENT) * steps)
        start &= -Pages::KERNEL_PAGE
        access = Risc.peek_u32(segment, Risc::SEGMENT_ACCESS)
        return false if Risc.syscall(:mprotect, start, Pages.kernel_pages(stop) - start, access) != 0

        segment += Risc::SEGMENT_ENTRY_BYTES
      end
      true
    end

    signature %i[word word word word word], :value, inline: true
    def self.copy(start, stop, source, marks, increment)
      offset = Risc.word(0)
      while start + offset != stop
        mark = Risc.shift_right(Risc.peek_u8(marks, offset >> 5), (offset >> 2) & 7) & 1
        Risc.poke_u32(start, offset, Risc.peek_u32(source, offset) + (increment & -mark))
        offset += 4
      end
    end

    # Starts the program as the kernel would, with its name, the environment and what the processor can do.
    signature %i[word word word], :value, inline: true
    def self.start(data, shift, frame)
      Risc.poke_word(data, Risc::LIBRARY_SHIFT, shift)
      state = shift + Risc::STATE_BASE
      Risc.poke_word(state, Foreign::GUEST, 1)
      Risc.poke_word(state, Risc::C_STACK_OFFSET, frame)
      Risc.poke_word(state, Risc::LOOK_UP_OFFSET, Risc.peek_word(data, Risc::LIBRARY_DLSYM))
      top = push(push(push(shift + INITIAL_STACK, 1), Risc.peek_word(data, Risc::LIBRARY_NAME)), 0)
      variables = Risc.peek_word(Risc.peek_word(data, Risc::LIBRARY_ENVIRON))
      while variables != 0 && Risc.peek_word(variables) != 0
        top = push(top, Risc.peek_word(variables))
        variables += Risc::WORD_BYTES
      end
      push(push(push(top, 0), AT_HWCAP), call(Risc.peek_word(data, Risc::LIBRARY_GETAUXVAL), AT_HWCAP))
      Risc.resume(shift + INITIAL_STACK, Risc.peek_word(data, Risc::LIBRARY_START) + shift, Risc.unset)
    end

    signature %i[word word], :word, inline: true
    def self.push(top, word)
      Risc.poke_word(top, 0, word)
      top + Risc::WORD_BYTES
    end
  end
end
