# frozen_string_literal: true

module Parfait
  # The life of a thread, from its start to its end.
  module Threads
    # Seconds that a thread's `ensure` clauses may wait at the end of the program before it is killed again.
    GRACE = 1.0

    def self.living = @living ||= WaitList.make

    def self.all
      Scheduler.current
      threads = []
      living._each_waiter { |thread| threads._push(thread) }
      threads
    end

    def self.adopt(thread, fiber, parent)
      thread._first_fiber = thread._active_fiber = fiber
      thread._life = living._enlist(thread)
      thread._thread_priority = parent ? parent._thread_priority : 0
      thread._thread_group = parent&._thread_group
      thread._own_ractor ||= parent&._own_ractor&.tap { |ractor| ractor._has_helpers = true }
      thread._interrupt_masks = parent&._interrupt_masks
      thread._reports = parent.nil? || !@quiet
      thread
    end

    def self.start(thread, body, arguments, keywords)
      parent = Scheduler.current
      if parent._thread_group && Risc.frozen?(parent._thread_group)
        raise ThreadError, "can't start a new thread (frozen thread group)"
      end

      fiber = Risc.instantiate(Fiber)._as_root
      fiber._fiber_status = :created
      fiber._fiber_body = @entry ||= proc { enter }
      fiber._at_end = @exit ||= proc { |result, thrown| finish(result, thrown) }
      fiber._fiber_storage = Fibers.current._fiber_storage&._copy
      Fibers.give_stack(fiber)
      thread._thread_body = body
      thread._body_arguments = arguments._push(keywords)
      Scheduler.add(adopt(thread, fiber, parent))
      thread
    end

    def self.enter
      thread = Scheduler.current
      arguments = thread._body_arguments
      thread._body_arguments = nil
      Interrupts.deliver(thread, false) if thread._interrupts
      keywords = arguments._pop
      Dispatch.call_spread(thread._thread_body, thread._thread_body._block_self, nil, arguments, keywords)
    end

    def self.kill(thread)
      return if thread._run_state.nil? || thread._dying

      if Risc.same?(thread, Scheduler.main)
        Kernel.exit if Risc.same?(thread, Scheduler.current)
        return Interrupts.add(thread, SystemExit.new(0, "exit"))
      end
      Risc.same?(thread, Scheduler.current) ? die(thread) : Interrupts.add(thread, Fibers.kill_thread)
    end

    def self.die(thread)
      thread._dying = true
      thread._interrupts = nil
      Unwind.throw(Fibers.kill_thread)
    end

    def self.finish(result, thrown)
      thread = Scheduler.current
      thread._dying = true
      thread._interrupts = nil
      thread._interrupt_masks = [{ BasicObject => :never }] if thrown
      thread._thread_result = result
      end_process(thrown) if Risc.same?(thread, Scheduler.main)
      fail_with(thread, thrown) if Exception === thrown
      thread._own_ractor&._note_end(thread)
      bury(thread)
      Scheduler.leave
    end

    def self.fail_with(thread, error)
      thread._thread_error = error
      return Interrupts.add(Scheduler.main, error) if SystemExit === error

      if thread._reports
        heading = "#{thread._thread_description} terminated with exception (report_on_exception is true):\n"
        Exit.attempt { $stderr.write(heading) }
        Exit.report(error)
      end
      Interrupts.add(Scheduler.main, error) if @aborting || thread._aborts || $DEBUG
    end

    # A fork has made this thread the main one.
    def self.end_process(thrown)
      status = Exit.run { raise thrown if Exception === thrown }
      System.flush
      Linux.exit(status)
    end

    def self.bury(thread)
      thread._run_state = thread._interrupts = nil
      thread._life._withdraw
      thread._held_mutex._release_lock while thread._held_mutex
      thread._joiners&._wake_every
      Blocking.shared = !Risc.same?(living._next_waiter, living._previous_waiter)
    end

    def self.forget_others
      others = all.reject { |thread| Risc.same?(thread, Scheduler.current) }
      # None may be woken by the end of another.
      others.each { |thread| thread._run_state = thread._timer_place = nil }
      bury(others._pop) until others.empty?
    end

    # At the end of the program, the other threads are killed, and run their `ensure` clauses.
    def self.end_all
      while Blocking.shared?
        others = all.reject { |thread| Risc.same?(thread, Scheduler.current) }
        others.each { |thread| Interrupts.add(thread, Fibers.kill_thread) if !thread._dying || thread._blocked_thread? }
        deadline = Timers.now + GRACE
        others.each { |thread| Exit.attempt { join(thread, deadline) } }
      end
    end

    def self.join(thread, deadline)
      return true unless thread._run_state

      Scheduler.pass if deadline
      (thread._joiners ||= WaitList.make)._await_that(deadline) { thread._run_state.nil? }
    end

    def self.fiber_of(thread) = Risc.same?(thread, Scheduler.current) ? Fibers.current : thread._active_fiber
    def self.places(thread) = Backtraces.places(Fibers.locations(fiber_of(thread)))

    # The defaults for `report_on_exception` and `abort_on_exception`.
    def self.quiet = @quiet
    def self.aborting = @aborting

    def self.quiet=(quiet)
      @quiet = quiet
    end

    def self.aborting=(aborting)
      @aborting = aborting
    end

    # For the limit of `join`, and the `timeout:` of a Queue's methods.
    def self.deadline(seconds)
      return nil if seconds.nil?
      return Timers.now + seconds if Integer === seconds || Float === seconds

      if String === seconds || Risc.same?(seconds, true) || Risc.same?(seconds, false)
        raise TypeError, "no implicit conversion to float from #{String === seconds ? "string" : seconds}"
      end

      Timers.now + Convert.to_float(seconds)
    end
  end
end
