# frozen_string_literal: true

# Arrays as text.
class Array
  def inspect
    return (+"[]").force_encoding(Encoding::US_ASCII) if empty?

    Recursion.guard(:inspect, self) do |recursive|
      next +"[...]" if recursive

      text = +"["
      _each_indexed do |element, index|
        text << ", " if index > 0
        text << Inspection.of(element)
      end
      text << "]"
    end
  end
  alias to_s inspect

  def join(separator = nil)
    separator = _default_separator if separator.nil?
    separator = Convert.to_str(separator) unless separator.nil? || empty?
    _join_alike(separator) || _join_to(nil, separator) || String._from_bytes(Bytes.make(0), 0, 2)
  end

  def _default_separator
    Kernel.warn("$, is set to non-nil value", uplevel: 0, category: :deprecated) unless $,.nil?
    $,
  end

  # Nil unless all is text in one encoding, or ASCII, which can be measured first and then copied.
  def _join_alike(separator)
    return nil unless _has?(0) && String === _at(0)

    encoding = _at(0)._encoding
    return nil unless Codec.ascii_compatible?(encoding) && (separator.nil? || separator._joins_as?(encoding))

    length = separator ? separator._bytesize * (@size - 1) : 0
    _each_own do |element|
      return nil unless String === element && element._joins_as?(encoding)

      length += element._bytesize
    end
    bytes = Bytes.unfilled(length)
    at = 0
    _each_indexed do |element, index|
      at = separator._copy_to(bytes, at) if separator && index > 0
      at = element._copy_to(bytes, at)
    end
    String._from_bytes(bytes, length, encoding)
  end

  # `text` is nil until there is a first piece, whose encoding it takes.
  def _join_to(text, separator)
    _each_indexed do |element, index|
      text = _join_piece(text, separator) if separator && index > 0
      text = _join_element(text, element, separator)
    end
    text
  end

  def _join_element(text, element, separator)
    return _join_piece(text, element) if String === element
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

  def _join_piece(text, piece)
    (text || String._from_bytes(Bytes.make(piece._bytesize + (@size * 4)), 0, piece._encoding)) << piece
  end
end

# What `Array#join` asks of its pieces.
class String
  def _joins_as?(encoding) = Risc.same?(@encoding, encoding) || _ascii?

  # Gives the offset after the copy.
  def _copy_to(bytes, offset)
    if Risc.same?(@bytesize, 1)
      Risc.store_u8(bytes, offset, Risc.load_u8(@bytes, 0))
    else
      Bytes.copy(bytes, offset, @bytes, 0, @bytesize)
    end
    offset + @bytesize
  end
end
