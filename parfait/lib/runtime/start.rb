# frozen_string_literal: true

module Parfait
  # The first and last code of every executable.
  module Start
    STACK_BYTES = 0x100_0000
    # Room below the limit for the collector and for raising SystemStackError.
    STACK_RESERVE = 0x2_0000
    # It lies below the main stack.
    SIGNAL_STACK_BYTES = 0x1_0000
    # The state words that this module uses; the collector's follow.
    INITIAL_STACK = Risc::FREE_STATE_OFFSET
    STACK_TOP = INITIAL_STACK + Risc::WORD_BYTES

    signature %i[word], :value, inline: false, checks_stack: false
    def self.start(initial_stack)
      Risc.poke_word(Risc.state, INITIAL_STACK, initial_stack)
      packed = State.get(Risc::PACKED_IMAGE_OFFSET)
      Unpacking.expand(packed) if packed != 0
      bottom = Pages.map(SIGNAL_STACK_BYTES + STACK_BYTES) + SIGNAL_STACK_BYTES
      Risc.poke_word(Risc.state, Risc::STACK_LIMIT_OFFSET, bottom + STACK_RESERVE)
      Risc.poke_word(Risc.state, STACK_TOP, bottom + STACK_BYTES)
      Risc.resume(bottom + STACK_BYTES, Risc.code(:Start, :main), nil)
    end

    # Points at `argc`, which `argv`, the environment and the auxiliary vector follow.
    signature [], :word, inline: true
    def self.initial_stack = Risc.peek_word(Risc.state, INITIAL_STACK)

    signature [], :word, inline: true
    def self.signal_stack = State.get(STACK_TOP) - (SIGNAL_STACK_BYTES + STACK_BYTES)

    # It is no constant, since a library for C is moved when it is loaded.
    signature [], :word, inline: true
    def self.image_base = Risc.state + Risc::IMAGE_OFFSET

    # What ends the process in place of the system call.
    def self.ending=(block)
      @ending = block
    end

    # The compiler fills `@program` with the main file's Definition, and `@image_bytes`. If it has set the file's first
    # declarations apart, `@preamble` is a Cell with their code.
    signature %i[value], :value, inline: false
    def self.main(_nothing)
      Heap.start(Risc.untag(@image_bytes) + image_base)
      System.start
      status = Exit.run do
        prepare unless @program._latest_scope
        Risc.call_code(Risc.bits(@program._code), Objects.main, @program._latest_scope)
      end
      System.flush
      @ending&.call(status)
      Risc.syscall(:exit_group, Risc.untag(status))
      Risc.unreachable
    end

    def self.prepare
      preamble = @preamble
      @preamble = nil
      scope = @program._latest_scope = Scope.top
      Risc.call_code(Risc.bits(Risc.load_slot(preamble, 1)), Objects.main, scope) if preamble
    end

    # What the compiler calls. Nearly every program prints, and would first have to look up these methods.
    signature [], :value, inline: false
    def self.prepare_ahead
      prepare
      Objects.stock?(STDOUT, :puts) && Printing.plain?(STDOUT) && Objects.stock?(0, :to_s)
    end

    def self.run_file(definition)
      wrap = Features.take_wrap
      scope = definition._latest_scope = wrap ? wrap._at(1) : Scope.top
      Risc.call_code(Risc.bits(definition._code), wrap ? wrap._at(0) : Objects.main, scope)
    end

    # Ends the program at once, where going on could give a wrong answer.
    def self.fail(reason)
      place = Unwind.innermost_call
      text = "#{"#{place._text}: " if place}#{reason} (NotImplementedError)\n"
      System.flush
      Risc.syscall(:write, 2, Risc.address(text._bytes), Risc.untag(text._bytesize))
      Risc.syscall(:exit_group, 1)
      Risc.unreachable
    end
  end
end
