# frozen_string_literal: true

module Parfait
  module Pattern
    # The instructions for repeats.
    class Compiler
      # How many nodes a counted repeat may grow to before it gets a counter in place of copies.
      COPY_LIMIT = 64
      REMEMBERING_COPY_LIMIT = 20_000
      NO_LIMIT = -1

      def repeat(tree, follow)
        inner = tree._inner
        set = repeated_set(tree)
        return run(tree, set, follow) if set && !@remembers && (tree._greedy || tree._fewest == tree._most)

        copies = tree._most || tree._fewest
        limit = @remembers ? REMEMBERING_COPY_LIMIT : COPY_LIMIT
        return counted(tree, follow) if copies > 1 && copies * weight(inner) > limit

        again = inner.leading(follow) | follow
        done = @assembler.label
        stop = done unless inner.shortest > 0 || Footprint.spelled_out?(tree)
        tree._fewest.times { iteration(inner, again, stop) }
        if tree._most
          (tree._most - tree._fewest).times do
            choose(tree, done, again, follow)
            iteration(inner, again, stop)
          end
        else
          start = @assembler.here
          choose(tree, done, again, follow)
          iteration(inner, again, done)
          emit(Op::JUMP, start)
        end
        @assembler.bind(done)
      end

      def weight(tree)
        inside = tree.parts.sum { |part| weight(part) }
        1 + (Repeat === tree ? inside * (tree._most || (tree._fewest + 1)) : inside)
      end

      def run(tree, set, follow)
        @choice_count += 1
        guard = tree._fewest == tree._most || set.mask & follow == 0 ? 0 : @assembler.table_for_mask(follow)
        # Bytes can stand for characters as long as they need not be counted.
        table = !wide?(set) || (tree._fewest <= 1 && !tree._most) ? byte_table(set) : nil
        return emit(Op::RUN, table, tree._fewest, tree._most || NO_LIMIT, guard, 0) if table

        emit(Op::WIDE_RUN, @assembler.table_for_set(set), tree._fewest, tree._most || NO_LIMIT, guard,
             @assembler.members(set))
      end

      # The choice between one more round, which comes next, and `done`.
      def choose(tree, done, again, follow)
        return split(done, tree._inner.leading(again), follow) if tree._greedy

        round = @assembler.label
        split(round, follow, tree._inner.leading(again))
        emit(Op::JUMP, done)
        @assembler.bind(round)
      end

      # A round that takes nothing goes to `stop`, if there is one.
      def iteration(inner, again, stop)
        return node(inner, again) if !stop || inner.shortest > 0

        emit(Op::SAVE, start = scratch_register)
        return capturing_iteration(inner, again, stop, start) if inner.captures?

        node(inner, again)
        emit(Op::JUMP_IF_HERE, stop, start)
      end

      # As in CRuby, what its groups held before decides about a round that takes nothing. If one held text or was
      # unset, the loop goes on. If they were all empty, it stops, or fails if one was empty somewhere else.
      def capturing_iteration(inner, again, stop, start)
        empty, failure, onward = Array.new(3) { @assembler.label }
        emit(Op::ASSIGN, moved = scratch_register, 0, 0)
        @open_rounds << [start, moved]
        node(inner, again)
        @open_rounds.pop
        emit(Op::JUMP_IF_HERE, empty, start)
        emit(Op::JUMP, onward)
        @assembler.bind(empty)
        emit(Op::JUMP_UNLESS_BELOW, failure, moved, 1)
        emit(Op::JUMP, stop)
        @assembler.bind(failure)
        emit(Op::FAIL)
        @assembler.bind(onward)
      end

      def counted(tree, follow)
        @counter_depth += 1
        counter = scratch_register
        again = tree._inner.leading(follow) | follow
        optional, round, done = Array.new(3) { @assembler.label }
        emit(Op::ASSIGN, counter, 0, 0)
        start = @assembler.here
        emit(Op::JUMP_UNLESS_BELOW, optional, counter, tree._fewest)
        emit(Op::JUMP, round)
        @assembler.bind(optional)
        emit(Op::JUMP_UNLESS_BELOW, done, counter, tree._most) if tree._most
        choose(tree, done, again, follow)
        @assembler.bind(round)
        iteration(tree._inner, again, done)
        emit(Op::ASSIGN, counter, counter, 1)
        emit(Op::JUMP, start)
        @assembler.bind(done)
        @counter_depth -= 1
      end

      # Tells the open rounds what a group holds as it is entered.
      def note_change(group)
        set, changed, empty, done = Array.new(4) { @assembler.label }
        emit(Op::KEEP, here = scratch_register)
        emit(Op::JUMP_UNLESS_BELOW, set, group + Risc::WORD_BYTES, 1)
        emit(Op::JUMP, changed)
        @assembler.bind(set)
        emit(Op::REWIND, group + Risc::WORD_BYTES)
        emit(Op::JUMP_IF_HERE, empty, group)
        @assembler.bind(changed)
        @open_rounds.each { |start, _| emit(Op::ASSIGN, start, 0, 0) }
        emit(Op::JUMP, done)
        @assembler.bind(empty)
        @open_rounds.each do |start, moved|
          emit(Op::JUMP_IF_HERE, unmoved = @assembler.label, start)
          emit(Op::ASSIGN, moved, 0, 1)
          @assembler.bind(unmoved)
        end
        @assembler.bind(done)
        emit(Op::REWIND, here)
      end
    end
  end
end
