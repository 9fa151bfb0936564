# frozen_string_literal: true

# Taking things off the ends.
class String
  def lstrip(*selectors) = _stripped(true, false, selectors._size == 0 ? nil : selectors)
  def rstrip(*selectors) = _stripped(false, true, selectors._size == 0 ? nil : selectors)
  def strip(*selectors) = _stripped(true, true, selectors._size == 0 ? nil : selectors)

  def lstrip!(*selectors) = _keep_between(_stripped_start(selectors), @bytesize)
  def rstrip!(*selectors) = _keep_between(0, _stripped_stop(selectors, 0))

  def strip!(*selectors)
    start = _stripped_start(selectors)
    _keep_between(start, _stripped_stop(selectors, start))
  end

  def chomp(separator = Risc.unset) = _part(0, _chomped_size(Risc.unset?(separator) ? $/ : separator))
  def chomp!(separator = Risc.unset) = _keep_between(0, _chomped_size(Risc.unset?(separator) ? $/ : separator))
  def chop = _part(0, _chopped_size)
  def chop! = _keep_between(0, _chopped_size)

  def _stripped(left, right, selectors)
    unless selectors.nil? && Texts.simple?(self) && _valid?
      from = left ? _stripped_start(selectors || []) : 0
      return _part(from, (right ? _stripped_stop(selectors || [], from) : @bytesize) - from)
    end
    start = Risc.word(0)
    stop = Risc.untag(@bytesize)
    start += 1 while left && start < stop && String._strippable?(Risc.load_u8(@bytes, start))
    stop -= 1 while right && stop > start && String._strippable?(Risc.load_u8(@bytes, stop - 1))
    _part(Risc.tag(start), Risc.tag(stop - start))
  end

  signature %i[word], :value, inline: true
  def self._strippable?(byte) = String._blank?(byte) || byte == 0

  def _stripped_start(selectors)
    chosen = selectors._size == 0 ? nil : CharSelection.new(self, selectors)
    at = 0
    if _single_bytes?
      at += 1 while at < @bytesize && _strips?(_byte(at), chosen)
    else
      at += _width(at) while at < @bytesize && _strips?(_code_at(at), chosen)
    end
    at
  end

  def _stripped_stop(selectors, start)
    chosen = selectors._size == 0 ? nil : CharSelection.new(self, selectors)
    unless _check_not_dummy._valid?
      raise Encoding::CompatibilityError, "invalid byte sequence in #{Codec.name_of(@encoding)}"
    end

    stop = @bytesize
    while stop > start
      last = _head(stop - 1)
      break unless _strips?(_code_at(last), chosen)

      stop = last
    end
    stop
  end

  def _strips?(code, chosen) = chosen ? chosen._chosen?(code) : code == 0 || Ascii.space?(code)

  # Where an ASCII character starts if it is the last before `stop`, or nil.
  def _ascii_before(code, stop)
    Risc.counting
    at = stop - Codec.unit(@encoding)
    at >= 0 && _ascii_at(at) == code ? at : nil
  end

  # Where a line break, with any carriage return, starts if it is the last thing before `stop`, or nil.
  def _newline_before(stop) = (at = _ascii_before(10, stop)) && (_ascii_before(13, at) || at)

  def _chomped_size(separator)
    return @bytesize if separator.nil?

    separator = Convert.to_str(separator)
    if Texts.simple?(self) && separator._ascii && separator._bytesize == 1 && separator._byte(0) == 10
      stop = _peek_byte(@bytesize - 1) == 10 ? @bytesize - 1 : @bytesize
      _peek_byte(stop - 1) == 13 ? stop - 1 : stop
    elsif separator._bytesize == 0
      stop = @bytesize
      stop = _newline_before(stop) while _newline_before(stop)
      stop
    elsif separator._only?(10)
      _newline_before(@bytesize) || _ascii_before(13, @bytesize) || @bytesize
    else
      separator._bytesize > @bytesize ? @bytesize : @bytesize - _suffix_bytes(separator)
    end
  end

  # Whether it is one ASCII character.
  def _only?(code) = @bytesize == (Texts.simple?(self) ? 1 : Codec.unit(@encoding)) && _ascii_at(0) == code

  def _chopped_size
    at = @bytesize == 0 ? 0 : _newline_before(@bytesize) || _head(@bytesize - 1)
    at -= 1 while _inside_broken_character?(at)
    at
  end
end
