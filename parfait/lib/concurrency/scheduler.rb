# frozen_string_literal: true

module Parfait
  # Chooses which thread runs. It has no stack of its own: a thread that stops switches straight to the next.
  module Scheduler
    # Seconds, as in CRuby. Each step of priority doubles it.
    TIME_SLICE = 0.1

    def self.current = @current || begin_main
    def self.main = @main || begin_main

    # Tells the running thread from the others without starting the scheduler.
    def self.mark = Risc.same?(@current, @main) ? :main : @current

    def self.begin_main
      @current = @main = Threads.adopt(Risc.instantiate(Thread), Fibers.main, nil)
      @main._run_state = :running
      @patient = 0
      @main
    end

    def self.add(thread)
      Blocking.scheduler ||= proc { |request, first, second, third| answer(request, first, second, third) }
      Blocking.shared = true
      Polls.be_wary
      enqueue(thread)
    end

    def self.answer(request, first, second, third)
      case request
      when :tick then tick(first)
      when :poll then Watchers.poll(first, second, third)
      when :await then Watchers.await(first, second, Timers.after(third))
      when :long_write then first._long_writer = @current
      when :await_writer then await_writer(first)
      when :end_write then end_write(first)
      when :reserved then Watchers.reserves?(first)
      when :sleep then sleep(Timers.after(first), false)
      when :closing then Watchers.closing(first)
      when :signal then !(Risc.same?(@current, @main) && !@idle) && wake(@main)
      when :fork then keep_only_current
      when :exit then Threads.end_all
      end
    end

    # Says whether it had to wait for another thread's long write to a Channel.
    def self.await_writer(channel)
      return false if Risc.same?(channel._long_writer, @current) || !channel._long_writer._run_state

      (channel._waiting_writers ||= WaitList.make)._await_turn(nil)
      true
    end

    # Those that waited go first, or a thread that writes without end would starve them.
    def self.end_write(channel)
      channel._long_writer = nil
      return if channel._waiting_writers.nil? || channel._waiting_writers._nobody?

      channel._waiting_writers._wake_every
      pass
    end

    def self.enqueue(thread)
      thread._run_state = :running
      @last_ready ? @last_ready._next_ready = thread : @first_ready = thread
      @last_ready = thread
    end

    def self.dequeue
      thread = @first_ready
      @first_ready = thread._next_ready
      @last_ready = nil unless @first_ready
      thread._next_ready = nil
      thread
    end

    def self.wake(thread)
      return thread unless Risc.same?(thread._run_state, :blocked)

      Timers.remove(thread) if thread._timer_place
      @patient -= 1 if thread._patient_wait
      enqueue(thread)
    end

    # Stops the current thread until it is woken or the deadline, which may be nil, has passed. A wait that is `shared`
    # is one that only another thread can end, and so can be part of a deadlock.
    def self.block(deadline, shared)
      Callbacks.refuse_switch(ThreadError) if Foreign.in_callback?
      thread = @current
      Interrupts.deliver(thread, true) if thread._interrupts
      thread._run_state = :blocked
      thread._patient_wait = !shared
      @patient += 1 unless shared
      Timers.add(thread, deadline) if deadline
      run(choose)
      Interrupts.deliver(thread, true) if thread._interrupts
      Signals.deliver if Risc.same?(thread, @main)
    end

    # Says whether the thread was roused before the deadline.
    def self.sleep(deadline, shared)
      thread = current
      thread._roused = false
      block(deadline, shared)
      block(deadline, shared) until thread._roused || Timers.passed?(deadline)
      thread._roused
    end

    def self.rouse(thread)
      thread._roused = true
      wake(thread)
    end

    def self.pass
      return if Foreign.in_callback?

      thread = current
      attend(Timers.now) unless @first_ready
      if @first_ready
        enqueue(thread)
        run(dequeue)
      end
      Interrupts.deliver(thread, false) if thread._interrupts
      Signals.deliver
    end

    def self.tick(now)
      attend(now)
      thread = @current
      @slice_end ||= now + (TIME_SLICE * (1 << (thread._thread_priority + 3)) / 8)
      return pass if @first_ready && now >= @slice_end

      Interrupts.deliver(thread, false) if thread._interrupts
    end

    # Wakes the threads whose time or descriptor has come.
    def self.attend(now)
      wake_sleepers(now)
      Watchers.check(Watchers.at_once) if Watchers.any?
    end

    def self.wake_sleepers(now)
      wake(Timers.earliest) while Timers.earliest && Timers.earliest._wake_time <= now
    end

    def self.choose
      idle until @first_ready
      dequeue
    end

    # Signals' handlers wait until the main thread runs again.
    def self.idle
      first = Timers.earliest
      return Deadlocks.report if first.nil? && @patient == 0 && !Deadlocks.ignored

      @idle = true
      Signals.interruptibly do
        Watchers.check(first && Timers.until(first._wake_time)) unless @first_ready
        0
      end
      @idle = false
      wake_sleepers(Timers.now)
    end

    def self.run(thread)
      Fibers.switch(take_over(thread), thread._first_arguments) unless Risc.same?(thread, @current)
    end

    # Gives the fiber to go on with.
    def self.take_over(thread)
      @current._active_fiber = Fibers.current
      @current._child_status = Children.last_status
      Children.last_status = thread._child_status
      Foreign.exchange_errno(@current, thread)
      @slice_end = nil
      @current = thread
      thread._active_fiber
    end

    # For a thread that has ended.
    def self.leave
      thread = choose
      Fibers.leave_for(take_over(thread), thread._first_arguments)
    end

    def self.keep_only_current
      @first_ready = @last_ready = @current._next_ready = nil
      @patient = 0
      @main = @current
      Timers.clear
      Watchers.clear
      Threads.forget_others
    end
  end
end
