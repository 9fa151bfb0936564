# frozen_string_literal: true

module Parfait
  # The threads that wait for a time, in a binary heap with the earliest first. Times are Floats of seconds.
  module Timers
    MONOTONIC_CLOCK = 1
    NEVER = 1e15

    signature [], :double, inline: false, checks_stack: false, allocates: false
    def self.reading
      Risc.syscall(:clock_gettime, MONOTONIC_CLOCK, Risc.state + State::CLOCK)
      Risc.to_double(State.get(State::CLOCK)) + (Risc.to_double(State.get(State::CLOCK + 8)) * 1e-9)
    end

    def self.now = Risc.box(reading)

    # When a `timespec` from now will be over. Each may be nil, for never.
    def self.after(timespec) = timespec && (now + Linux.i64(timespec, 0) + (Linux.i64(timespec, 8) * 1e-9))

    def self.passed?(time) = time ? now >= time : false

    # The `timespec` from now until a time.
    def self.until(time)
      seconds = (time > NEVER ? NEVER : time) - now
      seconds > 0 ? Clock.interval(seconds) : Linux.timespec(0, 0)
    end

    def self.earliest = @heap&._element(0)

    def self.add(thread, time)
      thread._wake_time = time
      (@heap ||= [])._push(thread)
      settle(thread, @heap._size - 1)
    end

    def self.remove(thread)
      last = @heap._pop
      settle(last, thread._timer_place) unless Risc.same?(last, thread)
      thread._timer_place = nil
    end

    def self.clear = @heap = nil

    # Moves a thread up or down from a vacant place to where it belongs.
    def self.settle(thread, place)
      time = thread._wake_time
      while place > 0 && time < @heap._at((place - 1) >> 1)._wake_time
        put(@heap._at((place - 1) >> 1), place)
        place = (place - 1) >> 1
      end
      while (child = (place * 2) + 1) < @heap._size
        child += 1 if child + 1 < @heap._size && @heap._at(child + 1)._wake_time < @heap._at(child)._wake_time
        break unless @heap._at(child)._wake_time < time

        put(@heap._at(child), place)
        place = child
      end
      put(thread, place)
    end

    def self.put(thread, place)
      @heap._put(place, thread)
      thread._timer_place = place
    end
  end
end
