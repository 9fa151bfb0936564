# frozen_string_literal: true

# A lock that its holder may take again.
class Monitor
  slots :inner_mutex, :entry_count

  # Lets the holder of a Monitor give it up until something has changed.
  class ConditionVariable
    slots :own_monitor, :inner_condition

    def initialize(monitor)
      @own_monitor = monitor
      @inner_condition = Thread::ConditionVariable.new
    end

    def wait(timeout = nil) = _checked_monitor.wait_for_cond(@inner_condition, timeout)
    def signal = _checked_monitor && @inner_condition.signal
    def broadcast = _checked_monitor && @inner_condition.broadcast

    def wait_while
      wait while yield
    end

    def wait_until
      wait until yield
    end

    def _checked_monitor
      @own_monitor.mon_check_owner
      @own_monitor
    end
  end

  def self._allocate
    monitor = Risc.instantiate(self)
    monitor._inner_mutex = Thread::Mutex.new
    monitor
  end

  def enter
    @entry_count = 0 if !@inner_mutex.owned? && @inner_mutex.lock
    @entry_count += 1
    nil
  end
  alias mon_enter enter

  def try_enter
    return false if @inner_mutex.locked? && !@inner_mutex.owned?

    enter
    true
  end
  alias try_mon_enter try_enter
  alias mon_try_enter try_enter

  def exit
    mon_check_owner
    @inner_mutex.unlock if (@entry_count -= 1) == 0
    nil
  end
  alias mon_exit exit

  def synchronize
    enter
    begin
      yield
    ensure
      self.exit
    end
  end
  alias mon_synchronize synchronize

  def mon_locked? = @inner_mutex.locked?
  def mon_owned? = @inner_mutex.owned?
  def mon_check_owner = mon_owned? ? nil : raise(ThreadError, "current fiber not owner")
  def new_cond = ConditionVariable.new(self)

  def wait_for_cond(condition, timeout)
    count = @entry_count
    begin
      condition.wait(@inner_mutex, timeout) ? true : false
    ensure
      @entry_count = count
    end
  end
end

# Gives an object a Monitor of its own.
module MonitorMixin
  ConditionVariable = Monitor::ConditionVariable

  def self.extend_object(object)
    super
    object.__send__(:mon_initialize)
  end

  def mon_enter = _mixed_monitor.enter
  def mon_exit = _mixed_monitor.exit
  def mon_try_enter = _mixed_monitor.try_enter
  alias try_mon_enter mon_try_enter
  def mon_locked? = _mixed_monitor.mon_locked?
  def mon_owned? = _mixed_monitor.mon_owned?
  def mon_synchronize(&) = _mixed_monitor.synchronize(&)
  alias synchronize mon_synchronize
  def new_cond = _mixed_monitor.new_cond

  def _mixed_monitor = Variables.get(self, :@mon_data) || Variables.set(self, :@mon_data, Monitor.new)

  private

  def initialize(...)
    super
    mon_initialize
  end

  def mon_initialize
    raise ThreadError, "already initialized" if Variables.get(self, :@mon_data_owner_object_id) == __id__

    Variables.set(self, :@mon_data, Monitor.new)
    Variables.set(self, :@mon_data_owner_object_id, __id__)
  end

  def mon_check_owner = _mixed_monitor.mon_check_owner
end
