# frozen_string_literal: true

class Encoding
  slots :number, :name, :aliases

  def self._make(name, aliases = "")
    Risc.instantiate(Encoding)._describe(Codec::NAMES.split(" ").index(name), name, aliases).freeze
  end

  BINARY = _make("ASCII-8BIT", "BINARY")
  UTF_8 = _make("UTF-8", "CP65001")
  US_ASCII = _make("US-ASCII", "ASCII ANSI_X3.4-1968 646")
  UTF_16BE = _make("UTF-16BE", "UCS-2BE")
  UTF_16LE = _make("UTF-16LE")
  UTF_32BE = _make("UTF-32BE", "UCS-4BE")
  UTF_32LE = _make("UTF-32LE", "UCS-4LE")
  UTF_16 = _make("UTF-16")
  UTF_32 = _make("UTF-32")
  UTF_7 = _make("UTF-7", "CP65000")
  ISO_2022_JP = _make("ISO-2022-JP", "ISO2022-JP")
  EUC_JP = _make("EUC-JP", "eucJP")
  Shift_JIS = _make("Shift_JIS")
  Windows_31J = _make("Windows-31J", "CP932 csWindows31J SJIS PCK")
  ISO_8859_1 = _make("ISO-8859-1", "ISO8859-1")
  ISO_8859_2 = _make("ISO-8859-2", "ISO8859-2")
  ISO_8859_5 = _make("ISO-8859-5", "ISO8859-5")
  ISO_8859_7 = _make("ISO-8859-7", "ISO8859-7")
  ISO_8859_9 = _make("ISO-8859-9", "ISO8859-9")
  ISO_8859_15 = _make("ISO-8859-15", "ISO8859-15")
  ISO_8859_16 = _make("ISO-8859-16", "ISO8859-16")
  Windows_1250 = _make("Windows-1250", "CP1250")
  Windows_1251 = _make("Windows-1251", "CP1251")
  Windows_1252 = _make("Windows-1252", "CP1252")
  KOI8_R = _make("KOI8-R", "CP878")
  IBM866 = _make("IBM866", "CP866")
  ISO_8859_3 = _make("ISO-8859-3", "ISO8859-3")
  ISO_8859_4 = _make("ISO-8859-4", "ISO8859-4")
  ISO_8859_6 = _make("ISO-8859-6", "ISO8859-6")
  ISO_8859_8 = _make("ISO-8859-8", "ISO8859-8")
  ISO_8859_10 = _make("ISO-8859-10", "ISO8859-10")
  ISO_8859_13 = _make("ISO-8859-13", "ISO8859-13")
  ISO_8859_14 = _make("ISO-8859-14", "ISO8859-14")
  Windows_1253 = _make("Windows-1253", "CP1253")
  Windows_1254 = _make("Windows-1254", "CP1254")
  Windows_1255 = _make("Windows-1255", "CP1255")
  Windows_1256 = _make("Windows-1256", "CP1256")
  Windows_1257 = _make("Windows-1257", "CP1257")
  Windows_874 = _make("Windows-874", "CP874")
  IBM437 = _make("IBM437", "CP437")

  ASCII_8BIT = BINARY
  CP65001 = UTF_8
  ASCII = US_ASCII
  ANSI_X3_4_1968 = US_ASCII
  UCS_2BE = UTF_16BE
  UCS_4BE = UTF_32BE
  UCS_4LE = UTF_32LE
  CP65000 = UTF_7
  ISO2022_JP = ISO_2022_JP
  EUCJP = EUC_JP
  EucJP = EUC_JP
  SHIFT_JIS = Shift_JIS
  WINDOWS_31J = Windows_31J
  CP932 = Windows_31J
  SJIS = Windows_31J
  ISO8859_1 = ISO_8859_1
  ISO8859_2 = ISO_8859_2
  ISO8859_5 = ISO_8859_5
  ISO8859_7 = ISO_8859_7
  ISO8859_9 = ISO_8859_9
  ISO8859_15 = ISO_8859_15
  ISO8859_16 = ISO_8859_16
  WINDOWS_1250 = Windows_1250
  WINDOWS_1251 = Windows_1251
  WINDOWS_1252 = Windows_1252
  CP1250 = Windows_1250
  CP1251 = Windows_1251
  CP1252 = Windows_1252
  ISO8859_3 = ISO_8859_3
  ISO8859_4 = ISO_8859_4
  ISO8859_6 = ISO_8859_6
  ISO8859_8 = ISO_8859_8
  ISO8859_10 = ISO_8859_10
  ISO8859_13 = ISO_8859_13
  ISO8859_14 = ISO_8859_14
  WINDOWS_1253 = Windows_1253
  CP1253 = Windows_1253
  WINDOWS_1254 = Windows_1254
  CP1254 = Windows_1254
  WINDOWS_1255 = Windows_1255
  CP1255 = Windows_1255
  WINDOWS_1256 = Windows_1256
  CP1256 = Windows_1256
  WINDOWS_1257 = Windows_1257
  CP1257 = Windows_1257
  WINDOWS_874 = Windows_874
  CP874 = Windows_874
  CP878 = KOI8_R
  CP866 = IBM866
  CP437 = IBM437

  class << self
    undef new
  end

  def self._allocate = raise(TypeError, "allocator undefined for Encoding")

  # In order of number.
  def self._all
    @all ||= [
      BINARY, UTF_8, US_ASCII, UTF_16BE, UTF_16LE, UTF_32BE, UTF_32LE, UTF_16, UTF_32, UTF_7, ISO_2022_JP, EUC_JP,
      Shift_JIS, Windows_31J, ISO_8859_1, ISO_8859_2, ISO_8859_5, ISO_8859_7, ISO_8859_9, ISO_8859_15, ISO_8859_16,
      Windows_1250, Windows_1251, Windows_1252, KOI8_R, IBM866, ISO_8859_3, ISO_8859_4, ISO_8859_6, ISO_8859_8,
      ISO_8859_10, ISO_8859_13, ISO_8859_14, Windows_1253, Windows_1254, Windows_1255, Windows_1256, Windows_1257,
      Windows_874, IBM437
    ]
  end

  def self._numbered(number) = number == Codec::UTF_8 ? UTF_8 : _all._at(number)
  def self.list = _all.map { |encoding| encoding }
  def self.name_list = _all.flat_map(&:names) | ["internal"]
  def self.locale_charmap = "UTF-8".dup.force_encoding(US_ASCII)

  def self.aliases
    table = {}
    _all.each { |encoding| encoding.names.drop(1).each { |name| table[name] = encoding.name } }
    table
  end

  def self.find(name)
    return name if Encoding === name

    name = Convert.to_str(name)
    _internal?(name) ? default_internal : _lookup(name)
  end

  def self.default_external = _numbered(_external)
  def self.default_internal = @internal && _numbered(@internal)

  def self.default_external=(encoding)
    raise ArgumentError, "default external can not be nil" if encoding.nil?

    @external = _lookup(encoding)._number
    encoding
  end

  def self.default_internal=(encoding)
    @internal = encoding.nil? ? nil : _lookup(encoding)._number
    encoding
  end

  def self.compatible?(first, second)
    first = first._string if Symbol === first
    second = second._string if Symbol === second
    return (number = first._joint_encoding(second)) && _numbered(number) if String === first && String === second

    one = _of(first)
    other = _of(second)
    return nil unless one && other
    return one if Risc.same?(one, other) || (String === second && second.empty?)
    return nil unless one.ascii_compatible? && other.ascii_compatible?
    return one if !(String === second) && Risc.same?(other, US_ASCII)
    return other if !(String === first) && Risc.same?(one, US_ASCII)
    return other if String === first && first._ascii?

    String === second && second._ascii? ? other : nil
  end

  def self._load(name) = find(name)

  def self._of(object)
    case object
    when Encoding then object
    when String, Regexp then object.encoding
    end
  end

  def self._external = @external || Codec::UTF_8

  # The number of the encoding that `inspect` writes in.
  def self._for_inspect
    number = @internal || _external
    Codec.ascii_compatible?(number) ? number : Codec::US_ASCII
  end

  # The number of an Encoding or of its name.
  def self._index_of(encoding)
    return encoding._usable._number if Encoding === encoding

    name = Convert.to_str(encoding)
    _internal?(name) ? @internal || Codec::BINARY : _lookup(name)._number
  end

  def self._internal?(name) = name._bytesize == 8 && name.casecmp("internal") == 0

  def self._lookup(encoding)
    return encoding._usable if Encoding === encoding

    name = Convert.to_str(encoding)
    raise ArgumentError, "invalid encoding name (non ASCII)" unless Codec.ascii_compatible?(name._encoding)
    raise ArgumentError, "invalid encoding name (NUL byte)" if name._find_byte(0, 0)

    _named(name) or raise ArgumentError, "unknown encoding name - #{name}"
  end

  def self._named(name)
    return nil unless Texts.simple?(name) || (name._ascii? && (name = name.b))

    _all.find { |one| one._name._bytesize == name._bytesize && one._name._compare_caseless(name) == 0 } ||
      _all.find { |encoding| encoding._has_alias?(name) } ||
      _all.find { |encoding| encoding._roles.any? { |role| role._compare_caseless(name) == 0 } } ||
      MissingEncodings.refuse(name)
  end

  def name = @name
  alias to_s name

  def names = [@name, *@aliases.split(" "), *_roles].map { |name| name._unfrozen_copy._relabel(Codec::US_ASCII).freeze }

  def _roles
    list = @number == Codec::UTF_8 ? ["locale"] : []
    list << "external" << "filesystem" if @number == Encoding._external
    Risc.same?(self, Encoding.default_internal) ? list << "internal" : list
  end

  def _has_alias?(name)
    start = 0
    while start < @aliases._bytesize
      stop = @aliases._find_byte(32, start) || @aliases._bytesize
      return true if stop - start == name._bytesize && @aliases._part(start, stop - start)._compare_caseless(name) == 0

      start = stop + 1
    end
    false
  end

  def inspect = "#<Encoding:#{_label}#{" (dummy)" if dummy?}>"._relabel(Codec::US_ASCII)
  def _label = Risc.same?(@number, Codec::LACKING) ? @name : Codec.label_of(@number)
  def dummy? = Codec.dummy?(@number)
  def ascii_compatible? = Codec.ascii_compatible?(@number)
  def _dump(_depth = nil) = @name
  def clone(**) = Encoding._allocate
  def dup = Encoding._allocate

  def _describe(number, name, aliases)
    @number = number
    @name = name._unfrozen_copy._relabel(Codec::US_ASCII).freeze
    @aliases = aliases
    self
  end
end
