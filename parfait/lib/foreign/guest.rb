# frozen_string_literal: true

module Parfait
  # A program that is a library. Its main file runs at C's first call, and then waits for good, while each call of an
  # export runs below it as a callback would.
  module Guest
    # An export's entry point is followed by its distance to the library's data, its number and its key.
    NUMBER = 4
    KEY = 8
    FINALIZER = 0

    # Runs in place of the main file, whose Definition the compiler puts in `@program`.
    signature %i[value value], :value, inline: false
    def self.main(_main, _scope)
      frame = State.get(Risc::C_STACK_OFFSET)
      State.set(Foreign::C_STACK_TOP, frame)
      State.set(Risc::ARRIVAL_OFFSET, Risc.code(:Callbacks, :arrive))
      @broken_off = describe("LocalJumpError", "the call was broken off; Ruby goes on when C has returned to it", nil)
      @failure = Exit.attempt { Start.run_file(@program) }
      State.set(Risc::C_STACK_OFFSET, 0)
      State.set(Risc::RUBY_STACK_OFFSET, Risc.current_message)
      Risc.resume(Risc.current_message, Risc.code(:Callbacks, :serve), Risc.from_bits(frame))
    end

    def self.broken_off = @broken_off
    def self.latest_error = @latest_error

    def self.export(key, receiver) = (@declared ||= {})[key] = receiver

    # A call that no Ruby is waiting for. Other fibers and threads may run, since it can only end on the main one.
    signature %i[word], :value, inline: false
    def self.serve(frame)
      State.set(Foreign::C_STACK_TOP, frame)
      failure = Callbacks.attempt(frame)
      if failure
        Callbacks.fall_back(frame)
        Exit.report(failure) if Exception === failure
      end
      Exceptions.current = nil
      # C cannot know that there is a buffer.
      System.flush
    end

    signature %i[word], :value, inline: false
    def self.answer(frame)
      anchor = Risc.peek_word(frame, Risc::FRAME_ANCHOR)
      number = Risc.tag(Risc.peek_u32(anchor, NUMBER))
      return Exit.run { nil } if number == FINALIZER
      return Risc.poke_word(frame, 0, Risc.address(error_for(@failure))) if @failure

      receiver = (@numbered ||= [])[number] ||= find(Foreign.text(anchor + KEY, -1))
      receiver.__send__(:__answer, Integers.from_unsigned(frame))
      Risc.poke_word(frame, 0, 0)
    rescue Exception => e
      Risc.poke_word(frame, 0, Risc.address(error_for(e)))
    end

    def self.find(key) = @declared&.[](key) || raise(NameError, "the `export_function` for #{key} has not run")

    def self.error_for(error)
      name = Objects.class_of(error)._module_name || "Exception"
      message = name
      Exit.attempt { message = Convert.to_str(error.message) }
      @latest_error = error
      @latest_description = describe(name, message, error)
    end

    # A `solder_error`, with its two texts after it.
    def self.describe(name, message, error)
      first = 3 * Risc::WORD_BYTES
      second = first + name._bytesize + 1
      bytes = Bytes.make(second + message._bytesize + 1)
      Bytes.copy(bytes, first, name._bytes, 0, name._bytesize)
      Bytes.copy(bytes, second, message._bytes, 0, message._bytesize)
      Risc.store_word(bytes, 0, ByteRuns.at(bytes, first))
      Risc.store_word(bytes, 1, ByteRuns.at(bytes, second))
      Risc.store_word(bytes, 2, Risc.bits(error)) if error
      bytes
    end
  end
end
