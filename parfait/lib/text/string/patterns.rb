# frozen_string_literal: true

# The methods that match a pattern and set `$~`.
class String
  def =~(other)
    raise TypeError, "wrong argument type String (expected Regexp)" if String === other

    Regexp === other ? other =~ self : other.__send__(:=~, self)
  end

  def match(pattern, position = Risc.unset)
    regexp = _regexp_from(pattern)
    match = Risc.unset?(position) ? regexp.__send__(:match, self) : regexp.__send__(:match, self, position)
    match && block_given? ? yield(match) : match
  end

  def match?(pattern, position = 0) = _regexp_from(pattern).match?(self, position)

  def scan(pattern)
    found = block_given? ? nil : []
    length = @bytesize
    _snapshot._each_match(_pattern_from(pattern)) do |match|
      result = match.size == 1 ? match._group(0) : match._groups_from(1)
      next found._push(result) if found

      Matches.record(match)
      yield result
      _check_unchanged(length)
    end
    found || self
  end

  def sub(pattern, replacement = Risc.unset, &)
    Errors.arity(1, 1, 2) if Risc.unset?(replacement) && !block_given?
    _substitute(pattern, replacement, true, &) || _unfrozen_copy
  end

  def sub!(pattern, replacement = Risc.unset, &)
    Errors.arity(1, 1, 2) if Risc.unset?(replacement) && !block_given?
    Errors.check_frozen(self)
    (result = _substitute(pattern, replacement, true, &)) && _take_text(result)
  end

  def gsub(pattern, replacement = Risc.unset, &)
    return _enumerate(:gsub, pattern) if Risc.unset?(replacement) && !block_given?

    _substitute(pattern, replacement, false, &) || _unfrozen_copy
  end

  def gsub!(pattern, replacement = Risc.unset, &)
    Errors.check_frozen(self)
    return _enumerate(:gsub!, pattern) if Risc.unset?(replacement) && !block_given?

    (result = _substitute(pattern, replacement, false, &)) && _take_text(result)
  end

  def each_grapheme_cluster(&block)
    return _enumerate(:each_grapheme_cluster) { grapheme_clusters.size } unless block
    return each_char(&block) unless Codec.unicode?(@encoding)

    text = _snapshot
    at = 0
    at = text._each_cluster_from(at, &block) while at < text._bytesize
    self
  end

  def grapheme_clusters(&block)
    return each_grapheme_cluster(&block) if block

    list = []
    each_grapheme_cluster { |cluster| list._push(cluster) }
    list
  end

  # Yields the clusters of one run of valid text, or one stray byte, and answers where it ended.
  def _each_cluster_from(start)
    stop = start
    stop += _width(stop) while stop < @bytesize && Codec.width(self, stop) > 0
    if stop == start
      yield _part(start, _width(start))
      return start + _width(start)
    end
    text = Objects.freeze(_part(start, stop - start).encode(Encoding::UTF_8))
    at = 0
    while at < text._bytesize
      match = /\X/._match_at(text, at)
      at = match._end_byte(0)
      yield @encoding == Codec::UTF_8 ? match._group(0) : match._group(0).encode(encoding)
    end
    stop
  end

  def _regexp_from(pattern) = Regexp === (pattern = _pattern_from(pattern)) ? pattern : Regexp.new(pattern)
  def _backslash = Codec.wide?(@encoding) ? Codec.character(92, @encoding) : "\\"
  def _check_unchanged(length) = @bytesize == length || raise("string modified")

  # Yields each match of a Regexp or String in this frozen text, and leaves the last in `$~`.
  def _each_match(pattern)
    # Broken text is refused in the words of a broken Regexp.
    Regexp.new(pattern) unless Regexp === pattern || pattern._valid?
    last = nil
    at = 0
    while at <= @bytesize && (match = _match_from(pattern, at))
      last = match
      break if Risc.same?(yield(match), :stop)

      at = match._end_byte(0)
      at += at < @bytesize ? _width(at) : 1 if at == match._begin_byte(0)
    end
    Matches.record(last)
  end

  def _match_from(pattern, at)
    return pattern._search(self, at) if Regexp === pattern

    (found = _find_text(pattern, at)) && MatchData._of_text(pattern, self, found)
  end

  # The text with one or all matches replaced, or nil if there is none.
  def _substitute(pattern, replacement, once)
    table = template = nil
    unless Risc.unset?(replacement)
      table = String === replacement ? nil : Convert.try_hash(replacement)
      template = Convert.to_str(replacement) unless table
    end
    expands = template&._find_byte(92, 0)
    text = _snapshot
    out = nil
    kept = 0
    text._each_match(_pattern_from(pattern)) do |match|
      out ||= String._buffer(text._bytesize + 8, text._encoding)
      out._append_span(text, kept, match._begin_byte(0))
      kept = match._end_byte(0)
      if template
        expands ? match._expand(out, template) : out._append(template)
      else
        Matches.record(match)
        out._append("#{table ? table[match._group(0)] : yield(match._group(0))}")
        _check_unchanged(text._bytesize)
      end
      :stop if once
    end
    out&._append_span(text, kept, text._bytesize)
  end

  def _append_span(text, start, stop)
    return self if stop <= start

    @encoding == text._encoding ? _append_part(text, start, stop - start) : _append(text._part(start, stop - start))
  end

  def _matched_part(regexp, group)
    match = Matches.record(regexp._search(self, 0)) or return nil
    return match[group] if Symbol === group || String === group

    number = _group_counted(match, group)
    number && match._group(number)
  end

  # The number of a group, which may be counted from the end, or nil.
  def _group_counted(match, group)
    return match._number_of(group) if Symbol === group || String === group

    number = Convert.to_index(group)
    number >= match.size || -number >= match.size ? nil : number % match.size
  end

  def _replace_match(regexp, group, value)
    match = Matches.record(regexp._search(self, 0)) or raise IndexError, "regexp not matched"
    number = _group_counted(match, group) or raise IndexError, "index #{group} out of regexp"
    at = match._begin_byte(number) or raise IndexError, "regexp group #{number} not matched"
    value = Convert.to_str(value)
    Errors.check_frozen(self)
    _check_unchanged(match._subject._bytesize)
    _splice_text(at, match._end_byte(number) - at, value)
  end

  def _cut_match(regexp, group)
    match = Matches.record(regexp._search(self, 0)) or return nil
    number = _group_counted(match, group)
    return nil unless number

    _check_unchanged(match._subject._bytesize)
    at = match._begin_byte(number)
    at ? _cut_bytes(at, match._end_byte(number) - at) : String._empty(@encoding)
  end
end
