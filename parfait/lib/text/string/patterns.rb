# frozen_string_literal: true

# The methods that match a pattern and set `$~`.
class String
  def =~(other)
    return other._position_in(self) if Regexp === other

    Risc.out_of_line
    raise TypeError, "type mismatch: String given" if String === other

    other.__send__(:=~, self)
  end

  def match(pattern, position = Risc.unset)
    regexp = _regexp_from(pattern)
    match = Risc.unset?(position) ? regexp.__send__(:match, self) : regexp.__send__(:match, self, position)
    match && block_given? ? yield(match) : match
  end

  def match?(pattern, position = Risc.unset)
    return pattern._found_in?(self, 0) if Regexp === pattern && Risc.unset?(position)

    Risc.out_of_line
    _regexp_from(pattern).match?(self, Risc.unset?(position) ? 0 : position)
  end

  def scan(pattern)
    return _check_valid._all_matches(_pattern_from(pattern)) unless block_given?

    _check_valid._each_match(_pattern_from(pattern), false) do |match|
      Matches.record(match)
      yield match._scanned
    end
    self
  end

  def sub(pattern, replacement = Risc.unset, &)
    Errors.arity(1, 2, 2) if Risc.unset?(replacement) && !block_given?
    text = !Risc.unset?(replacement) && String === replacement ? self : _snapshot
    text._substitute(pattern, replacement, true, &) || _unfrozen_copy
  end

  def sub!(pattern, replacement = Risc.unset, &)
    Errors.arity(1, 2, 2) if Risc.unset?(replacement) && !block_given?
    Errors.check_frozen(self)
    (result = _substitute(pattern, replacement, true, &)) && _take_text(result)
  end

  def gsub(pattern, replacement = Risc.unset, &)
    return Matches.trace && _enumerate(:gsub, pattern) if Risc.unset?(replacement) && !block_given?

    _substitute(pattern, replacement, false, &) || _unfrozen_copy
  end

  def gsub!(pattern, replacement = Risc.unset, &)
    Errors.check_frozen(self)
    return Matches.trace && _enumerate(:gsub!, pattern) if Risc.unset?(replacement) && !block_given?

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
      # As in CRuby, a character that the end cuts short is in no cluster.
      return @bytesize if @encoding == Codec::UTF_8 && Codec.width(self, start) == start - @bytesize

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

  def _all_matches(pattern)
    found = []
    _each_match(pattern, false) { |match| found._push(match._scanned) }
    found
  end

  def _regexp_from(pattern) = Regexp === (pattern = _pattern_from(pattern)) ? pattern : Regexp.new(pattern)
  def _backslash = Codec.wide?(@encoding) ? Codec.character(92, @encoding) : "\\"

  def _check_unchanged(length)
    raise "string modified" unless Risc.same?(@bytesize, length)
  end

  # A snapshot to go on with after a block, which may overwrite this String but not change its length.
  def _resumed(snapshot)
    _check_unchanged(snapshot._bytesize)
    Risc.same?(@bytes, snapshot._bytes) ? snapshot : Objects.freeze(_unfrozen_copy._relabel(snapshot._encoding))
  end

  # Yields each match of a Regexp or String, and leaves the last in `$~`.
  def _each_match(pattern, once)
    text = _snapshot
    last = nil
    match = text._first_match(pattern)
    while match
      yield last = match
      text = _resumed(text)
      match = once ? nil : text._match_after(pattern, match)
    end
    Matches.record(last)
  end

  def _first_match(pattern)
    return pattern._search(self, 0) if Regexp === pattern

    # Broken text is refused in the words of a broken Regexp.
    Regexp.new(pattern) unless pattern._valid?
    _text_match(pattern, 0)
  end

  def _match_after(pattern, match)
    at = match._stop
    if Risc.same?(at, match._start)
      return nil if at == @bytesize

      at += _width(at)
    end
    Regexp === pattern ? pattern._search(self, at) : _text_match(pattern, at)
  end

  def _text_match(needle, at) = (found = _find_text(needle, at)) && MatchData._of_text(needle, self, found)

  # The text with one or all matches replaced, or nil if there is none.
  def _substitute(pattern, replacement, once)
    return _substitute_given(pattern, replacement, once) unless Risc.unset?(replacement)

    out = text = nil
    kept = 0
    _each_match(_pattern_from(pattern), once) do |match|
      filler = Runtime.to_text(yield(Matches.record(match)._group(0)))
      text = _resumed(match._subject)
      text = self if once
      (out ||= text._buffer_like)._append_span(text, kept, match._start)._append(filler)
      kept = match._stop
    end
    out&._append_span(text, kept, @bytesize)
  end

  def _substitute_given(pattern, replacement, once)
    table = String === replacement ? nil : Convert.try_hash(replacement)
    return _substitute(pattern, Risc.unset, once) { |key| table[key] } if table

    template = Convert.to_str(replacement)
    pattern = _pattern_from(pattern)
    return _rewrite(pattern, once) { |out, match| match._expand(out, template) } if template._find_byte(92, 0)
    return _replace_texts(pattern, template, once) if String === pattern && pattern._bytesize > 0 && pattern._valid?

    _rewrite(pattern, once) { |out, _| out._append(template) }
  end

  # The block appends what stands for each match.
  def _rewrite(pattern, once)
    text = _snapshot
    out = nil
    kept = 0
    text._each_match(pattern, once) do |match|
      out ||= text._buffer_like
      yield out._append_span(text, kept, match._start), match
      kept = match._stop
    end
    out&._append_span(text, kept, text._bytesize)
  end

  def _replace_texts(needle, replacement, once)
    at = _find_text(needle, 0) or return Matches.record(nil)
    out = _buffer_like
    kept = last = 0
    while at
      out._append_span(self, kept, last = at)._append(replacement)
      kept = at + needle._bytesize
      at = once ? nil : _find_text(needle, kept)
    end
    Matches.record(MatchData._of_text(needle, self, last))
    out._append_span(self, kept, @bytesize)
  end

  def _buffer_like = String._buffer(@bytesize + 16, @encoding)

  def _append_span(text, start, stop)
    length = Risc.untag(stop) - Risc.untag(start)
    return self if length <= 0

    alike = Risc.same?(@encoding, text._encoding) || (@ascii && text._ascii)
    return _append(text._part(start, stop - start)) unless alike

    Texts.append(self, ByteRuns.at(text._bytes, start), length)
    @ascii = nil unless @ascii && text._ascii
    self
  end

  def _matched_part(regexp, group)
    match = Matches.record(regexp._search(self, 0)) or return nil
    number = _group_counted(match, group)
    number && match._group(number)
  end

  # The number of a group, which may be counted from the end, or nil.
  def _group_counted(match, group)
    return match._number_of(group) if Symbol === group || String === group

    number = Convert.to_index(group)
    count = match._group_count
    number >= count || -number >= count ? nil : number % count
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
