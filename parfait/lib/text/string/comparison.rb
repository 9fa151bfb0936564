# frozen_string_literal: true

class String
  def ==(other)
    return _equal?(other) if String === other

    Risc.out_of_line
    Objects.responds?(other, :to_str) && other == self ? true : false
  end
  alias === ==

  def eql?(other) = String === other && _equal?(other)
  def hash = Hashing.bytes(@bytes, @bytesize)

  def <=>(other)
    return _compare_text(other) if String === other

    converted = Convert.try_str(other)
    return _compare_text(converted) if converted
    return nil unless Objects.responds?(other, :<=>)

    order = Recursion.guard(:<=>, self, other) { |recursive| recursive ? nil : other <=> self }
    order.nil? ? nil : -Convert.to_order(order, self, other)
  end

  def casecmp(other)
    other = Convert.try_str(other)
    return nil unless other && _joint_encoding(other)

    at = other_at = 0
    while at < @bytesize && other_at < other._bytesize
      width = _width(at)
      other_width = other._width(other_at)
      code = _ascii_at(at)
      other_code = other._ascii_at(other_at)
      order = if code >= 0 && other_code >= 0
                Ascii.downcase(code) <=> Ascii.downcase(other_code)
              else
                _part(at, width)._compare_bytes(other._part(other_at, other_width))
              end
      return order unless order == 0

      at += width
      other_at += other_width
    end
    @bytesize - at <=> other._bytesize - other_at
  end

  def casecmp?(other)
    other = Convert.try_str(other)
    other && _joint_encoding(other) && downcase(:fold)._equal?(other.downcase(:fold))
  end

  def _equal?(other) = _same_bytes?(other) && (@encoding == other._encoding || _comparable?(other))

  def _same_bytes?(other)
    length = @bytesize
    return false unless Risc.same?(length, other._bytesize)
    return Risc.load_u8(@bytes, 0) == Risc.load_u8(other._bytes, 0) if Risc.same?(length, 1)

    Bytes.compare(@bytes, 0, other._bytes, 0, length) == 0
  end

  # Whether the same bytes mean the same text in both.
  def _comparable?(other) = @encoding == other._encoding || @bytesize == 0 || (_ascii? && other._ascii?)

  def _compare_text(other)
    order = _compare_bytes(other)
    order != 0 || _comparable?(other) ? order : @encoding <=> other._encoding
  end

  def _compare_bytes(other)
    other_size = other._bytesize
    order = Bytes.compare(@bytes, 0, other._bytes, 0, @bytesize < other_size ? @bytesize : other_size)
    order == 0 ? @bytesize <=> other_size : order
  end

  # The encoding that the two would have together, or nil.
  def _joint_encoding(other)
    theirs = other._encoding
    return @encoding if @encoding == theirs || other._bytesize == 0
    return Codec.ascii_compatible?(@encoding) && other._ascii? ? @encoding : theirs if @bytesize == 0
    return nil unless Codec.ascii_compatible?(@encoding) && Codec.ascii_compatible?(theirs)
    return @encoding if other._ascii?

    _ascii? ? theirs : nil
  end

  def _encoding_with(other)
    return @encoding if @encoding == other._encoding

    _joint_encoding(other) || Codec.incompatible(@encoding, other._encoding)
  end
end
