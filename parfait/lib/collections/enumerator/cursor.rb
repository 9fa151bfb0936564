# frozen_string_literal: true

module Parfait
  # Takes an Enumerator's values one at a time, by running its `each` in a Fiber.
  class Cursor
    # ahead      the values that have been fetched but not taken, or nil
    # fed        what `feed` was given, in an Array, or nil
    # finished   whether `each` has returned, with `result`
    slots :fiber, :ahead, :fed, :finished, :result

    def _started? = !@fiber.nil?

    def _peek(enumerator) = @ahead ||= _fetch(enumerator)

    def _take(enumerator)
      values = _peek(enumerator)
      @ahead = nil
      values
    end

    def _fetch(enumerator)
      unless @finished
        @fiber = _fiber_for(enumerator) unless @fiber&.alive?
        values = @fiber.resume
        return values unless @finished

        @fiber = @fed = nil
      end
      error = StopIteration.new("iteration reached an end")
      error._result = @result
      raise error
    end

    def _fiber_for(enumerator)
      Fiber.new do
        @result = enumerator.each do |*values|
          Fiber.yield(values)
          fed = @fed
          @fed = nil
          fed&.first
        end
        @finished = true
      end
    end
  end
end

# External iteration.
class Enumerator
  def next = next_values._packed
  def next_values = _open_cursor._take(self)
  def peek = peek_values._packed
  def peek_values = _open_cursor._peek(self)._copy

  def feed(value)
    raise TypeError, "feed value already set" if _open_cursor._fed

    @cursor._fed = [value]
    nil
  end

  def rewind
    Errors.check_frozen(self)
    Enumerator._rewind(@receiver)
    @cursor = nil
    self
  end

  def self._rewind(source) = Convert.attempt(source, :rewind) { source.__send__(:rewind) }

  def _open_cursor
    Errors.check_frozen(self)
    @cursor ||= Risc.instantiate(Cursor)
  end
end
