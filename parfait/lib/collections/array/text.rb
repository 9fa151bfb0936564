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
    separator = $, if separator.nil?
    separator = Convert.to_str(separator) unless separator.nil? || empty?
    _join_to(nil, separator) || String._from_bytes(Bytes.make(0), 0, 2)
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
    return _join_piece(text, "#{element}") if Comparison.leaf?(element)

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
