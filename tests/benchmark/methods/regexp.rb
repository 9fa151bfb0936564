# frozen_string_literal: true

require_relative "support/timing"

Timing.each_size([10, 1000, 32_000, 256_000]) do |size|
  text = ("pay 42 to bo, or 7.5 to Al. " * size)[0, size]
  accented = ("één café, 12 s'il vous plaît " * size)[0, size]
  built = Regexp.new("[a-z]+".dup << " \\d+")
  repeated = "a" * size

  Timing.time("Regexp#match?") { /\d+ to/.match?(text) }
  Timing.time("Regexp#match? that fails") { /\d+ [x-z]/.match?(text) }
  Timing.time("Regexp#match? of alternatives") { /cat|dog|mouse/.match?(text) }
  Timing.time("Regexp#match? in any case") { /total/i.match?(text) }
  Timing.time("Regexp#match? of the whole") { /\A[\w ,.]*\z/.match?(text) }
  Timing.time("Regexp#match? of a loop") { /\A(?:\w+|[ ,.])*\z/.match?(text) }
  Timing.time("Regexp#match with names") { /(?<verb>\w+) (?<sum>\d+)/.match(text)[:sum] }
  Timing.time("String#=~ and $1") { text =~ /(\d+)/ && Regexp.last_match(1) }
  Timing.time("String#[] with a Regexp") { text[/\d+/] }
  Timing.time("String#scan") { text.scan(/\w+/) }
  Timing.time("String#scan with groups") { text.scan(/(\w+) (\d+)/) }
  Timing.time("String#scan UTF-8") { accented.scan(/\S+/) }
  Timing.time("String#scan of Unicode words") { accented.scan(/\b[[:alpha:]]+/) }
  Timing.time("String#scan built at run time") { text.scan(built) }
  Timing.time("String#split with a Regexp") { text.split(/[ ,.]+/) }
  Timing.time("String#sub") { text.sub(/\d+/, "N") }
  Timing.time("String#gsub") { text.gsub(/\s+/, "-") }
  Timing.time("String#gsub with references") { text.gsub(/(\w+) (\d+)/, '\2 \1') }
  Timing.time("String#gsub with a block") { text.gsub(/\d+/) { |digits| digits.reverse } }
  Timing.time("String#gsub with a Hash") { text.gsub(/[aeo]/, "a" => "4", "e" => "3", "o" => "0") }
  Timing.time("Regexp#match? of nested loops") { /\A(a|a?b)*\z/.match?(repeated) }
end

count = 0
Timing.time("Regexp.new and a match") { Regexp.new("item(\\d+)-#{count += 1}").match?("item12-3") }
Timing.time("Regexp.escape") { Regexp.escape("price (in $) 1.5") }
