# frozen_string_literal: true

module Parfait
  module Pattern
    # A pattern's instructions for text in one encoding.
    #
    # A match first gets fuel in proportion to the text. If that runs out, it starts again with the *patient* form of
    # the program, which remembers its failures if the pattern allows, and looks at the clock.
    class Program
      # How much work the patient form does between looks at the clock.
      SLICE = 1_000_000
      MOST_FUEL_PER_BYTE = 500

      # native_code is the address of the machine code that the compiler has made of the instructions, or nil.
      slots :program_pattern, :program_encoding, :instructions, :native_code, :register_file, :search_offset,
            :match_offset, :needed_text, :stack_reserve, :fuel_per_byte, :point_count, :group_total, :can_remember,
            :is_patient, :patient_form, :deadline

      def initialize(pattern, parser, encoding, patient)
        @program_pattern = pattern
        @program_encoding = encoding
        @group_total = parser._groups.size
        @can_remember = parser.rememberable?
        @is_patient = patient
        compiler = Compiler.new(parser, !Codec.single_byte?(encoding), patient && @can_remember)
        @instructions = compiler.code
        @register_file = Bytes.make(compiler._register_bytes)
        @search_offset = compiler._search_entry
        @match_offset = compiler._match_entry
        @needed_text = compiler.required_text
        # An instruction pushes no more entries than it has words, but for a call or return.
        @stack_reserve = (compiler._assembler.offset + (compiler._register_bytes * 2)) * 3
        @fuel_per_byte = [compiler._choice_count + 4, MOST_FUEL_PER_BYTE].min
        @point_count = compiler._memo_points
      end

      def self.clock = Process.clock_gettime(Process::CLOCK_MONOTONIC)

      # Goes on after a first attempt that has not settled whether there is a match.
      def _persist(outcome, text, start, origin, at, searching, timeout)
        @deadline = timeout && (Program.clock + timeout)
        # Where the patient form could only go on for ever too, this one is quicker.
        pace = timeout ? :timed : (:tireless unless @can_remember)
        again = pace == :tireless || outcome == Matcher::OUT_OF_STACK
        outcome = attempt(text, start, origin, at, searching, pace) if again
        outcome = attempt_patiently(text, start, origin, at, searching) if outcome == Matcher::TOO_SLOW
        outcome == Matcher::MATCHED
      ensure
        Search.drop_large_stack
      end

      def attempt(text, start, origin, at, searching, pace)
        while true
          outcome = Search.attempt(self, text, start, origin, at, searching, pace)
          return outcome unless outcome == Matcher::OUT_OF_STACK

          Search.grow_stack
        end
      end

      # The memo is paid for by the work that the quick form has already wasted.
      def attempt_patiently(text, start, origin, at, searching)
        @patient_form ||= @program_pattern._program_in(@program_encoding, true)
        @patient_form._deadline = @deadline
        memo = Bytes.make(((text._bytesize + 1) * @patient_form._point_count / 4) + 1)
        @patient_form._use_memo(memo)
        outcome = @patient_form.attempt(text, start, origin, at, searching, :timed)
        # The registers have only the memo's address, which would not have kept it alive.
        @patient_form._use_memo(memo)
        groups = @group_total * 2 * Risc::WORD_BYTES
        Bytes.copy(@register_file, Matcher::GROUPS, @patient_form._register_file, Matcher::GROUPS, groups)
        outcome
      end

      def _use_memo(memo)
        Risc.poke_word(Risc.address(@register_file), Matcher::MEMO, Risc.address(memo))
        Risc.poke_word(Risc.address(@register_file), Matcher::MEMO_POINTS, Risc.untag(@point_count))
      end

      # The matcher asks when it has used up its fuel. Zero stops it.
      def _more_fuel
        return 0 unless @is_patient
        raise Regexp::TimeoutError, "regexp match timeout" if @deadline && Program.clock > @deadline

        SLICE
      end

      def _same_but_for_case?(first, second)
        encoding = Codec.single_byte?(@program_encoding) ? @program_encoding : Codec::UTF_8
        second._relabel(encoding)._valid? && first._relabel(encoding).casecmp?(second)
      end
    end
  end
end
