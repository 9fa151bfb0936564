# frozen_string_literal: true

# The class methods that open a file, use it and close it.
class IO
  COPY_BYTES = 0x1_0000
  private_constant :COPY_BYTES

  def self.read(path, length = nil, offset = nil, **options)
    offset = Convert.to_long(offset) unless offset.nil?
    raise ArgumentError, "negative offset #{offset} given" if offset && offset < 0

    _with_file(path, RDONLY, options) do |file|
      file.seek(offset) if offset
      file.read(length)
    end
  end

  def self.binread(path, length = nil, offset = nil)
    _with_file(path, RDONLY, { binmode: true }) do |file|
      file.seek(offset) unless offset.nil?
      file.read(length)
    end
  end

  def self.write(path, object, offset = nil, **options) = _write_file(path, object, offset, options, false)
  def self.binwrite(path, object, offset = nil, **options) = _write_file(path, object, offset, options, true)

  def self.readlines(path, *arguments, chomp: false, **options)
    request = LineRequest.make(arguments, chomp)
    _with_file(path, RDONLY, options) { |file| file._all_lines(request) }
  end

  def self.foreach(path, *arguments, **options)
    return to_enum(:foreach, path, *arguments, **options) unless block_given?

    request = LineRequest.make(arguments, options.delete(:chomp))._repeatable("foreach")
    _with_file(path, RDONLY, options) { |file| file._each_requested(request) { |line| yield $_ = line } }
    $_ = nil
  end

  def self.copy_stream(source, destination, length = nil, offset = nil)
    length = Convert.to_long(length) unless length.nil?
    offset = Convert.to_long(offset) unless offset.nil?
    _as_stream(source, RDONLY, :readpartial, :read) do |from|
      raise ArgumentError, "cannot specify src_offset for non-IO" unless offset.nil? || IO === from

      from._reader if IO === from
      _as_stream(destination, WRONLY | CREAT | TRUNC, :write, :write) do |to|
        to._writer if IO === to
        copied = _copy_between(from, to, length, offset)
        to.flush if IO === to
        copied
      end
    end
  end

  # Gives the block an open File, with `flags` unless the options have a mode.
  def self._with_file(path, flags, options, &)
    path = System.path(path)
    if options[:open_args]
      return File.new(path, *options[:open_args].grep_v(Hash), **options[:open_args].grep(Hash).last.to_h)._closing(&)
    end

    Risc.instantiate(File)._open_file(path, OpenMode.parse(options[:mode].nil? ? flags : nil, nil, options))._closing(&)
  end

  def self._write_file(path, object, offset, options, binary)
    _with_file(path, WRONLY | CREAT | (offset.nil? ? TRUNC : 0), options) do |file|
      file.binmode if binary
      file.seek(offset) unless offset.nil?
      file.write(object)
    end
  end

  # An IO, a path, or anything that has one of the two methods.
  def self._as_stream(object, flags, first, second, &)
    io = IO.try_convert(object)
    return yield io if io

    streams = Convert.responds?(object, first) || Convert.responds?(object, second)
    streams && !Convert.responds?(object, :to_path) ? yield(object) : _with_file(object, flags, { binmode: true }, &)
  end

  def self._copy_between(from, to, length, offset)
    copied = 0
    until length && copied >= length
      part = _next_part(from, length ? [length - copied, COPY_BYTES].min : COPY_BYTES, offset && (offset + copied))
      break unless part

      copied += part.bytesize
      IO === to ? to._write_bytes(part) : to.write(part)
    end
    copied
  end

  def self._next_part(from, count, offset)
    return from.pread(count, offset) if offset

    buffer = String._empty(Codec::BINARY)
    read = Convert.responds?(from, :readpartial) ? from.readpartial(count, buffer) : from.read(count, buffer)
    read && buffer
  rescue EOFError
    nil
  end
end
