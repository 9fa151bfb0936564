# frozen_string_literal: true

module Zlib
  # Gathers literals and matches, and writes them as whichever kind of block is shortest.
  class BlockWriter
    include Codes

    attr_reader :data_type
    attr_writer :fixed

    def initialize(output, capacity)
      @output = output
      @capacity = capacity
      @bits = @bit_count = 0
      @data_type = UNKNOWN
      start_block
    end

    def empty? = @items.empty?
    def full? = @items.size == @capacity

    # An item is a byte, or a distance above the eight bits of a length's excess.
    def literal(byte)
      @counts[byte] += 1
      @items << byte
    end

    def match(length, distance)
      @counts[257 + Codes.length_code(length - 3)] += 1
      @distance_counts[Codes.distance_code(distance - 1)] += 1
      @items << ((distance << 8) | (length - 3))
    end

    # `plain` is the bytes that the block stands for, if they are still known.
    def finish_block(plain, last)
      @data_type = text? ? TEXT : BINARY if @data_type == UNKNOWN
      widths = [CodeBuilder.new(@counts, 15).widths, CodeBuilder.new(@distance_counts, 15).widths]
      header = header_fields(*widths.map { |list| list.first(list.rindex(&:positive?) + 1) })
      own = (cost(*widths) + header.sum(&:last) + 10) / 8
      fixed = (cost(FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS) + 10) / 8
      own = fixed if fixed <= own || @fixed
      if plain && plain.bytesize + 4 <= own then stored(plain, last)
      elsif own == fixed then coded([[last ? 3 : 2, 3]], FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS)
      else coded([[last ? 5 : 4, 3], *header], *widths)
      end
      align if last
      start_block
    end

    def stored(bytes, last)
      put(last ? 1 : 0, 3)
      align
      @output.append_as_bytes([bytes.bytesize, ~bytes.bytesize].pack("vv"), bytes)
    end

    private

    def start_block
      @items = []
      @counts = Array.new(286, 0)
      @counts[END_OF_BLOCK] = 1
      @distance_counts = Array.new(30, 0)
    end

    def text?
      [*0..6, *14..25, *28..31].all? { |byte| @counts[byte].zero? } &&
        [9, 10, 13, *32..255].any? { |byte| @counts[byte] > 0 }
    end

    def put(value, width)
      @bits |= value << @bit_count
      @bit_count += width
      while @bit_count >= 8
        @output << (@bits & 0xff)
        @bits >>= 8
        @bit_count -= 8
      end
    end

    def align = put(0, -@bit_count % 8)

    def cost(widths, distance_widths)
      @counts.each_with_index.sum { |count, symbol| count * widths[symbol] } +
        LENGTH_BITS.each_with_index.sum { |bits, code| @counts[257 + code] * bits } +
        @distance_counts.each_with_index.sum { |count, code| count * (distance_widths[code] + DISTANCE_BITS[code]) }
    end

    # Each field is a value and its number of bits.
    def header_fields(widths, distance_widths)
      runs = runs_in(widths) + runs_in(distance_widths)
      own = CodeBuilder.new(Array.new(19) { |symbol| runs.count { |used, _| used == symbol } }, 7).widths
      codes = Codes.from_widths(own)
      sent = WIDTH_ORDER.first([WIDTH_ORDER.rindex { |symbol| own[symbol] > 0 } + 1, 4].max)
      [[widths.size - 257, 5], [distance_widths.size - 1, 5], [sent.size - 4, 4],
       *sent.map { |symbol| [own[symbol], 3] },
       *runs.flat_map { |symbol, extra| [[codes[symbol], own[symbol]], [extra, WIDTH_BITS[symbol]]] }]
    end

    def runs_in(widths)
      widths.chunk(&:itself).flat_map do |width, alike|
        runs = width.zero? ? [] : [[alike.pop, 0]]
        alike.each_slice(width.zero? ? 138 : 6) { |run| runs.concat(repetition(width, run.size)) }
        runs
      end
    end

    def repetition(width, count)
      return [[width, 0]] * count if count < 3
      return [[16, count - 3]] if width > 0

      [count <= 10 ? [17, count - 3] : [18, count - 11]]
    end

    def coded(header, widths, distance_widths)
      header.each { |value, width| put(value, width) }
      codes = Codes.from_widths(widths)
      distance_codes = Codes.from_widths(distance_widths)
      @items.each do |item|
        next put(codes[item], widths[item]) if item < 256

        code = Codes.length_code(item & 0xff)
        put(codes[257 + code], widths[257 + code])
        put((item & 0xff) + 3 - LENGTH_BASES[code], LENGTH_BITS[code])
        code = Codes.distance_code((item >> 8) - 1)
        put(distance_codes[code], distance_widths[code])
        put((item >> 8) - DISTANCE_BASES[code], DISTANCE_BITS[code])
      end
      put(codes[END_OF_BLOCK], widths[END_OF_BLOCK])
    end
  end
  private_constant :BlockWriter
end
