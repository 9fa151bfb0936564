# frozen_string_literal: true

module Parfait
  # The safe points that the compiler puts into a program that can have threads or signal handlers.
  #
  # Each counts down. How far is adjusted so that the count runs out about every millisecond.
  module Polls
    FEWEST = 16
    MOST = 0x8000
    PERIOD = 0.001

    signature [], :value, inline: true
    def self.poll
      left = State.get(State::POLLS_LEFT) - 1
      State.set(State::POLLS_LEFT, left)
      return if left >= 0

      Risc.cold
      expire
    end

    # The code that follows may take much longer between polls than the code before.
    def self.be_wary
      @allowance = FEWEST
      State.set(State::POLLS_LEFT, FEWEST)
    end

    signature [], :value, inline: false
    def self.expire
      Heap.refuse if State.get(State::EXHAUSTED) != 0
      Signals.raise_from_now_on unless @last_time
      now = Timers.now
      allowance = @last_time && @allowance && now - @last_time < PERIOD ? @allowance * 2 : (@allowance || 0) / 2
      @allowance = allowance > MOST ? MOST : allowance
      @allowance = 1 if allowance == 0
      @last_time = now
      State.set(State::POLLS_LEFT, Risc.untag(@allowance))
      reason = Dispatch.missing_reason
      Matches.preserving do
        Blocking.scheduler&.call(:tick, now)
        Signals.deliver
      end
      Dispatch.missing_reason = reason
    end
  end
end
