# frozen_string_literal: true

# The root of all errors.
class Exception
  # raised_at        the Locations of the calls that were in progress when it was first raised, or nil
  # backtrace_lines  what `backtrace` answers, once that is known
  # backtrace_places what `backtrace_locations` answers, once that is known
  # cause_settled    whether `cause` has been chosen, perhaps as nil
  slots :error_message, :raised_at, :backtrace_lines, :backtrace_places, :error_cause, :cause_settled

  def self.exception(...) = new(...)
  def self.to_tty? = Risc.same?($stderr, STDERR) && STDERR.tty?

  def initialize(message = nil, *)
    @error_message = message
  end

  def exception(message = Risc.unset)
    return self if Risc.unset?(message) || Risc.same?(message, self)

    copy = Copies.with_singleton(self)
    copy.initialize_clone(self)
    copy._error_message = message
    copy
  end

  def to_s = @error_message.nil? ? Descriptions.of_module(Objects.class_of(self)) : Kernel.String(@error_message)
  def message = Runtime.to_text(to_s)
  def cause = @error_cause

  def inspect
    text = Runtime.to_text(self)
    name = Descriptions.of_module(Objects.class_of(self))
    return name if text.empty?

    text.include?("\n") ? "#<#{name}: #{text.inspect}>" : "#<#{name}: #{text}>"
  end

  def ==(other)
    return true if Risc.same?(self, other)

    Risc.same?(Objects.class_of(self), Objects.class_of(other)) && @error_message == other._error_message &&
      backtrace == other.backtrace
  end

  def backtrace
    return @backtrace_lines if @backtrace_lines || @raised_at.nil?

    @backtrace_lines = Backtraces.lines(backtrace_locations)
  end

  def backtrace_locations
    @backtrace_places ||= Backtraces.places(@raised_at) if @raised_at
    @backtrace_places
  end

  def set_backtrace(lines)
    Errors.check_frozen(self)
    lines = [lines] if String === lines
    backtrace_locations
    @raised_at = nil
    return @backtrace_lines = lines if lines.nil? || (Array === lines && lines.all?(String))
    unless Array === lines && lines.all?(Thread::Backtrace::Location)
      raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end

    @backtrace_lines = lines.map { |place| place.to_s }
    @backtrace_places = lines
  end

  def detailed_message(highlight: false, **) = Reports.detailed(self, Reports.highlight_option(highlight))

  def full_message(highlight: nil, order: nil, **options)
    unless order.nil? || order == :top || order == :bottom
      raise ArgumentError, "expected :top or :bottom as order: #{Inspection.of(order)}"
    end

    highlight = highlight.nil? ? Exception.to_tty? : Reports.highlight_option(highlight)
    Reports.full(self, highlight, order == :bottom, options)
  end
end

module Parfait
  # Raising.
  module Exceptions
    # `$!`. It belongs to the running fiber, so a switch of fibers exchanges it.
    def self.current = @current

    def self.current=(error)
      @current = error
    end

    # The exception that the arguments of `raise` stand for. Those that were left out are unset.
    def self.build(source, message, lines, keywords)
      if Risc.unset?(source)
        return @current || RuntimeError.new("") if keywords.empty?

        source = keywords
      end
      text = Risc.unset?(message) && keywords.empty? && !(Module === source) ? Convert.try_str(source) : nil
      return RuntimeError.new(text) if text

      error = instantiate(source, message, keywords)
      raise TypeError, "exception object expected" unless Exception === error

      error.__send__(:set_backtrace, lines) unless Risc.unset?(lines)
      error
    end

    def self.instantiate(source, message, keywords)
      unless Objects.responds?(source, :exception) || Sends.claims?(source, :exception, true)
        raise TypeError, "exception class/object expected"
      end
      return source.exception(message) unless Risc.unset?(message)

      keywords.empty? ? source.exception : source.exception(**keywords)
    end

    # `cause` is unset unless the program gave one.
    def self.start(error, cause)
      choose_cause(error, cause)
      if error._raised_at.nil? && error.backtrace.nil?
        error._raised_at = Unwind.locations
        error._backtrace_places = nil
      end
      Unwind.throw(error)
    end

    def self.choose_cause(error, cause)
      if !Risc.unset?(cause)
        raise TypeError, "exception object expected" unless cause.nil? || Exception === cause
        raise ArgumentError, "circular causes" if cause && !Risc.same?(cause, error) && causes?(error, cause)

        settle(error, cause)
      elsif !error._cause_settled && @current && !causes?(error, @current)
        settle(error, @current)
      end
    end

    def self.settle(error, cause)
      error._error_cause = cause unless cause.nil? || Risc.same?(cause, error)
      error._cause_settled = true
    end

    def self.causes?(error, effect)
      effect = effect._error_cause until effect.nil? || Risc.same?(effect, error)
      !effect.nil?
    end

    signature %i[value value value value value], :value, inline: false
    def self.raise_from(source, message, lines, cause, keywords)
      check_cause_alone(source, cause, keywords)
      start(build(source, message, lines, keywords), cause)
    end

    # Raises an exception that the library has just made.
    signature %i[value], :value, inline: false
    def self.raise_made(error) = start(error, Risc.unset)

    # What the library's own `raise source` and `raise klass, message` are compiled to.
    signature %i[value], :value, inline: false
    def self.raise_one(source)
      case source
      when Exception then raise_made(source)
      when String then raise_new(RuntimeError, source)
      else raise_from(source, Risc.unset, Risc.unset, Risc.unset, {})
      end
    end

    signature %i[value value], :value, inline: false
    def self.raise_new(klass, message) = raise_made(klass.new(message))

    # An exception that another fiber is to raise. Its cause is chosen here.
    def self.prepare(source, message, lines, cause, keywords)
      check_cause_alone(source, cause, keywords)
      error = build(source, message, lines, keywords)
      choose_cause(error, cause)
      error._cause_settled = true
      error
    end

    def self.check_cause_alone(source, cause, keywords)
      return unless Risc.unset?(source) && !Risc.unset?(cause) && keywords.empty?

      raise ArgumentError, "only cause is given with no arguments"
    end
  end

  # One `catch` in progress. The chain belongs to the running fiber, so a switch of fibers exchanges it.
  class Catch
    slots :catch_tag, :catch_exit, :outer_catch

    def self.innermost = @innermost

    def self.innermost=(entry)
      @innermost = entry
    end

    def self.enter(tag, &leave)
      entry = Risc.instantiate(Catch)
      entry._catch_tag = tag
      entry._catch_exit = leave
      entry._outer_catch = @innermost
      @innermost = entry
    end

    def self.find(tag)
      entry = @innermost
      entry = entry._outer_catch until entry.nil? || entry._catch_tag.equal?(tag)
      entry
    end
  end
end

# Leaving a computation early.
module Kernel
  module_function

  def raise(source = Risc.unset, message = Risc.unset, lines = Risc.unset, cause: Risc.unset, **keywords)
    Risc.cold
    Exceptions.raise_from(source, message, lines, cause, keywords)
    Risc.unreachable
  end
  alias fail raise
  module_function :fail

  def catch(tag = Object.new)
    outer = Catch.innermost
    Catch.enter(tag) { |value| return value }
    yield tag
  ensure
    Catch.innermost = outer
  end

  def throw(tag, value = nil)
    entry = Catch.find(tag)
    raise UncaughtThrowError.new(tag, value, "uncaught throw %p") unless entry

    entry._catch_exit.call(value)
  end
end
