# frozen_string_literal: true

require_relative "support/timing"

require "digest"
require "zlib"

Timing.each_size do |size|
  text = Timing.words(size).map { |word| "#{word} #{word.sum}\n" }.join
  noise = Random.new(size).bytes(size * 8)
  packed = Zlib.deflate(text)
  zipped = Zlib.gzip(text)
  Timing.time("Digest::MD5") { Digest::MD5.digest(text) }
  Timing.time("Digest::SHA1") { Digest::SHA1.hexdigest(text) }
  Timing.time("Digest::SHA256") { Digest::SHA256.digest(text) }
  Timing.time("Digest::SHA512") { Digest::SHA512.digest(text) }
  Timing.time("Zlib.crc32") { Zlib.crc32(text) }
  Timing.time("Zlib.adler32") { Zlib.adler32(text) }
  Timing.time("Zlib.deflate") { Zlib.deflate(text) }
  Timing.time("Zlib.deflate, level 1") { Zlib.deflate(text, 1) }
  Timing.time("Zlib.deflate, noise") { Zlib.deflate(noise) }
  Timing.time("Zlib.inflate") { Zlib.inflate(packed) }
  Timing.time("Zlib.gunzip") { Zlib.gunzip(zipped) }
end
