# frozen_string_literal: true

# An IO whose file is a String.
class StringIO
  include Enumerable

  VERSION = "3.2.0"
  MAX_LENGTH = (2**63) - 1
  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2

  # What copies of a StringIO share. The position counts bytes. The encoding is nil unless it differs from the String's.
  class State
    attr_accessor :string, :position, :lineno, :encoding, :reads, :writes, :appends
  end
  private_constant :State

  def self.new(...)
    warn("#{self}::new() does not take block; use #{self}::open() instead", uplevel: 1) if block_given?
    super
  end

  def self.open(*arguments, **options)
    io = new(*arguments, **options)
    return io unless block_given?

    begin
      yield io
    ensure
      io.__send__(:release)
    end
  end

  def initialize(string = String.new(encoding: Encoding.default_external), mode = nil, **options)
    string = as_string(string) unless string.nil?
    raise ArgumentError, "mode specified twice" if mode && options[:mode]

    @state = State.new
    @state.string = string
    rewind
    return open_plainly(string.nil? || !string.frozen?) if mode.nil? && options.empty?

    open_as(mode || options[:mode] || (string && string.frozen? ? "r" : "r+"), options)
  end

  def initialize_copy(other)
    other = other.to_strio if !other.is_a?(StringIO) && other.respond_to?(:to_strio)
    raise TypeError, "can't convert #{other.class} into StringIO" unless other.is_a?(StringIO)

    @state, @readable, @writable = other.sharing
    self
  end

  def reopen(*arguments, **options)
    raise FrozenError.new("can't modify frozen #{self.class}: #{inspect}", receiver: self) if frozen?

    if arguments.size == 1 && !arguments.first.is_a?(String) then initialize_copy(arguments.first)
    elsif arguments.empty? then @readable = @writable = true
    else initialize(*arguments, **options)
    end
    rewind
    self
  end

  def string = @state.string

  def string=(string)
    @state.string = string.nil? ? nil : as_string(string)
    open_plainly(!@state.string.frozen?)
    rewind
    string
  end

  def lineno = @state.lineno

  def lineno=(number)
    @state.lineno = as_integer(number)
    number
  end

  def pos = @state.position
  alias tell pos

  def pos=(position)
    offset = as_integer(position)
    raise Errno::EINVAL if offset.negative?

    @state.position = offset
    position
  end

  def seek(amount, whence = SEEK_SET)
    amount = as_integer(amount)
    raise IOError, "closed stream" if closed?

    base = { SEEK_SET => 0, SEEK_CUR => pos, SEEK_END => size }[as_integer(whence || 0)]
    self.pos = amount + (base || raise(Errno::EINVAL, "Invalid whence"))
    0
  end

  def rewind = @state.position = @state.lineno = 0
  def size = @state.string ? @state.string.bytesize : 0
  alias length size

  def close = @readable = @writable = nil
  def close_read = @state.reads ? @readable = nil : raise(IOError, "closing non-duplex IO for reading")
  def close_write = @state.writes ? @writable = nil : raise(IOError, "closing non-duplex IO for writing")
  def closed? = !@readable && !@writable
  def closed_read? = !@readable
  def closed_write? = !@writable

  def external_encoding = @state.encoding || @state.string&.encoding
  def internal_encoding = nil
  def binmode = set_encoding(Encoding::BINARY)

  def set_encoding(encoding, _inner = nil, _options = nil)
    encoding = as_string(encoding).partition(":").first unless encoding.nil? || encoding.is_a?(Encoding)
    @state.encoding = encoding.nil? ? Encoding.default_external : Encoding.find(encoding)
    string.force_encoding(@state.encoding) if @writable && !string.frozen?
    self
  end

  def set_encoding_by_bom
    raise FrozenError.new("can't modify frozen #{self.class}: #{inspect}", receiver: self) if frozen?
    return nil unless @readable && string

    start = string.byteslice(0, 4).b
    name = %w[UTF-8 UTF-32LE UTF-32BE UTF-16LE UTF-16BE].find { |one| start.start_with?("\uFEFF".encode(one).b) }
    @state.position = "\uFEFF".encode(name).bytesize if name
    @state.encoding = name && Encoding.find(name)
  end

  def inspect = Kernel.instance_method(:to_s).bind_call(self)
  def marshal_dump = raise(TypeError, "no _dump_data is defined for class #{self.class}")
  def flush = self
  def fsync = 0
  def sync = true

  # There is no buffer to do without.
  def sync=(wanted)
    wanted
  end

  def tty? = false
  alias isatty tty?

  def pid = nil
  def fileno = nil
  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")

  protected

  def sharing = [@state, @readable, @writable]

  private

  def release = @state.string = close
  def as_string(object) = Parfait::Convert.to_str(object)
  def as_integer(object) = Parfait::Convert.to_long(object)

  def open_plainly(writable)
    @state.appends = false
    @state.reads = @readable = true
    @state.writes = @writable = writable
  end

  def open_as(mode, options)
    letters, _, encoding = Integer.try_convert(mode) ? "" : as_string(mode).partition(":")
    flags = Integer.try_convert(mode) || flags_of(letters)
    @state.reads = @readable = flags & 3 != IO::WRONLY
    @state.writes = @writable = flags & 3 != IO::RDONLY
    @state.appends = flags.anybits?(IO::APPEND)
    choose_encoding(encoding || "", binary?(letters, options), options)
    raise Errno::EACCES if @writable && string && string.frozen?

    string&.clear if flags.anybits?(IO::TRUNC)
  end

  def flags_of(letters)
    flags = { "r" => IO::RDONLY, "w" => IO::WRONLY | IO::TRUNC, "a" => IO::WRONLY | IO::APPEND }[letters[0]]
    unless flags && letters[1..].delete("+btx").empty? && letters.count("bt") < 2
      raise ArgumentError, "invalid access mode #{letters}"
    end

    letters.include?("+") ? (flags & ~3) | IO::RDWR : flags
  end

  def binary?(letters, options)
    { binmode: "b", textmode: "t" }.each do |option, letter|
      next if options[option].nil?
      raise ArgumentError, "#{option} specified twice" if letters.include?(letter)
      raise ArgumentError, "both textmode and binmode specified" if letters.count("bt").positive?
    end
    raise ArgumentError, "both textmode and binmode specified" if options[:binmode] && options[:textmode]

    letters.include?("b") || options[:binmode]
  end

  def choose_encoding(name, binary, options)
    given = options[:external_encoding] || options[:encoding]
    raise ArgumentError, "encoding specified twice" if !name.empty? && (given || options[:internal_encoding])

    name = given.to_s if given
    return if name.downcase.start_with?("bom|") && set_encoding_by_bom

    name = name.partition(":").first.split("|").last || (binary && "BINARY")
    @state.encoding = Encoding.find(name) if name
  end
end

require_relative "stringio/reading"
require_relative "stringio/writing"
