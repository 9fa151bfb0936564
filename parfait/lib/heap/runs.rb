# frozen_string_literal: true

module Parfait
  # Size classes, and the run of free cells that each is allocating from.
  #
  # A size class is a number. Up to INLINE_BYTES there is one for each even number of words, as the `new` instruction
  # expects, and from there four to each doubling. Looking for a run is all the sweeping there is: it reads only marks.
  module Runs
    INLINE_BYTES = Risc::MAX_INLINE_WORDS * Risc::WORD_BYTES
    INLINE_CLASSES = Risc::MAX_INLINE_WORDS / 2
    # The sizes that follow INLINE_BYTES differ by two to this power.
    FIRST_STEP_SHIFT = Risc::WORD_SHIFT + 3
    # Two of these fit in a page.
    LARGEST_CELL = 7168
    CLASS_COUNT = INLINE_CLASSES + (4 * (11 - FIRST_STEP_SHIFT))
    LIMIT = Risc::WORD_BYTES
    # Finding a run takes as long as filling this many cells.
    WORTHWHILE_CELLS = 10

    signature %i[word], :word, inline: true
    def self.class_of(bytes)
      return Risc.shift_right(bytes, Page::GRANULE_SHIFT) if bytes <= INLINE_BYTES

      shift = Risc.word(Risc::WORD_BITS - 3) - Risc.leading_zeros(bytes - 1)
      ((shift - FIRST_STEP_SHIFT) << 2) + ((bytes - 1) >> shift) + (INLINE_CLASSES - 3)
    end

    signature %i[word], :word, inline: true
    def self.cell_bytes(size_class)
      return size_class << Page::GRANULE_SHIFT if size_class <= INLINE_CLASSES

      steps = size_class - (INLINE_CLASSES + 1)
      ((steps & 3) + 5) << ((steps >> 2) + FIRST_STEP_SHIFT)
    end

    # The address of a run's cursor, which its limit follows.
    signature %i[word], :word, inline: true
    def self.of(size_class) = Risc.state + (size_class << Page::GRANULE_SHIFT) + Risc::RUNS_OFFSET

    signature %i[word], :word, inline: true
    def self.open_pages(size_class) = Risc.state + (size_class << Risc::WORD_SHIFT) + State::OPEN_PAGES

    # Moves on to the next run in the pages that the class has, and takes its first cell. Zero if there is none.
    signature %i[word], :word, inline: true
    def self.advance(size_class)
      while (page = Risc.peek_word(open_pages(size_class))) != 0
        cell = Risc.peek_word(page, Page::FRONTIER)
        size = Risc.peek_word(page, Page::CELL_BYTES)
        stop = Risc.peek_word(page, Page::CELLS_END)
        cell += size while cell != stop && Page.marked?(cell)
        if cell != stop
          stop = Page.next_marked(cell, stop) if Risc.peek_word(page, Page::MARKED) != 0
          Risc.poke_word(page, Page::FRONTIER, stop)
          Risc.poke_word(of(size_class), 0, cell + size)
          Risc.poke_word(of(size_class), LIMIT, stop)
          shortness = Risc.peek_word(page, Page::SHORTNESS) + WORTHWHILE_CELLS - count(stop - cell, size)
          Risc.poke_word(page, Page::SHORTNESS, shortness)
          return cell
        end
        Risc.poke_word(open_pages(size_class), 0, Risc.peek_word(page, Page::NEXT_OPEN))
      end
      0
    end

    # Gives the number of cells.
    signature %i[word word], :word, inline: true
    def self.count(bytes, size)
      cells = bytes / size
      State.add(State::YOUNG_BYTES, bytes)
      State.add(State::YOUNG_OBJECTS, cells)
      cells
    end

    signature %i[word], :value, inline: true
    def self.offer(page)
      pages = open_pages(Risc.peek_word(page, Page::SIZE_CLASS))
      Risc.poke_word(page, Page::NEXT_OPEN, Risc.peek_word(pages))
      Risc.poke_word(pages, 0, page)
      Risc.poke_word(page, Page::SHORTNESS, 0)
    end

    # Takes back what is left of a run, so that its page's frontier is exact.
    signature %i[word], :value, inline: true
    def self.close(size_class)
      cursor = Risc.peek_word(of(size_class))
      limit = Risc.peek_word(of(size_class), LIMIT)
      return if cursor == limit

      Risc.poke_word(of(size_class), LIMIT, cursor)
      Risc.poke_word(Page.of(cursor), Page::FRONTIER, cursor)
      count(cursor - limit, Risc.peek_word(Page.of(cursor), Page::CELL_BYTES))
      nil
    end

    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.close_all
      size_class = Risc.word(CLASS_COUNT)
      close(size_class) while (size_class -= 1) != 0
    end

    signature [], :value, inline: true
    def self.forget_pages = Heap.fill(open_pages(0), open_pages(CLASS_COUNT), 0)
  end
end
