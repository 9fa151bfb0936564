# frozen_string_literal: true

module Parfait
  # Hands out memory. `docs/memory.md` describes the whole.
  #
  # During the boot, cells are cut one after the other from the memory that follows the image, and become part of it.
  module Heap
    GRANULE = 2 * Risc::WORD_BYTES
    # What is asked for stays a small Integer.
    LARGEST_BYTES = Risc::SMALL_MAX
    # A stack limit that stops the next call. On 64 bits the check goes by the sign of a difference, so it is not -1.
    ALARM = (Risc::SMALL_MAX << 1) | 0xffff_ffff

    # The first call of the boot.
    signature %i[word], :value, inline: false
    def self.start_boot(image_end) = State.set(State::BOOT_CURSOR, image_end)

    # The last call of the boot. Gives the new end of the image. The state is not part of it.
    signature [], :word, inline: false
    def self.finish_boot = State.get(State::BOOT_CURSOR)

    # The first call of a program, on its main stack.
    signature %i[word], :value, inline: false
    def self.start(image_end)
      State.set(State::IMAGE_END, image_end)
      State.set(State::MAIN_LIMIT, State.get(Risc::STACK_LIMIT_OFFSET))
      State.set(State::PAGE_TABLE, Pages.map(Pages::TABLE_BYTES))
      Verifier.start
      Collector.start
    end

    signature %i[word], :word, inline: true
    def self.rounded(bytes) = (bytes + (GRANULE - 1)) & -GRANULE

    # A cell with its Type and nothing else. The caller fills it before it allocates again.
    signature %i[value word], :value, inline: true
    def self.allocate(type, bytes)
      bytes = rounded(bytes)
      if at_hand?(bytes)
        cell = take_at_hand(bytes)
      else
        Risc.cold
        cell = allocate_slowly(bytes)
      end
      Risc.poke_value(cell, 0, type)
      Risc.from_bits(cell)
    end

    # Whether a cell of whole granules can be had without a call.
    signature %i[word], :value, inline: true
    def self.at_hand?(bytes)
      run = Risc.state + bytes + Risc::RUNS_OFFSET
      bytes <= Runs::INLINE_BYTES && Risc.peek_word(run) != Risc.peek_word(run, Runs::LIMIT)
    end

    signature %i[word], :word, inline: true
    def self.take_at_hand(bytes)
      run = Risc.state + bytes + Risc::RUNS_OFFSET
      cell = Risc.peek_word(run)
      Risc.poke_word(run, 0, cell + bytes)
      cell
    end

    signature %i[word], :word, inline: false
    def self.allocate_slowly(bytes)
      if bytes <= Runs::LARGEST_CELL
        size_class = Runs.class_of(bytes)
        run = Runs.of(size_class)
        cell = Risc.peek_word(run)
        if cell != Risc.peek_word(run, Runs::LIMIT)
          Risc.poke_word(run, 0, cell + Runs.cell_bytes(size_class))
          return cell
        end
      end
      cell = State.get(State::EXHAUSTED) == 0 ? obtain(bytes) : Risc.word(0)
      refuse if cell == 0
      cell
    end

    # What inline allocation calls when the run of cells of this size is used up.
    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.refill(bytes)
      cell = State.get(State::STRESS) == 0 ? Runs.advance(Risc.shift_right(bytes, Page::GRANULE_SHIFT)) : Risc.word(0)
      cell == 0 ? Stacks.on_system(Risc.code(:Heap, :supply_without_fail), bytes) : cell
    end

    # A cell from a new run or a new span, or zero.
    signature %i[word], :word, inline: true
    def self.obtain(bytes)
      quick = bytes <= Runs::LARGEST_CELL && State.get(State::STRESS) == 0
      cell = quick ? Runs.advance(Runs.class_of(bytes)) : Risc.word(0)
      cell == 0 ? Stacks.on_system(Risc.code(:Heap, :supply), bytes) : cell
    end

    # These two run on the system stack.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.supply(bytes) = Stacks.leave_system(take_or_collect(bytes))

    # For where no exception can leave from. When memory runs out, it goes on in the reserve, and leaves the raising to
    # the next poll, `allocate` or call. Only on the main stack can a call be stopped: a fiber is known by its limit.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.supply_without_fail(bytes)
      cell = State.get(State::EXHAUSTED) == 0 ? take_or_collect(bytes) : Risc.word(0)
      if cell == 0
        State.set(State::EXHAUSTED, 1)
        State.set(State::POLLS_LEFT, 0)
        State.set(Risc::STACK_LIMIT_OFFSET, ALARM) if Stacks.on_main? && State.get(State::OVERFLOWING) == 0
        while (cell = take(bytes)) == 0
          give_up unless Reserve.release_slice
        end
      end
      Stacks.leave_system(cell)
    end

    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.take_or_collect(bytes)
      cell = State.get(State::BOOT_CURSOR)
      if cell != 0
        State.set(State::BOOT_CURSOR, cell + bytes)
        return cell
      end
      Collector.collect_if_due(bytes)
      cell = take(bytes)
      return cell if cell != 0

      Collector.collect(Collector::THOROUGH)
      Pages.unmap_free
      cell = take(bytes)
      Reserve.release_slice if cell == 0 && bytes <= Runs::LARGEST_CELL
      cell
    end

    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.take(bytes)
      return take_large(bytes) if bytes > Runs::LARGEST_CELL

      size_class = Runs.class_of(bytes)
      Runs.close(size_class)
      while (cell = Runs.advance(size_class)) == 0
        page = Page.make(Runs.cell_bytes(size_class), Page::BYTES)
        return page if page == 0

        Risc.poke_word(page, Page::SIZE_CLASS, size_class)
        Runs.offer(page)
      end
      Runs.close(size_class) if State.get(State::STRESS) != 0
      cell
    end

    signature %i[word], :word, inline: true
    def self.take_large(bytes)
      span = Page.of(bytes + (Page::FIRST_CELL + Page::MASK))
      page = Page.make(span - Page::FIRST_CELL, span)
      return page if page == 0

      Risc.poke_word(page, Page::FRONTIER, page + span)
      Runs.count(span, span)
      page + Page::FIRST_CELL
    end

    # Whether the cell that has just been allocated is known to hold zeros. Not writing them keeps it out of memory.
    signature %i[word], :value, inline: true
    def self.zeroed?(bytes) = bytes > Runs::LARGEST_CELL && State.get(State::ZEROED) != 0

    # Whether an object is one that the collector can free, and not one of the image.
    def self.collected?(object)
      State.get(State::BOOT_CURSOR) == 0 && !Risc.below?(Risc.bits(object), State.get(State::IMAGE_END))
    end

    # Fills whole granules.
    signature %i[word word word], :value, inline: true
    def self.fill(address, stop, word)
      while address != stop
        Risc.poke_word(address, 0, word)
        Risc.poke_word(address, Risc::WORD_BYTES, word)
        address += GRANULE
      end
    end

    # The compiler puts this where small objects could be made for ever with no other check.
    signature [], :value, inline: true
    def self.heed_exhaustion
      return if State.get(State::EXHAUSTED) == 0

      Risc.cold
      refuse
      Risc.unreachable
    end

    # The error has only one call for a backtrace, as a whole one may not fit. Failing to make it frees some reserve, so
    # one more try is worthwhile.
    signature [], :value, inline: false
    def self.refuse
      State.set(State::EXHAUSTED, 0)
      State.add(State::REFUSALS, 1)
      give_up if State.get(State::REFUSALS) > 2
      error = NoMemoryError.new("failed to allocate memory")
      error._raised_at = [Unwind.innermost_call]
      State.set(State::REFUSALS, 0)
      raise error
    end

    # Ends the program as an uncaught NoMemoryError does in CRuby, where that has no backtrace.
    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.give_up
      Channel.drain_at_once
      say(Features.main_name)
      say(@last_words)
      Risc.syscall(:exit_group, 1)
      Risc.unreachable
    end

    signature %i[value], :word, inline: true
    def self.say(text) = Risc.syscall(:write, 2, Risc.address(text._bytes), Risc.untag(text._bytesize))

    @last_words = ": failed to allocate memory (NoMemoryError)\n"
  end
end
