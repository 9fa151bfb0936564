# frozen_string_literal: true

module Parfait
  # Takes an Enumerator's values one at a time, by running its `each` in a Fiber. An Array's `each` needs only a
  # position.
  class Cursor
    # ahead      the values that have been fetched but not taken, or nil
    # fed        what `feed` was given, in an Array, or nil
    # finished   whether `each` has returned, with `result`
    # next_place the index of the Array's next element, or nil if there is a Fiber or nothing has been fetched
    # walker     the root Fiber of the thread that walks the Array
    slots :fiber, :ahead, :fed, :finished, :result, :next_place, :walker

    def _started? = !@fiber.nil? || !@next_place.nil?

    def _peek(enumerator) = @ahead ||= _fetch(enumerator)

    def _take(enumerator)
      values = _peek(enumerator)
      @ahead = nil
      values
    end

    def _fetch(enumerator)
      return _fetch_element(enumerator._receiver) if @next_place
      return _stop_iteration if @finished

      values = @fiber && Fibers.resumable?(@fiber) ? Fibers.resume(@fiber, nil) : _begin_walk(enumerator)
      @finished ? _stop_iteration : values
    end

    def _begin_walk(enumerator)
      Risc.cold
      return @fiber.resume if @fiber&.alive?
      return (@fiber = _fiber_for(enumerator)).resume unless enumerator._walks_array?

      @next_place = 0
      @walker = Fibers.current._root_fiber
      _fetch_element(enumerator._receiver)
    end

    def _fetch_element(array)
      place = @next_place
      Fibers.refuse("fiber called across threads") unless Risc.same?(@walker, Fibers.current._root_fiber)
      @fed = nil unless Risc.same?(place, 0)
      @next_place = Risc.tag(Risc.untag(place) + 1)
      return [array._at(place)] if array._has?(place)

      @result = array
      @finished = true
      _stop_iteration
    end

    def _stop_iteration
      Risc.cold
      @fiber = @fed = @next_place = nil
      error = StopIteration.new("iteration reached an end")
      error._result = @result
      raise error
    end

    def _fiber_for(enumerator)
      Fiber.new do
        @result = enumerator.each do |*values|
          Fibers.give_way(values)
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

  def _walks_array?
    Array === @receiver && Risc.same?(@name, :each) && @arguments._empty? && @keywords.nil? &&
      Objects.stock?(@receiver, :each) && Objects.stock?(self, :each)
  end

  def _open_cursor
    Errors.check_frozen(self)
    @cursor ||= Risc.instantiate(Cursor)
  end
end
