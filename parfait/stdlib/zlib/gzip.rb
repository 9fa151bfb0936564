# frozen_string_literal: true

module Zlib
  # What comes before the data in a gzip file, and how many bytes it takes.
  GzipHeader = Struct.new(:time, :effort, :system, :name, :comment, :length) do # rubocop:disable Lint/StructNewOverride
    # Nil if it is not all there.
    def self.parse(bytes)
      return nil if bytes.bytesize < 10

      method, flags, *fields = bytes.unpack("x2CCVCC")
      raise GzipFile::Error, "unsupported compression method" unless method == 8
      raise GzipFile::Error, format("unknown flags 0x%02x", flags) if flags >= 32

      at = flags.anybits?(4) ? 12 + (bytes.unpack1("v", offset: 10) || 0) : 10
      texts = [8, 16].map do |flag|
        next if flags.nobits?(flag)

        stop = bytes.index("\0", at) or return nil
        bytes[at...stop].tap { at = stop + 1 }
      end
      at += 2 if flags.anybits?(2)
      new(*fields, *texts, at) if at <= bytes.bytesize
    end

    def to_s
      [0x1f, 0x8b, 8, (name ? 8 : 0) | (comment ? 16 : 0), time, effort, system].pack("C4VCC") +
        [name, comment].compact.map { |text| "#{text.b}\0" }.join
    end
  end
  GzipHeader::MAGIC = "\x1f\x8b".b.freeze

  # What comes after the data.
  module GzipFooter
    def self.check(bytes, crc, length)
      stated_crc, stated_length = bytes.unpack("VV")
      raise GzipFile::CRCError, "invalid compressed data -- crc error" unless stated_crc == crc
      raise GzipFile::LengthError, "invalid compressed data -- length error" if stated_length != length & 0xffff_ffff
    end
  end
  private_constant :GzipHeader, :GzipFooter

  class GzipFile
    class Error < Zlib::Error
      attr_reader :input
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def to_io = @io || raise(GzipFile::Error, "closed gzip stream")
    def closed? = @io.nil?
    def crc = to_io && @crc
    def level = to_io && @level
    def os_code = to_io && @header.system
    def mtime = to_io && Time.at(@header.time || 0)
    def orig_name = to_io && @header.name&.dup
    def comment = to_io && @header.comment&.dup
    def sync = to_io && (@sync || false)

    def sync=(wanted)
      @sync = to_io && wanted ? true : false
      wanted
    end

    def finish
      io = to_io
      conclude
      io
    ensure
      @io = nil
    end

    def close = finish.tap { |io| io.close if io.respond_to?(:close) }

    private

    def start(io, options)
      @io = io
      @crc = @length = 0
      name = options[:external_encoding] || options[:encoding]&.to_s&.[](/[^:]*/)
      @encoding = name ? Encoding.find(name) : Encoding.default_external
      define_singleton_method(:path) { io.path } if io.respond_to?(:path)
    end

    def tally_bytes(bytes)
      @crc = Checksums.crc(Parfait::Convert.to_str(bytes), @crc)
      @length += bytes.bytesize
    end
  end

  class GzipWriter < GzipFile
    def self.open(path, level = nil, strategy = nil, &) = wrap(File.new(path, "wb"), level, strategy, &)

    def initialize(io, level = nil, strategy = nil, **options)
      start(io, options)
      @level = level || DEFAULT_COMPRESSION
      @stream = Deflate.new(level, -MAX_WBITS, nil, strategy)
      @header = GzipHeader.new(nil, { BEST_SPEED => 4, BEST_COMPRESSION => 2 }.fetch(level, 0), OS_CODE)
      @converts = options[:encoding].to_s.include?(":") || options[:internal_encoding]
    end

    def mtime=(time)
      unwritten.time = Integer(time)
    end

    def orig_name=(name)
      unwritten.name = Parfait::Convert.to_str(name)[/[^\0]*/]
    end

    def comment=(text)
      unwritten.comment = Parfait::Convert.to_str(text)[/[^\0]*/]
    end

    def pos = to_io && @length
    alias tell pos
    alias total_in pos

    def external_encoding = @encoding

    def write(*objects)
      objects.sum do |object|
        bytes = @converts ? object.to_s.encode(@encoding) : object.to_s
        tally_bytes(bytes)
        send_on(@stream.deflate(bytes, @sync ? SYNC_FLUSH : NO_FLUSH))
        bytes.bytesize
      end
    end

    def <<(object) = write(object) && self
    def puts(...) = printed { |io| io.puts(...) } && nil
    def print(...) = printed { |io| io.print(...) } && nil
    def printf(...) = printed { |io| io.printf(...) } && nil
    def putc(character) = printed { |io| io.putc(character) } && character

    def flush(kind = SYNC_FLUSH)
      send_on(@stream.flush(kind))
      @io.flush if @io.respond_to?(:flush)
      self
    end

    private

    def unwritten = to_io && @begun ? raise(GzipFile::Error, "header is already written") : @header
    def printed(&) = write(StringIO.new(String.new).tap(&).string)
    def conclude = send_on(@stream.finish + [@crc, @length].pack("VV"))

    def send_on(bytes)
      unless @begun
        @header.time ||= Time.now.to_i
        bytes = @header.to_s + bytes
      end
      @begun = true
      to_io.write(bytes) unless bytes.empty?
    end
  end

  # Reads from a StringIO of what has been expanded so far.
  class GzipReader < GzipFile
    include Enumerable

    PIECE = 2048
    private_constant :PIECE

    def self.open(path, &) = wrap(File.new(path, "rb"), &)

    def self.zcat(io, **options, &block)
      all = String.new
      loop do
        reader = new(io, **options)
        block ? reader.each(&block) : all.append_as_bytes(reader.read)
        io.pos -= reader.unused&.bytesize || 0
        return block ? nil : all.force_encoding(reader.external_encoding) if io.eof?
      end
    end

    def initialize(io, **options)
      start(io, options)
      @inner = options[:internal_encoding] || options[:encoding].to_s[/:(.*)/, 1]
      read_header
    end

    attr_accessor :lineno

    def external_encoding = @encoding
    def pos = to_io && (@length - @buffer.size + @buffer.pos)
    alias tell pos

    def total_out = pos
    def eof? = buffered(&:eof?)
    alias eof eof?

    def unused = to_io && @checked && !@rest.empty? ? @rest.dup : nil

    def rewind
      to_io.seek(-@taken, IO::SEEK_CUR)
      @crc = @length = 0
      read_header
      0
    end

    def read(length = nil, buffer = nil)
      data = buffered { |io| io.read(length, buffer) }
      length ? data : converted(data)
    end

    def readpartial(length, buffer = nil)
      eof? unless length.zero?
      @buffer.readpartial(length, buffer)
    end

    def getbyte = buffered(&:getbyte)
    def getc = converted(buffered(&:getc))
    def readbyte = getbyte || end_of_file
    def readchar = getc || end_of_file

    def ungetbyte(byte)
      to_io && @buffer.ungetbyte(Parfait::Convert.to_long(byte.is_a?(String) ? byte.getbyte(0) : byte))
    end

    def ungetc(text) = text.is_a?(Integer) ? ungetbyte(text) : to_io && @buffer.ungetbyte(Parfait::Convert.to_str(text))

    def gets(*arguments, chomp: false)
      line = buffered { |io| io.gets(*arguments, chomp:) }
      line = line.sub(/\n\n+\z/, "\n\n") if line && arguments.first == ""
      @lineno += 1 if line
      Parfait::Bridge.read_line(converted(line))
    end

    def readline(...) = gets(...) || end_of_file
    def readlines(...) = each_line(...).to_a
    def each_byte(&block) = block ? repeat(-> { getbyte }, &block) && nil : to_enum(:each_byte)
    def each_char(&block) = block ? repeat(-> { getc }, &block) && nil : to_enum(:each_char)

    def each_line(*arguments, **options, &block)
      block ? repeat(-> { gets(*arguments, **options) }, &block) : to_enum(:each_line, *arguments, **options)
    end
    alias each each_line

    private

    def end_of_file = raise(EOFError, "end of file reached")
    def converted(text) = text && @inner ? text.encode(@inner) : text
    def conclude = @expander.finished? && @buffer.eof? && check_footer

    def repeat(source)
      while (item = source.call)
        yield item
      end
      self
    end

    def more_input
      bytes = @io.respond_to?(:readpartial) ? @io.readpartial(PIECE) : @io.read(PIECE)
      @taken += bytes.bytesize if bytes
      bytes&.b
    rescue EOFError
      nil
    end

    def read_header
      @taken = @lineno = 0
      bytes = String.new
      until bytes.start_with?(GzipHeader::MAGIC) && (@header = GzipHeader.parse(bytes))
        more = bytes.bytesize < 2 || bytes.start_with?(GzipHeader::MAGIC) ? more_input : nil
        bytes << (more || raise(GzipFile::Error, "not in gzip format"))
      end
      @level = { 4 => BEST_SPEED, 2 => BEST_COMPRESSION }.fetch(@header.effort, 6)
      @expander = Expander.new
      @buffer = StringIO.new(String.new(encoding: @encoding))
      @rest = bytes.byteslice(@header.length..)
      @checked = false
    end

    # A read that reaches the end of the buffer may have been cut short, so it is made again with at least twice as
    # much.
    def buffered
      to_io
      loop do
        start = @buffer.pos
        result = yield @buffer
        return result unless @buffer.eof?
        return result.tap { check_footer } if @expander.finished?

        refill(@buffer.string.byteslice(start..))
      end
    end

    def refill(unread)
      wanted = (unread.bytesize * 2) + 1
      until unread.bytesize >= wanted || @expander.finished?
        input = @rest.empty? ? more_input : @rest.slice!(0..)
        bytes = @expander.expand(input || raise(GzipFile::Error, "unexpected end of file"))
        tally_bytes(bytes)
        unread.append_as_bytes(bytes)
      end
      @buffer.string = unread
    end

    def check_footer
      return if @checked

      @checked = true
      @rest = @expander.unused
      @rest << (more_input || raise(NoFooter, "footer is not found")) while @rest.bytesize < 8
      GzipFooter.check(@rest.slice!(0, 8), @crc, @length)
    end
  end
end
