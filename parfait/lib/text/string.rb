# frozen_string_literal: true

# How a String is stored, made and changed.
#
# The text is the first `bytesize` of `bytes`. Copies share their Bytes, and only a String whose `owned` is true may
# write to them or ask their capacity; SharedTail says why. `ascii` is true if the text is ASCII in an encoding that
# agrees with ASCII, and nil if nobody has looked. When it is false, `char_count` is the number of characters, -1 for
# broken text, or nil if nobody has looked. So whoever writes to the Bytes calls `_reserve` first, and sets `ascii` to
# nil afterwards. `owned` is false in a *chilled* String: a literal that has not been changed, and that `+` copies.
class String
  include Comparable

  slots :bytes, :bytesize, :encoding, :ascii, :owned, :char_count

  # A String that is frozen moves to the Type that literals have.
  _instance_type._frozen_twin = Risc.type_of("")

  def self._allocate = Risc.instantiate(self)._set_text(SharedBytes.empty, 0, Codec::BINARY, true, nil)

  # The String takes the Bytes for its own.
  def self._from_bytes(bytes, length, encoding) = Texts.make(bytes, length, encoding, nil, true)
  def self._with_capacity(capacity) = _buffer(capacity, Codec::UTF_8)

  def self._buffer(capacity, encoding)
    Texts.make(SharedBytes.room_for(capacity), 0, encoding, Codec.ascii_compatible?(encoding), true)
  end

  def self._empty(encoding) = Texts.make(SharedBytes.empty, 0, encoding, nil, nil)

  def self._from_byte(byte, encoding)
    ascii = byte < 0x80 && Codec.ascii_compatible?(encoding)
    Texts.make(Texts.single(Risc.untag(byte)), 1, encoding, ascii, nil)
  end

  def self.try_convert(object) = Convert.try_str(object)

  def initialize(source = Risc.unset, encoding: nil, capacity: nil)
    replace(source) unless Risc.unset?(source)
    unless capacity.nil?
      spare = Convert.to_position(capacity) - @bytesize
      Errors.check_frozen(self)
      _reserve(spare) if spare > 0
    end
    force_encoding(encoding) unless encoding.nil?
    self
  end

  def replace(other)
    Errors.check_frozen(self)
    _share_text(Convert.to_str(other))
  end

  def initialize_copy(other) = replace(other)

  def dup
    return _unfrozen_copy if _plain?

    Texts.share(self)
    super
  end

  def clone(freeze: nil)
    Texts.share(self)
    super
  end

  def clear
    Errors.check_frozen(self)
    _set_text(SharedBytes.empty, 0, @encoding, Codec.ascii_compatible?(@encoding) || nil, nil)
  end

  def bytesize = @bytesize
  def empty? = Risc.same?(@bytesize, 0)
  def to_s = Risc.same?(Objects.class_of(self), String) ? self : _unfrozen_copy
  alias to_str to_s

  def to_sym
    raise EncodingError, "invalid symbol in encoding #{Codec.name_of(@encoding)} :#{_inspect}" unless _valid?

    Symbols.intern(self)
  end
  alias intern to_sym

  def +@ = Risc.frozen?(self) || Risc.same?(@owned, false) ? dup : self

  def -@
    return Risc.frozen?(self) ? self : dup.freeze unless _plain?

    SharedBytes.deduplicate(self)
  end
  alias dedup -@

  def getbyte(index)
    return _byte(index) if Risc.small?(index) && Risc.small_below?(index, @bytesize)

    Risc.out_of_line
    index = Convert.to_position(index)
    index += @bytesize if index < 0
    Risc.small_below?(index, @bytesize) ? _byte(index) : nil
  end

  def setbyte(index, value)
    if Risc.small?(index) && Risc.small?(value) && Risc.small_below?(index, @bytesize) && Risc.same?(@owned, true) &&
       !Risc.frozen?(self)
      _put_byte(index, value)
      @ascii = nil unless @ascii && (Risc.untag(value) & 0x80) == 0
      return value
    end
    Risc.out_of_line
    index = Convert.to_long(index)
    _byte_position(index)
    byte = Convert.to_int(value) & 0xff
    # The conversion may have shortened the String.
    at = _byte_position(index)
    Errors.check_frozen(self)
    _reserve(0)
    _put_byte(at, byte)
    @ascii = nil unless @ascii && byte < 0x80
    value
  end

  def _byte_position(index)
    at = index < 0 ? index + @bytesize : index
    at >= 0 && at < @bytesize ? at : raise(IndexError, "index #{index} out of string")
  end

  def encoding = Encoding._numbered(@encoding)
  def b = _unfrozen_copy._relabel(Codec::BINARY)

  def force_encoding(encoding)
    Errors.check_frozen(self)
    @owned ||= nil
    _relabel(Encoding._index_of(encoding))
  end

  def _set_text(bytes, length, encoding, ascii, owned)
    @bytes = bytes
    @bytesize = length
    @encoding = encoding
    @ascii = ascii
    @owned = owned
    self
  end

  # Whether it is a String and no more: not of a subclass, and with no singleton class or instance variables.
  def _plain? = Stock.bare?(self, String)

  def _unfrozen_copy = Texts.copy(self)

  # These two are for a literal or a Symbol's name, which is frozen and so has no right to write.
  def _literal_copy = Texts.copy_as(self, nil)
  def _chilled_copy = Texts.copy_as(self, false)

  # A String that will always have today's text.
  def _snapshot
    return self if Risc.frozen?(self)

    Risc.out_of_line
    Texts.snapshot(self)
  end

  def _share_text(other)
    @char_count = other._char_count
    _set_text(other._bytes, other._bytesize, other._encoding, other._ascii, Texts.share(other))
  end

  # Takes over the text of a String that nobody else will use.
  def _take_text(other)
    Errors.check_frozen(self)
    @char_count = other._char_count
    _set_text(other._bytes, other._bytesize, other._encoding, other._ascii, other._owned)
  end

  # What a method with a bang answers: nil if nothing changes.
  def _take_if_changed(other)
    Errors.check_frozen(self)
    @owned ||= nil
    _same_bytes?(other) ? nil : _take_text(other)
  end

  def _relabel(encoding)
    @ascii = nil unless encoding == @encoding || (@ascii && Codec.ascii_compatible?(encoding))
    @encoding = encoding
    self
  end

  def _byte(index) = Risc.tag(Risc.load_u8(@bytes, index))
  def _put_byte(index, byte) = Risc.store_u8(@bytes, index, Risc.untag(byte))

  # The byte at an offset, or -1 past the end.
  def _peek_byte(index) = Risc.small_below?(index, @bytesize) ? _byte(index) : -1

  # Makes the Bytes writable, with room for `extra` more.
  def _reserve(extra)
    _move_out(extra) unless Texts.room?(self, Risc.untag(extra))
    self
  end

  def _move_out(extra)
    bytes = _room_to_grow(extra)
    ByteRuns.copy(Risc.address(bytes), Risc.address(@bytes), Risc.untag(@bytesize))
    @bytes = bytes
    @owned = true
  end

  def _room_to_grow(extra)
    size = Risc.untag(@bytesize)
    more = Risc.untag(extra)
    # Doubling keeps appending linear.
    capacity = more > 0 && more < size && size < Risc::SMALL_MAX / 4 ? size << 1 : size + more
    SharedBytes.refuse if capacity > Risc::SMALL_MAX - ByteRuns::SHORT_BYTES
    # A long piece is often followed by a short one.
    capacity += ByteRuns::SHORT_BYTES if more > ByteRuns::SHORT_BYTES
    capacity = SharedBytes::LEAST_ROOM if more > 0 && capacity < SharedBytes::LEAST_ROOM
    SharedBytes.room_for(Risc.tag(capacity))
  end

  def _truncate(length)
    @bytesize = length
    @ascii ||= nil
    @owned ||= nil
    self
  end

  # A new String of some of the bytes.
  def _part(at, length)
    return _unfrozen_copy if Risc.same?(length, @bytesize)

    Texts.part(self, Risc.untag(at), Risc.untag(length))
  end

  def _rest(at) = _part(at, @bytesize - at)
end

module Kernel
  module_function

  def String(object)
    converted = Convert.try_str(object)
    return converted if converted

    unless Objects.responds?(object, :to_s) && object.respond_to?(:to_s, true)
      raise TypeError, "can't convert #{Convert.describe(object)} into String"
    end

    text = object.to_s
    return text if String === text

    name = Objects.class_of(object)
    raise TypeError, "can't convert #{name} to String (#{name}#to_s gives #{Objects.class_of(text)})"
  end
end
