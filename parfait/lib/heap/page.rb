# frozen_string_literal: true

module Parfait
  # The header of a page of equal cells, or of a span of pages that holds one large object.
  #
  # There is a mark bit for each granule, of which only a cell's first is used. The bits run from the top of each
  # 32-bit word down, so that counting leading zeros finds the next marked cell.
  module Page
    SHIFT = 14
    BYTES = 1 << SHIFT
    MASK = BYTES - 1
    GRANULE_SHIFT = Risc::WORD_SHIFT + 1
    # How much memory one word of marks stands for.
    STRETCH_SHIFT = GRANULE_SHIFT + 5
    STRETCH_BYTES = 1 << STRETCH_SHIFT
    MARK_BYTES = (BYTES >> STRETCH_SHIFT) * 4

    # The marks come first. During a full collection, these are the marks that it started with.
    OLD_MARKS = MARK_BYTES
    CELL_BYTES = 2 * MARK_BYTES
    CELLS_END = CELL_BYTES + Risc::WORD_BYTES
    # Every cell below this address is in use. Of the others, only the marked ones are.
    FRONTIER = CELLS_END + Risc::WORD_BYTES
    MARKED = FRONTIER + Risc::WORD_BYTES
    # What MARKED was after the last collection.
    SURVIVORS = MARKED + Risc::WORD_BYTES
    SPAN_BYTES = SURVIVORS + Risc::WORD_BYTES
    SIZE_CLASS = SPAN_BYTES + Risc::WORD_BYTES
    NEXT = SIZE_CLASS + Risc::WORD_BYTES
    NEXT_OPEN = NEXT + Risc::WORD_BYTES
    # By how many cells the runs that it gave since it was last opened fell short of Runs::WORTHWHILE_CELLS.
    SHORTNESS = NEXT_OPEN + Risc::WORD_BYTES
    FIRST_CELL = CELL_BYTES + (12 * Risc::WORD_BYTES)

    signature %i[word], :word, inline: true
    def self.of(cell) = Risc.shift_right(cell, SHIFT) << SHIFT

    signature %i[word], :word, inline: true
    def self.marks_of(cell) = of(cell) + (Risc.shift_right(cell - of(cell), STRETCH_SHIFT) << 2)

    signature %i[word], :word, inline: true
    def self.position_of(cell) = Risc.shift_right(cell, GRANULE_SHIFT) & 31

    signature %i[word], :word, inline: true
    def self.bit_of(cell) = Risc.shift_right(0x8000_0000, position_of(cell))

    signature %i[word], :value, inline: true
    def self.marked?(cell) = Risc.peek_u32(marks_of(cell)) & bit_of(cell) != 0

    signature %i[word], :value, inline: true
    def self.was_marked?(cell) = Risc.peek_u32(marks_of(cell), OLD_MARKS) & bit_of(cell) != 0

    # The start of the cell that an address at or after the first one is in.
    signature %i[word word], :word, inline: true
    def self.cell_around(page, address)
      size = Risc.peek_word(page, CELL_BYTES)
      page + FIRST_CELL + (Risc.divide_unsigned(address - page - FIRST_CELL, size) * size)
    end

    # The first marked cell from `cell` on, or `stop`.
    signature %i[word word], :word, inline: true
    def self.next_marked(cell, stop)
      marks = marks_of(cell)
      bits = (Risc.peek_u32(marks) << position_of(cell)) & 0xffff_ffff
      while bits == 0
        cell = (cell | (STRETCH_BYTES - 1)) + 1
        return stop unless Risc.below?(cell, stop)

        marks += 4
        bits = Risc.peek_u32(marks)
      end
      cell + ((Risc.leading_zeros(bits) - (Risc::WORD_BITS - 32)) << GRANULE_SHIFT)
    end

    # A new page with no cell in use, or zero if there is no memory.
    signature %i[word word], :word, inline: false, checks_stack: false, allocates: false
    def self.make(cell_bytes, span_bytes)
      page = Pages.take(span_bytes)
      return page if page == 0

      Heap.fill(page, page + MARK_BYTES, 0)
      room = Risc.divide_unsigned(span_bytes - FIRST_CELL, cell_bytes) * cell_bytes
      Risc.poke_word(page, CELL_BYTES, cell_bytes)
      Risc.poke_word(page, CELLS_END, page + FIRST_CELL + room)
      Risc.poke_word(page, FRONTIER, page + FIRST_CELL)
      Risc.poke_word(page, MARKED, 0)
      Risc.poke_word(page, SURVIVORS, 0)
      Risc.poke_word(page, SHORTNESS, 0)
      Risc.poke_word(page, SPAN_BYTES, span_bytes)
      Risc.poke_word(page, NEXT_OPEN, 0)
      Risc.poke_word(page, NEXT, State.get(State::FIRST_PAGE))
      State.set(State::FIRST_PAGE, page)
      page
    end

    signature %i[word], :value, inline: true
    def self.forget_marks(page)
      Risc.poke_word(page, MARKED, 0)
      marks = page
      while marks != page + MARK_BYTES
        Risc.poke_word(marks, OLD_MARKS, Risc.peek_word(marks))
        Risc.poke_word(marks, 0, 0)
        marks += Risc::WORD_BYTES
      end
    end
  end
end
