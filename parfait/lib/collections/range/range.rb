# frozen_string_literal: true

# A Range's ends, its identity and its text. @exclusive is nil until it is initialised.
class Range
  include Enumerable

  slots :begin, :end, :exclusive

  # A literal.
  def self._make(first, last, exclusive) = Risc.instantiate_frozen(Range)._fill(first, last, exclusive)

  def initialize(first, last, exclusive = false)
    _check_fresh
    _fill(first, last, exclusive ? true : false)
    Objects.freeze(self) if Risc.same?(Objects.class_of(self), Range)
  end

  def initialize_copy(other)
    Errors.check_frozen(self)
    @begin = other._begin
    @end = other._end
    @exclusive = other._exclusive
    self
  end
  private :initialize, :initialize_copy

  def _check_fresh
    Errors.check_frozen(self)
    raise NameError.new("'initialize' called twice", :initialize) unless @exclusive.nil?
  end

  def _fill(first, last, exclusive)
    Range._check_ends(first, last) unless Risc.small?(first) && Risc.small?(last)
    @begin = first
    @end = last
    @exclusive = exclusive
    self
  end

  def self._check_ends(first, last)
    raise ArgumentError, "bad value for range" unless first.nil? || last.nil? || !(first <=> last).nil?
  end

  def begin = @begin
  def end = @end
  def exclude_end? = @exclusive ? true : false

  def ==(other)
    Range === other && Comparison.equal_parts?(@begin, other._begin, self, other) &&
      Comparison.equal_parts?(@end, other._end, self, other) && exclude_end? == other.exclude_end?
  end

  def eql?(other)
    Range === other && Comparison.same_key_parts?(@begin, other._begin, self, other) &&
      Comparison.same_key_parts?(@end, other._end, self, other) && exclude_end? == other.exclude_end?
  end

  def hash = Hashing.add_part(Hashing.add_part(@exclusive ? 3 : 4, @begin, self), @end, self)
  def to_s = _text_between(Runtime.to_text(@begin), Runtime.to_text(@end))

  def inspect
    Recursion.guard(:inspect, self) do |recursive|
      next "(... #{_dots} ...)" if recursive

      first = @begin.nil? && !@end.nil? ? String._empty(Codec::BINARY) : Inspection.of(@begin)
      last = @end.nil? && !@begin.nil? ? "" : Inspection.of(@end)
      _text_between(first, last)
    end
  end

  def _text_between(first, last) = first._unfrozen_copy._append(_dots)._append(last)
  def _dots = @exclusive ? "..." : ".."

  # `[start, length]` of the part that this Range selects from a sequence of `size`, or nil if it starts outside.
  def _span(size)
    from = _first_position(size)
    stop = _stop_position(size)
    return nil if from < 0 || from > size

    [from, Array._larger(Array._smaller(stop, size) - from, 0)]
  end

  # The same for a sequence that can grow, so both numbers may be of any size.
  def _open_span(size)
    from = _first_position(size)
    stop = _stop_position(size)
    raise RangeError, "#{inspect} out of range" if from < 0

    [from, Array._larger(stop - from, 0)]
  end

  def _first_position(size)
    position = @begin.nil? ? 0 : Convert.to_long(@begin)
    position < 0 ? position + size : position
  end

  def _stop_position(size)
    return size if @end.nil?

    position = Convert.to_long(@end)
    position += size if position < 0
    @exclusive ? position : position + 1
  end

  # -1, 0 or 1; or 2 if the two cannot be compared.
  def self._order(left, right)
    order = left <=> right
    order.nil? ? 2 : Convert.to_order(order, left, right)
  end
end
