# frozen_string_literal: true

# System calls by their number on the target.
module Kernel
  module_function

  # A String is passed as the address of its bytes, which the kernel may change.
  def syscall(*arguments)
    raise ArgumentError, "too few arguments for syscall" if arguments.empty?
    raise NotImplementedError, "solder passes at most five arguments to a system call" if arguments.size > 6

    number = Convert.to_long(arguments.shift)
    operands = arguments.map { |argument| Convert.try_str(argument) || Convert.to_long(argument) }
    operands.each { |operand| Linux.terminate(operand) if String === operand }
    result = Linux.numbered_call(number, operands)
    result < 0 && result >= -Linux::LAST_ERROR ? System.check(result, "syscall") : result
  end
end

module Parfait
  module Linux
    LAST_ERROR = 4095

    # Makes a String's bytes its own, with a zero after them.
    def self.terminate(string)
      Errors.check_frozen(string)
      string._reserve(1)._put_byte(string._bytesize, 0)
      string._ascii = nil
    end

    def self.numbered_call(number, list)
      Integers.from_word(Risc.syscall(:numbered, operand(list[0]), operand(list[1]), operand(list[2]), operand(list[3]),
                                      operand(list[4]), word(number)))
    end

    signature %i[value], :word
    def self.operand(value) = String === value ? Risc.address(value._bytes) : word(value || 0)
  end
end
