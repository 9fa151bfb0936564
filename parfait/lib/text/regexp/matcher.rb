# frozen_string_literal: true

module Parfait
  module Pattern
    # A backtracking machine over raw words. Positions are addresses in the text, and zero is "unset".
    #
    # Each entry of its stack is three words, and the low bits of the first say what it is. A register that changes
    # leaves its old value there, so failing restores it. The stack is checked only by jumps, calls and returns: the
    # caller leaves room beyond its limit for any run of instructions between them. `compiler/src/regexps/matcher`
    # turns the instructions of a literal into code that does the same, with the same stack, registers and helpers.
    module Matcher
      WORD = Risc::WORD_BYTES
      FIRST = WORD
      SECOND = 2 * WORD
      THIRD = 3 * WORD
      FOURTH = 4 * WORD
      FIFTH = 5 * WORD
      ENTRY = 3 * WORD

      CHOICE = 0 # instruction, position
      RESTORE = 1 # the address of a register, its old value
      GIVE_BACK = 2 # a RUN or WIDE_RUN, its position, the lowest that it may give back to
      NOTE = 3 # with a number in the first word, a point of the memo at a position; without, data of a call

      # The registers that the caller fills. The groups' follow them, and then the scratch ones.
      TEXT_START = 0
      SEARCH_START = WORD
      STACK_START = 2 * WORD
      STACK_LIMIT = 3 * WORD
      MEMO = 4 * WORD
      MEMO_POINTS = 5 * WORD
      FRAME = 6 * WORD
      GROUPS = 7 * WORD

      FAILED = 0
      MATCHED = 1
      OUT_OF_STACK = 2
      TOO_SLOW = 3

      # What the memo knows of a point at a position.
      FAILS = 1
      GETS_THROUGH = 2

      signature %i[word word word word], :word, inline: true
      def self.push(top, first, second, third)
        Risc.poke_word(top, 0, first)
        Risc.poke_word(top, FIRST, second)
        Risc.poke_word(top, SECOND, third)
        top + ENTRY
      end

      signature %i[word word word], :word, inline: true
      def self.assign(top, register, value)
        Risc.poke_word(top, 0, register + RESTORE)
        Risc.poke_word(top, FIRST, Risc.peek_word(register))
        Risc.poke_word(register, 0, value)
        top + ENTRY
      end

      # The program's first instruction is GIVE_UP. It is asked for more fuel whenever the work done has used it up.
      signature %i[value word word word word word word], :word, inline: false
      def self.run(program, code, pc, at, stop, registers, fuel)
        top = push(Risc.peek_word(registers, STACK_START), code, at, at)
        while true
          op = Risc.peek_word(pc)
          first = Risc.peek_word(pc, FIRST)
          # An instruction that succeeds goes on with `next`. One that fails falls through to the backtracking below.
          if op <= Op::KEEP
            if op == Op::BYTE
              if at != stop && Risc.peek_u8(at) == first
                at += 1
                pc += SECOND
                next
              end
            elsif op == Op::KEEP
              Risc.poke_word(registers + first, 0, at)
              pc += SECOND
              next
            elsif op == Op::SET
              if at != stop && Risc.peek_u8(pc + first + Risc.peek_u8(at)) != 0
                at += 1
                pc += SECOND
                next
              end
            else
              table = pc + first
              floor = at + Risc.peek_word(pc, SECOND)
              limit = stop
              limit = at + Risc.peek_word(pc, THIRD) if Risc.below?(Risc.peek_word(pc, THIRD), stop - at)
              at += 1 while at != limit && Risc.peek_u8(table + Risc.peek_u8(at)) != 0
              if at - floor >= 0
                fuel -= at - floor
                top = push(top, pc + GIVE_BACK, at, floor) if at != floor && Risc.peek_word(pc, FOURTH) != 0
                pc += 6 * WORD
                next
              end
            end
          elsif op <= Op::MATCH
            if op <= Op::BRANCH
              guard = Risc.peek_word(pc, SECOND)
              if guard != 0 && at != stop && Risc.peek_u8(pc + guard + Risc.peek_u8(at)) == 0
                pc += first
              else
                top = push(top, pc + first, at, at) if op == Op::SPLIT || at == stop
                pc += THIRD
              end
              next
            elsif op == Op::JUMP
              return Risc.word(OUT_OF_STACK) if Risc.below?(Risc.peek_word(registers, STACK_LIMIT), top)
              return Risc.word(TOO_SLOW) if (fuel -= 1) < 0 && (fuel = refuel(program)) == 0

              pc += first
              next
            elsif op == Op::TEXT
              count = Risc.peek_word(pc, SECOND)
              if stop - at >= count
                table = pc + first
                limit = at + count
                while at != limit && Risc.peek_u8(at) == Risc.peek_u8(table)
                  at += 1
                  table += 1
                end
                pc += THIRD
                next if at == limit
              end
            else
              Risc.poke_word(registers, GROUPS + WORD, at)
              return Risc.word(MATCHED)
            end
          elsif op <= Op::GIVE_UP
            return Risc.word(FAILED) if op == Op::GIVE_UP

            if op == Op::ADVANCE
              at += 1 while first != 0 && at != stop && Risc.peek_u8(pc + first + Risc.peek_u8(at)) != 0
              return Risc.word(FAILED) if at == stop

              at += 1
              pc += SECOND
              first = Risc.peek_word(pc, FIRST)
            end
            table = pc + first
            if Risc.peek_word(pc) == Op::SEEK
              at += 1 while at != stop && Risc.peek_u8(table + Risc.peek_u8(at)) == 0
            else
              at = seek_text(pc, at, stop, registers)
              return Risc.word(FAILED) if at == 0
            end
            top = push(top, pc - SECOND, at, at)
            pc += FOURTH
            next
          elsif op <= Op::ANCHOR
            if op == Op::ANCHOR
              pc += SECOND
              next if anchored?(first, at, stop, registers)
            elsif op == Op::BOUNDARY
              count = Risc.word(0)
              count = 1 if at != stop && member_width(pc, at, Risc.word(SECOND)) != 0
              if at != Risc.peek_word(registers, TEXT_START)
                floor = at - 1
                floor = retreat(at, Risc.word(0), Risc.word(1), Risc.word(1)) if Risc.peek_word(pc, SECOND) != 0
                count ^= 1 if member_width(pc, floor, Risc.word(SECOND)) != 0
              end
              if count == Risc.peek_word(pc, THIRD)
                pc += FOURTH
                next
              end
            elsif op == Op::WIDE_SET
              if at != stop
                count = member_width(pc, at, Risc.word(SECOND))
                at += count
                pc += THIRD
                next if count != 0
              end
            else
              floor = at
              count = Risc.word(0)
              while at != stop && count != Risc.peek_word(pc, THIRD)
                limit = member_width(pc, at, Risc.word(FIFTH))
                break if limit == 0

                at += limit
                count += 1
                floor = at if count == Risc.peek_word(pc, SECOND)
              end
              if count >= Risc.peek_word(pc, SECOND)
                fuel -= count
                top = push(top, pc + GIVE_BACK, at, floor) if at != floor && Risc.peek_word(pc, FOURTH) != 0
                pc += 6 * WORD
                next
              end
            end
          elsif op == Op::SAVE
            top = assign(top, registers + first, at)
            pc += SECOND
            next
          elsif op == Op::MARK
            top = assign(top, registers + first, top + ENTRY)
            pc += SECOND
            next
          elsif op == Op::CUT
            top = cut(Risc.peek_word(registers + first), top, registers)
            pc += SECOND
            next
          elsif op == Op::REWIND
            at = Risc.peek_word(registers + first)
            pc += SECOND
            next
          elsif op == Op::RETREAT
            at = retreat(at, Risc.peek_word(registers, TEXT_START), first, Risc.peek_word(pc, SECOND))
            pc += THIRD
            next if at != 0
          elsif op == Op::JUMP_IF_HERE
            first = THIRD if Risc.peek_word(registers + Risc.peek_word(pc, SECOND)) != at
            pc += first
            next
          elsif op == Op::JUMP_UNLESS_BELOW
            count = Risc.peek_word(registers + Risc.peek_word(pc, SECOND))
            first = FOURTH if Risc.below?(count, Risc.peek_word(pc, THIRD))
            pc += first
            next
          elsif op == Op::ASSIGN
            count = Risc.peek_word(pc, THIRD)
            count += Risc.peek_word(registers + Risc.peek_word(pc, SECOND)) if Risc.peek_word(pc, SECOND) != 0
            top = assign(top, registers + first, count)
            pc += FOURTH
            next
          elsif op == Op::REMEMBER
            count = recall(registers, first, at)
            if count != FAILS
              if count == GETS_THROUGH && Risc.peek_word(pc, SECOND) != 0
                pc += Risc.peek_word(pc, SECOND)
              else
                top = push(top, ((first + 1) << 2) + NOTE, at, at)
                pc += THIRD
              end
              next
            end
          elsif op == Op::REPEAT_GROUP
            at = repeat_group(program, registers + first, at, stop, Risc.peek_word(pc, SECOND))
            pc += THIRD
            next if at != 0
          elsif op == Op::CALL || op == Op::RETURN
            return Risc.word(OUT_OF_STACK) if Risc.below?(Risc.peek_word(registers, STACK_LIMIT), top)

            if op == Op::CALL
              top = enter(pc, top, registers)
              pc += first
            else
              floor = Risc.peek_word(registers, FRAME)
              top = leave(pc, top, registers)
              pc = Risc.peek_word(floor, FIRST)
            end
            next
          elsif op != Op::FAIL
            limit = Risc.peek_word(registers + first)
            pc += SECOND
            if limit == 0 || Risc.below?(at, limit)
              Risc.poke_word(registers + first, 0, at) if op == Op::LOWER
              next
            end
          end

          return Risc.word(TOO_SLOW) if (fuel -= 1) < 0 && (fuel = refuel(program)) == 0

          while true
            top -= ENTRY
            pc = Risc.peek_word(top)
            at = Risc.peek_word(top, FIRST)
            kind = pc & 3
            break if kind == CHOICE

            if kind == RESTORE
              Risc.poke_word(pc - RESTORE, 0, at)
            elsif kind == GIVE_BACK
              pc -= GIVE_BACK
              table = pc + Risc.peek_word(pc, FOURTH)
              floor = Risc.peek_word(top, SECOND)
              at -= 1
              at -= 1 while at != floor && Risc.peek_u8(table + Risc.peek_u8(at)) == 0
              next if Risc.peek_u8(table + Risc.peek_u8(at)) == 0

              if at != floor
                Risc.poke_word(top, FIRST, at)
                top += ENTRY
              end
              pc += 6 * WORD
              break
            elsif pc != NOTE
              note(registers, (pc >> 2) - 1, at, Risc.word(FAILS))
            end
          end
        end
      end

      signature %i[value], :word, inline: true
      def self.refuel(program)
        Risc.cold
        Risc.untag(program._more_fuel)
      end

      # The width of the character at a position if it is in an instruction's set, and zero if not.
      signature %i[word word word], :word, inline: true
      def self.member_width(pc, at, members_operand)
        answer = Risc.peek_u8(pc + Risc.peek_word(pc, FIRST) + Risc.peek_u8(at))
        return answer if answer != Op::PARTLY

        wide_member_width(pc + Risc.peek_word(pc + members_operand), at)
      end

      signature %i[word word], :word, inline: false
      def self.wide_member_width(members, at)
        width = Utf8.lead_width(Risc.peek_u8(at))
        code = Utf8.decode(at, width)
        low = Risc.word(0)
        high = Risc.peek_word(members)
        while low < high
          middle = (low + high) >> 1
          if Risc.peek_word(members + (middle << Risc::WORD_SHIFT), WORD) <= code
            low = middle + 1
          else
            high = middle
          end
        end
        width & -(low & 1)
      end

      signature %i[word word word word], :value, inline: true
      def self.anchored?(kind, at, stop, registers)
        return at == Risc.peek_word(registers, TEXT_START) if kind == Op::TEXT_START
        return at == Risc.peek_word(registers, SEARCH_START) if kind == Op::SEARCH_START
        if kind == Op::LINE_START
          return at == Risc.peek_word(registers, TEXT_START) || (at != stop && Risc.peek_u8(at - 1) == 10)
        end
        return true if at == stop

        kind != Op::TEXT_END && Risc.peek_u8(at) == 10 && (kind == Op::LINE_END || at + 1 == stop)
      end

      # The next position at the right distance from the instruction's text, or zero.
      signature %i[word word word word], :word, inline: false
      def self.seek_text(pc, at, stop, registers)
        distance = Risc.peek_word(pc, THIRD)
        from = Risc.peek_word(registers, TEXT_START)
        from = at - distance if at - from > distance
        found = ByteRuns.find_inline(from, stop - from, pc + Risc.peek_word(pc, FIRST), Risc.peek_word(pc, SECOND))
        return Risc.word(0) if found < 0

        from + found + distance
      end

      signature %i[word word word word], :word, inline: true
      def self.retreat(at, start, count, utf8)
        while count > 0
          return Risc.word(0) if at == start

          at -= 1
          count -= 1 if utf8 == 0 || (Risc.peek_u8(at) & 0xc0) != 0x80
        end
        at
      end

      # Keeps only the old values of registers above a height, and answers the new top.
      signature %i[word word word], :word, inline: false
      def self.cut(kept, top, registers)
        entry = kept
        while entry != top
          first = Risc.peek_word(entry)
          if (first & 3) == RESTORE
            kept = push(kept, first, Risc.peek_word(entry, FIRST), first)
          elsif (first & 3) == NOTE && first != NOTE
            note(registers, (first >> 2) - 1, Risc.peek_word(entry, FIRST), Risc.word(GETS_THROUGH))
          end
          entry += ENTRY
        end
        kept
      end

      # The memo has two bits for each point at each position.
      signature %i[word word word], :word, inline: true
      def self.memo_index(registers, point, at)
        ((at - Risc.peek_word(registers, TEXT_START)) * Risc.peek_word(registers, MEMO_POINTS)) + point
      end

      signature %i[word word word], :word, inline: true
      def self.recall(registers, point, at)
        index = memo_index(registers, point, at)
        (Risc.peek_u8(Risc.peek_word(registers, MEMO) + Risc.shift_right(index, 2)) >> ((index & 3) << 1)) & 3
      end

      signature %i[word word word word], :value, inline: false
      def self.note(registers, point, at, fact)
        index = memo_index(registers, point, at)
        cell = Risc.peek_word(registers, MEMO) + Risc.shift_right(index, 2)
        Risc.poke_u8(cell, 0, Risc.peek_u8(cell) | (fact << ((index & 3) << 1)))
        nil
      end

      # Where the text of a group ends if it comes again here, or zero.
      signature %i[value word word word word], :word, inline: false
      def self.repeat_group(program, group, at, stop, caseless)
        from = Risc.peek_word(group)
        return Risc.word(0) if from == 0 || Risc.peek_word(group, WORD) == 0

        length = Risc.peek_word(group, WORD) - from
        return Risc.word(0) if length > stop - at
        return at + length if ByteRuns.order(from, at, length) == 0
        return Risc.word(0) if caseless == 0 || !program._same_but_for_case?(copy(from, length), copy(at, length))

        at + length
      end

      signature %i[word word], :value, inline: false
      def self.copy(from, length)
        bytes = Bytes.make(Risc.tag(length))
        ByteRuns.move(Risc.address(bytes), from, length)
        String._from_bytes(bytes, Risc.tag(length), Codec::BINARY)
      end

      # A frame is a note of where to return and of the frame before it, then one for each scratch register.
      signature %i[word word word], :word, inline: false
      def self.enter(pc, top, registers)
        frame = top
        top = push(top, Risc.word(NOTE), pc + FOURTH, Risc.peek_word(registers, FRAME))
        register = Risc.peek_word(pc, SECOND)
        while register != Risc.peek_word(pc, THIRD)
          top = push(top, Risc.word(NOTE), Risc.peek_word(registers + register), register)
          register += WORD
        end
        assign(top, registers + FRAME, frame)
      end

      signature %i[word word word], :word, inline: false
      def self.leave(pc, top, registers)
        entry = Risc.peek_word(registers, FRAME)
        top = assign(top, registers + FRAME, Risc.peek_word(entry, SECOND))
        register = Risc.peek_word(pc, FIRST)
        while register != Risc.peek_word(pc, SECOND)
          entry += ENTRY
          top = assign(top, registers + register, Risc.peek_word(entry, FIRST))
          register += WORD
        end
        top
      end
    end
  end
end
