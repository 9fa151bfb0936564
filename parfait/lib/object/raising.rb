# frozen_string_literal: true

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

      lines = keywords if Risc.unset?(lines) && !Risc.unset?(message) && !keywords.empty?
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

      keywords.empty? ? source.exception : source.exception(keywords)
    end

    # `cause` is unset unless the program gave one.
    def self.start(error, cause)
      choose_cause(error, cause)
      if error._raised_at.nil? && error.backtrace.nil? && !Risc.frozen?(error)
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
      return if cause.nil? || Risc.same?(cause, error) || Risc.frozen?(error)

      error._error_cause = cause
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
end

# `raise`
module Kernel
  module_function

  def raise(source = Risc.unset, message = Risc.unset, lines = Risc.unset, cause: Risc.unset, **keywords)
    Risc.cold
    Exceptions.raise_from(source, message, lines, cause, keywords)
    Risc.unreachable
  end
  alias fail raise
  module_function :fail
end
