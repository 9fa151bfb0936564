# frozen_string_literal: true

module Parfait
  module Pattern
    # Turns a tree into the matcher's instructions.
    #
    # Each node is compiled knowing the mask of what can follow it, so that hopeless choices are never pushed. A program
    # that `remembers` is the slower form for patterns that turn out to backtrack badly: it notes each choice that has
    # failed at a position and never tries it there again, which makes matching linear.
    class Compiler
      # way_through is where to go from a point that is known to reach the end of its look-ahead or atomic group.
      slots :parsed, :assembler, :for_utf8, :remembers, :first_scratch, :register_bytes, :subroutines, :memo_points,
            :way_through, :enclosures, :counter_depth, :choice_count, :search_entry, :match_entry, :registers_end,
            :refers_back, :rememberable, :sure_groups, :open_rounds

      def initialize(parser, utf8, remembers)
        @parsed = parser
        @assembler = Assembler.new(utf8)
        @for_utf8 = utf8
        @remembers = remembers
        @first_scratch = @register_bytes = group_register(parser._groups.size)
        @subroutines = {}
        @memo_points = @enclosures = @counter_depth = @choice_count = @way_through = 0
        @registers_end = []
        @open_rounds = []
        @refers_back = parser._refers_back
        @rememberable = parser.rememberable?
        @sure_groups = sure_groups(parser.tree, [])
      end

      # The groups that every match passes a fixed number of times. What they held before is never wanted again.
      def sure_groups(tree, found)
        found._push(tree) if Group === tree && !@parsed._referred_numbers.include?(tree._group_number)
        fixed = Repeat === tree ? tree._fewest == tree._most : Sequence === tree || Group === tree || Atomic === tree
        tree.parts.each { |part| sure_groups(part, found) } if fixed
        found
      end

      def group_register(number) = Matcher::GROUPS + (number * 2 * Risc::WORD_BYTES)
      def scratch_register = (@register_bytes += Risc::WORD_BYTES) - Risc::WORD_BYTES

      def emit(op, first = nil, second = nil, third = nil, fourth = nil, fifth = nil)
        @assembler._emit(op, first, second, third, fourth, fifth)
      end

      def code
        tree = @parsed.tree
        emit(Op::GIVE_UP)
        @search_entry = seek(tree._inner)
        @match_entry = @assembler.offset
        emit(Op::KEEP, group_register(0))
        node(tree, ANYTHING)
        emit(Op::MATCH)
        @parsed._groups.each { |group| subroutine(group) if group._called }
        @registers_end.each { |index| @assembler._program_words[index] = @register_bytes }
        @assembler.finish
      end

      # The instructions that find where a match may start. Answers their offset.
      def seek(tree)
        first = first_node(tree)
        anchored = Anchor === first && (first._anchor_kind == :text_start || first._anchor_kind == :search_start)
        return @assembler.offset if anchored

        emit(Op::ADVANCE, passed_over(first))
        start = @assembler.offset
        behind = Lookaround === first && first._behind && !first._inverted && Sequence === first._inner
        text = behind ? first._inner.parts.last : first
        if Text === text
          bytes = bytes_of(text)
          emit(Op::SEEK_TEXT, @assembler.data(bytes), bytes._bytesize, behind ? bytes._bytesize : 0)
        else
          emit(Op::SEEK, @assembler.table_for_mask(tree.leading(ANYTHING)), 0, 0)
        end
        start
      end

      # If a match that starts with an endless run fails, so would one that starts later in the same run.
      def passed_over(first)
        set = @rememberable && Repeat === first && first._greedy && !first._most && repeated_set(first)
        (set && byte_table(set)) || 0
      end

      def repeated_set(repeat)
        inner = repeat._inner
        OneOf === inner ? inner._char_set : (CharSet.of(inner._codes) if Text === inner && inner.shortest == 1)
      end

      # The table of all the bytes of a set's members, or nil if some byte is also part of another character.
      def byte_table(set)
        return @assembler.table_for_set(set) unless wide?(set)

        @assembler.table_with_high_bytes(set) if set.all_beyond_ascii?
      end

      def first_node(tree)
        case tree
        when Sequence then tree.parts.empty? ? tree : first_node(tree.parts.first)
        when Group, Atomic then first_node(tree._inner)
        else tree
        end
      end

      # The longest text that every match holds, or nil if the search looks for it anyway or it is not worth a look.
      def required_text
        return nil if @search_entry == @match_entry

        longest = longest_required(@parsed.tree, nil)
        longest && !Risc.same?(longest, first_node(@parsed.tree)) ? bytes_of(longest) : nil
      end

      def longest_required(tree, best)
        return best && best._codes._size >= tree._codes._size ? best : tree if Text === tree

        sure = Sequence === tree || Group === tree || Atomic === tree || (Repeat === tree && tree._fewest > 0)
        tree.parts.each { |part| best = longest_required(part, best) } if sure
        best
      end

      def bytes_of(text)
        bytes = String._buffer(text._codes.size, Codec::BINARY)
        text._codes.each { |code| @for_utf8 ? bytes._append_utf8(code) : bytes._append_byte(code) }
        bytes
      end

      def node(tree, follow)
        case tree
        when Text then text(bytes_of(tree))
        when OneOf then one_of(tree._char_set)
        when Sequence then sequence(tree.parts, follow)
        when Alternation then alternatives(tree.parts, follow) { |branch| node(branch, follow) }
        when Repeat then repeat(tree, follow)
        when Group then tree._called ? call(tree) : group(tree, follow)
        when Anchor then anchor(tree)
        when Atomic then atomic(tree._inner)
        when Lookaround then lookaround(tree)
        when Retreat then emit(Op::RETREAT, tree._distance, @for_utf8 ? 1 : 0)
        when BackReference then back_reference(tree)
        when Conditional then conditional(tree, follow)
        when Call then call(tree._callee)
        else absence(tree._inner)
        end
      end

      def text(bytes)
        bytes._bytesize == 1 ? emit(Op::BYTE, bytes._byte(0)) : emit(Op::TEXT, @assembler.data(bytes), bytes._bytesize)
      end

      def wide?(set) = @for_utf8 && set.beyond_ascii?

      def one_of(set)
        table = @assembler.table_for_set(set)
        wide?(set) ? emit(Op::WIDE_SET, table, @assembler.members(set)) : emit(Op::SET, table)
      end

      def sequence(steps, follow)
        follows = [follow]
        (steps.size - 1).downto(1) { |index| follows << steps._at(index).leading(follows.last) }
        steps.each { |step| node(step, follows.pop) }
      end

      # Goes on, and on failure tries `later`. The masks are what each of the two can start with.
      def split(later, leading, later_leading)
        @choice_count += 1
        emit(Op::REMEMBER, (@memo_points += 1) - 1, @way_through) if @remembers && @counter_depth == 0
        return emit(Op::SPLIT, later, 0) if leading == ANYTHING

        emit(leading & later_leading == 0 ? Op::BRANCH : Op::SPLIT, later, @assembler.table_for_mask(leading))
      end

      def alternatives(branches, follow)
        done = @assembler.label
        masks = branches.map { |branch| Node === branch ? branch.leading(follow) : ANYTHING }
        later_masks = [0]
        masks.drop(1).reverse_each { |mask| later_masks << (later_masks.last | mask) }
        (branches.size - 1).times do |index|
          following = @assembler.label
          split(following, masks._at(index), later_masks.pop)
          yield branches._at(index)
          emit(Op::JUMP, done)
          @assembler.bind(following)
        end
        yield branches.last
        @assembler.bind(done)
      end

      def group(tree, follow)
        return node(tree._inner, follow) if tree._group_number == 0

        start = group_register(tree._group_number)
        # A group that may be inside itself keeps its start in a register that calls save.
        opened = tree._called ? scratch_register : start
        sure = @sure_groups.include?(tree)
        note_change(start) unless @open_rounds.empty? || tree._called || sure
        save = sure && @rememberable ? Op::KEEP : Op::SAVE
        emit(save, opened)
        emit(Op::ASSIGN, start + Risc::WORD_BYTES, 0, 0) if !tree._called && @refers_back
        node(tree._inner, follow)
        emit(Op::ASSIGN, start, opened, 0) if tree._called
        emit(save, start + Risc::WORD_BYTES)
      end

      def call(group) = with_scratch_range(Op::CALL, @subroutines[group._group_number] ||= @assembler.label)

      def subroutine(tree)
        @assembler.bind(@subroutines[tree._group_number] ||= @assembler.label)
        group(tree, ANYTHING)
        with_scratch_range(Op::RETURN)
      end

      # The number of registers is known only at the end.
      def with_scratch_range(*instruction)
        emit(*instruction, @first_scratch, 0)
        @registers_end << (@assembler._program_words.size - 1)
      end

      def anchor(tree)
        case (kind = tree._anchor_kind)
        when :keep then emit(Op::SAVE, group_register(0))
        when :boundary, :no_boundary
          set = tree._word_set
          members = wide?(set) ? @assembler.members(set) : 0
          emit(Op::BOUNDARY, @assembler.table_for_set(set), members, kind == :boundary ? 1 : 0)
        else emit(Op::ANCHOR, %i[text_start search_start line_start text_end line_end last_line_end].index(kind))
        end
      end

      # Compiles a node whose choices are dropped once it has matched.
      def enclosed(inner, way_through)
        outer = @way_through
        @way_through = way_through
        @enclosures += 1
        node(inner, ANYTHING)
        @enclosures -= 1
        @way_through = outer
      end

      # A point that once got through an outermost atomic group is met again only if what followed the group failed.
      def atomic(inner)
        set = !@remembers && Repeat === inner && inner._greedy && repeated_set(inner)
        return run(inner, set, 0) if set

        mark = scratch_register
        emit(Op::MARK, mark)
        failure = @remembers && @enclosures == 0 && @counter_depth == 0 && inner.shortest > 0 ? @assembler.label : 0
        enclosed(inner, failure)
        emit(Op::CUT, mark)
        return if failure == 0

        emit(Op::JUMP, done = @assembler.label)
        @assembler.bind(failure)
        emit(Op::CUT, mark)
        emit(Op::FAIL)
        @assembler.bind(done)
      end

      # Whether a node leaves nothing on the stack.
      def straight?(tree)
        Text === tree || OneOf === tree || Retreat === tree || (Anchor === tree && tree._anchor_kind != :keep) ||
          (Sequence === tree && tree.parts.all? { |part| straight?(part) })
      end

      def glance(inner)
        emit(Op::KEEP, start = scratch_register)
        node(inner, ANYTHING)
        emit(Op::REWIND, start)
      end

      def lookaround(tree)
        return glance(tree._inner) if !tree._inverted && straight?(tree._inner)

        mark = scratch_register
        matched = @assembler.label
        unmatched = @assembler.label
        emit(Op::MARK, mark)
        tree._inverted ? emit(Op::SPLIT, unmatched, 0) : emit(Op::SAVE, start = scratch_register)
        rounds = @open_rounds
        @open_rounds = []
        enclosed(tree._inner, tree.contains? { |part| Group === part } ? 0 : matched)
        @open_rounds = rounds
        @assembler.bind(matched)
        emit(Op::CUT, mark)
        tree._inverted ? emit(Op::FAIL) : emit(Op::REWIND, start)
        @assembler.bind(unmatched)
      end

      # The last group of the name whose text comes next is taken, and no other is tried later.
      def back_reference(tree)
        several = tree._referred.size > 1
        emit(Op::MARK, mark = scratch_register) if several
        alternatives(tree._referred.reverse, ANYTHING) do |number|
          emit(Op::REPEAT_GROUP, group_register(number), tree._caseless ? 1 : 0)
        end
        emit(Op::CUT, mark) if several
      end

      def conditional(tree, follow)
        set = @assembler.label
        done = @assembler.label
        tree._tested.each { |number| emit(Op::JUMP_UNLESS_BELOW, set, group_register(number) + Risc::WORD_BYTES, 1) }
        node(tree._when_unset, follow)
        emit(Op::JUMP, done)
        @assembler.bind(set)
        node(tree._when_set, follow)
        @assembler.bind(done)
      end

      # Before each character, the inner node's first match from there lowers the end that must not be reached.
      # As in CRuby, an empty match rules out its own position only at the start, and none is sought at the very end.
      def absence(inner)
        barrier, origin, mark = Array.new(3) { scratch_register }
        not_at_end, tried, at_origin, allowed, done = Array.new(5) { @assembler.label }
        emit(Op::ASSIGN, barrier, 0, 0)
        emit(Op::SAVE, origin)
        start = @assembler.here
        emit(Op::FAIL_UNLESS_BEFORE, barrier)
        emit(Op::SPLIT, not_at_end, 0)
        emit(Op::ANCHOR, Op::TEXT_END)
        emit(Op::JUMP, done)
        @assembler.bind(not_at_end)
        emit(Op::SPLIT, tried, 0)
        emit(Op::MARK, mark)
        enclosed(inner, 0)
        emit(Op::LOWER, barrier)
        emit(Op::CUT, mark)
        emit(Op::FAIL)
        @assembler.bind(tried)
        emit(Op::JUMP_IF_HERE, at_origin, origin)
        emit(Op::JUMP, allowed)
        @assembler.bind(at_origin)
        emit(Op::FAIL_UNLESS_BEFORE, barrier)
        @assembler.bind(allowed)
        emit(Op::SPLIT, done, 0)
        one_of(CharSet.all)
        emit(Op::JUMP, start)
        @assembler.bind(done)
      end
    end
  end
end
