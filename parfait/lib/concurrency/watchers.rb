# frozen_string_literal: true

module Parfait
  # The threads that wait for descriptors. The kernel's `epoll` knows them, so those that stay quiet cost nothing.
  #
  # A descriptor is armed for one event, which wakes all its threads. Each tries again, and arms it again if it must.
  module Watchers
    POLL_ENTRY_BYTES = 8
    MOST_EVENTS = 256

    def self.any? = @count ? @count > 0 : false
    def self.at_once = @at_once ||= Linux.timespec(0, 0)
    def self.reserves?(descriptor) = Risc.same?(descriptor, @epoll)

    # A child must not take its parent's events.
    def self.clear
      Linux.close(@epoll) if @epoll
      @epoll = @count = nil
    end

    # Gives way until the descriptor may be ready, and says whether that was before the deadline, which may be nil.
    def self.await(descriptor, events, deadline)
      member = watch(descriptor, events)
      begin
        Scheduler.block(deadline, false)
        !Timers.passed?(deadline) || Linux.poll(Linux.poll_entry(@events, 0, descriptor, events), 1, at_once) != 0
      ensure
        unwatch(member)
      end
    end

    # As `Linux.poll`, for the current thread alone. What it reports is still so when it returns.
    def self.poll(entries, count, timeout)
      deadline = Timers.after(timeout)
      while true
        result = System.patiently { Linux.poll(entries, count, at_once) }
        return result if result != 0 || Timers.passed?(deadline)

        await_any(entries, count, deadline)
      end
    end

    def self.await_any(entries, count, deadline)
      members = []
      while members._size < count
        at = members._size * POLL_ENTRY_BYTES
        members._push(watch(Linux.u32(entries, at), Linux.u16(entries, at + 4)))
      end
      Scheduler.block(deadline, false)
    ensure
      members._each_own { |member| unwatch(member) }
    end

    def self.start
      @epoll = System.check(Orphans.making_room { Linux.epoll }, "epoll_create")
      @events = Bytes.make(MOST_EVENTS * Linux::EPOLL_EVENT_BYTES)
      @threads = []
      @wanted = []
      @count = 0
    end

    # Gives the thread's place among those of the descriptor. A plain file cannot be watched, and never changes.
    def self.watch(descriptor, events)
      start unless @epoll
      waiting = @threads[descriptor] ||= WaitList.make
      events |= @wanted[descriptor] unless waiting._nobody?
      @wanted[descriptor] = events
      result = Linux.arm(@epoll, descriptor, events, @events)
      System.check(result, "epoll_ctl") unless result == -System::EPERM
      @count += 1
      waiting._enlist(Scheduler.current)
    end

    def self.unwatch(member)
      @count -= 1 if any?
      member._withdraw
    end

    # Wakes the threads that have something, after waiting for a `timespec` or for ever. A signal ends the wait early.
    def self.check(timeout)
      return Linux.poll(nil, 0, timeout) unless any?

      # `epoll` itself counts only milliseconds.
      timed = timeout && Linux.i64(timeout, 0) + Linux.i64(timeout, 8) > 0
      return if timed && Linux.poll(Linux.poll_entry(@events, 0, @epoll, Linux::POLLIN), 1, timeout) <= 0

      count = Linux.await_events(@epoll, @events, MOST_EVENTS, timeout ? 0 : -1)
      index = 0
      while index < count
        @threads[Linux.event_descriptor(@events, index)]._each_waiter { |thread| Scheduler.wake(thread) }
        index += 1
      end
    end

    def self.closing(descriptor)
      waiting = any? && @threads[descriptor]
      return unless waiting

      threads = []
      waiting._each_waiter { |thread| threads._push(thread) unless Risc.same?(thread, Scheduler.current) }
      threads.uniq.each { |thread| Interrupts.add(thread, IOError.new("stream closed in another thread")) }
    end
  end
end
