# frozen_string_literal: true

# Finding one String in another.
class String
  def include?(other) = _find_text(Convert.to_str(other), 0) ? true : false

  def index(pattern, position = 0)
    if @ascii && String === pattern && Risc.small?(position) && Risc.small_below?(position, @bytesize)
      return _find_text(pattern, position)
    end

    Risc.out_of_line
    at = Risc.same?(position, 0) ? 0 : _offset_of(Convert.to_position(position))
    found = _next_occurrence(pattern, at)
    found && _count_between(0, found)
  end

  def rindex(pattern, position = Risc.unset)
    index = Risc.unset?(position) ? @bytesize : Convert.to_position(position)
    found = _previous_occurrence(pattern, index < 0 ? _offset_of(index) : _advance(0, index))
    found && _count_between(0, found)
  end

  def byteindex(pattern, position = 0)
    at = Convert.to_position(position)
    at += @bytesize if at < 0
    return _next_occurrence(pattern, nil) if at < 0 || at > @bytesize

    _check_boundary(at)
    _next_occurrence(pattern, at)
  end

  def byterindex(pattern, position = Risc.unset)
    at = Risc.unset?(position) ? @bytesize : Convert.to_position(position)
    at += @bytesize if at < 0
    return _previous_occurrence(pattern, nil) if at < 0

    at = @bytesize if at > @bytesize
    _check_boundary(at)
    _previous_occurrence(pattern, at)
  end

  def start_with?(first = Risc.unset, *others)
    !Risc.unset?(first) && (_starts_with_pattern?(first) || (others._size > 0 && _starts_with_any?(others)))
  end

  def end_with?(first = Risc.unset, *others)
    !Risc.unset?(first) && (_ends_with?(Convert.to_str(first)) || (others._size > 0 && _ends_with_any?(others)))
  end

  def delete_prefix(prefix) = _rest(_prefix_bytes(prefix))
  def delete_suffix(suffix) = _part(0, @bytesize - _suffix_bytes(suffix))

  def delete_prefix!(prefix)
    Errors.check_frozen(self)
    _keep_between(_prefix_bytes(prefix), @bytesize)
  end

  def delete_suffix!(suffix)
    Errors.check_frozen(self)
    length = _suffix_bytes(suffix)
    _keep_between(0, @bytesize - length)
  end

  def partition(pattern)
    if Regexp === pattern
      match = Matches.record(pattern._search(self, 0))
      return _around(match._start, match._group(0)) if match
    else
      separator = _pattern_from(pattern)
      at = _find_text(separator, 0)
      return _around(at, separator._unfrozen_copy) if at
    end
    [_unfrozen_copy, String._empty(@encoding), String._empty(@encoding)]
  end

  def rpartition(pattern)
    if Regexp === pattern
      match = Matches.record(pattern._search_backward(self, @bytesize))
      return _around(match._start, match._group(0)) if match
    else
      separator = _pattern_from(pattern)
      at = _find_backward(separator, @bytesize)
      return _around(at, separator._unfrozen_copy) if at
    end
    [String._empty(@encoding), String._empty(@encoding), _unfrozen_copy]
  end

  def _starts_with_any?(prefixes) = prefixes.any? { |prefix| _starts_with_pattern?(prefix) }
  def _ends_with_any?(suffixes) = suffixes.any? { |suffix| _ends_with?(Convert.to_str(suffix)) }
  def _around(at, middle) = [_part(0, at), middle, _rest(at + middle._bytesize)]

  # Keeps only the bytes between two offsets, and answers nil if those are all.
  def _keep_between(start, stop)
    Errors.check_frozen(self)
    stop - start == @bytesize ? nil : _truncate(stop)._keep_around(0, start)
  end

  # The offset `at` is nil when the caller's position is out of range.
  def _next_occurrence(pattern, at)
    return Matches.record(at && pattern._search(self, at))&._start if Regexp === pattern

    at && _find_text(Convert.to_str(pattern), at)
  end

  def _previous_occurrence(pattern, at)
    return Matches.record(at && pattern._search_backward(self, at))&._start if Regexp === pattern

    at && _find_backward(Convert.to_str(pattern), at)
  end

  # The byte offset of the first copy of a String at or after `at`, or nil.
  def _find_text(needle, at)
    plain = needle._ascii && Texts.simple?(self) && !Risc.same?(needle._bytesize, 0)
    plain ? _find_bytes(needle, at) : _find_characters(needle, at)
  end

  def _find_characters(needle, at)
    _encoding_with(needle)
    return nil unless needle._valid?
    return at if needle._bytesize == 0

    while (found = _find_bytes(needle, at))
      return found if (@encoding == Codec::UTF_8 && needle._encoding <= Codec::US_ASCII) || _boundary?(found)

      at = found + 1
    end
    nil
  end

  def _find_bytes(needle, at)
    room = Risc.untag(@bytesize) - Risc.untag(at)
    length = Risc.untag(needle._bytesize)
    found = ByteRuns.find_inline(ByteRuns.at(@bytes, at), room, Risc.address(needle._bytes), length)
    found < 0 ? nil : Risc.tag(found + Risc.untag(at))
  end

  def _find_byte(byte, at)
    room = Risc.untag(@bytesize) - Risc.untag(at)
    found = ByteRuns.find_byte_inline(ByteRuns.at(@bytes, at), room, Risc.untag(byte))
    found < 0 ? nil : Risc.tag(found + Risc.untag(at))
  end

  def _find_backward(needle, at)
    _encoding_with(needle)
    return nil unless needle._valid?
    return at if needle._bytesize == 0

    at = @bytesize - needle._bytesize if at > @bytesize - needle._bytesize
    index = Risc.untag(at)
    start = Risc.address(@bytes)
    first = Risc.load_u8(needle._bytes, 0)
    firsts = first * ByteRuns::LOW_BITS
    while true
      index -= 16 while index >= 16 && ByteRuns.lacks?(start + index - 15, firsts)
      index -= 4 while index >= 4 && ByteRuns.zero_bytes(Risc.peek_u32(start + index, -3) ^ firsts) == 0
      return nil if index < 0

      at = Risc.tag(index)
      return at if Risc.load_u8(@bytes, index) == first && _bytes_at?(needle, at) && _boundary?(at)

      index -= 1
    end
  end

  def _bytes_at?(other, at)
    length = Risc.untag(other._bytesize)
    return false if Risc.untag(at) < 0 || length > Risc.untag(@bytesize) - Risc.untag(at)

    ByteRuns.order_inline(ByteRuns.at(@bytes, at), Risc.address(other._bytes), length) == 0
  end

  def _starts_with_pattern?(pattern)
    Regexp === pattern ? !Matches.record(pattern._match_at(self, 0)).nil? : _starts_with?(Convert.to_str(pattern))
  end

  def _starts_with?(prefix)
    _encoding_with(prefix)
    _bytes_at?(prefix, 0) && _boundary?(prefix._bytesize)
  end

  def _ends_with?(suffix)
    _encoding_with(suffix)
    at = @bytesize - suffix._bytesize
    _bytes_at?(suffix, at) && (@ascii || (_boundary?(at) && !_inside_broken_character?(at)))
  end

  def _prefix_bytes(prefix)
    prefix = Convert.to_str(prefix)
    _starts_with?(prefix) ? prefix._bytesize : 0
  end

  def _suffix_bytes(suffix)
    suffix = Convert.to_str(suffix)
    suffix._valid? && _ends_with?(suffix) ? suffix._bytesize : 0
  end
end
