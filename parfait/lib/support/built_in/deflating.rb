# frozen_string_literal: true

module Parfait
  # The inner loops of Zlib's Compressor and BlockWriter. It finds repeats through chains of places whose next three
  # bytes hash alike; place zero ends a chain. Its choices are zlib's, so its output is too.
  #
  # All its state is in one String, `tables`: the fields below, then the heads of the chains and their links as 16-bit
  # places, then the items of the current block. An item is a byte, or a distance above the eight bits of a length's
  # excess. `base` is the address of that String, and `text` that of the window.
  module Deflating
    LONGEST = 258
    LOOKAHEAD = LONGEST + 4
    TOO_FAR = 4096
    FILTERED = 1
    HUFFMAN_ONLY = 2
    RLE = 3

    AT = 0
    HASHED = 4
    LENGTH = 8
    FOUND = 12
    WAITING = 16
    COUNT = 20
    CAPACITY = 24
    REACH = 28
    HASH_SHIFT = 32
    HASH_MASK = 36
    LINKS = 40
    ITEMS = 44
    GOOD = 48
    LAZY = 52
    NICE = 56
    TRIES = 60
    LEVEL = 64
    STRATEGY = 68
    HEADS = 72

    def self.make(window_bits, memory_level)
      links = HEADS + (2 << (memory_level + 7))
      items = links + (2 << window_bits)
      capacity = (1 << (memory_level + 6)) - 1
      length = items + (capacity * 4) + 4
      reused = @spare&._bytesize == length && Linux.u32(@spare._bytes, LINKS) == links
      tables = reused ? @spare : Channel.lengthen(String._buffer(length, Codec::BINARY), length)
      @spare = nil
      ByteRuns.fill(base_of(tables), 0, Risc.untag(reused ? HEADS : links))
      put_fields(tables, LENGTH, [2, 0, 0, 0, capacity, 1 << window_bits, (memory_level + 9) / 3,
                                  (1 << (memory_level + 7)) - 1, links, items])
    end

    # Keeps the tables of a finished stream for the next, since making them takes longer than a short text does.
    # For the same reason only the chains that such a text can have started are emptied.
    def self.recycle(tables, window)
      base = base_of(tables)
      at = Risc.untag(window._bytesize) - 2
      if at < Risc.peek_u32(base, HASH_MASK) >> 4
        Risc.poke_u16(head_of(base, Risc.address(window._bytes), at), HEADS, 0) while (at -= 1) >= 0
      else
        restart(tables)
      end
      @spare = tables
      nil
    end

    # `effort` is the fields from GOOD to TRIES.
    def self.tune(tables, effort, level, strategy) = put_fields(tables, GOOD, [*effort, level, strategy])
    def self.place(tables) = Risc.tag(Risc.peek_u32(base_of(tables), AT))
    def self.move_to(tables, at) = put_fields(tables, AT, [at])
    def self.empty?(tables) = Risc.peek_u32(base_of(tables), COUNT) == 0

    def self.put_fields(tables, offset, numbers)
      numbers._each_indexed { |number, index| Linux.put32(tables._reserve(0)._bytes, offset + (index * 4), number) }
      tables
    end

    signature %i[value], :word, inline: true
    def self.base_of(tables) = Risc.address(tables._reserve(0)._bytes)

    def self.restart(tables)
      base = base_of(tables)
      ByteRuns.fill(base + HEADS, 0, Risc.peek_u32(base, LINKS) - HEADS)
      put_fields(tables, AT, [0, 0])
    end

    signature %i[word word], :word, inline: true
    def self.lessened(place, reach) = (place - reach) & ~((place - reach) >> (Risc::WORD_BITS - 1))

    # For when the first half of the window has been dropped.
    def self.slide(tables)
      base = base_of(tables)
      reach = Risc.peek_u32(base, REACH)
      at = base + Risc.peek_u32(base, ITEMS)
      while (at -= 4) != base + (HEADS - 4)
        Risc.poke_u16(at, 0, lessened(Risc.peek_u16(at), reach))
        Risc.poke_u16(at, 2, lessened(Risc.peek_u16(at, 2), reach))
      end
      Risc.poke_u32(base, AT, Risc.peek_u32(base, AT) - reach)
      Risc.poke_u32(base, HASHED, lessened(Risc.peek_u32(base, HASHED), reach))
      Risc.poke_u32(base, FOUND, lessened(Risc.peek_u32(base, FOUND), reach))
      nil
    end

    # Goes on to the place `stop`. If the block fills first, gives the place where it ends.
    def self.advance(tables, window, stop)
      base = base_of(tables)
      text = Risc.address(window._bytes)
      size = Risc.untag(window._bytesize)
      hashed = Risc.peek_u32(base, HASHED)
      Risc.poke_u32(base, HASHED, remember_all(base, text, hashed, Risc.peek_u32(base, AT), size))
      strategy = Risc.peek_u32(base, STRATEGY)
      return without_chains(base, text, size, Risc.untag(stop)) if strategy == HUFFMAN_ONLY || strategy == RLE
      return greedily(base, text, size, Risc.untag(stop)) if Risc.peek_u32(base, LEVEL) < 4

      lazily(base, text, size, Risc.untag(stop))
    end

    # Gives up looking for a better match for the last byte.
    def self.settle(tables, window)
      base = base_of(tables)
      record(base, Risc.load_u8(window._bytes, Risc.peek_u32(base, AT) - 1)) if Risc.peek_u32(base, WAITING) != 0
      put_fields(tables, LENGTH, [2, 0, 0])
    end

    # Says whether the block is full.
    signature %i[word word], :value, inline: true
    def self.record(base, item)
      count = Risc.peek_u32(base, COUNT)
      Risc.poke_u32(base + Risc.peek_u32(base, ITEMS) + (count << 2), 0, item)
      Risc.poke_u32(base, COUNT, count + 1)
      count + 1 == Risc.peek_u32(base, CAPACITY)
    end

    signature %i[word word], :word, inline: true
    def self.link_of(base, place)
      base + Risc.peek_u32(base, LINKS) + ((place & (Risc.peek_u32(base, REACH) - 1)) << 1)
    end

    # The head of a place's chain is HEADS bytes after this address.
    signature %i[word word word], :word, inline: true
    def self.head_of(base, text, at)
      shift = Risc.peek_u32(base, HASH_SHIFT)
      code = (((Risc.peek_u8(text + at) << shift) ^ Risc.peek_u8(text + at, 1)) << shift) ^ Risc.peek_u8(text + at, 2)
      base + ((code & Risc.peek_u32(base, HASH_MASK)) << 1)
    end

    # Puts a place at the head of its chain, and gives the place that was there.
    signature %i[word word word], :word, inline: true
    def self.remember(base, text, at)
      head = head_of(base, text, at)
      before = Risc.peek_u16(head, HEADS)
      Risc.poke_u16(link_of(base, at), 0, before)
      Risc.poke_u16(head, HEADS, at)
      before
    end

    # Gives the first place that was not remembered.
    signature %i[word word word word word], :word, inline: true
    def self.remember_all(base, text, at, stop, size)
      stop = size - 2 if stop > size - 2
      while at < stop
        remember(base, text, at)
        at += 1
      end
      at
    end

    # Saves the place. All before it is remembered but for the last two of the window, which have no three bytes yet.
    signature %i[word word word], :value, inline: true
    def self.pause(base, at, size)
      Risc.poke_u32(base, HASHED, at < size - 2 ? at : lessened(size, 2)) if at > Risc.peek_u32(base, AT)
      Risc.poke_u32(base, AT, at)
      nil
    end

    signature %i[word word word], :word, inline: true
    def self.shared(first, second, most)
      length = Risc.word(0)
      while length + 4 <= most
        difference = Risc.peek_u32(first + length) ^ Risc.peek_u32(second + length)
        return length + ByteRuns.lowest_byte(difference) if difference != 0

        length += 4
      end
      length += 1 while length < most && Risc.peek_u8(first + length) == Risc.peek_u8(second + length)
      length
    end

    # The length of the longest match that beats `best`, whose place it leaves in FOUND, or else `best`.
    signature %i[word word word word word word], :word, inline: true
    def self.longest(base, text, size, at, place, best)
      limit = lessened(at + LOOKAHEAD, mask = Risc.peek_u32(base, REACH))
      return Risc.word(2) if place == 0 || place < limit

      most = size - at < LONGEST ? size - at : Risc.word(LONGEST)
      return most if best >= most

      tries = best >= Risc.peek_u32(base, GOOD) ? Risc.peek_u32(base, TRIES) >> 2 : Risc.peek_u32(base, TRIES)
      links = base + Risc.peek_u32(base, LINKS)
      mask -= 1
      # Only a match that has the last two bytes of a better one is worth comparing.
      ends = text + best - 1
      wanted = Risc.peek_u16(ends + at)
      while true
        if Risc.peek_u16(ends + place) == wanted && (length = shared(text + place, text + at, most)) > best
          Risc.poke_u32(base, FOUND, place)
          return length if length >= Risc.peek_u32(base, NICE) || length == most

          wanted = Risc.peek_u16((ends = text + (best = length) - 1) + at)
        end
        return best if (place = Risc.peek_u16(links + ((place & mask) << 1))) <= limit || (tries -= 1) == 0
      end
    end

    signature %i[word word word word], :value, inline: false
    def self.without_chains(base, text, size, stop)
      at = Risc.peek_u32(base, AT)
      full = false
      until full || at >= stop
        most = size - at < LONGEST ? size - at : Risc.word(LONGEST)
        length = Risc.peek_u32(base, STRATEGY) == RLE && at > 0 ? shared(text + at - 1, text + at, most) : Risc.word(0)
        full = record(base, length < 3 ? Risc.peek_u8(text + at) : length + (256 - 3))
        at += length < 3 ? Risc.word(1) : length
      end
      Risc.poke_u32(base, AT, at)
      Risc.poke_u32(base, HASHED, at)
      full ? Risc.tag(at) : nil
    end

    signature %i[word word word word], :value, inline: false
    def self.greedily(base, text, size, stop)
      at = Risc.peek_u32(base, AT)
      full = false
      until full || at >= stop
        length = longest(base, text, size, at, at < size - 2 ? remember(base, text, at) : Risc.word(0), 2)
        item = length < 3 ? Risc.peek_u8(text + at) : ((at - Risc.peek_u32(base, FOUND)) << 8) | (length - 3)
        full = record(base, item)
        length = 1 if length < 3
        if length <= Risc.peek_u32(base, LAZY) && at + length + 3 <= size
          remember_all(base, text, at + 1, at + length, size)
        end
        at += length
      end
      pause(base, at, size)
      full ? Risc.tag(at) : nil
    end

    # A match is used only if the next place has no longer one. Until then its first byte is waiting.
    signature %i[word word word word], :value, inline: false
    def self.lazily(base, text, size, stop)
      at = Risc.peek_u32(base, AT)
      length = Risc.peek_u32(base, LENGTH)
      full = false
      until full || at >= stop
        place = at < size - 2 ? remember(base, text, at) : Risc.word(0)
        before = length
        found = Risc.peek_u32(base, FOUND)
        length = before < Risc.peek_u32(base, LAZY) ? longest(base, text, size, at, place, before) : Risc.word(2)
        length = 2 if length <= 5 && length > 2 && poor?(base, at, length)
        if before >= 3 && length <= before
          full = record(base, ((at - 1 - found) << 8) | (before - 3))
          remember_all(base, text, at + 1, at + before - 1, size)
          Risc.poke_u32(base, WAITING, 0)
          at += before - 1
          length = 2
        else
          full = record(base, Risc.peek_u8(text + at, -1)) if Risc.peek_u32(base, WAITING) != 0
          Risc.poke_u32(base, WAITING, 1)
          at += 1
          at = pass_novelties(base, text, at, stop < size - 2 ? stop : size - 2) if place == 0 && !full
        end
      end
      Risc.poke_u32(base, LENGTH, length)
      pause(base, at, size)
      full ? Risc.tag(at - Risc.peek_u32(base, WAITING)) : nil
    end

    # Does what `lazily` would for as long as each place starts a chain, and so has no match. Gives the next place.
    signature %i[word word word word], :word, inline: true
    def self.pass_novelties(base, text, at, stop)
      count = Risc.peek_u32(base, COUNT)
      room = Risc.peek_u32(base, CAPACITY) - count - 1
      stop = at + room if stop > at + room
      item = base + Risc.peek_u32(base, ITEMS) + (count << 2)
      while at < stop && Risc.peek_u16(head = head_of(base, text, at), HEADS) == 0
        Risc.poke_u16(link_of(base, at), 0, 0)
        Risc.poke_u16(head, HEADS, at)
        Risc.poke_u32(item += 4, -4, Risc.peek_u8(text + at, -1))
        at += 1
      end
      Risc.poke_u32(base, COUNT, (item - base - Risc.peek_u32(base, ITEMS)) >> 2)
      at
    end

    signature %i[word word word], :value, inline: true
    def self.poor?(base, at, length)
      Risc.peek_u32(base, STRATEGY) == FILTERED || (length == 3 && at - Risc.peek_u32(base, FOUND) > TOO_FAR)
    end

    # How many extra bits follow the code of a length's or distance's excess, of which the code itself tells `kept`.
    signature %i[word word], :word, inline: true
    def self.extra_bits(excess, kept)
      Risc.word(Risc::WORD_BITS - 1) - kept - Risc.leading_zeros(excess | (Risc.word(1) << kept))
    end

    signature %i[word word], :word, inline: true
    def self.code_of(excess, kept) = (extra_bits(excess, kept) << kept) + (excess >> extra_bits(excess, kept))

    signature %i[word], :word, inline: true
    def self.length_symbol(excess) = excess == 255 ? Risc.word(285) : code_of(excess, 2) + 257

    # How often the block has each of the 286 symbols, and then each of the 30 codes of distance.
    def self.counts(tables)
      counts = Array.new(316, 0)
      first = Array._address(counts, 0)
      base = base_of(tables)
      at = base + Risc.peek_u32(base, ITEMS)
      stop = at + (Risc.peek_u32(base, COUNT) << 2)
      while at != stop
        item = Risc.peek_u32(at += 4, -4)
        next count_one(first, item) if item < 256

        count_one(first, length_symbol(item & 0xff))
        count_one(first, code_of((item >> 8) - 1, 1) + 286)
      end
      counts
    end

    # The elements at `first` are small Integers, which need no barrier.
    signature %i[word word], :value, inline: true
    def self.count_one(first, symbol)
      count = first + (symbol << Risc::WORD_SHIFT)
      Risc.poke_word(count, 0, Risc.peek_word(count) + (Risc.bits(1) - Risc.bits(0)))
      nil
    end

    def self.forget_items(tables) = put_fields(tables, COUNT, [0])

    # Writes the items after `pending`, which is the bits of an unfinished byte above three of their count, and gives
    # the like. The `codes` are as `Inflating.codes` gives them.
    def self.write_items(tables, output, pending, codes, distance_codes)
      base = base_of(tables)
      at = base + Risc.peek_u32(base, ITEMS)
      stop = at + (Risc.peek_u32(base, COUNT) << 2)
      output._reserve(Risc.tag(((stop - at) << 1) + 8))
      to = ByteRuns.at(output._bytes, output._bytesize)
      Risc.poke_u8(to, 0, Risc.untag(pending) >> 3)
      bit = Risc.untag(pending) & 7
      while at != stop
        item = Risc.peek_u32(at)
        bit = item < 256 ? put_code(to, bit, codes, item, 0, 0) : put_match(to, bit, item, codes, distance_codes)
        at += 4
      end
      Channel.lengthen(output, Risc.tag(bit >> 3))
      Risc.tag((Risc.peek_u8(to + (bit >> 3)) << 3) | (bit & 7))
    end

    # Each of these gives the offset of the next bit. There may be 24 in a `value`.
    signature %i[word word word word], :word, inline: true
    def self.put(to, bit, value, width)
      Risc.poke_u32(to + (bit >> 3), 0, Risc.peek_u8(to + (bit >> 3)) | (value << (bit & 7)))
      bit + width
    end

    signature %i[word word value word word word], :word, inline: true
    def self.put_code(to, bit, codes, symbol, extra, extra_width)
      entry = Risc.untag(codes._at(Risc.tag(symbol)))
      put(to, bit, (entry >> 4) | (extra << (entry & 15)), (entry & 15) + extra_width)
    end

    signature %i[word word word value value], :word, inline: true
    def self.put_match(to, bit, item, codes, distance_codes)
      excess = item & 0xff
      extra = excess == 255 ? Risc.word(0) : extra_bits(excess, 2)
      bit = put_code(to, bit, codes, length_symbol(excess), excess & ((Risc.word(1) << extra) - 1), extra)
      extra = extra_bits(excess = (item >> 8) - 1, 1)
      bit = put_code(to, bit, distance_codes, code_of(excess, 1), 0, 0)
      put(to, bit, excess & ((Risc.word(1) << extra) - 1), extra)
    end
  end
end
