# frozen_string_literal: true

# Waiting for IOs to be ready.
class IO
  def self.select(readers, writers = nil, failing = nil, timeout = nil)
    timeout = Clock.interval(timeout) unless timeout.nil? || timeout == Float::INFINITY
    watched = [readers, writers, failing].each_with_index.flat_map do |list, role|
      unless list.nil? || Array === list
        raise TypeError, "wrong argument type #{Objects.class_of(list)} (expected Array)"
      end

      (list || []).map { |object| [object, role == 1 ? _from(object)._open_outlet : _from(object)._open_channel, role] }
    end
    entries = Bytes.make(watched.size * 8)
    watched.each_with_index do |(_, channel, role), index|
      Linux.poll_entry(entries, index, channel._descriptor, [Linux::POLLIN, Linux::POLLOUT, Linux::POLLPRI][role])
    end
    timeout = Linux.timespec(0, 0) if watched.any? { |_, channel, role| role == 0 && channel._unread > 0 }
    System.check(Blocking.poll(entries, watched.size, Bytes === timeout ? timeout : nil))
    _ready_among(watched, entries)
  end

  def self._ready_among(watched, entries)
    ready = [[], [], []]
    watched.each_with_index do |(object, channel, role), index|
      events = Linux.polled(entries, index)
      raise System.error(System::EBADF) if events & Linux::POLLNVAL != 0

      events &= Linux::POLLPRI if role == 2
      ready[role] << object if events != 0 || (role == 0 && channel._unread > 0)
    end
    ready.all? { |list| list.empty? } ? nil : ready
  end

  def wait_readable(timeout = nil) = _reader._unread > 0 || (@channel._poll(READABLE, timeout) == 0 ? nil : self)
  def wait_writable(timeout = nil) = _writer._poll(WRITABLE, timeout) == 0 ? nil : self
  def wait_priority(timeout = nil) = _reader._unread > 0 || (@channel._poll(PRIORITY, timeout) == 0 ? nil : self)

  # `wait(events, timeout)` gives the events; `wait(timeout, :read)` gives the IO.
  def wait(*arguments)
    modes, numbers = arguments.partition { |argument| Symbol === argument }
    by_mask = modes.empty? && numbers.size == 2
    raise ArgumentError, "timeout given more than once" if numbers.size > 1 && !by_mask

    events = by_mask ? System.int(numbers.first) : modes.inject(0) { |mask, mode| mask | _events_named(mode) }
    raise ArgumentError, "Events must be positive integer!" if by_mask && events <= 0

    events = READABLE if events == 0
    return by_mask ? READABLE : true if events & READABLE != 0 && _open_channel._unread > 0

    found = _open_channel._poll(events, numbers.last)
    found = events if found & (Linux::POLLERR | Linux::POLLHUP) != 0
    return nil if found == 0

    by_mask ? found & events : self
  end

  def _events_named(mode)
    case mode
    when :r, :read, :readable then READABLE
    when :w, :write, :writable then WRITABLE
    when :rw, :read_write, :readable_writable then READABLE | WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end
end

module Kernel
  module_function

  def select(...) = IO.select(...)
end
