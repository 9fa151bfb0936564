# frozen_string_literal: true

require_relative "support/timing"

require "bigdecimal"
require "cgi/escape"
require "date"
require "pathname"
require "stringio"
require "strscan"
require "time"
require "yaml"

Timing.each_size do |size|
  words = Timing.words(size)
  text = words.map { |word| "#{word} #{word.sum}\n" }.join
  markup = words.map { |word| "<b>#{word}</b> & more " }.join
  rows = words.first(500).each_with_index.map { |word, id| { "id" => id, "name" => word, "at" => [id / 8.0, true] } }
  yaml = YAML.dump(rows)
  Timing.time("YAML.load") { YAML.safe_load(yaml) }
  Timing.time("YAML.dump") { YAML.dump(rows) }
  Timing.time("StringIO#gets") { StringIO.new(text).then { |io| nil while io.gets } }
  Timing.time("StringIO#read") { StringIO.new(text).then { |io| nil while io.read(16) } }
  Timing.time("StringIO#getc") { StringIO.new(text).then { |io| nil while io.getc } }
  Timing.time("StringIO#<<") { words.each_with_object(StringIO.new) { |word, io| io << word } }
  Timing.time("StringIO#puts") { words.each_with_object(StringIO.new) { |word, io| io.puts(word) } }
  Timing.time("StringScanner#scan") { StringScanner.new(text).then { |it| nil while it.scan(/\w+/) || it.skip(/\s/) } }
  Timing.time("StringScanner#scan_until") { StringScanner.new(text).then { |it| it[1] while it.scan_until(/(\d+)\n/) } }
  Timing.time("StringScanner#skip, text") { StringScanner.new(text).then { |it| nil while it.skip("wo") || it.getch } }
  Timing.time("CGI.escapeHTML") { CGI.escapeHTML(markup) }
  Timing.time("CGI.escape") { CGI.escape(markup) }
  Timing.time("Date#+") { Date.new(2000).then { |date| size.times { |days| (date + days).day } } }
end

date = Date.new(2024, 2, 29)
time = Time.utc(2024, 2, 29, 12, 30, 15)
price = BigDecimal("1234.56")
rate = BigDecimal("0.0825")
path = Pathname.new("/usr/lib/ruby")
Timing.time("Date.new") { Date.new(2024, 2, 29) }
Timing.time("Date#>>") { date >> 13 }
Timing.time("Date#-") { date - date }
Timing.time("Date#to_s") { date.to_s }
Timing.time("Date#strftime") { date.strftime("%a %d %b %Y") }
Timing.time("Date.parse") { Date.parse("2024-02-29") }
Timing.time("Date.strptime") { Date.strptime("29/02/2024", "%d/%m/%Y") }
Timing.time("Time.parse") { Time.parse("2024-02-29 12:30:15 UTC") }
Timing.time("Time.iso8601") { Time.iso8601("2024-02-29T12:30:15Z") }
Timing.time("Time#httpdate") { time.httpdate }
Timing.time("BigDecimal()") { BigDecimal("1234.56") }
Timing.time("BigDecimal#+") { price + rate }
Timing.time("BigDecimal#*") { price * rate }
Timing.time("BigDecimal#/") { price / rate }
Timing.time("BigDecimal#<=>") { price <=> rate }
Timing.time("BigDecimal#round") { price.round(1) }
Timing.time("BigDecimal#to_s") { price.to_s("F") }
Timing.time("Pathname#+") { path + "../bin" } # rubocop:disable Style/StringConcatenation
