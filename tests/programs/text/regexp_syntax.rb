# Each construct of Onigmo's syntax, on ASCII and on other text.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

{
  'a.c|é+' => %W[abc a\nc xéé], '(a|ab)(c|bcd)(d*)' => %w[abcd], '(a*)*b|(a?)+?c' => %w[aab aac], 'x{2,3}?y{,2}z{2}' => %w[xxxyyzz],
  '(?:ab){2,70}c' => %w[abababc abc], 'a*+a|(?>b+)c' => %w[aaa bbc], '^b$|\Aa\z|c\Z' => %W[a\nb\nc a c\n], '\bé\w*\B' => ["aé éab"],
  '(?<=a|é€)b(?!c)' => %w[abc é€b], '(?<!\d)\d(?=(\d))' => %w[123], '(\w)(?i)\1' => %w[abB], '(?i)straße[k]' => %W[STRASSE\u212A],
  '(?<p>\((?:[^()]|\g<p>)*\))' => %w[x(a(b)c)(], '(<)?a(?(1)>|;)' => %w[<a> <a;], '/\*(?~\*/)\*/' => ["/* a */ b */"], 'a\Kb' => %w[ab],
  '[^\W\d_]+[[:punct:]&&[^!]]' => %w[1ab!cd?], '\p{Greek}+\P{L}' => %w[aλόγος1], '\h\R\X' => %W[f\r\ne\u0301], "(?x) a \\  b # c" => ["a b"],
  '\x41\101\u{42 43}\cA\e' => ["AABC\x01\e"], '(?m:.)(?u)\w' => %W[\né], '(?<n>a)|(?<n>b)\k<n>' => %w[bb], '.*€(.*?)$' => %w[a€b€c], 'a{,}' => %w[a{,}]
}.each do |source, texts|
  regexp = Regexp.new(source)
  texts.each { |text| p regexp.match(text) }
end
["(", ")", "[a", "[b-a]", "*", '\1', '(?<a>.)\1', '\k<a>', "(?<=a*)", '\p{None}', "(?z)", '(\g<1>)', "a{100001}", '\g<99999999999999999999>', '\xE2', "\\"].each do |source|
  attempt { Regexp.new(source) }
end

# These would not finish without the memo.
p(/^(a|aa)*$/.match?("#{'a' * 300}b"), /(a*)*[bc]/.match?("a" * 300), /(?:(?=a*)a+)+[bc]|(a)\z/.match("a" * 200)[1])
p(/(?:a|b)*c/.match("#{'ab' * 3000}c").end(0), Regexp.linear_time?(/(a+)+/), Regexp.linear_time?(/(a)\1/))

# Behind, a letter that folds to several matches only those.
texts = %w[ßx ẞx ssx SSx ſsx sx ax aßx assx ﬁx fix ǰx éx Éx x]
%w[ß ẞ ss aß ßa? [ß] [ßa] [^ß] [a-ÿ] \w ß|a (ß) (?:ß|ss) ß{2} ﬁ fi ǰ é [é] (?-i:ß)].product(%w[= !]) do |inner, sort|
  attempt { Regexp.new("(?<#{sort}#{inner})x", "i").then { |regexp| [regexp, texts.map { regexp.match?(it) ? 1 : 0 }.join] } }
end
p texts.grep(/(?<=ß)x/i), texts.grep(/(?<!ß)x/i), texts.grep(/(?<=[ß])x/i)
