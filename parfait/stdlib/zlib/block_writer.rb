# frozen_string_literal: true

module Zlib
  # Writes the literals and matches that `Parfait::Deflating` has gathered as whichever kind of block is shortest.
  class BlockWriter
    include Codes

    # A bit for each control character that marks data as binary, or as text.
    BINARY_CONTROLS = 0xf3ff_c07f
    TEXT_CONTROLS = 0x2600

    attr_reader :data_type
    attr_writer :fixed, :output

    def self.fixed_codes = @fixed_codes ||= [FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS].map { Parfait::Inflating.codes(_1) }

    def initialize(output)
      @output = output
      @bits = @bit_count = 0
      @data_type = UNKNOWN
    end

    # `plain` is the bytes that the block stands for, if they are still known.
    def finish_block(tables, plain, last)
      take_counts(Parfait::Deflating.counts(tables))
      @data_type = text? ? TEXT : BINARY if @data_type == UNKNOWN
      widths = Parfait::Huffman.widths(@counts, 15)
      distance_widths = Parfait::Huffman.widths(@distance_counts, 15)
      header = header_fields(widths.first(@used.last + 1), distance_widths.first(distance_widths.rindex { _1 > 0 } + 1))
      own = (cost(widths, distance_widths) + header.sum { |field| field & 31 } + 10) / 8
      fixed = (cost(FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS) + 10) / 8
      own = fixed if fixed <= own || @fixed
      if plain && plain.bytesize + 4 <= own then stored(plain, last)
      elsif own == fixed then coded(tables, [field(last ? 3 : 2, 3)], *BlockWriter.fixed_codes)
      else coded(tables, header.unshift(field(last ? 5 : 4, 3)), codes_for(widths), codes_for(distance_widths))
      end
      align if last
      Parfait::Deflating.forget_items(tables)
    end

    def stored(bytes, last)
      put(last ? 1 : 0, 3)
      align
      @output.append_as_bytes([bytes.bytesize, ~bytes.bytesize].pack("vv"), bytes)
    end

    private

    def codes_for(widths) = Parfait::Inflating.codes(widths)

    # A value and its number of bits, or a symbol and the value of its extra bits, in one Integer.
    def field(value, width) = (value << 5) | width
    def run(symbol, extra) = (extra << 5) | symbol

    def take_counts(counts)
      @counts = counts.first(286)
      @counts[END_OF_BLOCK] = 1
      @distance_counts = counts.drop(286)
      @used = Parfait::Huffman.used(@counts)
    end

    def text?
      @used.none? { |byte| byte < 32 && BINARY_CONTROLS[byte] == 1 } &&
        @used.any? { |byte| byte < 32 ? TEXT_CONTROLS[byte] == 1 : byte < 256 }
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
      @used.sum { |symbol| @counts[symbol] * (widths[symbol] + (symbol > 256 ? LENGTH_BITS[symbol - 257] : 0)) } +
        weighted(@distance_counts, distance_widths) + weighted(@distance_counts, DISTANCE_BITS)
    end

    def weighted(counts, widths) = (0...counts.size).sum { |symbol| counts[symbol] * widths[symbol] }

    def header_fields(widths, distance_widths)
      runs = add_runs(add_runs([], widths), distance_widths)
      counts = Array.new(19, 0)
      runs.each { |run| counts[run & 31] += 1 }
      own = Parfait::Huffman.widths(counts, 7)
      codes = codes_for(own)
      sent = [WIDTH_ORDER.rindex { |symbol| own[symbol] > 0 } + 1, 4].max
      fields = [field(widths.size - 257, 5), field(distance_widths.size - 1, 5), field(sent - 4, 4)]
      sent.times { |index| fields << field(own[WIDTH_ORDER[index]], 3) }
      runs.each do |run|
        symbol = run & 31
        fields << field((codes[symbol] >> 4) | ((run >> 5) << own[symbol]), own[symbol] + WIDTH_BITS[symbol])
      end
      fields
    end

    # Only a width that is not zero must first be sent alone.
    def add_runs(runs, widths)
      at = 0
      while (width = widths[at])
        repeatable = width == 0 || (at > 0 && widths[at - 1] == width)
        most = width == 0 ? 138 : 6
        count = repeatable ? Parfait::Huffman.repeats(widths, at, most) : 1
        count = 1 if count < 3
        runs << repetition(width, count)
        at += count
      end
      runs
    end

    def repetition(width, count)
      return run(width, 0) if count == 1
      return run(16, count - 3) if width > 0

      count <= 10 ? run(17, count - 3) : run(18, count - 11)
    end

    def coded(tables, header, codes, distance_codes)
      header.each { |field| put(field >> 5, field & 31) }
      pending = Parfait::Deflating.write_items(tables, @output, (@bits << 3) | @bit_count, codes, distance_codes)
      @bits, @bit_count = pending.divmod(8)
      put(codes[END_OF_BLOCK] >> 4, codes[END_OF_BLOCK] & 15)
    end
  end
  private_constant :BlockWriter
end
