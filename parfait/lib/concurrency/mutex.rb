# frozen_string_literal: true

class Thread
  # A lock that one fiber holds at a time.
  class Mutex
    # `next_held` links the Mutexes of `owning_thread`, which are released when it ends.
    slots :owning_fiber, :owning_thread, :next_held, :contenders

    def lock
      @owning_fiber ? _contend : _take_lock
      self
    end

    def try_lock
      return false if @owning_fiber

      _take_lock
      true
    end

    def unlock
      _refuse_unlock unless owned?
      _release_lock
      self
    end

    def locked? = @owning_fiber ? true : false
    def owned? = Risc.same?(@owning_fiber, Fibers.current)

    def synchronize
      raise ThreadError, "must be called with a block" unless block_given?

      lock
      begin
        yield
      ensure
        unlock
      end
    end

    def sleep(seconds = nil)
      deadline = seconds.nil? ? nil : Timers.after(Clock.interval(seconds))
      start = Timers.now
      unlock
      begin
        roused = Scheduler.sleep(deadline, true)
      ensure
        @owning_fiber ? Interrupts.deferred { _contend } : _take_lock
      end
      (Timers.now - start).round if roused
    end

    def _take_lock
      thread = Scheduler.current
      @owning_fiber = Fibers.current
      @owning_thread = thread
      @next_held = thread._held_mutex
      thread._held_mutex = self
    end

    def _contend
      raise ThreadError, "deadlock; recursive locking" if owned?
      if Risc.same?(@owning_thread, Scheduler.current)
        raise ThreadError, "deadlock; lock already owned by another fiber belonging to the same thread"
      end

      (@contenders ||= WaitList.make)._await_turn(nil) while @owning_fiber
      _take_lock
    end

    def _release_lock
      earlier = @owning_thread._held_mutex
      if Risc.same?(earlier, self)
        @owning_thread._held_mutex = @next_held
      else
        earlier = earlier._next_held until Risc.same?(earlier._next_held, self)
        earlier._next_held = @next_held
      end
      @owning_fiber = @owning_thread = @next_held = nil
      @contenders&._wake_next
    end

    def _refuse_unlock
      state = @owning_fiber ? "locked by another thread/fiber" : "not locked"
      raise ThreadError, "Attempt to unlock a mutex which is #{state}"
    end
  end
end

Mutex = Thread::Mutex
