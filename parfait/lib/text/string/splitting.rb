# frozen_string_literal: true

# Cutting a String into fields and lines.
class String
  def split(pattern = nil, limit = 0, &block)
    limit = Convert.to_index(limit)
    fields = _fields(pattern.nil? ? $; : pattern, limit)
    fields.pop while limit == 0 && fields.size > 0 && fields._at(fields.size - 1)._bytesize == 0
    return fields unless block

    fields.each(&block)
    self
  end

  def each_line(separator = $/, chomp: false, &block)
    return to_enum(:each_line, separator, chomp:) unless block

    if separator.nil?
      yield self
    else
      separator = Convert.to_str(separator)
      _snapshot._each_line(separator, chomp, &block)
    end
    self
  end

  def lines(separator = $/, chomp: false, &block)
    return each_line(separator, chomp:, &block) if block

    list = []
    each_line(separator, chomp:) { |line| list._push(line) }
    list
  end

  def _fields(pattern, limit)
    return @bytesize == 0 ? [] : [_unfrozen_copy] if limit == 1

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
    fields
  end

  def _pattern_from(pattern)
    return pattern if Regexp === pattern

    Convert.try_str(pattern) or raise TypeError, "wrong argument type #{Convert.describe(pattern)} (expected Regexp)"
  end

  # Each of these pushes fields and answers where the rest starts.

  def _cut_at_string(fields, cuts, separator)
    _encoding_with(separator._check_valid)
    return _cut_words(fields, cuts) if separator._only?(32)

    _check_valid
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

  def _cut_words(fields, cuts)
    _check_valid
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
    if Codec.wide?(@encoding)
      at += _width(at) while at < @bytesize && Ascii.space?(_code_at(at)) == blank
      return at
    end
    index = Risc.untag(at)
    while index < Risc.untag(@bytesize)
      byte = Risc.load_u8(@bytes, index)
      break unless Risc.same?(byte == 32 || Risc.below?(byte - 9, Risc.word(5)), blank)

      index += 1
    end
    Risc.tag(index)
  end

  def _cut_at_matches(fields, cuts, regexp)
    text = _snapshot
    start = from = 0
    while cuts > 0 && from <= @bytesize && (match = regexp._search(text, from))
      if match._end_byte(0) == start
        # An empty match cannot end an empty field.
        break if start == @bytesize

        from = start + _width(start)
        next
      end
      fields._push(_part(start, match._begin_byte(0) - start))
      1.upto(match.size - 1) { |group| fields._push(match._group(group)) if match._begin_byte(group) }
      start = from = match._end_byte(0)
      cuts -= 1
    end
    start
  end

  def _each_line(separator, chomp)
    return if @bytesize == 0

    paragraphs = separator._bytesize == 0
    newline = paragraphs || separator._only?(10)
    separator = Codec.character(10, @encoding) if paragraphs || (Codec.wide?(@encoding) && Risc.same?(separator, $/))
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
