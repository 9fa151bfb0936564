# frozen_string_literal: true

module Parfait
  # What the classes that use the kernel share: starting, ending, paths and errors.
  module System
    EPERM = 1
    ENOENT = 2
    EINTR = 4
    ENOEXEC = 8
    EBADF = 9
    ECHILD = 10
    EAGAIN = 11
    EACCES = 13
    EEXIST = 17
    ENOTDIR = 20
    EISDIR = 21
    EINVAL = 22
    ENFILE = 23
    EMFILE = 24
    ESPIPE = 29
    EPIPE = 32
    ERANGE = 34
    ELOOP = 40

    # Runs before the program.
    def self.start
      Risc.counting
      # A write to a closed pipe is to be an error, not the end of the program.
      Linux.set_action(Signals::PIPE, Linux::SIG_IGN, 0, 0) unless Foreign.guest?
      index = 1
      while (argument = Linux.start_string(index))
        ARGV._push(argument)
        index += 1
      end
    end

    # Runs on every way out but `exit!`. As in CRuby, what cannot be written by then is dropped.
    def self.flush = Channel.drain_all

    # The result of a system call, unless it is an error. `function` is the name that CRuby's message gives.
    def self.check(result, detail = nil, function = nil)
      result < 0 ? Exceptions.raise_made(error(Risc.tag(-Risc.untag(result)), detail, function)) : result
    end

    def self.error(number, detail = nil, function = nil)
      Risc.cold
      klass = SystemCallError._class_for(number) || SystemCallError
      Risc.instantiate(klass)._describe_failure(detail, number, function)
    end

    # Makes a call that may block, and makes it again after the handler of a signal that broke it off.
    def self.patiently
      result = -EINTR
      while result == -EINTR
        Signals.deliver
        result = yield
      end
      result
    end

    # A String that the kernel can take as a file's name.
    def self.path(object)
      object = object.to_path if !(String === object) && Convert.responds?(object, :to_path)
      path = Convert.to_str(object)
      unless Codec.ascii_compatible?(path._encoding)
        raise Encoding::CompatibilityError, "incompatible character encoding: #{Codec.name_of(path._encoding)}"
      end
      raise ArgumentError, "path name contains null byte" if path._find_byte(0, 0)

      path
    end

    def self.link_target(path)
      bytes = Bytes.make(Linux::PATH_BYTES + 1)
      check(Linux.readlink(path, bytes), path, "rb_readlink")
      Linux.string_in(bytes, 0)
    end

    # The bytes of a small file, or nil if it cannot be read.
    def self.contents(path)
      descriptor = Linux.open(path, File::RDONLY, 0)
      return nil if descriptor < 0

      text = String._empty(Codec::BINARY)
      while (count = Linux.read(descriptor, text._reserve(4096)._bytes, text._bytesize, 4096)) > 0
        Channel.lengthen(text, count)
      end
      Linux.close(descriptor)
      count < 0 ? nil : text
    end

    # Whether the effective user may read (4), write (2) or run (1) a file. The kernel answers only for the real one.
    def self.permitted?(path, how)
      return Linux.access(path, how) == 0 if Linux.uid == Linux.euid && Linux.gid == Linux.egid

      File::Stat._find(path)&._permits?(how, Linux.euid) || false
    end

    # Text from outside, in the default internal encoding if it can be.
    def self.internal(text)
      Encoding.default_internal ? text.encode(Encoding.default_internal) : text
    rescue EncodingError
      text
    end

    # A String that the kernel can take as any other text.
    def self.text(object)
      text = Convert.to_str(object)
      text._find_byte(0, 0) ? raise(ArgumentError, "string contains null byte") : text
    end

    def self.boolean(value, name)
      return value if Risc.same?(value, true) || Risc.same?(value, false)

      raise ArgumentError, "expected true or false as #{name}: #{value.inspect}"
    end

    # What C would hold in an `int`.
    def self.int(object) = Convert.to_int32(object)

    # The same for an `unsigned int`, which also takes what is negative.
    def self.unsigned(object)
      number = Convert.to_long(object)
      return number if number.bit_length < (number < 0 ? 32 : 33)

      raise RangeError, "integer #{number} too #{number < 0 ? "small" : "big"} to convert to 'unsigned int'"
    end
  end
end

ARGV = []
