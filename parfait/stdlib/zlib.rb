# frozen_string_literal: true

require_relative "stringio"

# Compression in the formats of RFC 1950, 1951 and 1952. The bytes that it writes are those that zlib would, but for
# where stored blocks are cut at level zero.
module Zlib
  VERSION = "3.2.3"
  ZLIB_VERSION = "1.3.2"
  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1
  DEFAULT_STRATEGY = 0
  FILTERED = 1
  HUFFMAN_ONLY = 2
  RLE = 3
  FIXED = 4
  NO_FLUSH = 0
  SYNC_FLUSH = 2
  FULL_FLUSH = 3
  FINISH = 4
  BINARY = 0
  ASCII = TEXT = 1
  UNKNOWN = 2
  MAX_WBITS = 15
  DEF_MEM_LEVEL = 8
  MAX_MEM_LEVEL = 9
  OS_MSDOS = 0
  OS_AMIGA = 1
  OS_VMS = 2
  OS_UNIX = OS_CODE = 3
  OS_VMCMS = 4
  OS_ATARI = 5
  OS_OS2 = 6
  OS_MACOS = 7
  OS_ZSYSTEM = 8
  OS_CPM = 9
  OS_TOPS20 = 10
  OS_WIN32 = 11
  OS_QDOS = 12
  OS_RISCOS = 13
  OS_UNKNOWN = 255

  class Error < StandardError; end
  class StreamEnd < Error; end
  class NeedDict < Error; end
  class DataError < Error; end
  class StreamError < Error; end
  class MemError < Error; end
  class BufError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  def self.gzip(string, level: nil, strategy: nil)
    writer = GzipWriter.new(StringIO.new(String.new), level, strategy)
    writer.write(Parfait::Convert.to_str(string))
    writer.finish.string
  end

  def self.gunzip(string)
    bytes = Parfait::Convert.to_str(string).b
    raise GzipFile::Error, "not in gzip format" unless bytes.bytesize < 10 || bytes.start_with?(GzipHeader::MAGIC)

    header = GzipHeader.parse(bytes) or raise GzipFile::Error, "unexpected end of string"
    expander = Expander.new
    data = expander.expand(bytes.byteslice(header.length..))
    raise GzipFile::Error, "unexpected end of file" unless expander.finished?

    footer = expander.unused
    raise GzipFile::NoFooter, "footer is not found" if footer.empty?
    raise GzipFile::Error, "unexpected end of string" if footer.bytesize < 8

    GzipFooter.check(footer, Checksums.crc(data, 0), data.bytesize)
    data
  end

  module_function

  def zlib_version = ZLIB_VERSION.dup
  def deflate(...) = Deflate.deflate(...)
  def inflate(...) = Inflate.inflate(...)
  def crc_table = Array.new(256) { |byte| Parfait::Checksums.remainder(byte) }
  def crc32(data = nil, start = nil) = Checksums.run(data, start, 0) { |bytes, sum| Checksums.crc(bytes, sum) }
  def adler32(data = nil, start = nil) = Checksums.run(data, start, 1) { |bytes, sum| Checksums.adler(bytes, sum) }
  def crc32_combine(first, second, length) = Checksums.crc_shifted(first, length) ^ second

  def adler32_combine(first, second, length)
    sum = ((first & 0xffff) + (second & 0xffff) - 1) % Checksums::PRIME
    ((((first >> 16) + (second >> 16) + (length * ((first & 0xffff) - 1))) % Checksums::PRIME) << 16) | sum
  end
end

require_relative "zlib/checksums"
require_relative "zlib/codes"
require_relative "zlib/block_writer"
require_relative "zlib/compressor"
require_relative "zlib/expander"
require_relative "zlib/streams"
require_relative "zlib/gzip"
