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
    ESPIPE = 29
    EPIPE = 32
    ERANGE = 34
    ELOOP = 40

    # Runs before the program.
    def self.start
      # A write to a closed pipe is to be an error, not the end of the program.
      Linux.handle_signal(Signals::PIPE, Linux::SIG_IGN)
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
      result < 0 ? raise(error(-result, detail, function)) : result
    end

    def self.error(number, detail = nil, function = nil)
      Risc.cold
      Risc.instantiate(SystemCallError._class_for(number) || SystemCallError)._describe_failure(detail, number, function)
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

    # The same for any other string.
    def self.text(object)
      text = Convert.to_str(object)
      text._find_byte(0, 0) ? raise(ArgumentError, "string contains null byte") : text
    end

    # What C would hold in an `int`.
    def self.int(object)
      number = Convert.to_long(object)
      return number if Risc.small?(number) && Risc::WORD_BITS == 32
      return number if number.bit_length < 32

      raise RangeError, "integer #{number} too #{number < 0 ? "small" : "big"} to convert to 'int'"
    end
  end
end

ARGV = []
