# frozen_string_literal: true

# Threads that share nothing mutable with the others, and exchange messages with them.
class Ractor
  class Error < RuntimeError; end
  class IsolationError < Error; end
  class MovedError < Error; end
  class UnsafeError < Error; end
  class ClosedError < StopIteration; end

  # What a Ractor that waits for another gets, if that one failed.
  class RemoteError < Error
    def ractor = Variables.get(self, :@ractor)
  end

  # What is left of an object that has been moved.
  class MovedObject < BasicObject
    def method_missing(*) = ::Kernel.raise(MovedError, "can not send any methods to a moved object")
    alias ! method_missing
    alias == method_missing
    alias != method_missing
    alias __id__ method_missing
    alias __send__ method_missing
    alias equal? method_missing
    alias instance_eval method_missing
    alias instance_exec method_missing
  end

  # mail        its threads that wait for a message on any of its ports
  # monitors    the Ports that are to hear how it ends, or nil
  # has_helpers whether it has started more threads, which end with it
  # successor_ractor  the one that has taken its value
  slots :ractor_number, :ractor_name, :first_thread, :own_port, :port_count, :mail, :monitors, :ractor_locals,
        :ractor_ending, :successor_ractor, :locals_lock, :has_helpers

  class << self
    def new(*arguments, name: nil, &body)
      raise ArgumentError, "must be called with a block" unless body

      name &&= Objects.freeze(System.text(name)._unfrozen_copy)
      Ractors.warn_once
      Isolation.enforce
      ractor = Ractors.make(Risc.instantiate(self))
      body = Sharing.isolated(body, ractor)
      thread = Risc.instantiate(Thread)
      thread._own_ractor = ractor
      ractor._ractor_name = name
      copies = arguments.map { |argument| Sharing.copy(argument, false) }
      ractor._first_thread = Threads.start(thread, body, copies, nil)
      Ractors.running += 1
      ractor
    end

    def _allocate = raise(TypeError, "allocator undefined for #{self}")
    def current = Ractors.current
    def main = Ractors.main
    def main? = Scheduler.current._own_ractor.nil?
    def count = Ractors.running + 1
    def receive = Ractors.current._own_port.receive
    alias recv receive
    def [](key) = Ractors.current[key]

    def []=(key, value)
      Ractors.current[key] = value
    end

    def store_if_absent(key)
      ractor = Ractors.current
      key = Convert.to_name(key)
      (ractor._locals_lock ||= Thread::Mutex.new).synchronize do
        ractor._local_table.fetch(key) { ractor[key] = yield nil }
      end
    end

    def select(*sources)
      raise ArgumentError, "specify at least one Ractor::Port or Ractor" if sources.empty?
      unless sources.all? { |source| Port === source || Ractor === source }
        raise ArgumentError, "should be Ractor::Port or Ractor"
      end

      source = Ractors.first_ready(sources)
      [source, Port === source ? source.receive : source.value]
    end

    def shareable?(object) = Sharing.shareable?(object)
    def make_shareable(object, copy: false) = Sharing.make_shareable(copy ? Sharing.copy(object, false) : object)
    def shareable_proc(**options, &block) = Sharing.share_proc(_rebound(block, options))

    def shareable_lambda(**options, &block)
      copy = _rebound(block, options)
      copy._strict = true
      Sharing.share_proc(copy)
    end

    def _rebound(block, options)
      raise ArgumentError, "tried to create Proc object without a block" unless block

      receiver = options[:self]
      raise IsolationError, "self should be shareable: #{Inspection.of(receiver)}" unless Sharing.shareable?(receiver)

      Sharing.with_self(block, receiver)
    end
  end

  def name = @ractor_name
  def default_port = @own_port

  def send(message, move: false)
    @own_port.send(message, move: move)
    self
  end
  alias << send

  def close = @own_port.close

  def join
    Threads.join(@first_thread, nil)
    return self unless @first_thread._thread_error

    error = RemoteError.new("thrown by remote Ractor.")
    Variables.set(error, :@ractor, self)
    raise error, cause: @first_thread._thread_error
  end

  def value
    Threads.join(@first_thread, nil)
    @successor_ractor ||= Ractors.current
    raise Error, "Only the successor ractor can take a value" unless Risc.same?(@successor_ractor, Ractors.current)

    join._first_thread._thread_result
  end

  # Says whether it is still running. Either way, the port gets :exited or :aborted.
  def monitor(port)
    _ended? ? port._post(@ractor_ending) : (@monitors ||= [])._push(port)
    !_ended?
  end

  def unmonitor(port)
    @monitors&.reject! { |other| Risc.same?(other, port) }
    self
  end

  def [](key)
    raise "Cannot get ractor local storage for non-current ractor" unless Risc.same?(self, Ractors.current)

    _local_table[Convert.to_name(key)]
  end

  def []=(key, value)
    raise "Cannot set ractor local storage for non-current ractor" unless Risc.same?(self, Ractors.current)

    _local_table[Convert.to_name(key)] = value
  end

  def inspect
    status = _ended? ? "terminated" : (@first_thread._blocked_thread? && "blocking") || "running"
    place = Fibers.place_of(@first_thread._thread_body)
    "#<Ractor:##{@ractor_number}#{" #{@ractor_name}" if @ractor_name}#{place} #{status}>"
  end
  alias to_s inspect

  def _local_table = @ractor_locals ||= {}
  def _ended? = @ractor_ending ? true : false

  def _note_end(thread)
    return unless Risc.same?(thread, @first_thread)

    @ractor_ending = thread._thread_error ? :aborted : :exited
    Ractors.running -= 1
    @monitors&.each { |port| port._post(@ractor_ending) }
    Threads.all.each { |other| Threads.kill(other) if Risc.same?(other._own_ractor, self) } if @has_helpers
  end
end

module Parfait
  # The Ractors of this process.
  module Ractors
    def self.current = Scheduler.current._own_ractor || main

    def self.main = @main || make_main
    def self.make(ractor) = prepare(ractor, @last_number = (@last_number || 1) + 1)

    def self.make_main
      @main = prepare(Risc.instantiate(Ractor), 1)
      @main._first_thread = Scheduler.main
      @main
    end

    # Not counting the main one.
    def self.running = @running || 0

    def self.running=(count)
      @running = count
    end

    def self.prepare(ractor, number)
      ractor._ractor_number = number
      ractor._port_count = 0
      ractor._mail = WaitList.make
      ractor._own_port = Risc.instantiate(Ractor::Port)._open_for(ractor)
      ractor
    end

    def self.warn_once
      return if @warned || !Warning[:experimental]

      @warned = true
      Errors.warning("Ractor API is experimental and may change in future versions of Ruby.")
    end

    # Waits for a Port to have a message or a Ractor to end.
    def self.first_ready(sources)
      ractors = sources.grep(Ractor)
      bell = Ractor::Port.new
      begin
        ractors.each { |ractor| ractor.monitor(bell) }
        until (ready = sources.find { |source| Ractor === source ? source._ended? : source._has_mail? })
          current._mail._await_turn(nil)
        end
        ready
      ensure
        ractors.each { |ractor| ractor.unmonitor(bell) }
      end
    end
  end
end
