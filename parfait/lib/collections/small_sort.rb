# frozen_string_literal: true

module Parfait
  # Sorts a run of small Integers by their bits. Equal ones cannot be told apart, so any algorithm will do.
  module SmallSort
    BYTES = Risc::WORD_BYTES
    INSERTION_LIMIT = 48
    DIGIT_BITS = 8
    DIGITS = 1 << DIGIT_BITS

    # Changes nothing, and gives false, if any value is not a small Integer. The run is not empty.
    signature %i[word word], :value, inline: false
    def self.sort(start, count)
      stop = start + (count << Risc::WORD_SHIFT)
      least = most = previous = Risc.peek_word(start)
      ascending = true
      at = start
      while at != stop
        word = Risc.peek_word(at)
        return false if (word & 1) == 0

        if word < previous
          ascending = false
          least = word if word < least
        elsif word > most
          most = word
        end
        previous = word
        at += BYTES
      end
      unless ascending
        count > INSERTION_LIMIT ? by_digits(start, count, least, most - least) : by_insertion(start, stop)
      end
      true
    end

    signature %i[word word], :value, inline: true
    def self.by_insertion(start, stop)
      at = start
      while (at += BYTES) != stop
        word = Risc.peek_word(at)
        place = at
        while place != start && word < Risc.peek_word(place, -BYTES)
          Risc.poke_word(place, 0, Risc.peek_word(place, -BYTES))
          place -= BYTES
        end
        Risc.poke_word(place, 0, word)
      end
    end

    # A radix sort on the distance from the least, whose lowest bit is always zero.
    signature %i[word word word word], :value, inline: false
    def self.by_digits(start, count, least, spread)
      places = Risc.address(Bytes.make(DIGITS * BYTES))
      from = start
      to = Risc.address(Bytes.make(Risc.tag(count << Risc::WORD_SHIFT)))
      shift = Risc.word(1)
      while shift < Risc::WORD_BITS && Risc.shift_right(spread, shift) != 0
        distribute(to, from, from + (count << Risc::WORD_SHIFT), places, least, shift)
        sorted = to
        to = from
        from = sorted
        shift += DIGIT_BITS
      end
      ValueRuns.copy(start, from, count) if from != start
    end

    signature %i[word word word word word word], :value, inline: false, allocates: false
    def self.distribute(to, from, stop, places, least, shift)
      Heap.fill(places, places + (DIGITS * BYTES), 0)
      at = from
      while at != stop
        advance(places, Risc.peek_word(at) - least, shift)
        at += BYTES
      end
      at = places
      while at != places + (DIGITS * BYTES)
        bytes = Risc.peek_word(at)
        Risc.poke_word(at, 0, to)
        to += bytes
        at += BYTES
      end
      while from != stop
        word = Risc.peek_word(from)
        Risc.poke_word(advance(places, word - least, shift), 0, word)
        from += BYTES
      end
    end

    # Moves a digit's place on by one value, and gives where it was.
    signature %i[word word word], :word, inline: true
    def self.advance(places, distance, shift)
      entry = places + ((Risc.shift_right(distance, shift) & (DIGITS - 1)) << Risc::WORD_SHIFT)
      place = Risc.peek_word(entry)
      Risc.poke_word(entry, 0, place + BYTES)
      place
    end
  end
end
