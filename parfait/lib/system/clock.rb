# frozen_string_literal: true

module Parfait
  # The kernel's clocks, and lengths of time.
  module Clock
    BILLION = 1_000_000_000

    # A `timespec`.
    def self.read(clock)
      Signals.deliver
      time = Bytes.make(16)
      System.check(Linux.clock_time(clock, time), "clock_gettime")
      time
    end

    def self.named(clock)
      return System.int(clock) unless Symbol === clock

      case clock
      when :CLOCK_REALTIME, :GETTIMEOFDAY_BASED_CLOCK_REALTIME, :TIME_BASED_CLOCK_REALTIME then Process::CLOCK_REALTIME
      when :CLOCK_MONOTONIC, :TIMES_BASED_CLOCK_MONOTONIC then Process::CLOCK_MONOTONIC
      when :CLOCK_THREAD_CPUTIME_ID then Process::CLOCK_THREAD_CPUTIME_ID
      when :CLOCK_PROCESS_CPUTIME_ID, :GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID, :TIMES_BASED_CLOCK_PROCESS_CPUTIME_ID,
           :CLOCK_BASED_CLOCK_PROCESS_CPUTIME_ID
        Process::CLOCK_PROCESS_CPUTIME_ID
      else raise System.error(System::EINVAL, "clock_gettime(#{clock.inspect})")
      end
    end

    def self.in_unit(time, unit)
      seconds = Linux.i64(time, 0)
      nanoseconds = Linux.i64(time, 8)
      case unit
      when :float_second, nil then ((seconds * 1e9) + nanoseconds) / 1e9
      when :float_millisecond then ((seconds * 1e9) + nanoseconds) / 1e6
      when :float_microsecond then ((seconds * 1e9) + nanoseconds) / 1e3
      when :second then seconds
      when :millisecond then (seconds * 1000) + (nanoseconds / 1_000_000)
      when :microsecond then (seconds * 1_000_000) + (nanoseconds / 1000)
      when :nanosecond then (seconds * BILLION) + nanoseconds
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end

    # The `timespec` for a number of seconds to wait.
    def self.interval(seconds)
      unless Integer === seconds || Float === seconds || Convert.responds?(seconds, :divmod)
        raise TypeError, "can't convert #{Objects.class_of(seconds)} into time interval"
      end

      if Float === seconds && !seconds.finite?
        raise ArgumentError, "time interval must not be negative" if seconds < 0

        raise RangeError, "#{seconds.nan? ? "NaN" : "Inf"} out of Time range"
      end

      whole, part = Integer === seconds ? [seconds, 0] : seconds.__send__(:divmod, 1)
      whole = Convert.to_long(whole)
      raise ArgumentError, "time interval must not be negative" if whole < 0

      nanoseconds = Convert.to_long(part.__send__(:*, BILLION))
      Linux.timespec(whole, nanoseconds < BILLION ? nanoseconds : BILLION - 1)
    end
  end
end

module Process
  CLOCK_REALTIME = 0
  CLOCK_MONOTONIC = 1
  CLOCK_PROCESS_CPUTIME_ID = 2
  CLOCK_THREAD_CPUTIME_ID = 3
  CLOCK_MONOTONIC_RAW = 4
  CLOCK_REALTIME_COARSE = 5
  CLOCK_MONOTONIC_COARSE = 6
  CLOCK_BOOTTIME = 7
  CLOCK_REALTIME_ALARM = 8
  CLOCK_BOOTTIME_ALARM = 9
  CLOCK_TAI = 11

  module_function

  def clock_gettime(clock, unit = :float_second) = Clock.in_unit(Clock.read(Clock.named(clock)), unit)

  def clock_getres(clock, unit = :float_second)
    time = Bytes.make(16)
    System.check(Linux.clock_resolution(Clock.named(clock), time), "clock_getres")
    unit == :hertz ? 1.0 / Clock.in_unit(time, :float_second) : Clock.in_unit(time, unit)
  end
end

module Kernel
  module_function

  def sleep(seconds = nil)
    timeout = seconds.nil? ? nil : Clock.interval(seconds)
    start = Clock.in_unit(Clock.read(Process::CLOCK_MONOTONIC), :millisecond)
    Blocking.sleep(timeout)
    (Clock.in_unit(Clock.read(Process::CLOCK_MONOTONIC), :millisecond) - start + 500) / 1000
  end
end
