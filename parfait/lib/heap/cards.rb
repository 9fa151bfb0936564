# frozen_string_literal: true

module Parfait
  # Finds the old objects that have been written to since the last collection.
  #
  # The barrier dirties the card of the word that it stores to, or that of the object's start if the word is within
  # REACH of it. Nothing says where the image's objects start, so its cards are scanned conservatively.
  module Cards
    BYTES = 1 << Risc::CARD_SHIFT
    REACH = 256
    DIRTY = 0x80
    # A card of the image that has been dirty, and so may lead to the heap.
    WRITTEN = 1
    EACH_BYTE = 0x0101_0101
    # What `mark_pages` marks from.
    NO_CARD = 0
    DIRTY_CARDS = 1
    EVERY_CARD = 2
    # The cards of a page are tested together.
    PER_PAGE = Page::BYTES / BYTES

    signature %i[word], :word, inline: true
    def self.of(address) = Risc.state + Risc.shift_right(address, Risc::CARD_SHIFT)

    signature %i[word], :word, inline: true
    def self.start_of(card) = (card - Risc.state) << Risc::CARD_SHIFT

    signature %i[word], :value, inline: true
    def self.dirty(address) = Risc.poke_u8(of(address), 0, DIRTY)

    signature %i[word], :word, inline: true
    def self.union(card)
      Risc.peek_u32(card) | Risc.peek_u32(card, 4) | Risc.peek_u32(card, 8) | Risc.peek_u32(card, 12) |
        Risc.peek_u32(card, 16) | Risc.peek_u32(card, 20) | Risc.peek_u32(card, 24) | Risc.peek_u32(card, 28)
    end

    # Marks from the cards of the image that have one of these bits.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.mark_image(wanted)
      group = of(Start.image_base)
      last = of(State.get(State::IMAGE_END) - 1)
      pattern = wanted * EACH_BYTE
      while group <= last
        mark_image_group(group, wanted) if union(group) & pattern != 0
        group += PER_PAGE
      end
    end

    signature %i[word word], :value, inline: false, checks_stack: false, allocates: false
    def self.mark_image_group(group, wanted)
      image_end = State.get(State::IMAGE_END)
      card = group + PER_PAGE
      while card != group
        card -= 1
        next if Risc.peek_u8(card) & wanted == 0 || !Risc.below?(start_of(card), image_end)

        Risc.poke_u8(card, 0, WRITTEN)
        stop = start_of(card) + (BYTES + REACH)
        Marker.scan(start_of(card), Risc.below?(stop, image_end) ? stop : image_end)
      end
    end

    # Cleans the cards of every page, and marks from the marked objects on some of them.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.mark_pages(which)
      count = which == EVERY_CARD ? Risc.word(Page::MARKED) : Risc.word(Page::SURVIVORS)
      page = State.get(State::FIRST_PAGE)
      while page != 0
        group = of(page)
        stop = of(page + Risc.peek_word(page, Page::SPAN_BYTES))
        while group != stop
          Heap.fill(group, group + PER_PAGE, -1) if which == EVERY_CARD
          if union(group) != 0
            mark_group(page, group) if which != NO_CARD && Risc.peek_word(page, count) != 0
            Heap.fill(group, group + PER_PAGE, 0)
          end
          group += PER_PAGE
        end
        page = Risc.peek_word(page, Page::NEXT)
      end
    end

    signature %i[word word], :value, inline: false, checks_stack: false, allocates: false
    def self.mark_group(page, group)
      card = group
      stop = group + PER_PAGE
      while card != stop
        first = card
        card += 1
        next if Risc.peek_u8(first) == 0

        card += 1 while card != stop && Risc.peek_u8(card) != 0
        push_cells(page, start_of(first), start_of(card))
      end
      Marker.trace(0, 0)
    end

    # Leaves on the mark stack what the marked cells may have had written to them, if these cards are dirty.
    signature %i[word word word], :value, inline: true
    def self.push_cells(page, start, stop)
      size = Risc.peek_word(page, Page::CELL_BYTES)
      cells_end = Risc.peek_word(page, Page::CELLS_END)
      cells_end = stop if Risc.below?(stop, cells_end)
      cell = Risc.below?(start, page + Page::FIRST_CELL) ? page + Page::FIRST_CELL : Page.cell_around(page, start)
      top = State.get(State::MARK_STACK_TOP)
      while Risc.below?(cell, cells_end) && Risc.below?(cell = first_marked(page, cell, cells_end), cells_end)
        words = Marker.words_of(cell)
        if words > Marker::RAW || words == Marker::STORAGE
          from = Risc.below?(cell, start) ? start : cell
          to = words == Marker::STORAGE ? Marker.storage_end(cell) : cell + (words << Risc::WORD_SHIFT)
          to = stop + REACH if Risc.below?(stop + REACH, to)
          top = Marker.push(top, from, to) if Risc.below?(from, to)
        elsif words == Marker::SEGMENT && !Risc.below?(cell, start)
          Marker.add_segment(cell)
        end
        cell += size
      end
      State.set(State::MARK_STACK_TOP, top)
    end

    # A span has marks only for its first page.
    signature %i[word word word], :word, inline: true
    def self.first_marked(page, cell, stop)
      Risc.peek_word(page, Page::SPAN_BYTES) == Page::BYTES ? Page.next_marked(cell, stop) : cell
    end
  end
end
