# frozen_string_literal: true

require_relative "support/timing"

Timing.each_size([10, 1000, 32_000]) do |size|
  text = ("the quick  brown fox,\n" * size)[0, size]
  accented = ("één café, s'il vous plaît " * size)[0, size]
  latin = accented.encode("ISO-8859-1")
  windows = accented.encode("Windows-1252")
  broken = accented.b.tr("s", "\xff".b).force_encoding("UTF-8")
  dumped = accented.dump
  other = text.swapcase

  Timing.time("String#count of one character") { text.count("\n") }
  Timing.time("String#count UTF-8") { accented.count("éî") }
  Timing.time("String#delete UTF-8") { accented.delete("é") }
  Timing.time("String#squeeze!") { text.dup.squeeze! }
  Timing.time("String#squeeze UTF-8") { accented.squeeze }
  Timing.time("String#tr! of one character") { text.dup.tr!("\n", " ") }
  Timing.time("String#tr! that changes nothing") { text.dup.tr!("X", "Y") }
  Timing.time("String#tr_s") { text.tr_s("a-z", "x") }
  Timing.time("String#reverse!") { text.dup.reverse! }
  Timing.time("String#strip!") { text.dup.strip! }
  Timing.time("String#chop") { accented.chop }
  Timing.time("String#prepend") { text.dup.prepend("x") }
  Timing.time("String#concat") { text.dup.concat("x", "y") }
  Timing.time("String#downcase") { other.downcase }
  Timing.time("String#downcase UTF-8") { accented.downcase }
  Timing.time("String#swapcase") { text.swapcase }
  Timing.time("String#casecmp") { text.casecmp(other) }
  Timing.time("String#casecmp? UTF-8") { accented.casecmp?(accented) }
  Timing.time("String#index UTF-8") { accented.index("ü") }
  Timing.time("String#index with a Regexp") { text.index(/\d/) }
  Timing.time("String#rindex with a Regexp") { text.rindex(/\d/) }
  Timing.time("String#rpartition") { text.rpartition("the") }
  Timing.time("String#split into characters") { text.split("") }
  Timing.time("String#split with a longer String") { text.split(",\n") }
  Timing.time("String#split with a block") { text.split { |word| word } }
  Timing.time("String#scan with a String") { text.scan("o") }
  Timing.time("String#each_line with a separator") { text.each_line(",") { |line| line } }
  Timing.time("String#each_char UTF-8") { accented.each_char { |char| char } }
  Timing.time("String#grapheme_clusters") { accented.grapheme_clusters }
  Timing.time("String#ascii_only?") { text.b.ascii_only? }
  Timing.time("String#scrub") { broken.scrub }
  Timing.time("String#inspect UTF-8") { accented.inspect }
  Timing.time("String#dump") { accented.dump }
  Timing.time("String#undump") { dumped.undump }
  Timing.time("String#encode from ISO-8859-1") { latin.encode("UTF-8") }
  Timing.time("String#encode from Windows-1252") { windows.encode("UTF-8") }
  Timing.time("String#encode to Windows-1252") { accented.encode("Windows-1252") }
  Timing.time("String#encode with replacements") { accented.encode("US-ASCII", undef: :replace) }
  Timing.time("String#encode with newlines") { text.encode(crlf_newline: true) }
  Timing.time("String#unicode_normalize") { accented.unicode_normalize(:nfd) }
  Timing.time("String#-@") { -text.dup }
end

name = :some_name
other = :some_other
word = "word".dup
ratio = "22/7".dup
match = /(?<year>\d+)-(?<month>\d+)/.match("on 2030-12 or so")
Timing.time("String.new") { String.new(word) }
Timing.time("String#force_encoding") { word.force_encoding("UTF-8") }
Timing.time("String#upto") { "a".upto("z") { |letter| letter } }
Timing.time("String#to_r") { ratio.to_r }
Timing.time("String#to_c") { ratio.to_c }
Timing.time("String#crypt") { word.crypt("ab") }
Timing.time("Encoding.find") { Encoding.find("binary") }
Timing.time("Symbol#<=>") { name <=> other }
Timing.time("Symbol#inspect") { name.inspect }
Timing.time("Symbol#[]") { name[0, 4] }
Timing.time("Symbol#upcase") { name.upcase }
Timing.time("Symbol#end_with?") { name.end_with?("=") }
Timing.time("Symbol#to_proc") { name.to_proc }
Timing.time("MatchData#captures") { match.captures }
Timing.time("MatchData#named_captures") { match.named_captures }
Timing.time("MatchData#pre_match") { match.pre_match }
Timing.time("MatchData#offset") { match.offset(1) }
Timing.time("Regexp.union") { Regexp.union("a.b", word, /c+/) }
Timing.time("Regexp#to_s") { match.regexp.to_s }
Timing.time("Regexp interpolation") { /\A#{word}\d/.match?(word) }
Timing.time("Regexp#===") { /\Aw/ === word }
