# frozen_string_literal: true

module Parfait
  # How the rest of the library waits. With one thread it waits in the kernel. With more it goes through a Proc, so that
  # a program that starts no thread holds none of the Scheduler.
  module Blocking
    # A pipe that is ready takes this much without blocking.
    PIPE_ROOM = 4096
    SHORTEST_NAP = 0.0002
    LONGEST_NAP = 0.02

    # Takes the name of a request and its arguments. It is nil until a thread is started.
    def self.scheduler = @scheduler

    def self.scheduler=(requests)
      @scheduler = requests
    end

    # Whether a call that blocks in the kernel would hold up another thread.
    def self.shared? = @shared

    def self.shared=(shared)
      @shared = shared
    end

    # As `Linux.poll`, but it goes on after a signal's handler.
    def self.poll(entries, count, timeout)
      return @scheduler.call(:poll, entries, count, timeout) if @shared

      Signals.interruptibly { Linux.poll(entries, count, timeout) }
    end

    # Waits for a `timespec`, or for ever, unless `Thread#wakeup` ends it.
    def self.sleep(timeout) = @scheduler ? @scheduler.call(:sleep, timeout) : poll(nil, 0, timeout)

    # How many of these bytes to write at once.
    def self.portion(length) = @shared && length > PIPE_ROOM ? PIPE_ROOM : length

    # For what has no descriptor to wait on: yields whether the call must not block, until the block gives other than
    # `unready`.
    def self.repeat(unready)
      nap = SHORTEST_NAP
      while @shared
        result = yield true
        return result unless result == unready

        @scheduler.call(:sleep, Clock.interval(nap))
        nap *= 2 if nap < LONGEST_NAP
      end
      Signals.interruptibly { yield false }
    end
  end
end
