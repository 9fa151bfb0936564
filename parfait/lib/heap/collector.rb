# frozen_string_literal: true

module Parfait
  # Decides when to collect, and does it. An object that survives one collection is old.
  module Collector
    MINOR = 0
    FULL = 1
    # A full collection after which even the last free cell of a page is used.
    THOROUGH = 2

    SMALLEST_NURSERY = 0xc_0000 * Risc::WORD_BYTES
    # The nursery grows by up to this much while many objects survive, which gives them more time to die.
    NURSERY_ALLOWANCE = 0x18_0000
    # And by this much while nearly all do.
    LARGE_ALLOWANCE = 0x80_0000
    # The old objects may grow by half, and by this much, before a full collection.
    OLD_SLACK = 0x18_0000
    # Up to this much of the pages whose room lies in short runs is left unused until a full collection.
    RIDDLED_ALLOWANCE = 0x40_0000
    # Old objects can all die while few are made. Then only this count brings the full collection that frees them.
    MINORS_PER_FULL = 128
    # Under stress, a full collection comes after one allocation for every so many live bytes.
    STRESS_SHIFT = 8

    signature [], :value, inline: true
    def self.start
      State.set(State::YOUNG_LIMIT, SMALLEST_NURSERY)
      State.set(State::OLD_LIMIT, OLD_SLACK)
      State.set(State::MINORS_LEFT, MINORS_PER_FULL)
      setting = "SOLDER_GC=stress\0"
      variables = Start.initial_stack + ((Risc.peek_word(Start.initial_stack) + 2) << Risc::WORD_SHIFT)
      while (variable = Risc.peek_word(variables)) != 0
        index = Risc.word(0)
        while Risc.peek_u8(variable + index) == Risc.load_u8(setting._bytes, index)
          return State.set(State::STRESS, 1) if Risc.peek_u8(variable + index) == 0

          index += 1
        end
        variables += Risc::WORD_BYTES
      end
    end

    # Called before so many more bytes are taken from the kernel or the free pages.
    signature %i[word], :value, inline: true
    def self.collect_if_due(bytes)
      return if State.get(State::DISABLED) != 0

      young = State.get(State::YOUNG_BYTES) + bytes
      return if State.get(State::STRESS) == 0 && Risc.below?(young, State.get(State::YOUNG_LIMIT))
      return if Verifier.spares?

      full = State.get(State::MINORS_LEFT) <= 0 || Risc.below?(State.get(State::OLD_LIMIT), State.get(State::OLD_BYTES))
      collect(full ? Risc.word(FULL) : Risc.word(MINOR))
    end

    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.collect_on_request(kind)
      collect(kind) if State.get(State::BOOT_CURSOR) == 0
      Stacks.leave_system(0)
    end

    # Runs on the system stack.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.collect(kind)
      time(-1.0)
      State.set(State::FULL, kind)
      Runs.close_all
      Verifier.run
      forget_marks if kind != MINOR
      Cards.mark_pages(kind == MINOR ? Risc.word(Cards::DIRTY_CARDS) : Risc.word(Cards::NO_CARD))
      Cards.mark_image(kind == MINOR ? Risc.word(Cards::DIRTY) : Risc.word(Cards::DIRTY | Cards::WRITTEN))
      Marker.scan(Risc.state + Risc::THROWN_OFFSET, Risc.state + (Risc::THROWN_OFFSET + Risc::WORD_BYTES))
      stack_bytes = Stacks.mark
      Marker.finish
      Weak.clear_waiting
      before = State.get(State::OLD_BYTES)
      sweep(kind)
      plan(kind, stack_bytes, State.get(State::OLD_BYTES) - before)
      time(1.0)
      # Code that allocates much between two polls must not keep the other threads waiting.
      State.set(State::POLLS_LEFT, 0) if State.get(State::STRESS) == 0
    end

    # Adds the clock's reading, with this sign, to the time spent.
    signature %i[double], :value, inline: false, checks_stack: false, allocates: false
    def self.time(sign)
      accumulate(State::COLLECTION_SECONDS, Timers.reading * sign) if State.get(State::STRESS) == 0
    end

    signature %i[word double], :value, inline: true
    def self.accumulate(offset, amount)
      Risc.poke_double(Risc.state + offset, 0, Risc.peek_double(Risc.state + offset) + amount)
    end

    signature [], :value, inline: true
    def self.forget_marks
      page = State.get(State::FIRST_PAGE)
      while page != 0
        Page.forget_marks(page)
        page = Risc.peek_word(page, Page::NEXT)
      end
    end

    # Frees the pages that have no marks, and opens those that have enough room to be worth searching.
    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.sweep(kind)
      Runs.forget_pages
      fullest = kind == THOROUGH ? Risc.word(Page::BYTES - Page::FIRST_CELL - 1) : Risc.word(Page::BYTES / 2)
      bytes = Risc.word(0)
      objects = Risc.word(0)
      spare = kind == MINOR ? Risc.word(RIDDLED_ALLOWANCE) : Risc.word(0)
      link = Risc.state + State::FIRST_PAGE
      while (page = Risc.peek_word(link)) != 0
        marked = Risc.peek_word(page, Page::MARKED)
        if marked == 0
          Risc.poke_word(link, 0, Risc.peek_word(page, Page::NEXT))
          Pages.free(page)
        else
          live = marked * Risc.peek_word(page, Page::CELL_BYTES)
          Risc.poke_word(page, Page::SURVIVORS, marked)
          Risc.poke_word(page, Page::FRONTIER, page + Page::FIRST_CELL)
          if live <= fullest
            riddled = Risc.peek_word(page, Page::SHORTNESS) > 0 && (spare -= Page::BYTES) >= 0
            Runs.offer(page) unless riddled
          end
          bytes += live
          objects += marked
          link = page + Page::NEXT
        end
      end
      State.set(State::OLD_BYTES, bytes)
      State.set(State::OLD_OBJECTS, objects)
      Pages.rewind
    end

    signature %i[word], :word, inline: true
    def self.allowance(promoted)
      return Risc.word(LARGE_ALLOWANCE) if promoted > (State.get(State::YOUNG_LIMIT) >> 2) * 3

      promoted < NURSERY_ALLOWANCE / 32 ? promoted << 5 : Risc.word(NURSERY_ALLOWANCE)
    end

    # Each limit grows with the work that a collection must do, which keeps the time per allocated byte constant.
    signature %i[word word word], :value, inline: true
    def self.plan(kind, stack_bytes, promoted)
      old = State.get(State::OLD_BYTES)
      if kind == MINOR
        State.add(State::MINOR_COUNT, 1)
        State.add(State::MINORS_LEFT, -1)
        State.set(State::ALLOWANCE, allowance(promoted))
      else
        State.add(State::FULL_COUNT, 1)
        State.set(State::OLD_LIMIT, old + Risc.shift_right(old, 1) + OLD_SLACK)
        extra = State.get(State::STRESS) == 0 ? Risc.word(0) : Risc.shift_right(old, STRESS_SHIFT)
        State.set(State::MINORS_LEFT, extra + MINORS_PER_FULL)
      end
      nursery = Risc.shift_right(old, 3) + (stack_bytes << 1) + State.get(State::ALLOWANCE) + SMALLEST_NURSERY
      State.set(State::YOUNG_LIMIT, nursery)
      State.set(State::YOUNG_BYTES, 0)
      accumulate(State::EARLIER_OBJECTS, Risc.to_double(State.get(State::YOUNG_OBJECTS)))
      State.set(State::YOUNG_OBJECTS, 0)

      needed = nursery + Risc.shift_right(old, 1) + OLD_SLACK
      Pages.trim(needed) if Risc.below?(needed, Risc.shift_right(State.get(State::IDLE_BYTES), 1))
      Reserve.keep
    end
  end
end
