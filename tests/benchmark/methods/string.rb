# frozen_string_literal: true

require_relative "support/timing"

# Copying a few thousand bytes takes CRuby less time than its call does, so growth shows only beyond that.
Timing.each_size([10, 1000, 32_000, 256_000]) do |size|
  text = ("the quick brown fox, " * size)[0, size]
  twin = text.reverse.reverse
  accented = ("één café, s'il vous plaît " * size)[0, size]
  padded = "  #{text} \n"
  lines = text.tr(",", "\n")
  scratch = text.dup
  half = size / 2
  turn = 0

  Timing.time("String interpolation") { "#{half}: #{text}!" }
  Timing.time("String#+") { text + twin }
  Timing.time("String#*") { "ab" * size }
  Timing.time("String#<< a character") { (+"").tap { |out| size.times { out << "x" } } }
  Timing.time("String#<< a word") { (+"").tap { |out| size.times { out << "word " } } }
  Timing.time("String#<< UTF-8") { (+"").tap { |out| size.times { out << "é " } } }
  Timing.time("String#<< a code") { "".b.tap { |out| size.times { |code| out << (code & 255) } } }
  Timing.time("String#dup") { text.dup }
  Timing.time("String#==") { text == twin }
  Timing.time("String#<=>") { text <=> twin }
  Timing.time("String#casecmp?") { text.casecmp?(twin) }
  Timing.time("String#hash") { text.hash }
  Timing.time("String#to_sym") { text.to_sym }
  Timing.time("String#length UTF-8") { accented.length }
  Timing.time("String#[]") { text[half] }
  Timing.time("String#[] UTF-8") { accented[half] }
  Timing.time("String#[] UTF-8 in turn") { accented[turn = (turn + 1) % size] }
  Timing.time("String#[] with a length") { text[half, 3] }
  Timing.time("String#[] with a Range") { text[1..-2] }
  Timing.time("String#[] to the end") { text[1..] }
  Timing.time("String#[]=") { scratch[half] = "x" }
  Timing.time("String#slice! from the front") { text.dup.slice!(0, 2) }
  Timing.time("String#insert") { text.dup.insert(half, "x") }
  Timing.time("String#getbyte") { text.getbyte(half) }
  Timing.time("String#setbyte") { scratch.setbyte(half, 120) }
  Timing.time("String#byteslice") { accented.byteslice(1, half) }
  Timing.time("String#include?") { text.include?("foxes") }
  Timing.time("String#index") { text.index("!") }
  Timing.time("String#rindex") { text.rindex("!") }
  Timing.time("String#start_with?") { text.start_with?("the") }
  Timing.time("String#end_with?") { text.end_with?("the") }
  Timing.time("String#delete_prefix") { text.delete_prefix("the") }
  Timing.time("String#partition") { text.partition("k") }
  Timing.time("String#split") { text.split }
  Timing.time("String#split with a String") { text.split(",") }
  Timing.time("String#lines") { lines.lines }
  Timing.time("String#each_line") { lines.each_line(chomp: true) { |line| line } }
  Timing.time("String#chars") { text.chars }
  Timing.time("String#chars UTF-8") { accented.chars }
  Timing.time("String#bytes") { text.bytes }
  Timing.time("String#codepoints") { accented.codepoints }
  Timing.time("String#each_char") { text.each_char { |char| char == "!" } }
  Timing.time("String#each_byte") { text.each_byte { |byte| byte } }
  Timing.time("String#strip") { padded.strip }
  Timing.time("String#chomp") { padded.chomp }
  Timing.time("String#ljust") { text.ljust(size + 8) }
  Timing.time("String#center") { accented.center(size + 8, "=") }
  Timing.time("String#upcase") { text.upcase }
  Timing.time("String#upcase UTF-8") { accented.upcase }
  Timing.time("String#capitalize") { text.capitalize }
  Timing.time("String#reverse") { text.reverse }
  Timing.time("String#reverse UTF-8") { accented.reverse }
  Timing.time("String#tr") { text.tr("a-y", "b-z") }
  Timing.time("String#tr UTF-8") { accented.tr("éî", "ei") }
  Timing.time("String#delete") { text.delete("aeiou") }
  Timing.time("String#squeeze") { text.squeeze(" ") }
  Timing.time("String#count") { text.count("aeiou") }
  Timing.time("String#sum") { text.sum }
  Timing.time("String#succ") { text.succ }
  Timing.time("String#sub with a String") { text.sub("quick", "slow") }
  Timing.time("String#gsub with a String") { text.gsub(" ", "_") }
  Timing.time("String#inspect") { text.inspect }
  Timing.time("String#valid_encoding?") { accented.b.force_encoding("UTF-8").valid_encoding? }
  Timing.time("String#encode") { accented.encode("UTF-16LE") }
  Timing.time("String#unpack(C*)") { text.unpack("C*") }
  Timing.time("String#unpack1(H*)") { text.unpack1("H*") }

  numbers = Timing.numbers(size)
  Timing.time("Array#pack(N*)") { numbers.pack("N*") }
  Timing.time("Array#pack(m0)") { [text].pack("m0") }

  base64 = [text].pack("m")
  Timing.time("String#unpack1(m)") { base64.unpack1("m") }
end

number = "12345".dup
decimal = "123.45".dup
Timing.time("String#to_i") { number.to_i }
Timing.time("String#to_f") { decimal.to_f }
Timing.time("String#hex") { number.hex }
Timing.time("String#ord") { number.ord }
Timing.time("String#unpack(nnC)") { number.unpack("nnC") }
Timing.time("Array#pack(nnC)") { [1, 2, 3].pack("nnC") }
Timing.time("Symbol#to_s") { :word.to_s }
Timing.time("format(%d)") { format("%d items", 12_345) }
Timing.time("format(%s)") { format("%-12s|%8s", number, decimal) }
Timing.time("format(%x)") { format("%08x", 48_879) }
Timing.time("format(%.2f)") { format("%8.2f", 1234.5678) }
Timing.time("format with names") { format("%<count>d of %<name>s", count: 3, name: number) }
