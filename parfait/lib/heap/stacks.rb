# frozen_string_literal: true

module Parfait
  # A piece of a fiber's stack. Messages fill it from the end down. Its words are raw.
  class Segment
    # The innermost Message, as of when the Segment was last left.
    INNERMOST = Risc::DATA_OFFSET
    # The Segment that this one last grew into. A collection forgets it.
    SPARE = INNERMOST + Risc::WORD_BYTES
    # Links those that the collector has yet to scan.
    NEXT_WAITING = SPARE + Risc::WORD_BYTES
    # How many bytes it has together with those that it grew from.
    DEPTH = NEXT_WAITING + Risc::WORD_BYTES
    # Where the stack limit is. Below it is room for saved registers and the few functions that check no limit.
    LIMIT = 96 * Risc::WORD_BYTES

    _instance_type._words = Marker::SEGMENT
  end

  # What the collector needs of stacks. It runs on the *system stack*, which is the unused part of the main fiber's.
  module Stacks
    # Runs a function that takes one word, checks no stack limit and ends with `leave_system`.
    signature %i[word word], :word, inline: false, checks_stack: false, allocates: false
    def self.on_system(code, word)
      message = Risc.current_message
      State.set(State::SYSTEM_CALLER, message)
      Risc.resume(on_main? ? message : State.get(State::MAIN_MESSAGE), code, Risc.from_bits(word))
    end

    signature %i[word], :value, inline: true
    def self.leave_system(word) = return_from(State.get(State::SYSTEM_CALLER), Risc.from_bits(word))

    signature %i[word value], :value, inline: true
    def self.return_from(message, value)
      Risc.resume(Unwind.caller_of(message), Risc.peek_word(message, Risc::MESSAGE_RETURN_OFFSET), value)
    end

    signature [], :value, inline: true
    def self.on_main? = State.get(State::MAIN_MESSAGE) == 0

    signature [], :word, inline: true
    def self.current_segment = State.get(Risc::STACK_LIMIT_OFFSET) - Segment::LIMIT

    signature %i[word], :word, inline: true
    def self.end_of(segment) = segment + Risc.untag(Risc.capacity(Risc.from_bits(segment)))

    # Notes how far a Segment is in use. Its Messages were written with no barrier, so the next collection scans it.
    signature %i[word word], :value, inline: true
    def self.leave_segment(segment, message)
      Risc.poke_word(segment, Segment::INNERMOST, message)
      Cards.dirty(segment)
    end

    # Marks from the running fiber and the main one. Gives how many bytes of the main stack are in use.
    signature [], :word, inline: true
    def self.mark
      message = State.get(State::SYSTEM_CALLER)
      unless on_main?
        Risc.poke_word(current_segment, Segment::INNERMOST, message)
        Marker.mark(current_segment)
        Marker.add_segment(current_segment)
        message = State.get(State::MAIN_MESSAGE)
      end
      Marker.scan(State.get(Risc::C_STACK_OFFSET), State.get(Foreign::C_STACK_TOP)) if Foreign.in_callback?
      Marker.scan(message, State.get(Start::STACK_TOP))
      State.get(Start::STACK_TOP) - message
    end
  end
end
