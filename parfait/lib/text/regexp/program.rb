# frozen_string_literal: true

module Parfait
  module Pattern
    # A pattern compiled for text in one encoding, and the running of it. After a match, `offsets` reads the groups.
    class Program
      FIRST_STACK_BYTES = 4096
      KEPT_STACK_BYTES = 1 << 20
      # How much work is done between looks at the clock.
      SLICE = 1_000_000

      slots :program_parser, :program_encoding, :instructions, :register_file, :search_offset, :match_offset,
            :needed_text, :stack_reserve, :fuel_per_byte, :point_count, :remembering, :fuel_left, :deadline, :memo_bits,
            :text_left, :group_total

      # One stack serves all programs, since a match runs no code of the user's.
      def self.stack = @stack ||= Bytes.make(FIRST_STACK_BYTES)
      def self.drop_large_stack = (@stack = nil if Risc.capacity(@stack) > KEPT_STACK_BYTES)
      def self.grow_stack = @stack = SharedBytes.room_for(Risc.capacity(@stack) * 4)

      def initialize(parser, encoding, remembers)
        @program_parser = parser
        @program_encoding = encoding
        @group_total = parser._groups.size
        compiler = Compiler.new(parser, !Codec.single_byte?(encoding), remembers)
        @instructions = compiler.code
        @register_file = Bytes.make(compiler._register_bytes)
        @search_offset = compiler._search_entry
        @match_offset = compiler._match_entry
        @needed_text = compiler.required_text
        # An instruction pushes no more entries than it has words, but for a call or return.
        @stack_reserve = (compiler._assembler.offset + (compiler._register_bytes * 2)) * 3
        @fuel_per_byte = compiler._choice_count + 4
        @point_count = compiler._memo_points
      end

      # Whether there is a match that starts at a byte offset or, if `searching`, after it. `\A` matches at `start`, and
      # `\G` at `origin`.
      def matches?(text, start, origin, at, searching, timeout)
        return false if searching && @needed_text && !text._find_bytes(@needed_text, at)

        @deadline = timeout && (Program.clock + timeout)
        @fuel_left = nil
        @text_left = text._bytesize - at
        outcome = attempt(text, start, origin, at, searching, nil)
        outcome = attempt_remembering(text, start, origin, at, searching) if outcome == Matcher::TOO_SLOW
        Program.drop_large_stack
        outcome == Matcher::MATCHED
      end

      def self.clock = Process.clock_gettime(Process::CLOCK_MONOTONIC)

      def attempt(text, start, origin, at, searching, memo)
        while true
          stack = Program.stack
          room = Risc.capacity(stack) - @stack_reserve
          outcome = room > 0 ? run(text, start, origin, at, searching, memo, stack, room) : Matcher::OUT_OF_STACK
          return outcome unless outcome == Matcher::OUT_OF_STACK

          Program.grow_stack
        end
      end

      def run(text, start, origin, at, searching, memo, stack, room)
        registers = Risc.address(@register_file)
        offset = Risc.untag(Risc.capacity(@register_file))
        while offset > Matcher::FRAME
          offset -= Risc::WORD_BYTES
          Risc.poke_word(registers + offset, 0, 0)
        end
        base = Risc.address(text._bytes)
        Risc.poke_word(registers, Matcher::TEXT_START, base + Risc.untag(start))
        Risc.poke_word(registers, Matcher::SEARCH_START, base + Risc.untag(origin))
        Risc.poke_word(registers, Matcher::STACK_START, Risc.address(stack))
        Risc.poke_word(registers, Matcher::STACK_LIMIT, Risc.address(stack) + Risc.untag(room))
        Risc.poke_word(registers, Matcher::MEMO, Risc.address(memo)) if memo
        Risc.poke_word(registers, Matcher::MEMO_POINTS, Risc.untag(@point_count))
        code = Risc.address(@instructions)
        entry = code + Risc.untag(searching ? @search_offset : @match_offset)
        stop = base + Risc.untag(text._bytesize)
        Risc.tag(Matcher.run(self, code, entry, base + Risc.untag(at), stop, registers, Risc.word(2000)))
      end

      # The memo is paid for by the work that the quick form has already wasted.
      def attempt_remembering(text, start, origin, at, searching)
        @remembering ||= Program.new(@program_parser, @program_encoding, true)
        outcome = @remembering.attempt_with_memo(text, start, origin, at, searching, @deadline)
        groups = @group_total * 2 * Risc::WORD_BYTES
        Bytes.copy(@register_file, Matcher::GROUPS, @remembering._register_file, Matcher::GROUPS, groups)
        outcome
      end

      def attempt_with_memo(text, start, origin, at, searching, deadline)
        @deadline = deadline
        @fuel_left = false
        @memo_bits = SharedBytes.room_for(((text._bytesize + 1) * @point_count / 4) + 1)
        attempt(text, start, origin, at, searching, @memo_bits)
      ensure
        @memo_bits = nil
      end

      # The matcher asks when it has used up its fuel. Zero stops it, so that the remembering form can take over.
      def more_fuel
        raise Regexp::TimeoutError, "regexp match timeout" if @deadline && Program.clock > @deadline

        @fuel_left = Compiler.rememberable?(@program_parser.tree) && (@text_left * @fuel_per_byte) if @fuel_left.nil?
        return SLICE unless @fuel_left

        given = @fuel_left < SLICE ? @fuel_left : SLICE
        @fuel_left -= given
        given
      end

      def same_but_for_case?(first, second)
        encoding = Codec.single_byte?(@program_encoding) ? @program_encoding : Codec::UTF_8
        second._relabel(encoding)._valid? && first._relabel(encoding).casecmp?(second)
      end

      # Where each group of the last match starts and ends, as words that are one more than byte offsets, or zero.
      def offsets(text)
        count = Risc.untag(@group_total) << 1
        result = Bytes.make(Risc.tag(count << Risc::WORD_SHIFT))
        groups = Risc.address(@register_file) + Matcher::GROUPS
        base = Risc.address(text._bytes) - 1
        while count > 0
          count -= 2
          stop = Risc.peek_word(groups + (count << Risc::WORD_SHIFT), Risc::WORD_BYTES)
          next if stop == 0

          start = Risc.peek_word(groups + (count << Risc::WORD_SHIFT))
          # `\K` in a look-ahead can put the start past the end.
          start = stop if Risc.below?(stop, start)
          Risc.store_word(result, count, start - base)
          Risc.store_word(result, count + 1, stop - base)
        end
        result
      end
    end
  end
end
