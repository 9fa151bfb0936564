# frozen_string_literal: true

module Zlib
  # Moves a window over the input, in which `Parfait::Deflating` finds repeats, and cuts it into blocks.
  class Compressor
    LOOKAHEAD = 262
    STORED_BYTES = 0xffff
    # For each level: the length at which to search less, not to look for a better match, and to stop; and how many
    # places to try.
    EFFORTS = [[0, 0, 0, 0], [4, 4, 8, 4], [4, 5, 16, 8], [4, 6, 32, 32], [4, 4, 16, 16], [8, 16, 32, 32],
               [8, 16, 128, 128], [8, 32, 128, 256], [32, 128, 258, 1024], [32, 258, 258, 4096]].freeze

    def initialize(output, window_bits, memory_level)
      @blocks = BlockWriter.new(output)
      @tables = Parfait::Deflating.make(window_bits, memory_level)
      @reach = 1 << window_bits
      @window = String.new
      @block_start = 0
    end

    def initialize_copy(_other)
      @blocks = @blocks.dup
      @tables = @tables.dup
      @window = @window.dup
    end

    def output=(output)
      @blocks.output = output
    end

    def data_type = @blocks.data_type

    # A finished Compressor has no tables.
    def tune(level, strategy)
      return unless @tables

      close_block(false) if @level && (place > @block_start || place < @window.bytesize)
      restart if @level == 0
      @level = level
      Parfait::Deflating.tune(@tables, EFFORTS[level], level, strategy)
      @blocks.fixed = strategy == FIXED
    end

    def prime(dictionary)
      raise StreamError, "stream error" unless @tables

      close_block(false) if place > @block_start || place < @window.bytesize
      restart if @window.bytesize > @reach
      @window.append_as_bytes(dictionary.byteslice([dictionary.bytesize - @reach, 0].max..))
      Parfait::Deflating.move_to(@tables, @block_start = @window.bytesize)
    end

    # Places have sixteen bits, so a window with chains never holds more than twice its reach.
    def compress(bytes)
      raise StreamError, "stream error" unless @tables

      at = 0
      while at < bytes.bytesize
        slide if place >= (2 * @reach) - LOOKAHEAD && @level > 0
        part = bytes.byteslice(at, @level > 0 ? (2 * @reach) - @window.bytesize : @reach)
        at += part.bytesize
        advance(@window.append_as_bytes(part).bytesize - LOOKAHEAD + 1)
      end
    end

    def flush(kind)
      close_block(kind == FINISH)
      return @tables = Parfait::Deflating.recycle(@tables, @window) if kind == FINISH

      @blocks.stored("", false)
      restart if kind == FULL_FLUSH
    end

    private

    def place = Parfait::Deflating.place(@tables)

    def restart(window = String.new)
      Parfait::Deflating.restart(@tables)
      @window = window
      @block_start = 0
    end

    def slide
      @window = @window.byteslice(@reach..)
      Parfait::Deflating.slide(@tables)
      @block_start -= @reach
    end

    def close_block(last)
      advance(@window.bytesize)
      return store_rest(last) if @level == 0

      Parfait::Deflating.settle(@tables, @window)
      end_block(place, last) if last || !Parfait::Deflating.empty?(@tables)
    end

    def end_block(stop, last)
      @blocks.finish_block(@tables, @block_start < 0 ? nil : @window.byteslice(@block_start...stop), last)
      @block_start = stop
    end

    def advance(stop)
      return store_whole_blocks if @level == 0

      while (block_end = Parfait::Deflating.advance(@tables, @window, stop))
        end_block(block_end, false)
      end
    end

    def store_whole_blocks
      while @window.bytesize - place > STORED_BYTES
        @blocks.stored(@window.byteslice(place, STORED_BYTES), false)
        restart(@window.byteslice((place + STORED_BYTES)..))
      end
    end

    def store_rest(last)
      @blocks.stored(@window.byteslice(place..), last) if last || place < @window.bytesize
      Parfait::Deflating.move_to(@tables, @block_start = @window.bytesize)
    end
  end
  private_constant :Compressor
end
