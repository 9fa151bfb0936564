# frozen_string_literal: true

module Parfait
  # The loops that move many elements of a Storage at once. A run is the address of its first value and a count.
  #
  # These stores have no barrier. Unless the Storage has just been made, `dirty` must follow before anything is
  # allocated. Inference does not see them either, so a container also stores one of the values in the usual way.
  module ValueRuns
    BYTES = Risc::WORD_BYTES
    # A double is the widest thing that one instruction moves, and moving it changes no bit.
    BLOCK_BYTES = 128

    signature %i[value word], :word, inline: true
    def self.at(storage, index) = Risc.address(storage) + (index << Risc::WORD_SHIFT)

    # A new Storage that holds a run from index `place`, and nil elsewhere.
    signature %i[word word word word], :value, inline: false
    def self.storage(capacity, place, from, count)
      return any_storage(capacity, place, from, count) unless place == 0 && Storage.at_hand?(capacity)

      storage = Storage.take_at_hand(capacity)
      copy_words(at(storage, 0), from, Risc.word(0), count << Risc::WORD_SHIFT)
      fill_words(at(storage, count), at(storage, capacity), nil)
      storage
    end

    signature %i[word word word word], :value, inline: false
    def self.any_storage(capacity, place, from, count)
      storage = Storage.unfilled(Risc.tag(capacity))
      fill(at(storage, 0), place, nil)
      copy(at(storage, place), from, count)
      fill(at(storage, place + count), capacity - place - count, nil)
      storage
    end

    signature %i[word word word word], :value, inline: false
    def self.joined(first, first_count, second, second_count)
      storage = Storage.unfilled(Risc.tag(first_count + second_count))
      copy(at(storage, 0), first, first_count)
      copy(at(storage, first_count), second, second_count)
      storage
    end

    signature %i[word word], :value, inline: false
    def self.reversed(from, count)
      storage = Storage.unfilled(Risc.tag(count))
      to = at(storage, count)
      while to - at(storage, 0) >= 16 * BYTES
        mirror_four(to, from, 0)
        mirror_four(to, from, 4 * BYTES)
        mirror_four(to, from, 8 * BYTES)
        mirror_four(to, from, 12 * BYTES)
        to -= 16 * BYTES
        from += 16 * BYTES
      end
      while to != at(storage, 0)
        Risc.poke_word(to -= BYTES, 0, Risc.peek_word(from))
        from += BYTES
      end
      storage
    end

    signature %i[word word word], :value, inline: true
    def self.mirror_four(stop, from, at)
      Risc.poke_word(stop, -at - BYTES, Risc.peek_word(from, at))
      Risc.poke_word(stop, -at - (2 * BYTES), Risc.peek_word(from, at + BYTES))
      Risc.poke_word(stop, -at - (3 * BYTES), Risc.peek_word(from, at + (2 * BYTES)))
      Risc.poke_word(stop, -at - (4 * BYTES), Risc.peek_word(from, at + (3 * BYTES)))
    end

    # A Storage of the values of one run whose indices are in another.
    signature %i[value word word], :value, inline: false
    def self.picked(count, from, indices)
      storage = Storage.unfilled(count)
      offset = Risc.word(0)
      while offset != Risc.untag(count) << Risc::WORD_SHIFT
        index = Risc.untag(Risc.peek_value(indices, offset))
        Risc.poke_word(at(storage, 0), offset, Risc.peek_word(from, index << Risc::WORD_SHIFT))
        offset += BYTES
      end
      storage
    end

    # `capacity` is a multiple of `count`.
    signature %i[word word word], :value, inline: false
    def self.repeated(capacity, from, count)
      storage = Storage.unfilled(Risc.tag(capacity))
      done = Risc.word(0)
      while done < capacity
        copy(at(storage, done), from, count)
        done += count
        from = at(storage, 0)
        count = done < capacity - done ? done : capacity - done
      end
      storage
    end

    signature %i[value value], :value, inline: false
    def self.filled(capacity, value)
      return any_filled(capacity, value) unless Risc.small?(capacity) && Storage.at_hand?(Risc.untag(capacity))

      storage = Storage.take_at_hand(Risc.untag(capacity))
      Heap.fill(at(storage, 0), Risc.bits(storage) + Storage.cell_bytes(Risc.untag(capacity)), Risc.bits(value))
      storage
    end

    signature %i[value value], :value, inline: false
    def self.any_filled(capacity, value)
      storage = Storage.unfilled(capacity)
      fill(at(storage, 0), Risc.untag(capacity), value)
      storage
    end

    # The runs may overlap only if `to` is the lower.
    signature %i[word word word], :value, inline: true
    def self.copy(to, from, count)
      bytes = count << Risc::WORD_SHIFT
      copy_words(to, from, bytes < BLOCK_BYTES ? Risc.word(0) : copy_blocks(to, from, bytes), bytes)
    end

    signature %i[word word word word], :value, inline: true
    def self.copy_words(to, from, at, bytes)
      while at != bytes
        Risc.poke_word(to, at, Risc.peek_word(from, at))
        at += BYTES
      end
    end

    # Gives the number of bytes that it has copied.
    signature %i[word word word], :word, inline: false, allocates: false, checks_stack: false
    def self.copy_blocks(to, from, bytes)
      stop = to + (bytes & -BLOCK_BYTES)
      while to != stop
        copy_quarter(to, from, 0, 8)
        copy_quarter(to, from, 32, 8)
        copy_quarter(to, from, 64, 8)
        copy_quarter(to, from, 96, 8)
        to += BLOCK_BYTES
        from += BLOCK_BYTES
      end
      bytes & -BLOCK_BYTES
    end

    signature %i[word word word word], :value, inline: true
    def self.copy_quarter(to, from, at, step)
      Risc.poke_double(to, at, Risc.peek_double(from, at))
      Risc.poke_double(to, at + step, Risc.peek_double(from, at + step))
      Risc.poke_double(to, at + (step * 2), Risc.peek_double(from, at + (step * 2)))
      Risc.poke_double(to, at + (step * 3), Risc.peek_double(from, at + (step * 3)))
    end

    # The runs may overlap, and the Storage may be old.
    signature %i[word word word], :value, inline: false, allocates: false, checks_stack: false
    def self.move(to, from, count)
      dirty(to, count)
      bytes = count << Risc::WORD_SHIFT
      return copy(to, from, count) unless Risc.below?(to - from, bytes)

      while bytes >= BLOCK_BYTES
        bytes -= BLOCK_BYTES
        copy_quarter(to + bytes, from + bytes, 120, -8)
        copy_quarter(to + bytes, from + bytes, 88, -8)
        copy_quarter(to + bytes, from + bytes, 56, -8)
        copy_quarter(to + bytes, from + bytes, 24, -8)
      end
      while bytes > 0
        bytes -= BYTES
        Risc.poke_word(to, bytes, Risc.peek_word(from, bytes))
      end
    end

    signature %i[word word value], :value, inline: true
    def self.fill(to, count, value)
      stop = to + (count << Risc::WORD_SHIFT)
      fill_words(count < 32 ? to : fill_blocks(to, stop, value), stop, value)
    end

    signature %i[word word value], :value, inline: true
    def self.fill_words(to, stop, value)
      while to != stop
        Risc.poke_value(to, 0, value)
        to += BYTES
      end
    end

    # Gives the address that it has come to.
    signature %i[word word value], :word, inline: false, allocates: false, checks_stack: false
    def self.fill_blocks(to, stop, value)
      Risc.poke_value(to, 0, value)
      Risc.poke_value(to, BYTES, value)
      to + ByteRuns.repeat_eight(to, stop - to)
    end

    # The Storage may be old.
    signature %i[word word value], :value, inline: false, allocates: false, checks_stack: false
    def self.set(to, count, value)
      dirty(to, count) if Risc.object?(value)
      fill(to, count, value)
    end

    # The Storage may be old.
    signature %i[word word], :value, inline: false, allocates: false, checks_stack: false
    def self.reverse(left, count)
      dirty(left, count)
      right = left + (count << Risc::WORD_SHIFT)
      while right - left >= 8 * BYTES
        right -= 4 * BYTES
        exchange(left, 0, right, 3 * BYTES)
        exchange(left, BYTES, right, 2 * BYTES)
        exchange(left, 2 * BYTES, right, BYTES)
        exchange(left, 3 * BYTES, right, 0)
        left += 4 * BYTES
      end
      reverse_words(left, right)
    end

    signature %i[word word], :value, inline: true
    def self.reverse_words(left, right)
      while (right -= BYTES) - left > 0
        exchange(left, 0, right, 0)
        left += BYTES
      end
    end

    signature %i[word word word word], :value, inline: true
    def self.exchange(left, left_offset, right, right_offset)
      word = Risc.peek_word(left, left_offset)
      Risc.poke_word(left, left_offset, Risc.peek_word(right, right_offset))
      Risc.poke_word(right, right_offset, word)
    end

    # Moves what is not nil to the front, leaves nil behind it, and tells how much it is. The Storage may be old.
    signature %i[word word], :word, inline: false, allocates: false, checks_stack: false
    def self.compact(start, count)
      dirty(start, count)
      stop = start + (count << Risc::WORD_SHIFT)
      from = start
      from += BYTES while from != stop && Risc.peek_word(from) != Risc.bits(nil)
      to = from
      while from != stop
        word = Risc.peek_word(from)
        from += BYTES
        next if word == Risc.bits(nil)

        Risc.poke_word(to, 0, word)
        to += BYTES
      end
      fill(to, (stop - to) >> Risc::WORD_SHIFT, nil)
      (to - start) >> Risc::WORD_SHIFT
    end

    # How many values at the start of two runs are the very same.
    signature %i[word word word], :word, inline: true
    def self.common_length(left, right, count)
      bytes = count << Risc::WORD_SHIFT
      at = Risc.word(0)
      at += 4 * BYTES while bytes - at >= 4 * BYTES && same_four?(left + at, right + at)
      at += BYTES while at != bytes && Risc.peek_word(left, at) == Risc.peek_word(right, at)
      at >> Risc::WORD_SHIFT
    end

    signature %i[word word], :value, inline: true
    def self.same_four?(left, right)
      ((Risc.peek_word(left) ^ Risc.peek_word(right)) | (Risc.peek_word(left, BYTES) ^ Risc.peek_word(right, BYTES)) |
        (Risc.peek_word(left, 2 * BYTES) ^ Risc.peek_word(right, 2 * BYTES)) |
        (Risc.peek_word(left, 3 * BYTES) ^ Risc.peek_word(right, 3 * BYTES))) == 0
    end

    signature %i[word word], :value, inline: true
    def self.dirty(start, count)
      return if count == 0

      card = Cards.of(start)
      last = Cards.of(start + (count << Risc::WORD_SHIFT) - 1)
      while card <= last
        Risc.poke_u8(card, 0, Cards::DIRTY)
        card += 1
      end
    end
  end
end
