# frozen_string_literal: true

# Walking a Range, and the answers that need no walk.
class Range
  def each(&) = block_given? ? _walk(&) : _sized(:each)

  def _walk(&)
    return _walk_successors(&) unless Integer === @begin && Integer === @end

    index = @begin
    stop = @exclusive ? @end : @end + 1
    while index < stop
      yield index
      index += 1
    end
    self
  end

  def _each_value(&) = Objects.stock?(self, :each) ? _walk { |value| yield value, nil } : _send_each(&)
  def _enumerator_size = size

  # The block may leave early, so a long Range gets no more than a start.
  def _presized
    Risc.small?(@begin) && Risc.small?(@end) ? Array._with_capacity(Array._smaller(_integer_count, 4096)) : []
  end

  def _walk_successors(&)
    if Symbol === @begin && (Symbol === @end || @end.nil?)
      Range._make(@begin.to_s, @end&.to_s, @exclusive)._walk_strings { |name| yield name.to_sym }
    elsif Convert.try_str(@begin)
      _walk_strings(&)
    else
      _cannot_iterate(@begin) unless Convert.responds?(@begin, :succ)
      _walk_objects(&)
    end
    self
  end

  def _walk_strings(&)
    string = Convert.to_str(@begin)
    return string.upto(@end, @exclusive, &) unless @end.nil?

    string = string.dup
    while true
      following = string.succ
      yield string
      string = following
    end
  end

  def _walk_objects
    value = @begin
    while (order = @end.nil? ? -1 : Range._order(value, @end)) < 0
      yield value
      value = value.succ
    end
    yield value if order == 0 && !@exclusive
  end

  def _cannot_iterate(from)
    raise TypeError, "can't iterate from #{Objects.class_of(from)}"
  end

  def reverse_each
    return _enumerate(:reverse_each) { _reverse_size } unless block_given?

    _cannot_iterate(@end) if @end.nil?
    if _counts_down?
      index = @exclusive ? @end - 1 : @end
      while @begin.nil? || index >= @begin
        yield index
        index -= 1
      end
    else
      _to_array._each_backwards { |value| yield value }
    end
    self
  end

  def _reverse_size
    _cannot_iterate(@end) if @end.nil?
    _cannot_iterate(@end) if Float === @begin
    return size unless @begin.nil? || Integer === @begin

    _cannot_iterate(@end) unless @begin.nil? ? Integer === @end : Numeric === @end
    @begin.nil? ? Float::INFINITY : size
  end

  def size
    return _integer_count if Integer === @begin && Integer === @end
    return Stepping.size(@begin, @end, 1, @exclusive) if Integer === @begin && (Numeric === @end || @end.nil?)

    _cannot_iterate(@begin) unless Convert.responds?(@begin, :succ)
    nil
  end

  def _integer_count = Array._larger(@end - @begin + (@exclusive ? 0 : 1), 0)
  def _integers? = Integer === @begin && Integer === @end

  def count(wanted = Risc.unset, &)
    return _count(wanted, &) if block_given? || !Risc.unset?(wanted)
    return Float::INFINITY if @begin.nil? || @end.nil?

    _integers? ? _integer_count : _count(wanted)
  end

  def sum(initial = 0, &)
    return _sum(initial, &) if block_given? || !_integers?

    count = _integer_count
    total = count * ((@begin * 2) + count - 1) / 2
    return initial + total if Integer === initial

    count == 0 ? initial : Coercion.arithmetic(initial, total) { |left, right| left.__send__(:+, right) }
  end

  def to_a
    raise RangeError, "cannot convert endless range to an array" if @end.nil?

    return _to_array unless _integers? && Objects.stock?(self, :each)

    count = Array._checked_size(_integer_count)
    result = Array._with_capacity(count)
    result._push_reserved(@begin + result._size) while result._size < count
    result
  end
  alias entries to_a

  def first(count = Risc.unset)
    raise RangeError, "cannot get the first element of beginless range" if @begin.nil?
    return @begin if Risc.unset?(count)

    count = Convert.to_position(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0
    return _take(count) if count > 0

    # Even for none, a Range that cannot be walked raises.
    _each_value { return [] }
    []
  end

  def last(count = Risc.unset)
    raise RangeError, "cannot get the last element of endless range" if @end.nil?
    return @end if Risc.unset?(count)

    beginless = @begin.nil? && Integer === @end
    return to_a.last(count) unless (beginless || _integers?) && Objects.stock?(self, :each)

    count = Convert.to_long(count)
    raise ArgumentError, "negative array size" if count < 0

    count = Array._smaller(count, _integer_count) unless beginless
    from = (@exclusive ? @end : @end + 1) - count
    Array.new(count) { |offset| from + offset }
  end

  def min(count = Risc.unset, &)
    raise RangeError, "cannot get the minimum of beginless range" if @begin.nil?

    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if @end.nil?

      return _min(Risc.unset?(count) ? nil : count, &)
    end
    return first(count) unless Risc.unset?(count)

    @begin if @end.nil? || Comparison.order(@begin, @end) <= (@exclusive ? -1 : 0)
  end

  def max(count = Risc.unset, &)
    raise RangeError, "cannot get the maximum of endless range" if @end.nil?
    return _greatest_integers(count) if !block_given? && !Risc.unset?(count) && _counts_down?

    if block_given? || !Risc.unset?(count) || (@exclusive && !(Numeric === @end))
      raise RangeError, "cannot get the maximum of beginless range with custom comparison method" if @begin.nil?

      return _max(Risc.unset?(count) ? nil : count, &)
    end
    order = @begin.nil? ? -1 : Comparison.order(@begin, @end)
    return nil if order > 0

    @exclusive ? _before_end(order) : @end
  end

  def _counts_down? = Integer === @end && (@begin.nil? || Integer === @begin)

  def _greatest_integers(count)
    count = Convert.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0

    count = Array._smaller(count, _integer_count) unless @begin.nil?
    greatest = @exclusive ? @end - 1 : @end
    Array.new(count) { |offset| greatest - offset }
  end

  def _before_end(order)
    raise TypeError, "cannot exclude non Integer end value" unless Integer === @end
    return nil if order == 0
    raise TypeError, "cannot exclude end value with non Integer begin value" unless Integer === @begin || @begin.nil?

    @end - 1
  end

  def minmax(&) = block_given? ? _minmax(&) : [__send__(:min), __send__(:max)]
end
