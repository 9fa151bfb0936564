# frozen_string_literal: true

# Finding one String in another.
class String
  def include?(other) = !_find_text(Convert.to_str(other), 0).nil?

  def index(pattern, position = 0)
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
    return false if Risc.unset?(first)
    return true if _starts_with_pattern?(first)

    others.each { |prefix| return true if _starts_with_pattern?(prefix) }
    false
  end

  def end_with?(first = Risc.unset, *others)
    return false if Risc.unset?(first)
    return true if _ends_with?(Convert.to_str(first))

    others.each { |suffix| return true if _ends_with?(Convert.to_str(suffix)) }
    false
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
      return _around(match._begin_byte(0), match._group(0)) if match
    else
      separator = Convert.try_str(pattern) or raise TypeError, "type mismatch: #{Objects.class_of(pattern)} given"
      at = _find_text(separator, 0)
      return _around(at, separator._unfrozen_copy) if at
    end
    [_unfrozen_copy, String._empty(@encoding), String._empty(@encoding)]
  end

  def rpartition(pattern)
    if Regexp === pattern
      match = Matches.record(pattern._search_backward(self, @bytesize))
      return _around(match._begin_byte(0), match._group(0)) if match
    else
      separator = Convert.try_str(pattern) or raise TypeError, "type mismatch: #{Objects.class_of(pattern)} given"
      at = _find_backward(separator, @bytesize)
      return _around(at, separator._unfrozen_copy) if at
    end
    [String._empty(@encoding), String._empty(@encoding), _unfrozen_copy]
  end

  def _around(at, middle) = [_part(0, at), middle, _rest(at + middle._bytesize)]

  # Keeps only the bytes between two offsets, and answers nil if those are all.
  def _keep_between(start, stop)
    Errors.check_frozen(self)
    stop - start == @bytesize ? nil : _truncate(stop)._keep_around(0, start)
  end

  # The offset `at` is nil when the caller's position is out of range.
  def _next_occurrence(pattern, at)
    return Matches.record(at && pattern._search(self, at))&._begin_byte(0) if Regexp === pattern

    at && _find_text(Convert.to_str(pattern), at)
  end

  def _previous_occurrence(pattern, at)
    return Matches.record(at && pattern._search_backward(self, at))&._begin_byte(0) if Regexp === pattern

    at && _find_backward(Convert.to_str(pattern), at)
  end

  # The byte offset of the first copy of a String at or after `at`, or nil.
  def _find_text(needle, at)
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
    length = Risc.untag(needle._bytesize)
    found = ByteRuns.find(ByteRuns.at(@bytes, at), Risc.untag(@bytesize - at), Risc.address(needle._bytes), length)
    found < 0 ? nil : at + Risc.tag(found)
  end

  def _find_byte(byte, at)
    found = ByteRuns.find_byte(ByteRuns.at(@bytes, at), Risc.untag(@bytesize - at), Risc.untag(byte))
    found < 0 ? nil : at + Risc.tag(found)
  end

  def _find_backward(needle, at)
    _encoding_with(needle)
    return nil unless needle._valid?
    return at if needle._bytesize == 0

    at = @bytesize - needle._bytesize if at > @bytesize - needle._bytesize
    first = needle._byte(0)
    at -= 1 until at < 0 || (_byte(at) == first && _bytes_at?(needle, at) && _boundary?(at))
    at < 0 ? nil : at
  end

  def _bytes_at?(other, at)
    at >= 0 && other._bytesize <= @bytesize - at && Bytes.compare(@bytes, at, other._bytes, 0, other._bytesize) == 0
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
    _bytes_at?(suffix, at) && _boundary?(at)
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
