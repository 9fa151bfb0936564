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

    def initialize(output)
      @output = output
      @bits = @bit_count = 0
      @data_type = UNKNOWN
    end

    # `plain` is the bytes that the block stands for, if they are still known.
    def finish_block(tables, plain, last)
      take_counts(Parfait::Deflating.counts(tables))
      @data_type = text? ? TEXT : BINARY if @data_type == UNKNOWN
      widths = [CodeBuilder.new(@counts, 15).widths, CodeBuilder.new(@distance_counts, 15).widths]
      header = header_fields(*widths.map { |list| list.first(list.rindex(&:positive?) + 1) })
      own = (cost(*widths) + header.sum(&:last) + 10) / 8
      fixed = (cost(FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS) + 10) / 8
      own = fixed if fixed <= own || @fixed
      if plain && plain.bytesize + 4 <= own then stored(plain, last)
      elsif own == fixed then coded(tables, [[last ? 3 : 2, 3]], FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS)
      else coded(tables, [[last ? 5 : 4, 3], *header], *widths)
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

    def take_counts(counts)
      @counts = counts.first(286)
      @counts[END_OF_BLOCK] = 1
      @distance_counts = counts.drop(286)
      @used = []
      286.times { |symbol| @used << symbol if @counts[symbol] > 0 }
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

    # Each field is a value and its number of bits.
    def header_fields(widths, distance_widths)
      runs = runs_in(widths) + runs_in(distance_widths)
      counts = Array.new(19, 0)
      runs.each { |symbol, _| counts[symbol] += 1 }
      own = CodeBuilder.new(counts, 7).widths
      codes = Parfait::Inflating.codes(own)
      sent = WIDTH_ORDER.first([WIDTH_ORDER.rindex { |symbol| own[symbol] > 0 } + 1, 4].max)
      [[widths.size - 257, 5], [distance_widths.size - 1, 5], [sent.size - 4, 4],
       *sent.map { |symbol| [own[symbol], 3] },
       *runs.map { |symbol, extra| [(codes[symbol] >> 4) | (extra << own[symbol]), own[symbol] + WIDTH_BITS[symbol]] }]
    end

    # Each run is a symbol and the value of its extra bits. Only a width that is not zero must first be sent alone.
    def runs_in(widths)
      runs = []
      at = 0
      while (width = widths[at])
        count = 1
        if width == 0 || (at > 0 && widths[at - 1] == width)
          count += 1 while count < (width == 0 ? 138 : 6) && widths[at + count] == width
        end
        count = 1 if count < 3
        runs << repetition(width, count)
        at += count
      end
      runs
    end

    def repetition(width, count)
      return [width, 0] if count == 1
      return [16, count - 3] if width > 0

      count <= 10 ? [17, count - 3] : [18, count - 11]
    end

    def coded(tables, header, widths, distance_widths)
      header.each { |value, width| put(value, width) }
      codes = Parfait::Inflating.codes(widths)
      distance_codes = Parfait::Inflating.codes(distance_widths)
      pending = Parfait::Deflating.write_items(tables, @output, (@bits << 3) | @bit_count, codes, distance_codes)
      @bits, @bit_count = pending.divmod(8)
      put(codes[END_OF_BLOCK] >> 4, widths[END_OF_BLOCK])
    end
  end
  private_constant :BlockWriter
end
