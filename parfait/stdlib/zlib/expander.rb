# frozen_string_literal: true

module Zlib
  # Undoes compression, as far as its input goes.
  #
  # Past the end of the input it reads zeros. A header or a symbol that went there is taken back, and read again when
  # there is more. The output is the first `@filled` bytes of `@history`.
  class Expander
    include Codes

    REACH = 32_768
    QUICK_BITS = 9

    # A code for reading: a table by the next few bits, and the long codes by all of theirs. An entry is a symbol above
    # the four bits of its width.
    Table = Struct.new(:quick, :slow)

    def self.fixed = @fixed ||= [FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS].map { |widths| table(widths) }

    # Nil if the widths make no code.
    def self.table(widths)
      used = widths.sum { |width| width.zero? ? 0 : 1 << (15 - width) }
      return nil if used > 1 << 15 || (used < 1 << 15 && widths.max > 1)

      table = Table.new(Array.new(1 << QUICK_BITS), {})
      Codes.from_widths(widths).each_with_index do |code, symbol|
        width = widths[symbol]
        if width > QUICK_BITS then table.slow[code | (1 << width)] = (symbol << 4) | width
        elsif width > 0
          code.step((1 << QUICK_BITS) - 1, 1 << width) { |at| table.quick[at] = (symbol << 4) | width }
        end
      end
      table
    end

    def initialize
      @input = String.new
      @history = String.new
      @bit = @stored = @filled = 0
    end

    def finished? = @last && !@symbols && @stored.zero?

    def prime(bytes)
      @history.bytesplice(@filled, bytes.bytesize, bytes.b)
      @filled += bytes.bytesize
    end

    # What follows the last block.
    def unused = @input.byteslice(((@bit + 7) / 8)..)

    # Gives the bytes that this much more input yields.
    def expand(bytes)
      @input = @input.byteslice((@bit >> 3)..).append_as_bytes(bytes)
      @bit &= 7
      @limit = @input.bytesize * 8
      start = @filled
      @bit = catch(:starved) do
        step until finished?
        @bit
      end
      @history.byteslice(start...@filled).tap { forget_old if @filled > 4 * REACH }
    end

    private

    def forget_old
      @history = @history.byteslice(@filled - REACH, REACH)
      @filled = REACH
    end

    def step
      @mark = @bit
      return copy_stored if @stored > 0

      @symbols ? read_symbols : read_header
    end

    def check_input = @bit > @limit && throw(:starved, @mark)

    def refuse(complaint)
      check_input
      raise DataError, complaint
    end

    # At least the next seventeen bits.
    def peek
      at = @bit >> 3
      (byte(at) | (byte(at + 1) << 8) | (byte(at + 2) << 16)) >> (@bit & 7)
    end

    def byte(at) = @input.getbyte(at) || 0

    def bits(count)
      value = peek & ((1 << count) - 1)
      @bit += count
      value
    end

    def symbol(table)
      ahead = peek
      entry = table.quick[ahead & ((1 << QUICK_BITS) - 1)] || long_entry(table, ahead)
      @bit += entry & 15
      entry >> 4
    end

    # What is no code is a symbol that no alphabet has.
    def long_entry(table, ahead)
      (QUICK_BITS + 1).upto(15) do |width|
        entry = table.slow[(ahead & ((1 << width) - 1)) | (1 << width)]
        return entry if entry
      end
      (300 << 4) | 1
    end

    def read_header
      last = bits(1) == 1
      kind = bits(2)
      refuse("invalid block type") if kind == 3
      length = kind.zero? ? stored_length : 0
      tables = kind == 1 ? Expander.fixed : kind == 2 && read_tables
      check_input
      @last = last
      @stored = length
      @symbols, @distances = tables
    end

    def stored_length
      @bit += -@bit % 8
      length = bits(16)
      length ^ bits(16) == 0xffff ? length : refuse("invalid stored block lengths")
    end

    def copy_stored
      throw :starved, @bit if @bit == @limit
      part = @input.byteslice(@bit >> 3, @stored)
      prime(part)
      @stored -= part.bytesize
      @bit += part.bytesize * 8
    end

    def read_tables
      symbols = bits(5) + 257
      distances = bits(5) + 1
      own = Array.new(19, 0)
      WIDTH_ORDER.first(bits(4) + 4).each { |symbol| own[symbol] = bits(3) }
      refuse("too many length or distance symbols") if symbols > 286 || distances > 30
      widths = read_widths(Expander.table(own) || refuse("invalid code lengths set"), symbols + distances)
      refuse("invalid code -- missing end-of-block") if widths[END_OF_BLOCK].zero?
      [Expander.table(widths.first(symbols)) || refuse("invalid literal/lengths set"),
       Expander.table(widths.drop(symbols)) || refuse("invalid distances set")]
    end

    def read_widths(table, count)
      widths = []
      while widths.size < count
        code = symbol(table)
        next widths << code if code < 16

        refuse("invalid code lengths set") if code > 18
        times = bits(WIDTH_BITS[code]) + (code == 18 ? 11 : 3)
        refuse("invalid bit length repeat") if widths.size + times > count || (code == 16 && widths.empty?)
        widths.concat([code == 16 ? widths.last : 0] * times)
      end
      widths
    end

    def read_symbols
      until (code = symbol(@symbols)) == END_OF_BLOCK
        check_input
        @history << ("\0".b * (@filled + 1024)) if @filled + 258 > @history.bytesize
        code < END_OF_BLOCK ? put(code) : read_match(code - 257)
        @mark = @bit
      end
      check_input
      @symbols = nil
    end

    def put(byte)
      @history.setbyte(@filled, byte)
      @filled += 1
    end

    def read_match(code)
      refuse("invalid literal/length code") if code > 28
      length = LENGTH_BASES[code] + bits(LENGTH_BITS[code])
      code = symbol(@distances)
      refuse("invalid distance code") if code > 29
      start = @filled - DISTANCE_BASES[code] - bits(DISTANCE_BITS[code])
      refuse("invalid distance too far back") if start < 0
      check_input
      length.times { |index| put(@history.getbyte(start + index)) }
    end
  end
  private_constant :Expander
end
