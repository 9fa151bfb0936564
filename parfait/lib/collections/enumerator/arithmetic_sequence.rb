# frozen_string_literal: true

class Enumerator
  # What `step` and `%` give for numbers when they have no block.
  class ArithmeticSequence < Enumerator
    slots :begin, :end, :exclusive, :step

    class << self
      undef new
    end

    def self._allocate = raise(TypeError, "allocator undefined for #{self}")

    # `receiver`, `name` and `arguments` are the call that `inspect` shows.
    def self._make(receiver, name, arguments, first, last, step, exclusive)
      sequence = Risc.instantiate(ArithmeticSequence)._describe(receiver, name, arguments, nil)
      sequence._begin = first
      sequence._end = last
      sequence._step = step
      sequence._exclusive = exclusive
      sequence
    end

    def begin = @begin
    def end = @end
    def step = @step
    def exclude_end? = @exclusive
    def size = Stepping.size(@begin, @end, @step, @exclusive)

    def each(&) = block_given? ? _run(&) : self

    def _run(&)
      raise TypeError, "can't iterate from NilClass" if @begin.nil?

      Stepping.each(@begin, Risc.same?(@step, 0) ? nil : @end, @step, @exclusive, &)
      self
    end

    def _run_packed(&) = _run(&)
    def _each_value(&) = Objects.stock?(self, :each) ? _run { |value| yield value, nil } : _send_each(&)

    def first(count = Risc.unset)
      return _take(count) unless Risc.unset?(count)
      return @begin if @begin.nil? || @end.nil? || @step == 0

      Stepping.past?(@begin, @end, @step < 0, false) ? nil : @begin
    end

    def last(count = Risc.unset)
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if @end.nil?

      steps = (@end - @begin).div(@step)
      return Risc.unset?(count) ? nil : [] if steps < 0

      final = @begin + (@step * steps)
      if @exclusive && final == @end
        steps -= 1
        final -= @step
      end
      return final if Risc.unset?(count)

      count = Array._smaller(Convert.to_int(count), steps + 1)
      # Floats round as they do in CRuby, which steps back and then adds.
      value = final - (@step * count)
      Array.new(count) { value += @step }
    end

    def ==(other) = ArithmeticSequence === other && _parts == other._parts
    alias === ==
    alias eql? ==

    def hash = _parts.hash
    def _parts = [@begin, @end, @step, @exclusive]

    def inspect
      receiver = Range === @receiver ? "(#{Inspection.of(@receiver)})" : Inspection.of(@receiver)
      _binary_if_ascii("(#{receiver}.#{@name}#{_arguments_text})")
    end
    alias to_s inspect

    # `array[self]`
    def _select_from(array)
      step = Convert.to_long(@step)
      raise ArgumentError, "slice step cannot be zero" if step == 0

      range = _ascending_range(step)
      size = array._size
      from = range._first_position(size)
      if step.abs > 1 && _overshoots?(from, range._stop_position(size), size)
        raise RangeError, "#{inspect} out of range"
      end

      part = array._slice_range(range)
      return nil unless part

      part.reverse! if step < 0
      Array.new((part._size + step.abs - 1) / step.abs) { |index| part._at(index * step.abs) }
    end

    def _overshoots?(from, stop, size) = from < 0 || from > size || stop - from > size

    def _ascending_range(step)
      first = @begin && Convert.to_long(@begin)
      last = @end && Convert.to_long(@end)
      return Range._make(first, last, @exclusive) if step > 0

      Range._make(last && @exclusive ? last + 1 : last, first, @exclusive && !last)
    end
  end
end
