# frozen_string_literal: true

# Cutting a String into fields and lines.
class String
  def split(pattern = nil, limit = 0)
    fields = _fields(pattern, Convert.to_index(limit))
    return fields unless block_given?

    text = _snapshot
    fields._each_indexed do |field, index|
      _check_not_overwritten(text) if index > 0
      yield field
    end
    self
  end

  # The fields were all cut before the block saw the first.
  def _check_not_overwritten(text)
    return if Risc.same?(_resumed(text), text) || _same_bytes?(text)

    raise NotImplementedError, "solder cannot go on splitting a String that the block has overwritten"
  end

  def each_line(separator = Risc.unset, chomp: false, &block)
    return _line_enumerator(Risc.unset?(separator) ? [] : [separator], chomp) unless block

    separator = $/ if Risc.unset?(separator)

    if _plain_lines?(separator)
      _unfrozen_copy._each_plain_line(chomp, &block)
    elsif separator.nil?
      yield self
    else
      separator = Convert.to_str(separator)
      _snapshot._each_line(separator, chomp) { |line| yield line }
    end
    self
  end

  def _line_enumerator(arguments, chomp)
    enumerator = _enumerate(:each_line, *arguments)
    enumerator._keywords = { chomp: } if chomp
    enumerator
  end

  def lines(separator = $/, chomp: false, &block)
    return each_line(separator, chomp:, &block) if block

    list = []
    each_line(separator, chomp:) { |line| list._push(line) }
    list
  end

  def _fields(pattern, limit)
    return @bytesize == 0 ? [] : [_unfrozen_copy] if limit == 1

    Warnings.deprecated("$; is set to non-nil value") if pattern.nil? && (pattern = $;)
    pattern = _pattern_from(pattern) unless pattern.nil?
    fields = []
    return fields if @bytesize == 0

    # How many fields may be cut off before the rest becomes the last.
    cuts = limit > 0 ? limit - 1 : Risc::SMALL_MAX
    rest = if pattern.nil? then _cut_words(fields, cuts)
           elsif Regexp === pattern then _cut_at_matches(fields, cuts, pattern)
           else _cut_at_string(fields, cuts, pattern)
           end
    fields._push(_rest(rest)) if limit != 0 || rest < @bytesize
    fields.pop while limit == 0 && fields._size > 0 && fields._at(fields._size - 1)._bytesize == 0
    fields
  end

  def _pattern_from(pattern)
    return pattern if Regexp === pattern || String === pattern

    Risc.out_of_line
    Convert.try_str(pattern) or raise TypeError, "wrong argument type #{Convert.describe(pattern)} (expected Regexp)"
  end

  # Each of these pushes fields and answers where the rest starts.

  def _cut_at_string(fields, cuts, separator)
    _encoding_with(separator._check_valid)
    return _cut_words(fields, cuts) if separator._only?(32)

    _check_valid
    return _cut_at_byte(fields, cuts, separator._byte(0)) if separator._bytesize == 1 && _finds_as_byte?(separator)

    start = 0
    while cuts > 0 && start < @bytesize
      stop = separator._bytesize == 0 ? start + _width(start) : _find_text(separator, start)
      break unless stop

      fields._push(_part(start, stop - start))
      start = stop + separator._bytesize
      cuts -= 1
    end
    start
  end

  def _cut_at_byte(fields, cuts, byte)
    start = Risc.word(0)
    while (cuts -= 1) >= 0
      length = ByteRuns.find_byte_inline(Risc.address(@bytes) + start, Risc.untag(@bytesize) - start, Risc.untag(byte))
      break if length < 0

      fields._push(Texts.part(self, start, length))
      start += length + 1
    end
    Risc.tag(start)
  end

  def _cut_words(fields, cuts)
    _check_valid
    return _cut_wide_words(fields, cuts) if Codec.wide?(@encoding)

    size = Risc.untag(@bytesize)
    start = Risc.word(0)
    while true
      start += 1 while start < size && String._blank?(Risc.load_u8(@bytes, start))
      stop = start
      stop += 1 while stop < size && !String._blank?(Risc.load_u8(@bytes, stop))
      return Risc.tag(start) if stop == size || (cuts -= 1) < 0

      fields._push(Texts.part(self, start, stop - start))
      start = stop + 1
    end
  end

  signature %i[word], :value, inline: true
  def self._blank?(byte) = byte <= 32 && (byte == 32 || Risc.below?(byte - 9, Risc.word(5)))

  def _cut_wide_words(fields, cuts)
    start = _skip_blanks(0, true)
    while cuts > 0
      stop = _skip_blanks(start, false)
      break if stop == @bytesize

      fields._push(_part(start, stop - start))
      start = _skip_blanks(stop, true)
      cuts -= 1
    end
    start
  end

  # Skips white space, or everything else.
  def _skip_blanks(at, blank)
    at += _width(at) while at < @bytesize && Ascii.space?(_code_at(at)) == blank
    at
  end

  def _cut_at_matches(fields, cuts, regexp)
    text = _snapshot
    start = from = 0
    while cuts > 0 && from <= @bytesize && (match = regexp._search(text, from))
      if match._stop == start
        # An empty match cannot end an empty field.
        break if start == @bytesize

        from = start + _width(start)
        next
      end
      fields._push(_part(start, match._start - start))
      match._groups_from(1).each { |group| fields._push(group) if group } if match._group_count > 1
      start = from = match._stop
      cuts -= 1
    end
    start
  end

  def _plain_lines?(separator)
    _ascii?
    String === separator && Texts.simple?(self) && separator._ascii && separator._only?(10)
  end

  def _each_plain_line(chomp)
    start = 0
    while Risc.small_less?(start, @bytesize)
      stop = _line_stop(start)
      yield _line_between(start, stop, chomp)
      start = stop
    end
  end

  def _line_stop(start) = (found = _find_byte(10, start)) ? Risc.tag(Risc.untag(found) + 1) : @bytesize

  def _line_between(start, stop, chomp)
    length = Risc.untag(stop) - Risc.untag(start)
    last = ByteRuns.at(@bytes, stop) - 1
    if chomp && Risc.peek_u8(last) == 10
      length -= length > 1 && Risc.peek_u8(last, -1) == 13 ? Risc.word(2) : Risc.word(1)
    end
    Texts.part(self, Risc.untag(start), length)
  end

  def _each_line(separator, chomp)
    return if @bytesize == 0

    if !separator._valid? && _find_bytes(separator, 0)
      raise NotImplementedError, "solder cannot cut lines at a separator that is broken text"
    end

    paragraphs = separator._bytesize == 0
    newline = paragraphs || separator._only?(10)
    separator = Codec.character(10, @encoding) if paragraphs || (Codec.wide?(@encoding) && Risc.same?(separator, $/))
    separator.encode(encoding) if @encoding == Codec::UTF_7 && Risc.same?(separator, $/)
    return yield _unfrozen_copy if newline && Codec.dummy?(@encoding)

    _ascii?
    start = 0
    while start < @bytesize
      found = paragraphs ? _find_blank_line(separator, start) : _find_text(separator, start)
      return yield _rest(start) unless found

      stop = found + separator._bytesize
      kept = chomp ? _line_content_stop(start, found, newline, paragraphs) : stop
      yield _part(start, kept - start)
      start = paragraphs ? _skip_newlines(stop) : stop
    end
  end

  def _line_content_stop(start, separator_at, newline, paragraphs)
    stop = (newline && _ascii_before(13, separator_at)) || separator_at
    stop = _newline_before(stop) if paragraphs
    stop < start ? start : stop
  end

  # Where the line feed is that ends the first empty line after a line that starts at or after `at`, or nil.
  def _find_blank_line(newline, at)
    while (at = _find_text(newline, at))
      at += newline._bytesize
      following = _ascii_at(at) == 13 ? at + newline._bytesize : at
      return following if _ascii_at(following) == 10
    end
    nil
  end

  def _skip_newlines(at)
    unit = Codec.unit(@encoding)
    at += unit while _ascii_at(at) == 10 || (_ascii_at(at) == 13 && _ascii_at(at + unit) == 10)
    at
  end
end
