# frozen_string_literal: true

# Arrays as text.
class Array
  def inspect
    return (+"[]").force_encoding(Encoding::US_ASCII) if empty?

    Recursion.guard(:inspect, self) do |recursive|
      next (+"[...]")._relabel(Codec::US_ASCII) if recursive

      text = String._with_capacity(32)._append("[")
      _each_indexed do |element, index|
        next Inspection.append_first(text, Inspection.of(element)) if Risc.same?(index, 0)

        Inspection.append(text._append(", "), element)
      end
      text._append("]")
    end
  end
  alias to_s inspect

  def join(separator = nil)
    separator = _default_separator if separator.nil?
    separator = Convert.to_str(separator) unless separator.nil? || empty?
    _join_alike(separator) || _join_to(nil, separator) || String._from_bytes(Bytes.make(0), 0, 2)
  end

  def _default_separator
    Warnings.deprecated("$, is set to non-nil value") unless $,.nil?
    $,
  end

  # Nil unless all is text in one encoding, or ASCII, which can be measured first and then copied.
  def _join_alike(separator)
    return nil unless _has?(0) && String === _at(0)

    encoding = _at(0)._encoding
    return nil unless Codec.ascii_compatible?(encoding) && (separator.nil? || separator._joins_as?(encoding))

    length = Risc.word(0)
    index = Risc.word(0)
    while index < Risc.untag(@size)
      element = _at(Risc.tag(index))
      return nil unless String === element && element._joins_as?(encoding) && length <= Risc::SMALL_MAX

      length += Risc.untag(element._bytesize)
      index += 1
    end
    return nil if length > Risc::SMALL_MAX

    _join_measured(separator, Risc.tag(length) + (separator ? separator._bytesize * (@size - 1) : 0), encoding)
  end

  def _join_measured(separator, length, encoding)
    bytes = Bytes.unfilled(length)
    to = Risc.address(bytes)
    ascii = separator.nil? || separator._ascii
    index = Risc.word(0)
    while index < Risc.untag(@size)
      element = _at(Risc.tag(index))
      to = String._copy_text(to, separator) unless separator.nil? || index == 0
      to = String._copy_text(to, element)
      ascii &&= element._ascii
      index += 1
    end
    Texts.make(bytes, length, encoding, ascii || nil, true)
  end

  # `text` is nil until there is a first piece, whose encoding it takes.
  def _join_to(text, separator)
    _each_indexed do |element, index|
      text = Texts.concatenate(text || _text_like(separator), separator) if separator && index > 0
      digits = text && Risc.small?(element) && Objects.stock?(element, :to_s)
      text = digits ? text._append_integer(element) : _join_element(text, element, separator)
    end
    text
  end

  def _join_element(text, element, separator)
    return _join_piece(text, Runtime.to_text(element)) if Comparison.leaf?(element)

    string = Array === element ? nil : Convert.try_str(element)
    return _join_piece(text, string) if string

    nested = Convert.try_ary(element)
    return _join_piece(text, "#{element}") unless nested

    Recursion.guard(:join, element) do |recursive|
      raise ArgumentError, "recursive array join" if recursive || Risc.same?(nested, self)

      nested._join_to(text, separator)
    end
  end

  def _join_piece(text, piece) = (text || _text_like(piece))._append(piece)
  def _text_like(piece) = String._buffer(piece._bytesize + (@size * 4), piece._encoding)
end

# What `Array#join` asks of its pieces.
class String
  def _joins_as?(encoding) = Risc.same?(@encoding, encoding) || _ascii?

  # Gives the address after the copy.
  signature %i[word value], :word, inline: true
  def self._copy_text(to, string)
    length = Risc.untag(string._bytesize)
    from = Risc.address(string._bytes)
    length == 1 ? Risc.poke_u8(to, 0, Risc.peek_u8(from)) : ByteRuns.copy(to, from, length)
    to + length
  end
end
