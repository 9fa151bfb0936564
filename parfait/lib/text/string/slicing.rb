# frozen_string_literal: true

# Reading and replacing parts, by character and by byte.
class String
  def [](index, count = Risc.unset)
    if !Risc.unset?(count)
      return _substring(index, count) if Risc.small?(index) && Risc.small?(count)
    elsif Risc.small?(index)
      return _ascii_character(index) if @ascii && Risc.small_below?(index, @bytesize)
    elsif Range === index
      return _slice_between(index._begin, index._end, index._exclusive, false)
    end
    Risc.out_of_line
    return _matched_part(index, Risc.unset?(count) ? 0 : count) if Regexp === index
    return _substring(Convert.to_position(index), Convert.to_position(count)) unless Risc.unset?(count)
    return _find_text(index, 0) && index._unfrozen_copy if String === index

    (char = _substring(Convert.to_position(index), 1)) && char._bytesize > 0 ? char : nil
  end
  alias slice []

  def []=(index, count = Risc.unset, value)
    _replace_part(index, count, value)
  end

  def _replace_part(index, count, value)
    if Risc.unset?(count) && _ascii_byte?(index, value) && !Risc.frozen?(self)
      _reserve(0)._put_byte(index, value._byte(0))
    elsif Regexp === index
      _replace_match(index, Risc.unset?(count) ? 0 : count, value)
    elsif !Risc.unset?(count)
      _replace_characters(Convert.to_long(index), Convert.to_long(count), value)
    elsif String === index
      at = _find_text(index, 0) or raise IndexError, "string not matched"
      _replace_characters(_count_between(0, at), index.length, value)
    elsif Range === index
      span = index._span(length) or raise RangeError, "#{index.inspect} out of range"
      _replace_characters(span._at(0), span._at(1), value)
    else
      _replace_characters(Convert.to_long(index), 1, value)
    end
    value
  end

  # Whether one ASCII character is to replace another.
  def _ascii_byte?(index, value)
    @ascii && Risc.small?(index) && Risc.small_below?(index, @bytesize) && String === value && value._ascii &&
      Risc.same?(value._bytesize, 1)
  end

  def slice!(index, count = Risc.unset)
    Errors.check_frozen(self)
    return _cut_match(index, Risc.unset?(count) ? 0 : count) if Regexp === index
    return _cut_characters(Convert.to_position(index), Convert.to_position(count)) unless Risc.unset?(count)

    case index
    when String then (at = _find_text(index, 0)) && _cut_bytes(at, index._bytesize)._relabel(index._encoding)
    when Range then (span = index._span(length)) && _cut_characters(span._at(0), span._at(1))
    else (char = _cut_characters(Convert.to_position(index), 1)) && char._bytesize > 0 ? char : nil
    end
  end

  def insert(index, other)
    index = Convert.to_long(index)
    return self << Convert.to_str(other) if index == -1

    _replace_characters(index < 0 ? index + 1 : index, 0, other)
  end

  def byteslice(index, count = Risc.unset)
    return _byte_part(Convert.to_position(index), Convert.to_position(count)) unless Risc.unset?(count)
    return _slice_between(index._begin, index._end, index._exclusive, true) if Range === index

    (byte = _byte_part(Convert.to_position(index), 1)) && byte._bytesize > 0 ? byte : nil
  end

  def bytesplice(*arguments)
    given = arguments.size
    unless given == 2 || given == 3 || given == 5
      raise ArgumentError, "wrong number of arguments (given #{given}, expected 2, 3, or 5)"
    end

    by_range = given == 2 || (given == 3 && !(Integer === arguments._at(0)))
    at, count = by_range ? _byte_range(arguments._at(0)) : _byte_extent(arguments._at(0), arguments._at(1))
    source = Convert.to_str(arguments._at(by_range ? 1 : 2))
    encoding = _encoding_with(source)
    if given == 5 || (given == 3 && by_range)
      from, length = by_range ? source._byte_range(arguments._at(2)) : source._byte_extent(*arguments.last(2))
      source = source._part(from, length)
    end
    Errors.check_frozen(self)
    _splice_bytes(at, count, source)._relabel(encoding)
  end

  # The byte offset of a character index that may count from the end, or nil if it is out of range.
  def _offset_of(index)
    count = length
    index += count if index < 0
    index < 0 || index > count ? nil : _advance(0, index)
  end

  def _ascii_character(at) = Texts.make(Texts.single(Risc.load_u8(@bytes, at)), 1, @encoding, true, nil)

  def _substring(index, count)
    return _byte_part(index, count) if @ascii

    Risc.out_of_line
    return _utf8_substring(index, count) if Texts.known_utf8?(self) && index >= 0 && index < @char_count && count >= 0

    at = count < 0 ? nil : _offset_of(index)
    at && _part(at, _advance(at, count) - at)
  end

  def _utf8_substring(index, count)
    at = index < Bookmark::LEAST_INDEX ? _skip_utf8(0, index) : Bookmark.offset(self, index)
    count == 1 ? Texts.character(self, at) : _part(at, _skip_utf8(at, count) - at)
  end

  # The characters, or the bytes, that a Range with these ends covers.
  def _slice_between(first, last, exclusive, in_bytes)
    from = first.nil? ? 0 : Convert.to_position(first)
    stop = last.nil? ? Risc::SMALL_MAX : Convert.to_position(last)
    size = in_bytes ? @bytesize : length
    from += size if from < 0
    return nil if from < 0

    stop += size if stop < 0
    stop += 1 if stop < size && !exclusive
    count = stop > from ? stop - from : 0
    in_bytes ? _byte_part(from, count) : _substring(from, count)
  end

  def _byte_part(at, count)
    size = Risc.untag(@bytesize)
    start = Risc.untag(at)
    length = Risc.untag(count)
    start += size if start < 0
    return nil if length < 0 || start < 0 || start > size

    length = size - start if length > size - start
    Texts.part(self, start, length)
  end

  def _byte_range(range)
    raise TypeError, "wrong argument type #{Objects.class_of(range)} (expected Range)" unless Range === range

    span = range._span(@bytesize) or raise RangeError, "#{range.inspect} out of range"
    _byte_extent(span._at(0), span._at(1))
  end

  def _byte_extent(index, count)
    index = Convert.to_long(index)
    count = Convert.to_long(count)
    raise IndexError, "negative length #{count}" if count < 0
    raise IndexError, "index #{index} out of string" if index > @bytesize || index < -@bytesize

    at = index < 0 ? index + @bytesize : index
    count = @bytesize - at if count > @bytesize - at
    _check_boundary(at)
    _check_boundary(at + count)
    [at, count]
  end

  def _replace_characters(index, count, value)
    raise IndexError, "negative length #{count}" if count < 0

    value = Convert.to_str(value)
    _encoding_with(value)
    at = _offset_of(index) or raise IndexError, "index #{index} out of string"
    Errors.check_frozen(self)
    _splice_text(at, _advance(at, count) - at, value)
  end

  def _cut_characters(index, count)
    at = count < 0 ? nil : _offset_of(index)
    at && _cut_bytes(at, _advance(at, count) - at)
  end

  def _cut_bytes(at, length)
    Errors.check_frozen(self)
    removed = _part(at, length)
    _keep_around(at, length)
    removed
  end

  def _keep_around(at, length)
    after = @bytesize - at - length
    tail = at == 0 && length > 0 && after >= SharedTail::LEAST_BYTES && SharedTail.of(self, length, after)
    return _take_text(tail) if tail

    Bytes.copy(_reserve(0)._bytes, at, @bytes, at + length, after) if after > 0 && length > 0
    _truncate(@bytesize - length)
  end

  def _splice_text(at, length, other)
    encoding = _encoding_with(other)
    _splice_bytes(at, length, other)._relabel(encoding)
  end

  def _splice_bytes(at, length, other)
    other = _unfrozen_copy if Risc.same?(other, self)
    growth = other._bytesize - length
    after = @bytesize - at - length
    if !Texts.room?(self, Risc.untag(growth))
      bytes = _room_to_grow(growth > 0 ? growth : 0)
      Bytes.copy(bytes, 0, @bytes, 0, at)
      Bytes.copy(bytes, at + length + growth, @bytes, at + length, after)
      @bytes = bytes
      @owned = true
    elsif growth != 0
      Bytes.copy(@bytes, at + length + growth, @bytes, at + length, after)
    end
    Bytes.copy(@bytes, at, other._bytes, 0, other._bytesize)
    @bytesize += growth
    @ascii = nil unless @ascii && other._ascii?
    self
  end
end
