# frozen_string_literal: true

module Parfait
  # Where C's calls of Ruby come in, each with a frame of its registers on C's stack.
  #
  # Nothing may leave a callback but by returning, since C's frames must be left in order. So what is thrown waits until
  # C has returned, and no other fiber or thread runs.
  module Callbacks
    # Half of the usual stack. Past it, recursion through C is an error and not a crash.
    DEEPEST = 0x40_0000
    # A return address that is no call's, so that backtraces go on to the Messages that called C.
    THROUGH_C = 1

    # The address of a C function that sends `__answer` to an object, for as long as something else keeps that alive.
    def self.thunk(receiver)
      Foreign.start
      @receivers ||= []
      index = @receivers._size < Risc::THUNK_COUNT ? @receivers._size : reusable_index
      @receivers[index] = Weak.to(receiver)
      Integers.from_unsigned(State.get(Risc::THUNKS_OFFSET) + (Risc.untag(index) * Risc::THUNK_BYTES))
    end

    def self.reusable_index
      if @unused.nil? || @unused.empty?
        GC.start
        @unused = (0...Risc::THUNK_COUNT).select { |index| @receivers._at(index)._gone? }
      end
      @unused.shift || raise(NoMemoryError, "no more than #{Risc::THUNK_COUNT} callbacks can exist at once")
    end

    # On C's stack, and perhaps in another thread. A callback goes on in the unused part of the main fiber's stack.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.arrive(frame)
      stop(@wrong_thread) if Risc.peek_word(frame, Risc::FRAME_THREAD) != State.get(Risc::OWNER_OFFSET)
      stop(@wrong_time) if on_ruby_stack?(frame)
      stack = Stacks.on_main? ? State.get(Risc::RUBY_STACK_OFFSET) : State.get(State::MAIN_MESSAGE)
      Risc.resume(stack, Risc.code(:Callbacks, :serve), Risc.from_bits(frame))
    end

    @wrong_thread = "[FATAL] C called a Ruby callback from another thread\n"
    @wrong_time = "[FATAL] a C signal handler called Ruby while Ruby was running; use `trap`\n"

    signature %i[word], :value, inline: true
    def self.on_ruby_stack?(address)
      return Risc.below?(State.get(Start::STACK_TOP) - address, Start::STACK_BYTES) if Stacks.on_main?

      # The frame may have gone past the end of a small Segment.
      top = Stacks.end_of(Stacks.current_segment)
      Risc.below?(top - address, top - Stacks.current_segment + Page::BYTES)
    end

    signature %i[value], :value, inline: true
    def self.stop(text)
      Risc.syscall(:write, 2, Risc.address(text._bytes), Risc.untag(text._bytesize))
      Risc.syscall(:exit_group, 1)
      Risc.unreachable
    end

    # The fiber that called C is put aside as if by a switch. `limit` keeps its Segment alive.
    signature %i[word], :value, inline: false, checks_stack: false
    def self.serve(frame)
      c_stack = State.get(Risc::C_STACK_OFFSET)
      ruby_stack = State.get(Risc::RUBY_STACK_OFFSET)
      limit = State.get(Risc::STACK_LIMIT_OFFSET)
      main = State.get(State::MAIN_MESSAGE)
      if main == 0
        Risc.poke_word(Risc.current_message, Risc::MESSAGE_RETURN_OFFSET, THROUGH_C)
      else
        Stacks.leave_segment(Stacks.current_segment, ruby_stack)
        State.set(Risc::STACK_LIMIT_OFFSET, State.get(State::MAIN_LIMIT))
        State.set(State::MAIN_MESSAGE, 0)
      end
      State.set(Risc::C_STACK_OFFSET, frame)
      c_stack == 0 ? Guest.serve(frame) : serve_nested(frame)
      State.set(State::MAIN_MESSAGE, main)
      State.set(Risc::STACK_LIMIT_OFFSET, limit)
      State.set(Risc::RUBY_STACK_OFFSET, ruby_stack)
      State.set(Risc::C_STACK_OFFSET, c_stack)
      Risc.resume(frame, State.get(Risc::DEPARTURE_OFFSET), nil)
    end

    signature %i[word], :value, inline: true
    def self.serve_nested(frame)
      earlier = @thrown
      error = Exceptions.current
      scheduler = Blocking.scheduler
      shared = Blocking.shared?
      @thrown = Blocking.scheduler = Blocking.shared = nil if earlier || scheduler
      State.set(Foreign::PENDING, 0)
      State.add(Foreign::NESTED, 1)
      thrown = attempt(frame)
      State.add(Foreign::NESTED, -1)
      return unless thrown || earlier || scheduler

      Blocking.scheduler ||= scheduler
      Blocking.shared = shared || Blocking.shared?
      Exceptions.current = error
      State.set(Foreign::PENDING, 1) if (@thrown = thrown || earlier)
      fall_back(frame) if thrown
    end

    # Gives the exception or the Jump that left the callback, if one did.
    signature %i[word], :value, inline: false, checks_stack: false
    def self.attempt(frame)
      answered = false
      answer(frame)
      answered = true
      nil
    ensure
      return Risc.peek_value(Risc.state, Risc::THROWN_OFFSET) unless answered # rubocop:disable Lint/EnsureReturn
    end

    signature %i[word], :word, inline: true
    def self.index_of(frame)
      Risc.shift_right(Risc.peek_word(frame, Risc::FRAME_ANCHOR) - State.get(Risc::THUNKS_OFFSET), 3) - 1
    end

    signature %i[word], :value, inline: true
    def self.export?(frame) = !Risc.below?(index_of(frame), Risc::THUNK_COUNT)

    signature %i[word], :value, inline: false
    def self.answer(frame)
      Unwind.raise_overflow if State.get(Foreign::C_STACK_TOP) - frame > DEEPEST
      return Guest.answer(frame) if export?(frame)

      receiver = @receivers._at(Risc.tag(index_of(frame)))._target
      raise "C called a callback whose Proc has been collected" unless receiver

      receiver.__send__(:__answer, Integers.from_unsigned(frame))
    end

    # The result of a callback that did not end by itself is zero.
    signature %i[word], :value, inline: true
    def self.fall_back(frame)
      Heap.fill(frame, frame + Risc::FRAME_ANCHOR, 0)
      Risc.poke_word(frame, 0, Risc.address(Guest.broken_off)) if export?(frame)
    end

    signature [], :value, inline: false
    def self.throw_pending
      Risc.cold
      thrown = @thrown
      @thrown = nil
      State.set(Foreign::PENDING, 0)
      Unwind.throw(thrown)
    end

    def self.refuse_switch(error)
      Risc.cold
      raise error, "no other fiber or thread can run during a callback from C"
    end
  end
end
