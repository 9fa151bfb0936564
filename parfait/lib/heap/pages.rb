# frozen_string_literal: true

module Parfait
  # Takes pages from the kernel, and gives them back.
  #
  # A table has a word for every page of the address space: the address of its header if it is in use, and otherwise
  # one of the three states. The kernel maps from the top down, so the search for room goes the same way, and finds
  # the memory that has been used before.
  module Pages
    FOREIGN = 0
    # Free, and holding memory.
    IDLE = 1
    # Free, all zeros, and holding only addresses.
    BLANK = 2
    TABLE_BYTES = Risc::WORD_BYTES << (32 - Page::SHIFT)
    SMALLEST_CHUNK = 0x10_0000

    # The largest that the kernel's own pages can be.
    KERNEL_PAGE = 0x1_0000
    READ_WRITE = 3
    PRIVATE_ANONYMOUS = 0x22
    NO_RESERVE = 0x4000
    POPULATE = 0x8000
    DONT_NEED = 4
    NO_MEMORY = -12
    # Cards and the table cover 32 bits of address, so a 64-bit kernel is asked for memory below this.
    CEILING = 0xff00_0000

    # Zeroed memory above the image, or zero.
    signature %i[word word], :word, inline: false, checks_stack: false, allocates: false
    def self.try_map(bytes, flags)
      flags |= PRIVATE_ANONYMOUS
      address = Risc::WORD_BITS == 64 ? map_low(kernel_pages(bytes), flags) : Risc.word(0)
      address = Risc.syscall(:mmap, 0, bytes, READ_WRITE, flags, -1, 0) while Risc.below?(address, Start.image_base)
      Risc.below?(Risc.word(-4096), address) ? Risc.word(0) : address
    end

    # Proposes addresses from the top down, going on from the last one that was granted, until it has been all round.
    signature %i[word word], :word, inline: true
    def self.map_low(bytes, flags)
      return NO_MEMORY unless Risc.below?(bytes + Start.image_base, CEILING)

      stop = State.get(State::LAST_MAPPED)
      searched = Risc.word(0)
      while Risc.below?(searched, CEILING)
        stop = CEILING if Risc.below?(stop, bytes + Start.image_base)
        unless ours?(stop - bytes) || ours?(stop - 1)
          address = Risc.syscall(:mmap, stop - bytes, bytes, READ_WRITE, flags, -1, 0)
          return address if address < 0

          if Risc.below?(address + bytes - 1, CEILING)
            State.set(State::LAST_MAPPED, address)
            return address
          end
          Risc.syscall(:munmap, address, bytes)
          flags &= ~POPULATE
        end
        stop -= SMALLEST_CHUNK
        searched += SMALLEST_CHUNK
      end
      NO_MEMORY
    end

    signature %i[word], :value, inline: true
    def self.ours?(address) = State.get(State::PAGE_TABLE) != 0 && Risc.peek_word(entry(address)) != FOREIGN

    signature %i[word], :word, inline: true
    def self.kernel_pages(bytes) = (bytes + (KERNEL_PAGE - 1)) & -KERNEL_PAGE

    # Memory that the program cannot do without, and will seldom use all of.
    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.map(bytes)
      address = try_map(bytes, NO_RESERVE)
      Heap.give_up if address == 0
      address
    end

    signature %i[word], :word, inline: true
    def self.entry(address)
      State.get(State::PAGE_TABLE) + (Risc.shift_right(address, Page::SHIFT) << Risc::WORD_SHIFT)
    end

    signature %i[word], :value, inline: true
    def self.free?(page) = Risc.below?(Risc.peek_word(entry(page)) - IDLE, 2)

    signature %i[word word word], :value, inline: true
    def self.label(start, stop, word)
      while start != stop
        Risc.poke_word(entry(start), 0, word)
        start += Page::BYTES
      end
    end

    # Labels free pages as anything but idle, and gives how many bytes of them were.
    signature %i[word word word], :word, inline: true
    def self.claim(start, stop, word)
      idle = Risc.word(0)
      while start != stop
        idle += Page::BYTES if Risc.peek_word(entry(start)) == IDLE
        Risc.poke_word(entry(start), 0, word)
        start += Page::BYTES
      end
      State.add(State::IDLE_BYTES, -idle)
      idle
    end

    # A span of whole pages, or zero.
    signature %i[word], :word, inline: true
    def self.take(bytes)
      cursor = bytes == Page::BYTES ? Risc.word(State::PAGE_CURSOR) : Risc.word(State::SPAN_CURSOR)
      span = find(State.get(cursor), bytes)
      span = find(grow(bytes), bytes) if span == 0
      return span if span == 0

      State.set(cursor, span)
      idle = claim(span, span + bytes, span)
      State.add(State::USED_BYTES, bytes)
      State.set(State::ZEROED, idle == 0 ? Risc.word(1) : Risc.word(0))
      span
    end

    # The highest free span that ends at or below `stop`, or zero.
    signature %i[word word], :word, inline: false, checks_stack: false, allocates: false
    def self.find(stop, bytes)
      lowest = State.get(State::LOWEST_PAGE)
      page = stop
      while Risc.below?(lowest, page)
        page -= Page::BYTES
        stop = page unless free?(page)
        return page if stop - page == bytes
      end
      0
    end

    # Maps at least so much more, and gives its end, or zero.
    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.grow(bytes)
      chunk = Page.of(Risc.shift_right(State.get(State::MAPPED_BYTES), 6)) + SMALLEST_CHUNK
      while Risc.below?(bytes, chunk)
        # A program that has filled one chunk will fill the next, and one fault for all its pages is far cheaper.
        stop = add_chunk(chunk, State.get(State::MAPPED_BYTES) == 0 ? Risc.word(0) : Risc.word(POPULATE))
        return stop if stop != 0

        chunk = Page.of(chunk >> 2)
      end
      add_chunk(bytes, 0)
    end

    signature %i[word word], :word, inline: false, checks_stack: false, allocates: false
    def self.add_chunk(bytes, flags)
      bytes = kernel_pages(bytes + Page::BYTES)
      address = try_map(bytes, flags)
      return address if address == 0

      start = Page.of(address + Page::MASK)
      stop = Page.of(address + bytes)
      # With the odd end given back, the next chunk adjoins this one.
      Risc.syscall(:munmap, address, start - address) if start != address
      label(start, stop, BLANK)
      State.set(State::SPAN_CURSOR, stop) if State.get(State::SPAN_CURSOR) == 0
      State.add(State::MAPPED_BYTES, stop - start)
      State.set(State::LOWEST_PAGE, start) if Risc.below?(start, State.get(State::LOWEST_PAGE) - 1)
      State.set(State::PAGES_END, stop) if Risc.below?(State.get(State::PAGES_END), stop)
      stop
    end

    signature %i[word], :value, inline: true
    def self.free(page)
      bytes = Risc.peek_word(page, Page::SPAN_BYTES)
      label(page, page + bytes, IDLE)
      State.add(State::IDLE_BYTES, bytes)
      State.add(State::USED_BYTES, -bytes)
    end

    signature [], :value, inline: true
    def self.rewind
      State.set(State::PAGE_CURSOR, State.get(State::PAGES_END))
      State.set(State::SPAN_CURSOR, State.get(State::PAGES_END))
    end

    # Gives the memory of free pages back to the kernel, but for the `kept` bytes that would be used first.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.trim(kept)
      page = State.get(State::LOWEST_PAGE)
      while Risc.below?(page, State.get(State::PAGES_END)) && Risc.below?(kept, State.get(State::IDLE_BYTES))
        start = page
        surplus = State.get(State::IDLE_BYTES) - kept
        page += Page::BYTES while Risc.below?(page - start, surplus) && Risc.peek_word(entry(page)) == IDLE
        give_back(start, page, BLANK) if page != start
        page += Page::BYTES
      end
    end

    # Gives back the addresses of all free pages too, so that the kernel can join them into a larger span.
    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.unmap_free
      page = State.get(State::LOWEST_PAGE)
      while Risc.below?(page, State.get(State::PAGES_END))
        start = page
        page += Page::BYTES while free?(page)
        give_back(start, page, FOREIGN) if page != start
        page += Page::BYTES
      end
    end

    signature %i[word word word], :value, inline: false, checks_stack: false, allocates: false
    def self.give_back(start, stop, state)
      start = kernel_pages(start)
      stop &= -KERNEL_PAGE
      return unless Risc.below?(start, stop)

      bytes = stop - start
      result = state == BLANK ? Risc.syscall(:madvise, start, bytes, DONT_NEED) : Risc.syscall(:munmap, start, bytes)
      return if result != 0

      claim(start, stop, state)
      State.add(State::MAPPED_BYTES, -bytes) if state == FOREIGN
    end
  end
end
