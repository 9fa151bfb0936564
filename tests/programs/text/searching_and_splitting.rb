# Strings are compared, searched, trimmed and cut into fields and lines.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

p %w[b a ab é B aa].sort, "a" <=> 1, "abcdefgh1" <=> "abcdefgh2", "é" == "é".b, "a" == "a".b, { "a".b => 1 }["a"]
p "aBc".casecmp("AbD"), "é".casecmp("É"), "straße".casecmp?("STRASSE"), "a".casecmp(1)
text = "one café, two cafés"
p [text.index("café"), text.index("café", 5), text.index("", 19), text.index("x"), text.rindex("caf"), text.rindex("o", -10)]
p [text.byteindex("two"), text.byterindex("s"), text.include?("és"), text.start_with?("x", "on"), text.end_with?("és")]
p text.partition(", "), text.rpartition("é"), text.partition("?"), text.rpartition("?")
p text.delete_prefix("one "), text.delete_suffix("s"), text.dup.delete_prefix!("x"), "é".end_with?("\xA9")
attempt { text.byteindex("x", 8) }
p ("#{'a' * 5000}ba").index("#{'a' * 300}ba"), ("a" * 5000).include?("#{'a' * 300}ba")

p " \0a b\t\n\0".strip, "  é ".lstrip, " é  ".rstrip, "a".dup.strip!, "xxaxyx".strip("x-y")
p ["a\r\n", "a\n\n", "a\r", "é", ""].map { |line| [line.chomp, line.chop, line.chomp("")] }, "abc".chomp("bc")
p " a  b\tc ".split, " a  b c ".split(" ", 2), " a b ".split(nil, -1), "a,b,,c,,".split(","), ",a,,".split(",", -1)
p "añb".split(""), "añb".split("", 2), "a--b--c".split("--", 2), "".split(","), "a b".split(",", 1)
p "a\r\nb\n\nc".lines, "a\r\nb\n".lines(chomp: true), "a\n\n\nb\nc".lines(""), "a--b--".lines("--", chomp: true), "a\nb".lines(nil)
p "a\nb".each_line(chomp: true).to_a, "añ".each_char.size, "añ".bytes, "añ".codepoints
p "e\u0301🇩🇪🇫🇷👩‍💻\r\n한".grapheme_clusters.map(&:size)
attempt { "a\xFF".split(",") }
attempt { "a".split(1) }
