# frozen_string_literal: true

# What lies in a Range.
class Range
  def ===(value) = _covers?(value)
  def cover?(value) = Range === value ? _covers_range?(value) : _covers?(value)

  def _covers?(value)
    first = @begin
    last = @end
    if Risc.small?(value) && Risc.small?(first) && Risc.small?(last)
      return false if Risc.small_less?(value, first)

      return @exclusive ? Risc.small_less?(value, last) : !Risc.small_less?(last, value)
    end

    Risc.out_of_line
    (first.nil? || Range._order(first, value) <= 0) && (last.nil? || Range._order(value, last) <= (@exclusive ? -1 : 0))
  end

  def _covers_range?(other)
    first = other._begin
    last = other._end
    return false if (!@end.nil? && last.nil?) || (!@begin.nil? && first.nil?) || other._void?
    return false unless first.nil? || _covers?(first)

    order = Range._order(@end, last)
    return false if order == 2 && !@end.nil?
    return order >= 0 if exclude_end? == other.exclude_end?
    return order > 0 if @exclusive

    order >= 0 || _covers_maximum?(other)
  end

  def _covers_maximum?(other)
    greatest = other.__send__(:max)
    !greatest.nil? && Range._order(@end, greatest) >= 0
  rescue TypeError
    false
  end

  def _void? = Range._gap?(@begin, @end, @exclusive)

  # Whether nothing lies from `first` to `last`.
  def self._gap?(first, last, exclusive) = !first.nil? && !last.nil? && _order(first, last) > (exclusive ? -1 : 0)

  def overlap?(other)
    raise TypeError, "wrong argument type #{Objects.class_of(other)} (expected Range)" unless Range === other
    return false if Range._gap?(@begin, other._end, other._exclusive) || Range._gap?(other._begin, @end, @exclusive)
    return false if !@begin.nil? && !other._begin.nil? && (@begin <=> other._begin).nil?
    return false if @begin.nil? && other._begin.nil? && !@end.nil? && !other._end.nil? && (@end <=> other._end).nil?

    !_void? && !other._void?
  end

  def include?(value)
    return _covers?(value) if Range._linear?(@begin) || Range._linear?(@end)

    Risc.out_of_line
    return true if @begin.nil? && @end.nil? && Range._linear?(value)
    return _covers?(value) if Convert.try_int(@begin) || Convert.try_int(@end)
    return _includes_string?(value) if String === @begin && String === @end
    raise TypeError, "cannot determine inclusion in beginless/endless ranges" if @begin.nil? || @end.nil?

    _include?(value)
  end
  alias member? include?

  def self._linear?(value) = Risc.small?(value) || Numeric === value || Time === value

  def _includes_string?(value)
    string = Convert.try_str(value)
    return false unless string

    if @begin._bytesize == 1 && @end._bytesize == 1 && @begin.ascii_only? && @end.ascii_only?
      return string._bytesize == 1 && (_covers?(string) || (!@exclusive && string == @end))
    end

    @begin.upto(@end, @exclusive) { |candidate| return true if candidate == string }
    false
  end

  def bsearch(&)
    return _enumerate(:bsearch) if !block_given? && _searchable?
    raise TypeError, "can't do binary search for #{Objects.class_of(@begin)}" unless _searchable?
    return _bsearch_floats(&) if Float === @begin || Float === @end
    return _bsearch_outwards(@begin, 1, &) if @end.nil?
    return _bsearch_outwards(@end, -1, &) if @begin.nil?

    _bsearch_integers(@begin, @end, @exclusive, &)
  end

  def _searchable?
    return true if Float === @begin || Float === @end

    Integer === @begin ? Integer === @end || @end.nil? : @begin.nil? && Integer === @end
  end

  def _bsearch_integers(first, last, exclusive, &)
    rounding = Integers.fixnum?(first) && Integers.fixnum?(last) ? :inward : :down
    Bisection.search(first, exclusive ? last : last + 1, rounding, &)
  end

  # Goes from the one end in ever longer strides until it has passed what it seeks. As in CRuby, that end is never
  # left out.
  def _bsearch_outwards(from, stride, &)
    until (side = Bisection.side_of(yield(to = from + stride))) * stride <= 0
      from = to
      stride *= 2
    end
    return to if side == 0

    stride > 0 ? _bsearch_integers(from, to, false, &) : _bsearch_integers(to, from, false, &)
  end

  def _bsearch_floats
    low = Bisection.rank_of(@begin.nil? ? -Float::INFINITY : Convert.to_float(@begin))
    high = Bisection.rank_of(@end.nil? ? Float::INFINITY : Convert.to_float(@end))
    rank = Bisection.search(low, @exclusive ? high : high + 1, :inward) { |middle| yield Bisection.float_at(middle) }
    rank && Bisection.float_at(rank)
  end
end
