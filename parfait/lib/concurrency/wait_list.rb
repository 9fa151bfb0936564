# frozen_string_literal: true

module Parfait
  # A ring of the threads that wait for something, in order of arrival. Its head is a member without a thread.
  class WaitList
    slots :waiting_thread, :next_waiter, :previous_waiter

    def self.make
      head = Risc.instantiate(WaitList)
      head._next_waiter = head
      head._previous_waiter = head
      head
    end

    def _nobody? = Risc.same?(@next_waiter, self)

    # Gives the new member.
    def _enlist(thread)
      member = Risc.instantiate(WaitList)
      member._waiting_thread = thread
      member._next_waiter = self
      member._previous_waiter = @previous_waiter
      @previous_waiter._next_waiter = member
      @previous_waiter = member
    end

    # Takes a member out of its ring, unless it has left.
    def _withdraw
      return unless @next_waiter

      @next_waiter._previous_waiter = @previous_waiter
      @previous_waiter._next_waiter = @next_waiter
      @next_waiter = @previous_waiter = nil
    end

    def _each_waiter
      member = @next_waiter
      while (thread = member._waiting_thread)
        member = member._next_waiter
        yield thread
      end
    end

    def _waiter_count
      count = 0
      _each_waiter { |thread| count += 1 if thread._run_state }
      count
    end

    # Waits once. The caller tests its condition again, since a thread can be woken for many reasons.
    def _await_turn(deadline)
      member = _enlist(Scheduler.current)
      done = false
      begin
        Scheduler.block(deadline, true)
        done = true
      ensure
        # A thread that was chosen and then interrupted passes its turn on.
        _wake_next unless done || member._next_waiter
        member._withdraw
      end
    end

    # Says whether the block came true before the deadline, which may be nil.
    def _await_that(deadline)
      until yield
        return false if Timers.passed?(deadline)

        _await_turn(deadline)
      end
      true
    end

    # Gives the thread, or nil. After a fork, the ring may hold threads that have ended.
    def _wake_next
      while (thread = @next_waiter._waiting_thread)
        @next_waiter._withdraw
        return Scheduler.wake(thread) if thread._run_state
      end
    end

    def _wake_every
      _wake_next until _nobody?
    end
  end
end
