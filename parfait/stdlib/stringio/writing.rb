# frozen_string_literal: true

class StringIO
  def write(*objects)
    return write_one(objects.first) if objects.size == 1

    check_writable
    objects.sum { |object| write_one(object) }
  end

  def syswrite(object) = write(object)
  def write_nonblock(object, **) = write(object)

  def <<(object)
    write(object)
    self
  end

  def puts(*objects)
    write("\n") if objects.empty?
    objects.each { |object| put_lines(object, nil) }
    nil
  end

  def print(*objects)
    objects = [Parfait::Bridge.line_read] if objects.empty?
    objects.each_with_index do |object, index|
      write($,) if index.positive? && $,
      write(object)
    end
    write($\) if $\
    nil
  end

  def printf(*arguments)
    write(format(*arguments)) unless arguments.empty?
    nil
  end

  def putc(character)
    check_writable
    write_one(character.is_a?(String) ? character[0, 1] : (as_integer(character) & 0xff).chr)
    character
  end

  def truncate(length)
    check_writable
    length = as_integer(length)
    raise Errno::EINVAL, "negative length" if length.negative?

    length < size ? splice(length, size - length, "") : splice(length, 0, "")
    0
  end

  def ungetc(character)
    check_readable
    return nil if character.nil?

    character = character.is_a?(Integer) ? character.chr(external_encoding) : as_string(character)
    put_back(converted(character))
  end

  def ungetbyte(byte)
    check_readable
    put_back(byte.is_a?(Integer) ? (byte & 0xff).chr : as_string(byte)) unless byte.nil?
  end

  private

  def check_writable
    raise IOError, "not opened for writing" unless @writable
    raise IOError, "not modifiable string" if @state.string.frozen? && @state.string
  end

  def write_one(object)
    check_writable
    state = @state
    string = state.string or return 0
    addition = object.is_a?(String) ? object : "#{object}"
    addition = converted(addition) unless addition.encoding == (state.encoding || string.encoding)
    length = addition.bytesize
    return 0 if length.zero?

    state.position = string.bytesize if state.appends
    if state.position == string.bytesize && joins?(string, addition) then string << addition
    else splice(state.position, length, addition)
    end
    state.position += length
    length
  end

  # Bytes are added as they are, while text may change the String's encoding.
  def joins?(string, addition)
    string.encoding == addition.encoding ||
      (string.encoding != Encoding::BINARY && addition.encoding != Encoding::BINARY)
  end

  def converted(addition)
    encoding = external_encoding
    return addition if [encoding, addition.encoding].intersect?([Encoding::BINARY, Encoding::US_ASCII])

    addition.encode(encoding)
  rescue EncodingError
    raise Encoding::CompatibilityError, "incompatible character encodings: #{encoding} and #{addition.encoding}"
  end

  # Replaces bytes without regard for characters, and fills a gap before them with zeros.
  def splice(at, length, addition)
    string = @state.string or return
    string.append_as_bytes("\0" * (at - string.bytesize)) if at > string.bytesize
    return string.append_as_bytes(addition) if at == string.bytesize

    addition = addition.b
    encoding = string.encoding
    string.force_encoding(Encoding::BINARY).bytesplice(at, length, addition).force_encoding(encoding)
  end

  def put_back(addition)
    raise IOError, "not modifiable string" if string&.frozen?
    return nil if addition.empty?

    length = [addition.bytesize, pos].min
    splice(@state.position -= length, length, addition)
    nil
  end

  # `outer` is the lists that this object is inside.
  def put_lines(object, outer)
    list = object.is_a?(String) ? nil : Array.try_convert(object)
    return write("[...]\n") if list && outer&.any? { |other| other.equal?(list) }
    return list.each { |element| put_lines(element, [*outer, list]) } if list

    line = object.is_a?(String) ? object : "#{object}"
    write(line)
    write("\n") unless line.getbyte(-1) == 10
  end
end
