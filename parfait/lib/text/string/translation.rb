# frozen_string_literal: true

# The methods that take lists of characters such as "a-z" and "^aeiou".
class String
  def count(selector = Risc.unset, *others)
    Errors.arity(0, 1, nil) if Risc.unset?(selector)
    selector = Convert.to_str(selector)
    return _count_byte(selector._byte(0)) if others._size == 0 && _finds_as_byte?(selector) && _valid?
    return _count_listed(ByteTables.selection(selector)) if others._size == 0 && _lists_as_bytes?(selector)

    chosen = CharSelection.new(self, [selector, *others])
    total = 0
    _each_listed_code { |code, _, _| total += 1 if chosen._chosen?(code) }
    total
  end

  def delete(*selectors)
    Errors.arity(0, 1, nil) if selectors._size == 0
    return _without_listed(ByteTables.selection(selectors._at(0)), false) if _one_byte_list?(selectors)

    chosen = CharSelection.new(self, selectors)
    _keep_codes { |code| !chosen._chosen?(code) }
  end

  def squeeze(*selectors)
    return _without_listed(nil, true) if selectors._size == 0 && _single_bytes?
    return _without_listed(ByteTables.selection(selectors._at(0)), true) if _one_byte_list?(selectors)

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
    list._ascii? && Texts.simple?(self) && (_single_bytes? || (_valid? && !CharList.negated?(list)))
  end

  def _one_byte_list?(lists) = lists._size == 1 && String === lists._at(0) && _lists_as_bytes?(lists._at(0))

  def _count_byte(byte)
    pattern = Risc.untag(byte) * ByteRuns::LOW_BITS
    total = Risc.word(0)
    index = Risc.untag(@bytesize)
    while index >= 4
      four = Risc.peek_u32(Risc.address(@bytes) + (index -= 4)) ^ pattern
      zeros = ~(((four & 0x7f7f7f7f) + 0x7f7f7f7f) | four) & ByteRuns::HIGH_BITS
      total += ((Risc.shift_right(zeros, 7) * ByteRuns::LOW_BITS) >> 24) & 7
    end
    total += Risc.load_u8(@bytes, index) == Risc.untag(byte) ? Risc.word(1) : Risc.word(0) while (index -= 1) >= 0
    Risc.tag(total)
  end

  def _count_listed(table)
    total = Risc.word(0)
    index = Risc.untag(@bytesize)
    bytes = @bytes
    total += Risc.load_u8(table, Risc.load_u8(bytes, index)) while (index -= 1) >= 0
    Risc.tag(total)
  end

  # Leaves out the bytes in a table, or all if it is nil; when `squeezing`, only where they repeat.
  def _without_listed(table, squeezing)
    bytes = SharedBytes.room_for(@bytesize)
    to = Risc.address(bytes)
    from = Risc.address(@bytes)
    stop = from + Risc.untag(@bytesize)
    previous = Risc.word(-1)
    while squeezing && from != stop
      byte = Risc.peek_u8(from)
      from += 1
      next if byte == previous && (table.nil? || Risc.load_u8(table, byte) != 0)

      Risc.poke_u8(to, 0, previous = byte)
      to += 1
    end
    while from != stop
      Risc.poke_u8(to, 0, byte = Risc.peek_u8(from))
      from += 1
      to += Risc.load_u8(table, byte) ^ 1
    end
    Texts.make(bytes, Risc.tag(to - Risc.address(bytes)), @encoding, @ascii || nil, true)
  end

  def _flip_listed(table)
    bytes = SharedBytes.room_for(@bytesize)
    source = @bytes
    index = Risc.untag(@bytesize)
    while (index -= 1) >= 0
      byte = Risc.load_u8(source, index)
      Risc.store_u8(bytes, index, byte ^ Risc.load_u8(table, byte))
    end
    Texts.make(bytes, @bytesize, @encoding, @ascii || nil, true)
  end

  def _each_listed_code
    bytewise = _single_bytes?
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
    return _flip_listed(ByteTables.translation(from, to)) if !squeezing && to._ascii? && _lists_as_bytes?(from)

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
