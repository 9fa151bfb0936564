# frozen_string_literal: true

module Zlib
  # What compressing and expanding share. `@wrapping` is :zlib, :gzip or :raw, and `@output` is yet to be handed over.
  class ZStream
    PIECE = 16_384
    private_constant :PIECE

    def total_in = ready && @total_in
    def total_out = ready && (@handed + @output.bytesize)
    def adler = ready && @sum
    def avail_in = ready && @input.bytesize
    def avail_out = ready && 0
    def data_type = ready && BINARY
    def finished? = ready && @finished
    alias stream_end? finished?

    def inspect = to_s
    def closed? = @closed ? true : false
    alias ended? closed?

    def close = ready && (@closed = true) && nil
    alias end close

    def reset
      ready
      @input = String.new
      @output = String.new
      @total_in = @handed = 0
      @sum = @wrapping == :gzip ? 0 : 1
      @started = @finished = false
      nil
    end

    def flush_next_in = @input.slice!(0..)

    def flush_next_out(&block)
      yield take_output(PIECE) while block && @output.bytesize > PIECE
      rest = take_output(@output.bytesize)
      block ? yield(rest) && nil : rest
    end

    private

    def ready = !@closed || raise(Error, "stream is not ready")

    def take_output(length)
      @handed += length
      @output.slice!(0, length)
    end

    # A block is given whole pieces, and the last part only at the end.
    def deliver(&block)
      return flush_next_out(&block) if @finished || !block

      yield take_output(PIECE) while @output.bytesize >= PIECE
      nil
    end

    def add_to_sum(bytes)
      @sum = @wrapping == :gzip ? Checksums.crc(bytes, @sum) : Checksums.adler(bytes, @sum) unless @wrapping == :raw
    end
  end

  class Deflate < ZStream
    def self.deflate(string, level = nil, &) = new(level).deflate(Parfait::Convert.to_str(string), FINISH, &)

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      window_bits ||= MAX_WBITS
      @wrapping = (window_bits.negative? && :raw) || (window_bits > MAX_WBITS && :gzip) || :zlib
      @window_bits = Parfait::System.int(@wrapping == :gzip ? window_bits - 16 : window_bits.abs)
      @memory_level = Parfait::System.int(memory_level || DEF_MEM_LEVEL)
      raise StreamError, "stream error" unless @window_bits.between?(8, 15) && @memory_level.between?(1, 9)

      choose(level, strategy)
      reset
    end

    def initialize_copy(_other)
      @compressor = @compressor.dup
      @compressor.output = @output = @output.dup
    end

    def reset
      super
      @compressor = Compressor.new(@output, [@window_bits, 9].max, @memory_level)
      @compressor.tune(@level, @strategy)
      @dictionary_sum = @flushed = nil
    end

    def data_type = ready && @compressor.data_type

    def params(level, strategy)
      choose(level, strategy)
      @compressor.tune(@level, @strategy)
      nil
    end

    def set_dictionary(dictionary)
      raise StreamError, "stream error" if @wrapping == :gzip || (@started && @wrapping == :zlib)

      @dictionary_sum = Zlib.adler32(dictionary)
      @compressor.prime(Parfait::Convert.to_str(dictionary))
      dictionary
    end

    def <<(string)
      return run("", FINISH) if string.nil?

      run(Parfait::Convert.to_str(string), NO_FLUSH)
    end

    def deflate(string, flush = NO_FLUSH, &)
      string.nil? ? run("", FINISH) : run(Parfait::Convert.to_str(string), flush || NO_FLUSH)
      deliver(&)
    end

    def flush(kind = SYNC_FLUSH, &) = deflate("", kind || SYNC_FLUSH, &)
    def finish(&) = deflate(nil, &)

    private

    def choose(level, strategy)
      @level = level.nil? || level == DEFAULT_COMPRESSION ? 6 : Parfait::System.int(level)
      @strategy = Parfait::System.int(strategy || DEFAULT_STRATEGY)
      raise StreamError, "stream error" unless @level.between?(0, 9) && @strategy.between?(0, FIXED)
    end

    def run(bytes, flush)
      ready
      return bytes.empty? ? self : raise(StreamError, "stream error") if @finished

      @output.append_as_bytes(header) unless @started
      @started = true
      @total_in += bytes.bytesize
      add_to_sum(bytes)
      @compressor.compress(bytes)
      @flushed = nil unless bytes.empty?
      @compressor.flush(@flushed = flush) if flush > (@flushed || NO_FLUSH)
      @output.append_as_bytes(trailer) if (@finished = flush == FINISH)
      self
    end

    def header
      effort = @strategy >= HUFFMAN_ONLY ? 0 : [2, 6, 7].count { |level| @level >= level }
      return "" if @wrapping == :raw
      return GzipHeader.new(0, (effort.zero? && 4) || (@level == 9 && 2) || 0, OS_CODE).to_s if @wrapping == :gzip

      fields = (([@window_bits, 9].max - 8) << 12) | 0x800 | (effort << 6) | (@dictionary_sum ? 0x20 : 0)
      [fields + 31 - (fields % 31)].pack("n") + [*@dictionary_sum].pack("N*")
    end

    def trailer
      return "" if @wrapping == :raw

      @wrapping == :gzip ? [@sum, @total_in].pack("VV") : [@sum].pack("N")
    end
  end

  class Inflate < ZStream
    def self.inflate(string, &)
      stream = new
      stream.__send__(:run, Parfait::Convert.to_str(string))
      stream.flush_next_in if stream.finished?
      stream.finish(&)
    end

    def initialize(window_bits = nil)
      window_bits ||= MAX_WBITS
      @wanted = (window_bits.negative? && :raw) || %i[zlib gzip either][window_bits / 16]
      raise StreamError, "stream error" unless @wanted && (window_bits.abs % 16).then { |bits| bits.zero? || bits >= 8 }

      @dictionaries = {}
      reset
    end

    def reset
      @wrapping = @wanted
      @expander = Expander.new
      super
    end

    def add_dictionary(dictionary) = (@dictionaries[Zlib.adler32(dictionary)] = dictionary.dup) && nil

    def set_dictionary(dictionary)
      raise StreamError, "stream error" unless @needed || @wrapping == :raw
      raise DataError, "data error" if @needed && @needed != Zlib.adler32(dictionary)

      @needed ? add_dictionary(dictionary) : @expander.prime(dictionary)
      run("")
      dictionary
    end

    # What comes after the end passes through to the output.
    def <<(string)
      run(string.nil? ? nil : Parfait::Convert.to_str(string))
      @output << flush_next_in if @finished
      self
    end

    def inflate(string, buffer: nil, &)
      ended = finished?
      run(string.nil? ? nil : Parfait::Convert.to_str(string))
      result = ended && string && !string.empty? ? String.new : deliver(&)
      @output << flush_next_in if @finished && ended
      buffer && result ? buffer.replace(result) : result
    end

    def finish(&)
      run(nil)
      @output << flush_next_in
      flush_next_out(&)
    end

    private

    # Nil says that there is no more.
    def run(bytes)
      ready
      @input.append_as_bytes(bytes) if bytes
      return if @finished

      @started ||= read_header
      expand if @started && !@expander.finished?
      @finished = @started && @expander.finished? && read_trailer
      raise BufError, "buffer error" unless bytes || @finished
    end

    def consume(length)
      @total_in += length
      @input.slice!(0, length)
    end

    def expand
      bytes = @expander.expand(consume(@input.bytesize))
      add_to_sum(bytes)
      @output << bytes
      return unless @expander.finished?

      @input = @expander.unused
      @total_in -= @input.bytesize
    end

    def read_header
      return true if @wrapping == :raw
      return false if @input.bytesize < 2

      @wrapping = @input.start_with?(GzipHeader::MAGIC) ? :gzip : :zlib if @wrapping == :either
      @wrapping == :gzip ? read_gzip_header : read_zlib_header
    end

    def read_zlib_header
      fields = @input.unpack1("n")
      raise DataError, "incorrect header check" unless (fields % 31).zero?
      raise DataError, "unknown compression method" unless fields & 0xf00 == 0x800
      raise DataError, "invalid window size" if fields >= 0x8000
      return consume(2) && true if fields.nobits?(0x20)
      return false if @input.bytesize < 6

      @needed = @input.unpack1("N", offset: 2)
      @expander.prime(@dictionaries[@needed] || raise(NeedDict, "need dictionary"))
      consume(6) && true
    end

    def read_gzip_header
      raise DataError, "incorrect header check" unless @input.start_with?(GzipHeader::MAGIC)

      header = GzipHeader.parse(@input) or return false
      @sum = 0
      consume(header.length) && true
    rescue GzipFile::Error
      raise DataError, "unknown compression method"
    end

    def read_trailer
      return true if @wrapping == :raw
      return false if @input.bytesize < (@wrapping == :gzip ? 8 : 4)

      sum, length = @wrapping == :gzip ? consume(8).unpack("VV") : consume(4).unpack("N")
      raise DataError, "incorrect data check" unless sum == @sum
      raise DataError, "incorrect length check" if length && length != total_out & 0xffff_ffff

      true
    end
  end
end
