# frozen_string_literal: true

module Parfait
  # The threads that wait for descriptors. Each has its own entries for `Linux.poll`.
  module Watchers
    ENTRY_BYTES = 8

    def self.any? = @watching ? !@watching.empty? : false
    def self.clear = @watching = nil

    # As `Linux.poll`, for the current thread alone. What it reports is still so when it returns.
    def self.poll(entries, count, timeout)
      deadline = Timers.after(timeout)
      thread = Scheduler.current
      while true
        result = System.patiently { Linux.poll(entries, count, @at_once ||= Linux.timespec(0, 0)) }
        return result if result != 0 || Timers.passed?(deadline)

        begin
          (@watching ||= {}.compare_by_identity)[thread] = [entries, count]
          Scheduler.block(deadline, false)
        ensure
          @watching&.delete(thread)
        end
      end
    end

    # Polls for them all, and wakes those that have something. A signal ends the wait early.
    def self.check(timeout)
      count = any? ? @watching.sum { |_, (_, own)| own } : 0
      all = Bytes.make(count * ENTRY_BYTES)
      each_watcher { |_, entries, first, own| Bytes.copy(all, first * ENTRY_BYTES, entries, 0, own * ENTRY_BYTES) }
      result = Linux.poll(all, count, timeout)
      return if result == 0 || result == -System::EINTR

      each_watcher do |thread, _, first, own|
        Scheduler.wake(thread) if result < 0 || (first...first + own).any? { |index| Linux.polled(all, index) != 0 }
      end
    end

    def self.each_watcher
      first = 0
      @watching&.each do |thread, (entries, count)|
        yield thread, entries, first, count
        first += count
      end
    end

    def self.closing(descriptor)
      each_watcher do |thread, entries, _, count|
        next unless (0...count).any? { |index| Linux.u32(entries, index * ENTRY_BYTES) == descriptor }

        Interrupts.add(thread, IOError.new("stream closed in another thread"))
      end
    end
  end
end
