# frozen_string_literal: true

# Breaks off a block that takes too long.
module Timeout
  # What `timeout` raises, unless it is given another class.
  class Error < RuntimeError; end

  # What unwinds the block in place of an Error, so that a plain `rescue` in there does not stop it.
  class ExitException < Exception
    def exception(*) = self
  end

  def self.timeout(seconds, error_class = nil, message = nil)
    return yield(seconds) if seconds.nil? || seconds.zero?
    raise ArgumentError, "Timeout sec must be a non-negative number" if seconds.negative?

    message ||= "execution expired"
    signal = error_class || ExitException.new(message)
    begin
      watched(seconds, signal, message) { yield seconds }
    rescue ExitException => e
      raise e.equal?(signal) ? Error.new(message) : e
    end
  end

  # A thread costs so little that each call has its own.
  def self.watched(seconds, signal, message)
    target = Thread.current
    deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + seconds
    finished = Queue.new
    Thread.new do
      left = deadline - Process.clock_gettime(Process::CLOCK_MONOTONIC)
      finished.pop(timeout: left) if left.positive?
      Thread.pass
      target.raise(signal, message) unless finished.closed?
    end
    yield
  ensure
    finished&.close
  end
  private_class_method :watched

  private

  def timeout(...) = Timeout.timeout(...)
end
