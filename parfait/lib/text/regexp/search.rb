# frozen_string_literal: true

module Parfait
  module Pattern
    # Runs a Program. `\A` matches at the byte offset `start`, before which nothing is seen, and `\G` at `origin`.
    module Search
      FIRST_STACK_BYTES = 4096
      KEPT_STACK_BYTES = 1 << 20
      LEAST_FUEL = 2000
      MOST_FUEL = (1 << 30) - 1
      # Up to here, the fuel for a text is at most MOST_FUEL.
      METERED_BYTES = 1 << 21

      # One stack serves all programs, since a match runs no code of the user's.
      @stack = Bytes.make(0)

      # A large stack is held weakly between matches, so it lasts until the next collection.
      def self.grow_stack
        wanted = (Risc.capacity(@stack) * 4) + FIRST_STACK_BYTES
        spare = @spare&._target
        @stack = spare && Risc.capacity(spare) >= wanted ? spare : SharedBytes.room_for(wanted)
      end

      def self.drop_large_stack
        return if Risc.capacity(@stack) <= KEPT_STACK_BYTES

        @spare = Weak.to(@stack)
        @stack = SharedBytes.empty
      end

      # Whether there is a match that starts at `at` or, if `searching`, after it.
      signature %i[value value value value value value value], :value, inline: true
      def self.matches?(regexp, program, text, start, origin, at, searching)
        needed = program._needed_text
        return false if searching && needed && !text._find_bytes(needed, at)

        timeout = regexp._time_limit || Regexp.timeout
        outcome = attempt(program, text, start, origin, at, searching, timeout && :timed)
        return true if Risc.same?(outcome, Matcher::MATCHED)
        return false if Risc.same?(outcome, Matcher::FAILED)

        Risc.cold
        program._persist(outcome, text, start, origin, at, searching, timeout)
      end

      # The pace is :timed for at most one slice of fuel, :tireless for all there is, or nil for what the text earns.
      signature %i[value value value value value value value], :value, inline: true
      def self.attempt(program, text, start, origin, at, searching, pace)
        room = Risc.untag(Risc.capacity(@stack)) - Risc.untag(program._stack_reserve)
        return Matcher::OUT_OF_STACK if room <= 0

        registers = Risc.address(program._register_file)
        group = registers + (Risc.untag(program._group_total) << (Risc::WORD_SHIFT + 1))
        while (group -= 2 * Risc::WORD_BYTES) != registers
          Risc.poke_word(group, Matcher::GROUPS + Risc::WORD_BYTES, 0)
        end
        base = Risc.address(text._bytes)
        Risc.poke_word(registers, Matcher::TEXT_START, base + Risc.untag(start))
        Risc.poke_word(registers, Matcher::SEARCH_START, base + Risc.untag(origin))
        Risc.poke_word(registers, Matcher::STACK_START, Risc.address(@stack))
        Risc.poke_word(registers, Matcher::STACK_LIMIT, Risc.address(@stack) + room)
        left = Risc.untag(text._bytesize) - Risc.untag(at)
        fuel = (left * Risc.untag(program._fuel_per_byte)) + LEAST_FUEL
        fuel = MOST_FUEL if left > METERED_BYTES || Risc.same?(pace, :tireless)
        fuel = Program::SLICE if pace && fuel > Program::SLICE && Risc.same?(pace, :timed)
        code = Risc.address(program._instructions)
        entry = code + Risc.untag(searching ? program._search_offset : program._match_offset)
        first = base + Risc.untag(at)
        native = program._native_code
        return Risc.tag(Matcher.run(program, code, entry, first, first + left, registers, fuel)) unless native

        outcome = Risc.call_code(Risc.bits(native), program, Risc.from_bits(code), Risc.from_bits(entry),
                                 Risc.from_bits(first), Risc.from_bits(first + left), Risc.from_bits(registers),
                                 Risc.from_bits(fuel))
        Risc.tag(Risc.bits(outcome))
      end

      # The last offset before `at` whose byte could begin a match, or zero.
      def self.earlier_start(program, text, at)
        seek = ByteRuns.at(program._instructions, program._search_offset)
        index = Risc.untag(at) - 1
        return Risc.tag(index) if Risc.same?(program._search_offset, program._match_offset)

        operand = seek + Risc.peek_word(seek, Matcher::FIRST)
        if Risc.peek_word(seek) == Op::SEEK
          index -= 1 while index > 0 && Risc.peek_u8(operand + Risc.load_u8(text._bytes, index)) == 0
        elsif Risc.peek_word(seek, Matcher::THIRD) == 0
          index -= 1 while index > 0 && Risc.load_u8(text._bytes, index) != Risc.peek_u8(operand)
        end
        Risc.tag(index)
      end

      # Where each group of the last match starts and ends, as words that are one more than byte offsets, or zero.
      signature %i[value value], :value, inline: true
      def self.offsets(program, text)
        size = Risc.untag(program._group_total) << (Risc::WORD_SHIFT + 1)
        result = Texts.blank(size)
        to = Risc.address(result)
        groups = Risc.address(program._register_file) + Matcher::GROUPS
        base = Risc.address(text._bytes) - 1
        while size > 0
          size -= 2 * Risc::WORD_BYTES
          start = Risc.peek_word(groups + size)
          stop = Risc.peek_word(groups + size, Risc::WORD_BYTES)
          stop = base if stop == 0
          # `\K` in a look-ahead can put the start past the end.
          start = stop if stop == base || Risc.below?(stop, start)
          Risc.poke_word(to + size, 0, start - base)
          Risc.poke_word(to + size, Risc::WORD_BYTES, stop - base)
        end
        result
      end
    end
  end
end
