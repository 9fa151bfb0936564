# frozen_string_literal: true

module Parfait
  # Starts fibers, switches between them and ends them.
  #
  # A switch passes one value. An unset one says that there is something to throw instead.
  module Fibers
    # How many unfinished fibers make a crowd.
    CROWD = 64

    def self.current = @current || start

    def self.start
      State.set(Risc::GROW_OFFSET, Risc.code(:Segments, :grow))
      State.set(State::ESCAPE, Risc.code(:Fibers, :escape))
      @unfinished = 0
      @kill = Risc.instantiate(Jump)
      @kill_thread = Risc.instantiate(Jump)
      @current = Risc.instantiate(Fiber)._as_root
      @current._fiber_status = :started
      @main = @current
    end

    def self.main = @main || start

    # These are thrown as a `break` is, so they run each `ensure` and pass each `rescue`.
    def self.kill = @kill
    def self.kill_thread = @kill_thread

    def self.give_stack(fiber)
      fiber._stack_segment = Segments.first(@unfinished >= CROWD)
      @unfinished += 1
    end

    signature %i[value value], :value, inline: false
    def self.switch(to, value)
      from = @current
      from._saved_error = Exceptions.current
      from._saved_catch = Catch.innermost
      from._saved_visit = Recursion.innermost
      if Stacks.on_main?
        State.set(State::MAIN_MESSAGE, Risc.current_message)
      else
        Stacks.leave_segment(Stacks.current_segment, Risc.current_message)
        from._stack_segment = Risc.from_bits(Stacks.current_segment)
      end
      enter(to, value)
    end

    # Goes on with a fiber, from one that has been put aside or has ended.
    signature %i[value value], :value, inline: true
    def self.enter(fiber, value)
      @current = fiber
      Exceptions.current = fiber._saved_error
      Catch.innermost = fiber._saved_catch
      Recursion.innermost = fiber._saved_visit
      message = innermost_message(fiber)
      if fiber._stack_segment
        State.set(Risc::STACK_LIMIT_OFFSET, Risc.bits(fiber._stack_segment) + Segment::LIMIT)
        Risc.resume(message, Risc.code(:Fibers, :run), value) if Risc.same?(fiber._fiber_status, :created)
      else
        State.set(Risc::STACK_LIMIT_OFFSET, State.get(State::MAIN_LIMIT))
        State.set(State::MAIN_MESSAGE, 0)
      end
      Stacks.return_from(message, value)
    end

    signature %i[value], :word, inline: true
    def self.innermost_message(fiber)
      segment = fiber._stack_segment
      segment ? Risc.peek_word(Risc.bits(segment), Segment::INNERMOST) : State.get(State::MAIN_MESSAGE)
    end

    def self.locations(fiber)
      return Unwind.locations if Risc.same?(fiber, @current)

      Risc.same?(fiber._fiber_status, :started) ? Unwind.locations_from(innermost_message(fiber)) : []
    end

    def self.throwing(thrown)
      @thrown = thrown
      Risc.unset
    end

    def self.received(value) = Risc.unset?(value) ? throw_received : value

    signature [], :value, inline: false
    def self.throw_received
      thrown = @thrown
      @thrown = nil
      Jump === thrown ? Unwind.throw(thrown) : Exceptions.start(thrown, Risc.unset)
    end

    # The first Message of a fiber. It takes the arguments in an Array, with the keywords or nil last.
    signature %i[value], :value, inline: false
    def self.run(arguments)
      fiber = @current
      fiber._fiber_status = :started
      keywords = arguments._pop
      finish(Dispatch.call_spread(fiber._fiber_body, fiber._fiber_body._block_self, nil, arguments, keywords))
    end

    # Where the unwinder goes with what no Message of a fiber has handled.
    signature %i[value], :value, inline: false
    def self.escape(thrown)
      return finish(nil) if Risc.same?(thrown, @kill)

      thrown = Unwind.stray_jump(thrown._jump_value) if Jump === thrown && !Risc.same?(thrown, @kill_thread)
      finish(throwing(thrown))
    end

    def self.take_thrown
      thrown = @thrown
      @thrown = nil
      thrown
    end

    signature %i[value], :value, inline: false
    def self.finish(value)
      fiber = @current
      return fiber._at_end.call(Risc.unset?(value) ? nil : value, take_thrown) if fiber._at_end

      to = fiber._resumer || fiber._root_fiber._innermost_resumed
      leave_for(to, value)
    end

    signature %i[value value], :value, inline: false
    def self.leave_for(fiber, value)
      ended = @current
      ended._fiber_status = :terminated
      ended._stack_segment = ended._resumer = ended._saved_error = nil
      @unfinished -= 1
      enter(fiber, value)
    end

    def self.refuse(reason) = raise(FiberError, reason)

    def self.check_thread(fiber)
      refuse("uninitialized fiber") unless fiber._root_fiber
      refuse("fiber called across threads") unless Risc.same?(fiber._root_fiber, current._root_fiber)
    end

    def self.check_resumable(fiber)
      refuse("attempt to resume a terminated fiber") if Risc.same?(fiber._fiber_status, :terminated)
      refuse("attempt to resume the current fiber") if Risc.same?(fiber, current)
      refuse("attempt to resume a resumed fiber (double resume)") if fiber._resumer
      refuse("attempt to resume a resuming fiber") if fiber._resumed_fiber
      refuse("attempt to resume a transferring fiber") if fiber._started_fiber? && !fiber._yielding
      check_thread(fiber)
    end

    def self.check_transferable(fiber)
      Callbacks.refuse_switch(FiberError) if Foreign.in_callback?
      refuse("attempt to transfer to a resuming fiber") if fiber._resumed_fiber
      refuse("attempt to transfer to a yielding fiber") if fiber._yielding
      check_thread(fiber)
      refuse("dead fiber called") if Risc.same?(fiber._fiber_status, :terminated)
    end

    # What a switch passes for these arguments.
    def self.parcel(fiber, arguments, keywords)
      if Risc.same?(fiber._fiber_status, :created)
        give_stack(fiber)
        return arguments._push(keywords)
      end
      arguments._push(keywords) unless keywords.empty?
      arguments._size > 1 ? arguments : arguments._element(0)
    end

    def self.resumable?(fiber) = fiber._yielding && Risc.same?(fiber._root_fiber, @current._root_fiber)

    def self.resume(fiber, value)
      Callbacks.refuse_switch(FiberError) if Foreign.in_callback?
      from = @current
      fiber._yielding = false
      fiber._resumer = from
      from._resumed_fiber = fiber
      value = switch(fiber, value)
      from._resumed_fiber = nil
      from._doomed ? meet_doom(from) : received(value)
    end

    def self.meet_doom(fiber)
      fiber._doomed = false
      Unwind.throw(@kill)
    end

    def self.give_way(value)
      Callbacks.refuse_switch(FiberError) if Foreign.in_callback?
      from = @current
      to = from&._resumer
      refuse("attempt to yield on a not resumed fiber") unless to

      from._resumer = nil
      from._yielding = true
      received(switch(to, value))
    end

    def self.transfer(fiber, value) = received(Risc.same?(fiber, @current) ? value : switch(fiber, value))

    def self.throw_into(fiber, thrown)
      fiber = fiber._innermost_resumed
      if fiber._started_fiber? && !fiber._yielding
        check_transferable(fiber)
        return transfer(fiber, throwing(thrown))
      end
      refuse("cannot raise exception on unborn fiber") if Risc.same?(fiber._fiber_status, :created)
      refuse("dead fiber called") unless fiber._started_fiber?
      check_resumable(fiber)
      resume(fiber, throwing(thrown))
    end

    def self.checked_storage(storage)
      return nil if storage.nil?
      raise TypeError, "storage must be a hash" unless Hash === storage
      raise FrozenError, "storage must not be frozen" if Risc.frozen?(storage)

      storage.each_key do |key|
        raise TypeError, "wrong argument type #{Convert.describe(key)} (expected Symbol)" unless Symbol === key
      end
      storage._copy
    end

    def self.place_of(block)
      path, line = block&.source_location
      path ? " #{path}:#{line}" : ""
    end
  end
end
