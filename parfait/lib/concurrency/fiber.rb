# frozen_string_literal: true

# A block with a stack of its own, which runs until it gives way.
class Fiber
  # fiber_status    :created, :started or :terminated
  # stack_segment   the Segment in which it last stopped. The main fiber has none.
  # root_fiber      the first fiber of its thread
  # resumer         the fiber that its next `Fiber.yield` goes to; `resumed_fiber` is the other way round
  # yielding        whether it waits in `Fiber.yield`
  # doomed          whether it was killed while it was resuming another
  # at_end          for a thread's first fiber, a Proc that takes its result and what it threw, and does not return
  # fiber_locals    the Hash behind `Thread#[]`, or nil
  slots :fiber_status, :fiber_body, :stack_segment, :root_fiber, :resumer, :resumed_fiber, :yielding, :doomed, :at_end,
        :saved_error, :saved_catch, :saved_visit, :fiber_storage, :fiber_locals, :blocking_fiber

  def self.current = Fibers.current
  def self.blocking? = Fibers.current._blocking_fiber ? 1 : false

  def self.yield(first = nil, second = Risc.unset, *rest)
    Fibers.give_way(Risc.unset?(second) ? first : [first, second, *rest])
  end

  def self.blocking
    fiber = Fibers.current
    before = fiber._blocking_fiber
    begin
      fiber._blocking_fiber = true
      yield fiber
    ensure
      fiber._blocking_fiber = before
    end
  end

  def self.[](key)
    key = Convert.to_name(key)
    Fibers.current._fiber_storage&.fetch(key, nil)
  end

  def self.[]=(key, value)
    key = Convert.to_name(key)
    storage = Fibers.current._fiber_storage ||= {}
    value.nil? ? storage.delete(key) : storage[key] = value
  end

  def self.scheduler = nil
  def self.current_scheduler = nil
  def self.schedule(*) = Kernel.raise("No scheduler is available!")

  def self.set_scheduler(scheduler)
    return unless scheduler

    Kernel.raise NotImplementedError, "a fiber scheduler is not supported; threads cost as little as fibers"
  end

  def initialize(blocking: false, storage: true, &body)
    Kernel.raise ArgumentError, "tried to create Proc object without a block" unless body
    Kernel.raise "cannot initialize twice" if @root_fiber

    parent = Fibers.current
    @fiber_storage = Risc.same?(storage, true) ? parent._fiber_storage&._copy : Fibers.checked_storage(storage)
    @fiber_status = :created
    @fiber_body = body
    @root_fiber = parent._root_fiber
    @blocking_fiber = blocking
  end

  def resume(first = Risc.unset, *rest, **keywords)
    if Fibers.resumable?(self) && Risc.same?(rest._size, 0) && Risc.same?(keywords._size, 0)
      return Fibers.resume(self, Risc.unset?(first) ? nil : first)
    end

    Risc.out_of_line
    Fibers.check_resumable(self)
    Fibers.resume(self, Fibers.parcel(self, Risc.unset?(first) ? [] : [first, *rest], keywords))
  end

  def transfer(*arguments, **keywords)
    Fibers.check_transferable(self)
    Fibers.transfer(self, Fibers.parcel(self, arguments, keywords))
  end

  def raise(source = Risc.unset, message = Risc.unset, lines = Risc.unset, cause: Risc.unset, **keywords)
    Fibers.throw_into(self, Exceptions.prepare(source, message, lines, cause, keywords))
  end

  def kill
    return self if Risc.same?(@fiber_status, :terminated)

    Kernel.raise FiberError, "Attempt to kill a fiber belonging to another thread" unless _in_this_thread?
    if Risc.same?(@fiber_status, :created)
      @fiber_status = :terminated
    elsif @resumed_fiber
      @doomed = true
    else
      Fibers.throw_into(self, Fibers.kill)
    end
    self
  end

  def alive?
    Fibers.refuse("uninitialized fiber") unless @root_fiber
    !Risc.same?(@fiber_status, :terminated)
  end

  def blocking? = @blocking_fiber ? true : false
  def storage = _if_current._fiber_storage&._copy || {}

  def storage=(storage)
    if Warning[:experimental] && Fiber._first_storage_change?
      Errors.warning("Fiber#storage= is experimental and may be removed in the future!")
    end
    _if_current._fiber_storage = Fibers.checked_storage(storage)
  end

  def backtrace(start = 0, length = nil) = backtrace_locations(start, length)&.map { |place| place.to_s }

  def backtrace_locations(start = 0, length = nil)
    Backtraces.part(Backtraces.places(Fibers.locations(self)), start, length) if alive?
  end

  def to_s
    status = _started_fiber? ? (Risc.same?(self, Fibers.current) && "resumed") || "suspended" : @fiber_status
    "#{Descriptions.opening(self)}#{Fibers.place_of(@fiber_body)} (#{status}#{" by resuming" if @resumed_fiber})>"
  end
  alias inspect to_s

  def self._first_storage_change? = !@storage_changed && (@storage_changed = true)

  def _as_root
    @root_fiber = self
    @blocking_fiber = true
    self
  end

  def _started_fiber? = Risc.same?(@fiber_status, :started)
  def _in_this_thread? = Risc.same?(@root_fiber, Fibers.current._root_fiber)

  def _innermost_resumed
    fiber = self
    fiber = fiber._resumed_fiber while fiber._resumed_fiber
    fiber
  end

  def _if_current
    return self if Risc.same?(self, Fibers.current)

    Kernel.raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to"
  end
end
