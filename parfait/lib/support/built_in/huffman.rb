# frozen_string_literal: true

module Parfait
  # The widths of the best code for some counts. Ties fall as they do in zlib, whose heap this therefore follows.
  #
  # An entry of the heap is a count, above the height of its tree, above the number of its node. The leaves are numbered
  # as their symbols are. `order` lists the nodes as they leave the heap, so its nth pair are the nth inner node's.
  module Huffman
    NODE = 0x3ff
    HEIGHT = 0x7c00
    COUNT_SHIFT = 15

    # The counts add up to less than 2**16, and there are at most 286.
    def self.widths(counts, limit)
      heap = Bytes.unfilled((counts._size + 2) * 4)
      order = Bytes.unfilled(counts._size * 4)
      pairs = join_all(Risc.address(heap), gather(counts, heap), order, Risc.untag(counts._size))
      widths = Array.new(counts._size, 0)
      overflow = Risc.tag(deal(widths, order, pairs, Risc.untag(limit)))
      overflow == 0 ? widths : limited(widths, leaves(order, Risc.tag(pairs), counts._size), limit, overflow)
    end

    # The symbols whose counts are not zero.
    def self.used(counts)
      symbols = Array._with_capacity(32)
      symbol = Risc.word(-1)
      while (symbol += 1) < Risc.untag(counts._size)
        symbols._push(Risc.tag(symbol)) unless Risc.same?(counts._at(Risc.tag(symbol)), 0)
      end
      symbols
    end

    # How many widths in a row are the one at `start`, up to `most`.
    def self.repeats(widths, start, most)
      stop = Risc.untag(Array._smaller(widths._size, start + most))
      width = widths._at(start)
      at = Risc.untag(start) + 1
      at += 1 while at < stop && Risc.same?(widths._at(Risc.tag(at)), width)
      Risc.tag(at - Risc.untag(start))
    end

    # Gives the size of the heap. A code must have two symbols.
    signature %i[value value], :word, inline: true
    def self.gather(counts, heap)
      size = Risc.word(0)
      highest = symbol = Risc.word(-1)
      while (symbol += 1) < Risc.untag(counts._size)
        next if Risc.same?(count = counts._at(Risc.tag(symbol)), 0)

        Risc.store_u32(heap, size += 1, (Risc.untag(count) << COUNT_SHIFT) | (highest = symbol))
      end
      while size < 2
        symbol = highest < 2 ? highest += 1 : Risc.word(0)
        Risc.store_u32(heap, size += 1, symbol | (1 << COUNT_SHIFT))
      end
      size
    end

    # Puts `entry` at or below the byte `at` of a heap whose last entry is at `last`.
    signature %i[word word word word], :value, inline: true
    def self.sink(heap, last, at, entry)
      rank = entry & ~NODE
      while (child = at << 1) <= last
        least = Risc.peek_u32(heap + child)
        if child < last && (other = Risc.peek_u32(heap + child, 4)) <= (least | NODE)
          least = other
          child += 4
        end
        break if rank <= least

        Risc.poke_u32(heap + at, 0, least)
        at = child
      end
      Risc.poke_u32(heap + at, 0, entry)
      nil
    end

    # Gives the number of inner nodes.
    signature %i[word word value word], :word, inline: false
    def self.join_all(heap, size, order, symbols)
      last = size << 2
      at = ((size >> 1) + 1) << 2
      sink(heap, last, at, Risc.peek_u32(heap + at)) while (at -= 4) > 0
      pairs = Risc.word(0)
      while last > 4
        one = Risc.peek_u32(heap, 4)
        sink(heap, last -= 4, 4, Risc.peek_u32(heap + last, 4))
        other = Risc.peek_u32(heap, 4)
        Risc.store_u32(order, pairs, (one & NODE) | ((other & NODE) << 16))
        height = (one & HEIGHT) > (other & HEIGHT) ? one & HEIGHT : other & HEIGHT
        count = (one >> COUNT_SHIFT) + (other >> COUNT_SHIFT)
        sink(heap, last, 4, (count << COUNT_SHIFT) + height + (NODE + 1) + symbols + pairs)
        pairs += 1
      end
      pairs
    end

    # Gives each leaf its depth, up to the limit, and answers how many nodes lie deeper.
    signature %i[value value word word], :word, inline: true
    def self.deal(widths, order, pairs, limit)
      symbols = Risc.untag(widths._size)
      depths = Bytes.make(Risc.tag(pairs))
      overflow = Risc.word(0)
      at = pairs << 1
      while (at -= 1) >= 0
        depth = Risc.load_u8(depths, at >> 1)
        depth == limit ? overflow += 1 : depth += 1
        node = Risc.load_u16(order, at)
        node < symbols ? widths._put(Risc.tag(node), Risc.tag(depth)) : Risc.store_u8(depths, node - symbols, depth)
      end
      overflow
    end

    def self.leaves(order, pairs, symbols)
      Risc.cold
      Array.new(pairs * 2) { |at| Risc.tag(Risc.load_u16(order, at)) }.select { |node| node < symbols }
    end

    # Makes room for the leaves that were too deep by moving shallower ones down, then deals the widths out again.
    def self.limited(widths, leaves, limit, overflow)
      Risc.cold
      tally = Array.new(limit + 1) { |width| widths.count(width) }
      ((overflow + 1) / 2).times do
        width = limit - 1
        width -= 1 while tally[width] == 0
        tally[width] -= 1
        tally[width + 1] += 2
        tally[limit] -= 1
      end
      limit.downto(1) { |width| leaves.shift(tally[width]).each { |leaf| widths[leaf] = width } }
      widths
    end
  end
end
