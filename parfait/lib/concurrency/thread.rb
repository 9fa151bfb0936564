# frozen_string_literal: true

# A chain of fibers that the Scheduler runs in turn with the others.
class Thread
  # run_state        :running (or ready to), :blocked, or nil once it has ended
  # life             its member of the ring of living threads
  # active_fiber     the fiber in which it last stopped
  # patient_wait     whether its wait can end without another thread's help
  # roused           whether its sleep has been ended on purpose
  # interrupts       an Array of what other threads have sent it to throw, or nil
  # held_mutex       the first of the Mutexes that it holds
  # own_ractor       nil for the main Ractor, as `thread_group` is for the default group
  slots :run_state, :next_ready, :life, :first_fiber, :active_fiber, :patient_wait, :roused, :wake_time, :timer_place,
        :interrupts, :interrupt_masks, :dying, :held_mutex, :joiners, :thread_body, :body_arguments, :thread_result,
        :thread_error, :thread_name, :thread_priority, :thread_group, :thread_values, :own_ractor, :reports, :aborts,
        :child_status, :saved_errno

  class << self
    def new(...)
      thread = Risc.instantiate(self)
      thread.initialize(...)
      thread._life ? thread : Kernel.raise(ThreadError, "uninitialized thread - check '#{self}#initialize'")
    end

    def start(*arguments, **keywords, &body)
      Kernel.raise ArgumentError, "tried to create Proc object without a block" unless body

      Threads.start(Risc.instantiate(self), body, arguments, keywords)
    end
    alias fork start

    def _allocate = Kernel.raise(TypeError, "allocator undefined for #{self}")
    def current = Scheduler.current
    def main = Scheduler.current._own_ractor&._first_thread || Scheduler.main
    def list = Threads.all.select { |thread| Risc.same?(thread._own_ractor, Scheduler.current._own_ractor) }
    def exit = Scheduler.current.kill
    def kill(thread) = thread.kill
    def pending_interrupt?(kind = nil) = Scheduler.current.pending_interrupt?(kind)
    def report_on_exception = !Threads.quiet
    def abort_on_exception = Threads.aborting ? true : false
    def ignore_deadlock = Deadlocks.ignored ? true : false

    def report_on_exception=(wanted)
      Threads.quiet = !wanted
      wanted
    end

    def abort_on_exception=(wanted)
      Threads.aborting = wanted
    end

    def ignore_deadlock=(wanted)
      Deadlocks.ignored = wanted
    end

    def pass
      Scheduler.pass
      nil
    end

    def stop
      Kernel.raise ThreadError, "stopping only thread\n\tnote: use sleep to stop forever" unless Blocking.shared?

      Scheduler.sleep(nil, true)
      nil
    end

    def handle_interrupt(mask)
      Kernel.raise ArgumentError, "block is needed." unless block_given?

      Interrupts.masked(Interrupts.checked_mask(mask)) { yield nil }
    end

    def each_caller_location(start = 1, length = nil, **keywords)
      Kernel.raise ArgumentError, "unknown keyword: #{keywords.first.first.inspect}" unless keywords.empty?
      Kernel.raise LocalJumpError, "no block given" unless block_given?

      Backtraces.callers(start, length)&.each { |place| yield place }
      nil
    end
  end

  def initialize(*arguments, **keywords, &body)
    Kernel.raise ThreadError, "must be called with a block" unless body
    Kernel.raise ThreadError, "already initialized thread" if @life

    Threads.start(self, body, arguments, keywords)
  end

  def join(limit = nil)
    deadline = Threads.deadline(limit)
    Kernel.raise ThreadError, "Target thread must not be current thread" if Risc.same?(self, Scheduler.current)
    Kernel.raise ThreadError, "Target thread must not be main thread" if Risc.same?(self, Scheduler.main)
    return nil unless Threads.join(self, deadline)

    @thread_error ? Kernel.raise(@thread_error) : self
  end

  def value = join._thread_result
  def alive? = @run_state ? true : false
  def stop? = !Risc.same?(@run_state, :running)

  def status
    return @thread_error ? nil : false unless @run_state
    return +"sleep" if _blocked_thread?

    @dying && !@thread_error ? +"aborting" : +"run"
  end

  def wakeup = @run_state ? Scheduler.rouse(self) : Kernel.raise(ThreadError, "killed thread")

  def run
    wakeup
    Scheduler.pass
    self
  end

  def kill
    Threads.kill(self)
    self
  end
  alias terminate kill
  alias exit kill

  def raise(source = Risc.unset, message = Risc.unset, lines = Risc.unset, cause: Risc.unset, **keywords)
    return nil unless @run_state

    source = RuntimeError.new("") if Risc.unset?(source) && Risc.unset?(cause) && keywords.empty?
    error = Exceptions.prepare(source, message, lines, cause, keywords)
    Interrupts.add(self, error) if @run_state
    Risc.same?(self, Scheduler.current) ? Interrupts.deliver(self, false) : Scheduler.pass
    nil
  end

  def pending_interrupt?(kind = nil)
    return false unless @interrupts
    return true if kind.nil?

    @interrupts.any? { |thrown| !(Jump === thrown) && Runtime.rescues?(kind, thrown) }
  end

  def backtrace(start = 0, length = nil) = backtrace_locations(start, length)&.map { |place| place.to_s }
  def backtrace_locations(start = 0, length = nil) = @run_state && Backtraces.part(Threads.places(self), start, length)

  def name = @thread_name
  def priority = @thread_priority
  def group = @thread_group || ThreadGroup::Default
  def report_on_exception = @reports ? true : false
  def abort_on_exception = @aborts ? true : false

  # All threads share the kernel's one.
  def native_thread_id = @run_state && Linux.pid

  def name=(name)
    text = name.nil? ? nil : System.text(name)
    if text && !Codec.ascii_compatible?(text._encoding)
      Kernel.raise ArgumentError, "ASCII incompatible encoding (#{text.encoding})"
    end
    @thread_name = text && Objects.freeze(text._unfrozen_copy)
  end

  def priority=(priority)
    @thread_priority = System.int(priority).clamp(-3, 3)
  end

  def report_on_exception=(wanted)
    @reports = wanted
  end

  def abort_on_exception=(wanted)
    @aborts = wanted
  end

  def to_s = _thread_description
  alias inspect to_s

  def _blocked_thread? = Risc.same?(@run_state, :blocked)

  # What the first switch to it passes.
  def _first_arguments = @body_arguments ? [nil] : nil

  def _thread_description
    state = _blocked_thread? && @timer_place.nil? ? "sleep_forever" : status || "dead"
    place = Fibers.place_of(@thread_body)
    text = "#{Descriptions.opening(self)}#{"@#{@thread_name}" if @thread_name}#{place} #{state}>"
    text.ascii_only? ? text.b : text
  end
end
