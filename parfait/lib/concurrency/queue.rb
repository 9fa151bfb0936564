# frozen_string_literal: true

class Thread
  # Hands objects from thread to thread, in order.
  class Queue
    slots :queued, :consumers, :queue_closed

    def self._allocate = Risc.instantiate(self)._prepare_queue

    def initialize(items = Risc.unset)
      return if Risc.unset?(items)

      array = Convert.try_to_a(items)
      raise TypeError, "can't convert #{Convert.describe(items)} into Array" unless array

      @queued._append_all(array)
    end

    def push(item)
      raise ClosedQueueError, "queue closed" if @queue_closed

      @queued._push(item)
      @consumers._wake_next unless @consumers._nobody?
      self
    end
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil)
      deadline = _deadline_for(non_block, timeout) unless timeout.nil?
      while Risc.same?(@queued._size, 0)
        raise ThreadError, "queue empty" if non_block
        return nil if @queue_closed || Timers.passed?(deadline)

        @consumers._await_turn(deadline)
      end
      _note_room
      @queued._shift
    end
    alias shift pop
    alias deq pop

    def close
      @queue_closed = true
      @consumers._wake_every
      self
    end

    def clear
      @queued = []
      self
    end

    def closed? = @queue_closed ? true : false
    def empty? = Risc.same?(@queued._size, 0)
    def length = @queued._size
    alias size length
    def num_waiting = @consumers._waiter_count
    def freeze = raise(TypeError, "cannot freeze #{Inspection.of(self)}")
    def marshal_dump = raise(TypeError, "can't dump #{Objects.class_of(self)}")
    undef initialize_copy

    def _prepare_queue
      @queued = []
      @consumers = WaitList.make
      self
    end

    def _note_room = nil

    def _deadline_for(non_block, timeout)
      raise ArgumentError, "can't set a timeout if non_block is enabled" if non_block

      Threads.deadline(timeout)
    end
  end

  # A Queue that makes those who fill it wait while it is full.
  class SizedQueue < Queue
    slots :most_queued, :producers

    def initialize(max)
      self.max = max
    end

    def max = @most_queued

    def max=(max)
      most = Convert.to_long(max)
      raise ArgumentError, "queue size must be positive" unless most > 0

      @most_queued = most
      @producers._wake_every
      max
    end

    def push(item, non_block = false, timeout: nil)
      deadline = _deadline_for(non_block, timeout) unless timeout.nil?
      until @queue_closed || @queued._size < @most_queued
        raise ThreadError, "queue full" if non_block
        return nil if Timers.passed?(deadline)

        @producers._await_turn(deadline)
      end
      super(item)
    end
    alias << push
    alias enq push

    def close
      @producers._wake_every
      super
    end

    def clear
      @producers._wake_every
      super
    end

    def num_waiting = super + @producers._waiter_count

    def _prepare_queue
      @producers = WaitList.make
      @most_queued = 0
      super
    end

    def _note_room = @producers._wake_next
  end
end

Queue = Thread::Queue
SizedQueue = Thread::SizedQueue
