# frozen_string_literal: true

class NoMemoryError < Exception; end
class SecurityError < Exception; end
class SystemStackError < Exception; end
class ScriptError < Exception; end
class NotImplementedError < ScriptError; end
class StandardError < Exception; end
class ArgumentError < StandardError; end
class EncodingError < StandardError; end
class FiberError < StandardError; end
class IOError < StandardError; end
class EOFError < IOError; end
class IndexError < StandardError; end
class NoMatchingPatternError < StandardError; end
class RangeError < StandardError; end
class FloatDomainError < RangeError; end
class RegexpError < StandardError; end
class RuntimeError < StandardError; end
class ThreadError < StandardError; end
class TypeError < StandardError; end
class ZeroDivisionError < StandardError; end

module Parfait
  # The facts that some errors carry. Each is kept in a Storage of one, so that nil can be told from absence.
  module Details
    def self.keep(value)
      return nil if Risc.unset?(value)

      kept = Storage.make(1)
      kept._set_item(0, value)
      kept
    end

    def self.fetch(kept, what) = kept ? kept._item(0) : raise(ArgumentError, "no #{what} is available")
  end
end

# A file cannot be loaded.
class LoadError < ScriptError
  def path = Variables.get(self, :@path)
end

# Code does not parse.
class SyntaxError < ScriptError
  def initialize(message = "compile error") = super
  def path = Variables.get(self, :@path)
end

# The program is to end.
class SystemExit < Exception
  slots :exit_status

  def initialize(*arguments)
    first = arguments.first
    flag = Risc.same?(first, true) || Risc.same?(first, false)
    status = flag ? (first && 0) || 1 : Convert.try_int(first)
    arguments._shift if status
    @exit_status = status || 0
    super(*arguments)
  end

  def status = @exit_status
  def success? = @exit_status.nil? || @exit_status == 0
end

# A name is not defined.
class NameError < StandardError
  slots :missing_name, :name_receiver

  def initialize(message = nil, name = nil, receiver: Risc.unset) = _about(message, name, receiver)

  def _about(message, name, receiver)
    @error_message = message
    @missing_name = name
    @name_receiver = Details.keep(receiver)
    self
  end

  def name = @missing_name
  def receiver = Details.fetch(@name_receiver, "receiver")
end

# A method is not defined, or not visible.
class NoMethodError < NameError
  slots :missing_arguments, :private_call

  def initialize(message = nil, name = nil, arguments = nil, private_call = false, **options)
    super(message, name, **options)
    @missing_arguments = arguments
    @private_call = private_call
  end

  def args = @missing_arguments
  def private_call? = @private_call ? true : false
end

# A frozen object was to be changed.
class FrozenError < RuntimeError
  slots :frozen_receiver

  def initialize(message = nil, receiver: Risc.unset)
    @error_message = message
    @frozen_receiver = Details.keep(receiver)
  end

  def receiver = Details.fetch(@frozen_receiver, "receiver")
end

# A key is not there.
class KeyError < IndexError
  slots :key_receiver, :missing_key

  def initialize(message = nil, receiver: Risc.unset, key: Risc.unset)
    @error_message = message
    @key_receiver = Details.keep(receiver)
    @missing_key = Details.keep(key)
  end

  def receiver = Details.fetch(@key_receiver, "receiver")
  def key = Details.fetch(@missing_key, "key")
end

# A Hash pattern lacks a key.
class NoMatchingPatternKeyError < NoMatchingPatternError
  slots :unmatched_key, :matchee

  def initialize(message = nil, key: Risc.unset, matchee: Risc.unset)
    @error_message = message
    @unmatched_key = Details.keep(key)
    @matchee = Details.keep(matchee)
  end

  def key = Details.fetch(@unmatched_key, "key")
  def matchee = Details.fetch(@matchee, "matchee")
end

# An Enumerator has no more.
class StopIteration < IndexError
  slots :result

  def result = @result
end

class ClosedQueueError < StopIteration; end

# A `break`, `return` or `yield` has nowhere to go.
class LocalJumpError < StandardError
  def reason = Variables.get(self, :@reason)
  def exit_value = Variables.get(self, :@exit_value)
end

# A `throw` has no `catch`.
class UncaughtThrowError < ArgumentError
  slots :thrown_tag, :thrown_value

  def initialize(tag, value, message = nil)
    @error_message = message
    @thrown_tag = tag
    @thrown_value = value
  end

  def tag = @thrown_tag
  def value = @thrown_value
  def to_s = Kernel.format(@error_message, @thrown_tag)
end
