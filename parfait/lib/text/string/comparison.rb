# frozen_string_literal: true

class String
  def ==(other)
    return Texts.alike?(self, other) if String === other
    return false if other.nil? && Dispatch.lacked?(nil, :to_str)

    Risc.out_of_line
    !Dispatch.lacks?(other, :to_str) && Objects.responds?(other, :to_str) && other == self ? true : false
  end
  alias === ==

  def eql?(other) = String === other && _equal?(other)
  def hash = Hashing.bytes(@bytes, @bytesize)

  def <=>(other)
    return _compare_text(other) if String === other

    Risc.out_of_line
    converted = Convert.try_str(other)
    return _compare_text(converted) if converted
    return nil unless Objects.responds?(other, :<=>)

    order = Recursion.guard(:<=>, self, other) { |recursive| recursive ? nil : other <=> self }
    order.nil? ? nil : -Convert.to_order(order, self, other)
  end

  def casecmp(other)
    other = Convert.try_str(other)
    return nil unless other && _joint_encoding(other)
    return _compare_caseless(other) if Texts.simple?(self) && Texts.simple?(other)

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
    return _compare_caseless(other) == 0 if other && _ascii? && other._ascii?

    other && _joint_encoding(other) && downcase(:fold)._equal?(other.downcase(:fold))
  end

  def _compare_caseless(other)
    first = Risc.address(@bytes)
    second = Risc.address(other._bytes)
    shorter = Risc.untag(Risc.small_less?(@bytesize, other._bytesize) ? @bytesize : other._bytesize)
    index = Risc.word(0)
    while index < shorter
      next index += 4 if shorter - index >= 4 && Risc.peek_u32(first + index) == Risc.peek_u32(second + index)

      own = Risc.peek_u8(first + index)
      theirs = Risc.peek_u8(second + index)
      index += 1
      next if own == theirs

      own += 32 if Risc.below?(own - 65, Risc.word(26))
      theirs += 32 if Risc.below?(theirs - 65, Risc.word(26))
      return own < theirs ? -1 : 1 if own != theirs
    end
    _compare_sizes(other)
  end

  def _equal?(other)
    length = Risc.untag(@bytesize)
    return false unless Risc.same?(@bytesize, other._bytesize)
    return false unless ByteRuns.order_inline(Risc.address(@bytes), Risc.address(other._bytes), length) == 0

    Risc.same?(@encoding, other._encoding) || (@ascii && other._ascii) || _comparable?(other)
  end

  def _same_bytes?(other) = Risc.same?(@bytesize, other._bytesize) && _compare_bytes(other) == 0

  # Whether the same bytes mean the same text in both.
  def _comparable?(other) = @encoding == other._encoding || @bytesize == 0 || (_ascii? && other._ascii?)

  def _compare_text(other)
    order = _compare_bytes(other)
    !Risc.same?(order, 0) || Risc.same?(@encoding, other._encoding) ? order : _compare_encodings(other)
  end

  def _compare_encodings(other) = _comparable?(other) ? 0 : @encoding <=> other._encoding

  def _compare_bytes(other)
    shorter = Risc.untag(Risc.small_less?(@bytesize, other._bytesize) ? @bytesize : other._bytesize)
    order = ByteRuns.order_inline(Risc.address(@bytes), Risc.address(other._bytes), shorter)
    order == 0 ? _compare_sizes(other) : Risc.tag(order)
  end

  def _compare_sizes(other)
    return -1 if Risc.small_less?(@bytesize, other._bytesize)

    Risc.same?(@bytesize, other._bytesize) ? 0 : 1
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
    return @encoding if Risc.same?(@encoding, other._encoding)

    Risc.out_of_line
    _joint_encoding(other) || Codec.incompatible(@encoding, other._encoding)
  end
end
