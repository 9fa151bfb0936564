# frozen_string_literal: true

module Parfait
  # Checks the heap just before a collection, in a checked build:
  #
  # - Every cell in use starts with a Type, and each of its values is an immediate, in the image, or a cell in use.
  # - Where an old object or the image points at a young one, the barrier has dirtied the card.
  #
  # Under stress it runs as often as a fixed cost for each collection allows.
  module Verifier
    # A copy of the image as it started. Only the words that have changed since can point into the heap.
    SNAPSHOT = Risc::FREE_STATE_OFFSET + (6 * Risc::WORD_BYTES)
    COLLECTIONS_SEEN = SNAPSHOT + Risc::WORD_BYTES
    ALLOCATIONS_SEEN = SNAPSHOT - Risc::WORD_BYTES
    # Under stress, a collection pays for two to these powers bytes of the heap and of the image.
    HEAP_SHIFT = 12
    IMAGE_SHIFT = 11
    # Under stress, two to this power allocations each collect, then as many at every second, every third, and so on.
    THINNING_SHIFT = 13

    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.start
      bytes = State.get(State::IMAGE_END) - Start.image_base
      State.set(SNAPSHOT, Pages.map(bytes))
      ByteRuns.move(State.get(SNAPSHOT), Start.image_base, bytes)
    end

    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.run
      State.add(COLLECTIONS_SEEN, 1)
      check_image if due?(Risc.shift_right(State.get(State::IMAGE_END) - Start.image_base, IMAGE_SHIFT))
      return unless due?(Risc.shift_right(State.get(State::OLD_BYTES), HEAP_SHIFT))

      page = State.get(State::FIRST_PAGE)
      while page != 0
        check_page(page)
        page = Risc.peek_word(page, Page::NEXT)
      end
    end

    # Whether to leave out this collection, so that a long program ends under stress.
    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.spares?
      State.add(ALLOCATIONS_SEEN, 1)
      seen = State.get(ALLOCATIONS_SEEN)
      !turn?(seen, Risc.shift_right(seen, THINNING_SHIFT))
    end

    signature %i[word], :value, inline: true
    def self.due?(gap) = turn?(State.get(COLLECTIONS_SEEN), gap)

    signature %i[word word], :value, inline: true
    def self.turn?(count, gap)
      State.get(State::STRESS) == 0 || Risc.divide_unsigned(count, gap + 1) * (gap + 1) == count
    end

    # Raw data lies there too, so a word that points at no cell's start proves nothing.
    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.check_image
      place = Start.image_base
      distance = State.get(SNAPSHOT) - place
      image_end = State.get(State::IMAGE_END)
      while Risc.below?(place, image_end)
        word = Risc.peek_word(place)
        if word != Risc.peek_word(place + distance) && cell?(word) && in_use?(word) && !Page.marked?(word) &&
           !dirty?(place) && !dirty?(place - Cards::REACH)
          Checks.abandon("heap check failed: the image points at a young object, and its card is clean\n")
        end
        place += Risc::WORD_BYTES
      end
    end

    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.check_page(page)
      cell = page + Page::FIRST_CELL
      while cell != Risc.peek_word(page, Page::CELLS_END)
        check_cell(cell, Risc.peek_word(page, Page::CELL_BYTES)) if in_use?(cell)
        cell += Risc.peek_word(page, Page::CELL_BYTES)
      end
    end

    signature %i[word word], :value, inline: false, checks_stack: false, allocates: false
    def self.check_cell(cell, bytes)
      Checks.abandon("heap check failed: a cell does not start with a Type\n") unless type?(Risc.peek_word(cell))
      words = Marker.words_of(cell)
      return if words == Marker::RAW || words < Marker::STORAGE

      stop = words == Marker::STORAGE ? Marker.storage_end(cell) : cell + (words << Risc::WORD_SHIFT)
      Checks.abandon("heap check failed: an object is larger than its cell\n") if Risc.below?(bytes, stop - cell)
      place = cell
      while place != stop
        check_value(cell, place)
        place += Risc::WORD_BYTES
      end
    end

    signature %i[word word], :value, inline: true
    def self.check_value(cell, place)
      word = Risc.peek_word(place)
      return if Risc.below?(word, State.get(State::IMAGE_END)) || word & Risc::IMMEDIATE_MASK != 0

      Checks.abandon("heap check failed: an object points at a free cell\n") unless cell?(word) && in_use?(word)
      return if Page.marked?(word) || !Page.marked?(cell) || dirty?(place)
      return if place - cell < Cards::REACH && dirty?(cell)

      Checks.abandon("heap check failed: an old object points at a young one, and its card is clean\n")
    end

    signature %i[word], :value, inline: true
    def self.dirty?(address) = Risc.peek_u8(Cards.of(address)) & Cards::DIRTY != 0

    signature %i[word], :value, inline: true
    def self.in_use?(cell) = Risc.below?(cell, Risc.peek_word(Page.of(cell), Page::FRONTIER)) || Page.marked?(cell)

    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.cell?(word)
      return false if Risc::WORD_BITS == 64 && !Risc.below?(word, Pages::CEILING)

      page = Page.of(word)
      page != 0 && Risc.peek_word(Pages.entry(word)) == page && word - page >= Page::FIRST_CELL &&
        Risc.below?(word, Risc.peek_word(page, Page::CELLS_END)) && Page.cell_around(page, word) == word
    end

    signature %i[word], :value, inline: true
    def self.type?(word)
      in_image = Risc.below?(word - Start.image_base, State.get(State::IMAGE_END) - Start.image_base)
      return false unless word & Risc::IMMEDIATE_MASK == 0 && (in_image || (cell?(word) && in_use?(word)))

      Risc.same?(Risc.peek_value(word)._base, Type._instance_type)
    end
  end
end
