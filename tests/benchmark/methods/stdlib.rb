# frozen_string_literal: true

require_relative "support/timing"

require "date"
require "digest"
require "json"
require "stringio"
require "strscan"
require "yaml"
require "zlib"

Timing.each_size do |size|
  words = Timing.words(size)
  text = words.map { |word| "#{word} #{word.sum}\n" }.join
  rows = words.each_with_index.map { |word, index| { "id" => index, "name" => word, "at" => [index / 8.0, true] } }
  json = JSON.generate(rows)
  yaml = YAML.dump(rows.first(500))
  packed = Zlib.deflate(text)
  Timing.time("JSON.parse") { JSON.parse(json) }
  Timing.time("JSON.generate") { JSON.generate(rows) }
  Timing.time("YAML.load") { YAML.safe_load(yaml) }
  Timing.time("YAML.dump") { YAML.dump(rows.first(500)) }
  Timing.time("StringIO#gets") { StringIO.new(text).then { |io| nil while io.gets } }
  Timing.time("StringIO#<<") { words.each_with_object(StringIO.new) { |word, io| io << word } }
  Timing.time("StringScanner#scan") { StringScanner.new(text).then { |it| nil while it.scan(/\w+/) || it.skip(/\s/) } }
  Timing.time("Digest::MD5") { Digest::MD5.digest(text) }
  Timing.time("Digest::SHA256") { Digest::SHA256.digest(text) }
  Timing.time("Digest::SHA512") { Digest::SHA512.digest(text) }
  Timing.time("Zlib.crc32") { Zlib.crc32(text) }
  Timing.time("Zlib.deflate") { Zlib.deflate(text) }
  Timing.time("Zlib.inflate") { Zlib.inflate(packed) }
  Timing.time("Date#+") { Date.new(2000).then { |date| size.times { |days| (date + days).day } } }
end
