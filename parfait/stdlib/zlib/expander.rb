# frozen_string_literal: true

module Zlib
  # Undoes compression, as far as its input goes.
  #
  # Past the end of the input it reads zeros. A header or a symbol that went there is taken back, and read again when
  # there is more. `@history` ends with the output.
  class Expander
    include Codes

    REACH = 32_768
    # So much is taken at a time, which keeps the offsets of bits small.
    PIECE = 1 << 20

    def self.fixed = @fixed ||= [FIXED_WIDTHS, FIXED_DISTANCE_WIDTHS].map { |widths| table(widths) }
    def self.table(widths) = Parfait::Inflating.table(widths)

    def initialize
      @input = String.new
      @history = String.new
      @bit = @stored = 0
    end

    def finished? = @last && !@symbols && @stored.zero?

    def prime(bytes) = @history.append_as_bytes(bytes)

    # What follows the last block.
    def unused = @input.byteslice(((@bit + 7) / 8)..)

    # Gives the bytes that this much more input yields.
    def expand(bytes)
      start = @history.bytesize
      ((bytes.bytesize / PIECE) + 1).times { |index| expand_piece(bytes.byteslice(index * PIECE, PIECE)) }
      fresh = @history.byteslice(start..)
      @history = @history.byteslice(-REACH, REACH) if @history.bytesize > 4 * REACH
      fresh
    end

    private

    def expand_piece(bytes)
      @input = @input.byteslice((@bit >> 3)..).append_as_bytes(bytes)
      @bit &= 7
      @limit = @input.bytesize * 8
      @bit = catch(:starved) do
        step until finished?
        @bit
      end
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

    def peek = Parfait::Inflating.peek(@input, @bit)

    def bits(count)
      value = peek & ((1 << count) - 1)
      @bit += count
      value
    end

    def symbol(table)
      entry = Parfait::Inflating.entry(table, peek)
      @bit += entry & 15
      entry >> 4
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
      widths = Array.new(count, 0)
      at = 0
      while at < count
        code = symbol(table)
        next at = repeat_width(widths, at, code) if code >= 16

        widths[at] = code
        at += 1
      end
      widths
    end

    # Gives the place after the run.
    def repeat_width(widths, at, code)
      refuse("invalid code lengths set") if code > 18
      times = bits(WIDTH_BITS[code]) + (code == 18 ? 11 : 3)
      refuse("invalid bit length repeat") if at + times > widths.size || (code == 16 && at == 0)
      times.times { |offset| widths[at + offset] = widths[at - 1] } if code == 16
      at + times
    end

    def read_symbols
      @bit, outcome = Parfait::Inflating.expand(@input, @bit, @history, @symbols, @distances)
      throw :starved, @bit unless outcome
      outcome == true ? @symbols = nil : raise(DataError, outcome)
    end
  end
  private_constant :Expander
end
