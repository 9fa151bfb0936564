# frozen_string_literal: true

module Parfait
  # Marks what can be reached. Marks stay set after a collection, so a minor one stops at every old object.
  #
  # The mark stack holds ranges of words. Tracing goes depth first and leaves the rest of each range there, so a long
  # Array takes no more of it than a short one.
  module Marker
    # What a Type's `words` is where it is not a size.
    RAW = 0
    STORAGE = -1
    SEGMENT = -2
    WEAK = -3

    RANGE_BYTES = 2 * Risc::WORD_BYTES
    # It holds a range for each cell of a page.
    FIRST_STACK_BYTES = 0x1_0000
    KEPT_STACK_BYTES = 0x10_0000
    # Set in each link of the list of Segments, so that zero means "not listed".
    LISTED = 1

    signature %i[word], :word, inline: true
    def self.words_of(cell) = Risc.untag(Risc.peek_value(cell)._words)

    signature %i[word], :word, inline: true
    def self.storage_end(cell)
      cell + (Risc.untag(Risc.capacity(Risc.from_bits(cell))) << Risc::WORD_SHIFT) + Risc::DATA_OFFSET
    end

    # Marks from a range of words that are all values, and from the ranges on the stack.
    signature %i[word word], :value, inline: false, checks_stack: false, allocates: false
    def self.trace(from, to)
      floor = State.get(State::IMAGE_END)
      top = State.get(State::MARK_STACK_TOP)
      while true
        while from != to
          cell = Risc.peek_word(from)
          from += Risc::WORD_BYTES
          next if Risc.below?(cell, floor) || cell & Risc::IMMEDIATE_MASK != 0

          marks = Page.marks_of(cell)
          bits = Risc.peek_u32(marks)
          next if bits & Page.bit_of(cell) != 0

          Risc.poke_u32(marks, 0, bits | Page.bit_of(cell))
          Risc.poke_word(Page.of(cell), Page::MARKED, Risc.peek_word(Page.of(cell), Page::MARKED) + 1)
          words = words_of(cell)
          next if words == RAW

          if words < STORAGE
            Risc.cold
            words == SEGMENT ? add_segment(cell) : Weak.add_waiting(cell)
            next
          end
          top = push(top, from, to) if from != to
          if words == STORAGE
            from = cell + Risc::DATA_OFFSET
            to = storage_end(cell)
          else
            from = cell
            to = cell + (words << Risc::WORD_SHIFT)
          end
        end
        break if top == State.get(State::MARK_STACK)

        top -= RANGE_BYTES
        from = Risc.peek_word(top)
        to = Risc.peek_word(top, Risc::WORD_BYTES)
      end
      State.set(State::MARK_STACK_TOP, top)
    end

    # Gives the new top.
    signature %i[word word word], :word, inline: true
    def self.push(top, from, to)
      if top == State.get(State::MARK_STACK_END)
        Risc.cold
        top = grow_stack
      end
      Risc.poke_word(top, 0, from)
      Risc.poke_word(top, Risc::WORD_BYTES, to)
      top + RANGE_BYTES
    end

    # Gives the new top. Without the memory it drops every range, and `finish` finds them again.
    signature [], :word, inline: false, checks_stack: false, allocates: false
    def self.grow_stack
      old = State.get(State::MARK_STACK)
      bytes = State.get(State::MARK_STACK_END) - old
      larger = bytes == 0 ? Risc.word(FIRST_STACK_BYTES) : bytes << 1
      stack = State.get(State::MARKS_DROPPED) == 0 ? Pages.try_map(larger, Pages::NO_RESERVE) : Risc.word(0)
      if stack == 0
        Heap.give_up if old == 0
        State.set(State::MARKS_DROPPED, 1)
        return old
      end
      ByteRuns.move(stack, old, bytes)
      cut_stack(0)
      State.set(State::MARK_STACK, stack)
      State.set(State::MARK_STACK_END, stack + larger)
      stack + bytes
    end

    signature %i[word], :value, inline: true
    def self.cut_stack(kept)
      stop = State.get(State::MARK_STACK) + kept
      return unless Risc.below?(stop, State.get(State::MARK_STACK_END))

      Risc.syscall(:munmap, stop, State.get(State::MARK_STACK_END) - stop)
      State.set(State::MARK_STACK_END, stop)
    end

    signature %i[word], :value, inline: true
    def self.mark(cell)
      State.set(State::ONE_ROOT, cell)
      trace(Risc.state + State::ONE_ROOT, Risc.state + (State::ONE_ROOT + Risc::WORD_BYTES))
    end

    # Marks from a range of words that may be anything. One counts if it points into a cell that is in use: a dead
    # cell's slots may lead anywhere.
    signature %i[word word], :value, inline: false, checks_stack: false, allocates: false
    def self.scan(from, to)
      table = State.get(State::PAGE_TABLE)
      while from != to
        word = Risc.peek_word(from)
        from += Risc::WORD_BYTES
        next if Risc::WORD_BITS == 64 && !Risc.below?(word, Pages::CEILING)

        page = Risc.peek_word(table + (Risc.shift_right(word, Page::SHIFT) << Risc::WORD_SHIFT))
        next unless Risc.below?(Pages::BLANK, page)
        next if Risc.below?(word, page + Page::FIRST_CELL) || !Risc.below?(word, Risc.peek_word(page, Page::CELLS_END))

        cell = Page.cell_around(page, word)
        next if Page.marked?(cell)
        next unless Risc.below?(cell, Risc.peek_word(page, Page::FRONTIER)) ||
                    (State.get(State::FULL) != 0 && Page.was_marked?(cell))

        Risc.cold
        mark(cell)
      end
    end

    signature %i[word], :value, inline: true
    def self.add_segment(segment)
      return if Risc.peek_word(segment, Segment::NEXT_WAITING) != 0

      Risc.poke_word(segment, Segment::NEXT_WAITING, State.get(State::WAITING_SEGMENTS) | LISTED)
      State.set(State::WAITING_SEGMENTS, segment)
    end

    # Goes on until no Segment is waiting and nothing was dropped.
    signature [], :value, inline: true
    def self.finish
      while true
        scan_segments
        break if State.get(State::MARKS_DROPPED) == 0

        State.set(State::MARKS_DROPPED, 0)
        Cards.mark_pages(Cards::EVERY_CARD)
      end
      cut_stack(KEPT_STACK_BYTES)
    end

    signature [], :value, inline: true
    def self.scan_segments
      while (segment = State.get(State::WAITING_SEGMENTS)) != 0
        State.set(State::WAITING_SEGMENTS, Risc.peek_word(segment, Segment::NEXT_WAITING) - LISTED)
        Risc.poke_word(segment, Segment::NEXT_WAITING, 0)
        Risc.poke_word(segment, Segment::SPARE, 0)
        scan(Risc.peek_word(segment, Segment::INNERMOST), Stacks.end_of(segment))
      end
    end
  end
end
