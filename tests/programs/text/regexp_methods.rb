# Regexp, MatchData, and the methods of String that take a pattern.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

regexp = %r{(?<word>\p{L}+)/(?<rest>\d)?}i
p regexp, regexp.to_s, regexp.source, regexp.options, regexp.named_captures, regexp.encoding, /a/.encoding, /a/n.options
p(/a/ == Regexp.new("a"), /(?i:a)/.to_s, Regexp.new("a\n/", "mx"), Regexp.union("a.", /b/i), Regexp.escape("a b\n[-]"))
match = regexp.match("1 größe/ x")
p match, match.to_a, match[:word], match[-1], match[1..], match.values_at(0, :rest), match.named_captures, match.post_match
p match.offset(1), match.byteoffset(:word), match.begin(2), match.match_length(0), match.string.frozen?, match.deconstruct_keys([:word])
attempt { match[:none] }
attempt { match.begin(3) }
attempt { /é/.match?("é".b) }
attempt { /a/ =~ "\xFF" }
p(/a/.match("éaa", 2).begin(0), /a/.match?("ab", 1), /a/ === :a, /a/ === 1, /a/ =~ nil, "éa" =~ /a/, "a.c".match(".")[0])

text = "één twee, drie"
p text[/t(w)(x)?/, 1], text[/(?<v>ie)/, :v], text.index(/e/, 7), text.rindex(/e+/), text.byteindex(/n/), text.start_with?(/twee/)
p text.partition(/\s/), text.rpartition(/\s/), text.scan(/(.)e/), text.scan("e").size, text.split(/(,)? /), "abc".split(//, 2)
p text.sub(/(\w+), (\w+)/, '\2 \\\\ \1 [\0|\`]'), text.gsub(/(?<c>e)/, '<\k<c>>'), text.gsub("e", "E"), text.gsub(/\b/, "|")
p text.gsub(/[éi]/, "é" => 1), text.gsub(/e(.)/) { $1.upcase }, $~, text.gsub(/e/).to_a, text.dup.sub!(/x/, ""), $~
edit = text.dup
edit[/t(we)e/, 1] = "--"
p edit.slice!(/,\s/), edit, edit.gsub!(/-/) { |dash| dash * 2 }
attempt { edit[/none/] = "" }
attempt { edit.gsub(/-/) { edit << "x" } }
p "aé😀".encode("UTF-16LE").scan(Regexp.new(".".encode("UTF-16LE"))).map(&:bytesize), "\xFFa".b[/[^a]/n]
