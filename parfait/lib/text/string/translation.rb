# frozen_string_literal: true

# The methods that take lists of characters such as "a-z" and "^aeiou".
class String
  def count(selector = Risc.unset, *others)
    Errors.arity(0, 1, nil) if Risc.unset?(selector)
    selector = Convert.to_str(selector)
    return ByteFilters.count_byte(self, selector._byte(0)) if others._size == 0 && _finds_as_byte?(selector) && _valid?
    return ByteFilters.count(self, ByteTables.selection(selector)) if others._size == 0 && _lists_as_bytes?(selector)

    total = 0
    if others._size == 0 && _lists_as_utf8?(selector)
      Utf8Selection.of(selector)._each_listed(self) { total += 1 }
    else
      chosen = CharSelection.new(self, [selector, *others])
      _each_listed_code { |code, _, _| total += 1 if chosen._chosen?(code) }
    end
    total
  end

  def delete(*selectors)
    Errors.arity(0, 1, nil) if selectors._size == 0
    list = _lone_list(selectors)
    return ByteFilters.delete(self, ByteTables.selection(list)) if list && _lists_as_bytes?(list)
    return _without_utf8(list, false) if list && _lists_as_utf8?(list)

    chosen = CharSelection.new(self, selectors)
    _keep_codes { |code| !chosen._chosen?(code) }
  end

  def squeeze(*selectors)
    if @bytesize > 0 && selectors._size == 0
      return ByteFilters.squeeze(self, nil) if _single_bytes?
      return _squeezed_utf8 if _valid_utf8?
    elsif @bytesize > 0 && (list = _lone_list(selectors))
      return ByteFilters.squeeze(self, ByteTables.selection(list)) if _lists_as_bytes?(list)
      return _without_utf8(list, true) if _lists_as_utf8?(list)
    end
    chosen = selectors._size == 0 ? nil : CharSelection.new(self, selectors)
    previous = -1
    _keep_codes do |code|
      repeated = code == previous
      previous = code
      !repeated || (chosen && !chosen._chosen?(code))
    end
  end

  def tr(from, to) = _translate(Convert.to_str(from), Convert.to_str(to), false)
  def tr_s(from, to) = _translate(Convert.to_str(from), Convert.to_str(to), true)

  def delete!(...) = _take_if_changed(delete(...))
  def squeeze!(...) = _take_if_changed(squeeze(...))
  def tr!(from, to) = _translate_in_place(Convert.to_str(from), Convert.to_str(to), false)
  def tr_s!(from, to) = _translate_in_place(Convert.to_str(from), Convert.to_str(to), true)

  # A character that is translated to itself counts as a change.
  def _translate_in_place(from, to, squeezing)
    _take_if_changed(_translate(from, to, squeezing)) || (self if @bytesize > 0 && count(from) > 0)
  end

  # Whether a String is one ASCII character whose byte can mean nothing else here.
  def _finds_as_byte?(other) = other._bytesize == 1 && other._ascii? && (@encoding <= Codec::US_ASCII || _ascii?)

  # Whether a list of characters can be looked up byte by byte.
  def _lists_as_bytes?(list)
    list._ascii? && Texts.simple?(self) && _valid? && (_single_bytes? || !CharList.negated?(list))
  end

  def _lists_as_utf8?(list) = _valid_utf8? && (list._ascii? || list._valid_utf8?)
  def _lone_list(lists) = lists._size == 1 && String === lists._at(0) ? lists._at(0) : nil

  # Leaves out the listed characters; when `squeezing`, only where they repeat.
  def _without_utf8(list, squeezing)
    out = String._buffer(@bytesize, @encoding)
    kept = 0
    Utf8Selection.of(list)._each_listed(self) do |at, width|
      next if squeezing && (at < width || Bytes.compare(@bytes, at - width, @bytes, at, width) != 0)

      out._append_part(self, kept, at - kept)
      kept = at + width
    end
    out._append_part(self, kept, @bytesize - kept)
  end

  def _squeezed_utf8
    bytes = SharedBytes.room_for(@bytesize)
    to = Risc.address(bytes)
    from = Risc.address(@bytes)
    stop = from + Risc.untag(@bytesize)
    previous = Risc.word(-1)
    while from != stop
      width = Utf8.lead_width(code = Risc.peek_u8(from))
      Risc.poke_u8(to, 0, code)
      if width > 1
        ByteRuns.copy(to, from, width)
        code = Utf8.decode(from, width)
      end
      to += width if code != previous
      from += width
      previous = code
    end
    ByteFilters.like(self, bytes, Risc.tag(to - Risc.address(bytes)))
  end

  def _each_listed_code
    bytewise = _single_bytes? && _valid?
    _each_width { |at, width| yield bytewise || (width == 1 && _byte(at) < 0x80) ? _byte(at) : _code_at(at), at, width }
  end

  def _keep_codes
    out = String._buffer(@bytesize, @encoding)
    _each_listed_code do |code, at, width|
      next unless yield code

      width == 1 ? out._append_byte(_byte(at)) : out._append_part(self, at, width)
    end
    out
  end

  def _translate(from, to, squeezing)
    return _unfrozen_copy if @bytesize == 0
    return delete(from) if to._bytesize == 0

    if !squeezing && to._ascii? && _lists_as_bytes?(from)
      return ByteFilters.replace_byte(self, from._byte(0), to._byte(0)) if from._bytesize == 1 && to._bytesize == 1

      return ByteFilters.flip(self, ByteTables.translation(from, to))
    end

    encoding = _encoding_with(from) == _encoding_with(to) ? _encoding_with(to) : from._encoding_with(to)
    translation = Translation.new(from, to)
    out = String._buffer(@bytesize, encoding)
    previous = nil
    kept = 0
    _each_listed_code do |code, at, width|
      mapped = translation._mapped(code)
      if mapped
        out._append_part(self, kept, at - kept) if at > kept
        kept = at + width
        Codec.append(out, mapped) || out._append_code(mapped) unless squeezing && mapped == previous
      end
      previous = mapped
    end
    out._append_part(self, kept, @bytesize - kept)
    out._ascii? && Codec.ascii_compatible?(@encoding) ? out._relabel(@encoding) : out
  end
end
