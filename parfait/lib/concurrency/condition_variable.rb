# frozen_string_literal: true

class Thread
  # Lets a thread give up a Mutex until another says that something has changed.
  class ConditionVariable
    slots :sleepers

    def wait(mutex, timeout = nil)
      member = (@sleepers ||= WaitList.make)._enlist(Scheduler.current)
      begin
        mutex.__send__(:sleep, timeout)
      ensure
        member._withdraw
      end
    end

    def signal
      thread = @sleepers&._wake_next
      Scheduler.rouse(thread) if thread
      self
    end

    def broadcast
      signal until @sleepers.nil? || @sleepers._nobody?
      self
    end

    def marshal_dump = raise(TypeError, "can't dump #{Objects.class_of(self)}")
    undef initialize_copy
  end
end

ConditionVariable = Thread::ConditionVariable
