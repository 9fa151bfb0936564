# frozen_string_literal: true

module Parfait
  # The stack of a fiber: a chain of Segments, each joined to the one before it by a link Message.
  module Segments
    SMALLEST = 224 * Risc::WORD_BYTES
    SECOND = 512 * Risc::WORD_BYTES
    ROOMY = 7168
    LARGEST = 0x4_0000
    DEEPEST = 0x10_0000 * Risc::WORD_BYTES
    LINK_BYTES = 6 * Risc::WORD_BYTES

    signature %i[word word word], :word, inline: true
    def self.prepare(segment, bytes, outer_depth)
      Risc.poke_value(segment, 0, Segment._instance_type)
      Risc.poke_value(segment, Risc::CAPACITY_OFFSET, Risc.tag(bytes))
      Risc.poke_word(segment, Segment::INNERMOST, segment + bytes)
      Risc.poke_word(segment, Segment::SPARE, 0)
      Risc.poke_word(segment, Segment::NEXT_WAITING, 0)
      Risc.poke_word(segment, Segment::DEPTH, outer_depth + bytes)
      segment
    end

    # A call that crosses into another Segment is slow, so a fiber starts with room unless it is one of a crowd.
    def self.first(crowded)
      bytes = crowded || State.get(State::STRESS) != 0 ? Risc.word(SMALLEST) : Risc.word(ROOMY)
      Risc.from_bits(prepare(Heap.allocate_slowly(bytes), bytes, 0))
    end

    # What a call does when it reaches the stack limit. It runs in the little room that is left.
    signature %i[word word], :word, inline: false, checks_stack: false, allocates: false
    def self.grow(message, return_address)
      return 0 if Stacks.on_main?

      outer = Stacks.current_segment
      inner = Risc.peek_word(outer, Segment::SPARE)
      depth = Risc.peek_word(outer, Segment::DEPTH)
      return 0 if depth > (State.get(State::OVERFLOWING) == 0 ? Risc.word(DEEPEST) : Risc.word(DEEPEST + LARGEST))

      if inner == 0
        bytes = depth == SMALLEST ? Risc.word(SECOND) : Heap.rounded(depth << 1)
        bytes = LARGEST if bytes > LARGEST
        inner = Stacks.on_system(Risc.code(:Heap, :supply_without_fail), bytes)
        Risc.poke_word(outer, Segment::SPARE, prepare(inner, bytes, depth))
      end
      Stacks.leave_segment(outer, message)
      State.set(Risc::STACK_LIMIT_OFFSET, inner + Segment::LIMIT)
      link(Stacks.end_of(inner) - LINK_BYTES, message, return_address, outer + Segment::LIMIT)
    end

    signature %i[word word word word], :word, inline: true
    def self.link(link, message, return_address, outer_limit)
      type = link + Risc::LINK_TYPE_OFFSET
      Risc.poke_word(link, 0, type)
      Risc.poke_word(link, Risc::MESSAGE_RETURN_OFFSET, return_address)
      Risc.poke_word(link, Risc::LINK_LIMIT_OFFSET, outer_limit)
      Risc.poke_word(type, Risc::MESSAGE_BYTES_OFFSET, message - link)
      Risc.poke_word(type, Risc::CALL_COUNT_OFFSET, 0)
      link
    end
  end
end
