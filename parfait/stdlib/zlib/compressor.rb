# frozen_string_literal: true

module Zlib
  # Finds repeats through chains of places whose next three bytes hash alike. Place zero ends a chain.
  class Compressor
    LONGEST = 258
    LOOKAHEAD = LONGEST + 4
    STORED_BYTES = 0xffff
    # For each level: the length at which to search less, not to look for a better match, and to stop; and how many
    # places to try.
    EFFORTS = [[0, 0, 0, 0], [4, 4, 8, 4], [4, 5, 16, 8], [4, 6, 32, 32], [4, 4, 16, 16], [8, 16, 32, 32],
               [8, 16, 128, 128], [8, 32, 128, 256], [32, 128, 258, 1024], [32, 258, 258, 4096]].freeze

    def initialize(output, window_bits, memory_level)
      @blocks = BlockWriter.new(output, (1 << (memory_level + 6)) - 1)
      @reach = 1 << window_bits
      @hash_shift = (memory_level + 9) / 3
      @heads = Array.new(1 << (memory_level + 7), 0)
      @earlier = []
      @window = String.new
      @at = @block_start = @hashed = 0
      @length = 2
    end

    def data_type = @blocks.data_type

    def tune(level, strategy)
      close_block(false) if @level && (@at > @block_start || @at < @window.bytesize)
      @level = level
      @strategy = strategy
      @good, @lazy, @nice, @tries = EFFORTS[level]
      @blocks.fixed = strategy == FIXED
    end

    def prime(dictionary)
      @window.append_as_bytes(dictionary.byteslice([dictionary.bytesize - @reach, 0].max..))
      @at = @block_start = @window.bytesize
    end

    def compress(bytes)
      0.step(bytes.bytesize - 1, @reach) do |at|
        slide while @at >= (2 * @reach) - LOOKAHEAD && @level > 0
        @window.append_as_bytes(bytes.byteslice(at, @reach))
        advance(@window.bytesize - LOOKAHEAD + 1)
      end
    end

    def flush(kind)
      close_block(kind == FINISH)
      return if kind == FINISH

      @blocks.stored("", false)
      return unless kind == FULL_FLUSH

      @heads.fill(0)
      @window.clear
      @at = @block_start = @hashed = 0
    end

    private

    def slide
      @window = @window.byteslice(@reach..)
      [@heads, @earlier].each { |places| places.map! { |place| place && place > @reach ? place - @reach : 0 } }
      @at -= @reach
      @hashed = [@hashed - @reach, 0].max
      @block_start -= @reach
      @found -= @reach if @found
    end

    def close_block(last)
      advance(@window.bytesize)
      return store_rest(last) if @level.zero?

      @blocks.literal(@window.getbyte(@at - 1)) if @waiting
      @waiting = false
      @length = 2
      end_block(last) if last || !@blocks.empty?
    end

    def end_block(last)
      @blocks.finish_block(@block_start.negative? ? nil : @window.byteslice(@block_start...@at), last)
      @block_start = @at
    end

    def advance(stop)
      return store_whole_blocks if @level.zero?

      remember(@hashed) while @hashed < @at && @hashed + 3 <= @window.bytesize
      while @at < stop
        if @strategy == HUFFMAN_ONLY || @strategy == RLE then step_without_chains
        elsif @level < 4 then step_greedily
        else step_lazily
        end
      end
    end

    def store_whole_blocks
      while @window.bytesize - @at > STORED_BYTES
        @blocks.stored(@window.byteslice(@at, STORED_BYTES), false)
        @window = @window.byteslice((@at + STORED_BYTES)..)
        @at = @block_start = @hashed = 0
        @heads.fill(0)
      end
    end

    def store_rest(last)
      @blocks.stored(@window.byteslice(@at..), last) if last || @at < @window.bytesize
      @at = @block_start = @window.bytesize
    end

    # Puts a place at the head of its chain, and gives the place that was there.
    def remember(at)
      window = @window
      third = window.getbyte(at + 2) or return 0
      code =
        ((((window.getbyte(at) << @hash_shift) ^ window.getbyte(at + 1)) << @hash_shift) ^ third) & (@heads.size - 1)
      before = @earlier[at & (@reach - 1)] = @heads[code]
      @heads[code] = at
      @hashed = at + 1
      before
    end

    # The length of the longest match that beats `best`, whose place it leaves in `@found`, or else `best`.
    def longest(place, best)
      window = @window
      at = @at
      most = [window.bytesize - at, LONGEST].min
      limit = [at - @reach + LOOKAHEAD, 0].max
      return 2 if place == 0 || place < limit

      tries = best >= @good ? @tries / 4 : @tries
      while best < most && tries > 0
        if window.getbyte(place + best) == window.getbyte(at + best) && (length = shared(place, most)) > best
          @found = place
          best = length
          break if length >= @nice
        end
        break if (place = @earlier[place & (@reach - 1)]) <= limit

        tries -= 1
      end
      [best, most].min
    end

    def shared(place, most)
      window = @window
      at = @at
      length = 0
      length += 1 while length < most && window.getbyte(place + length) == window.getbyte(at + length)
      length
    end

    def emit(length, distance)
      length < 3 ? @blocks.literal(@window.getbyte(@at)) : @blocks.match(length, distance)
      @at += length < 3 ? 1 : length
      end_block(false) if @blocks.full?
    end

    def step_without_chains
      emit(@strategy == RLE && @at > 0 ? shared(@at - 1, [@window.bytesize - @at, LONGEST].min) : 0, 1)
      @hashed = @at
    end

    def step_greedily
      length = longest(remember(@at), 2)
      if length >= 3 && length <= @lazy && @at + length + 3 <= @window.bytesize
        (@at + 1).upto(@at + length - 1) { |at| remember(at) }
      elsif length >= 3
        @hashed = @at + length
      end
      emit(length, length < 3 ? 0 : @at - @found)
    end

    # A match is used only if the next place has no longer one. Until then its first byte is waiting.
    def step_lazily
      place = remember(@at)
      before = @length
      found = @found
      @length = before < @lazy ? longest(place, before) : 2
      @length = 2 if @length.between?(3, 5) && (@strategy == FILTERED || (@length == 3 && @at - @found > 4096))
      return take_earlier(before, found) if before >= 3 && @length <= before

      if @waiting
        @blocks.literal(@window.getbyte(@at - 1))
        end_block(false) if @blocks.full?
      end
      @waiting = true
      @at += 1
    end

    def take_earlier(length, found)
      (@at + 1).upto(@at + length - 2) { |at| remember(at) }
      @at -= 1
      @waiting = false
      @length = 2
      emit(length, @at - found)
    end
  end
  private_constant :Compressor
end
