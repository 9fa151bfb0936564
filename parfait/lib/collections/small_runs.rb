# frozen_string_literal: true

module Parfait
  # Sums and extremes of long runs of small Integers, with one branch for every eight values.
  # A run is as in ValueRuns. Each method gives nil if a value is not a small Integer.
  module SmallRuns
    BYTES = Risc::WORD_BYTES
    GROUP_BYTES = 8 * BYTES
    # A shorter run is quicker in a plain loop.
    LEAST_COUNT = 24

    # The last group overlaps the one before it, which changes no extreme.
    signature %i[word word value], :value, inline: false, allocates: false, checks_stack: false
    def self.extreme(from, count, least)
      last = from + (count << Risc::WORD_SHIFT) - GROUP_BYTES
      best = least ? extreme_through(from, last, true) : extreme_through(from, last, false)
      best && Risc.tag(Risc.untag(best))
    end

    signature %i[word word value], :value, inline: true
    def self.extreme_through(from, last, least)
      best = Risc.peek_word(from)
      while all_small?(from)
        best = best_of_four(best_of_four(best, from, least), from + (4 * BYTES), least)
        return Risc.from_bits(best) if from == last

        from = Risc.choose(last - from > GROUP_BYTES, from + GROUP_BYTES, last)
      end
      nil
    end

    signature %i[word word value], :word, inline: true
    def self.best_of_four(best, from, least)
      best = better(better(best, Risc.peek_word(from), least), Risc.peek_word(from, BYTES), least)
      better(better(best, Risc.peek_word(from, 2 * BYTES), least), Risc.peek_word(from, 3 * BYTES), least)
    end

    # Tagging keeps the order.
    signature %i[word word value], :word, inline: true
    def self.better(best, word, least)
      least ? Risc.choose(word < best, word, best) : Risc.choose(word > best, word, best)
    end

    # `total` plus the values. Also nil if a total on the way is not small.
    signature %i[word word value], :value, inline: false, allocates: false, checks_stack: false
    def self.sum(from, count, total)
      stop = from + ((count << Risc::WORD_SHIFT) & -GROUP_BYTES)
      sum = Risc.untag(total)
      while from != stop
        first = sum + pair(from)
        second = first + pair(from + (2 * BYTES))
        third = second + pair(from + (4 * BYTES))
        sum = third + pair(from + (6 * BYTES))
        return nil if excess(first) | excess(second) | excess(third) | excess(sum) < 0 || !all_small?(from)

        from += GROUP_BYTES
      end
      add_rest(sum, from, count & 7)
    end

    signature %i[word word word], :value, inline: true
    def self.add_rest(sum, from, count)
      while (count -= 1) >= 0
        word = Risc.peek_word(from, count << Risc::WORD_SHIFT)
        return nil if word & 1 == 0 || excess(sum += word >> 1) < 0
      end
      Risc.tag(sum)
    end

    # A sum of three small Integers that wraps round does not come as far as the small ones again.
    signature %i[word], :word, inline: true
    def self.pair(from) = (Risc.peek_word(from) >> 1) + (Risc.peek_word(from, BYTES) >> 1)

    # Negative if the number is not small.
    signature %i[word], :word, inline: true
    def self.excess(number) = number ^ (number << 1)

    # Only small Integers have their lowest bit set.
    signature %i[word], :value, inline: true
    def self.all_small?(from) = common_bits(from) & common_bits(from + (4 * BYTES)) & 1 != 0

    signature %i[word], :word, inline: true
    def self.common_bits(from)
      Risc.peek_word(from) & Risc.peek_word(from, BYTES) & Risc.peek_word(from, 2 * BYTES) &
        Risc.peek_word(from, 3 * BYTES)
    end
  end
end
