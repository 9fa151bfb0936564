# Copies, long ends and the last character found by index all share bytes. None may see another's changes.
def digest(text) = [text.size, text.sum, text[0, 6], text[-4..]]

whole = (1..900).map { |number| number.to_s(36) }.join(" ")
ends = (0..9).map { |start| whole[start..] }
ends_of_ends = ends.map { |text| text[3..] }
whole << "!"
whole.setbyte(700, 33)
ends[1] << "more"
ends[2].upcase!
ends[4][5] = "#"
ends[5].chop!.slice!(0, 3)
ends[8].clear
junk = Array.new(3000) { |number| "x" * (number % 900) }
GC.start
(ends + ends_of_ends + [whole]).each { |text| p digest(text) }
p ends[3] == ends_of_ends[0], { ends[7] => 1 }[ends_of_ends[4]], ends[7] <=> ends[6], junk.size

rest = whole * 3
tokens = 0
while (match = /\A\s*\w+/.match(rest))
  tokens += match[0].size
  rest = match.post_match
end
p tokens, digest(rest)

queue = whole.dup
taken = Array.new(40) { |round| queue << round.to_s if round % 7 == 0; queue.slice!(0, round) }
p taken.last(2), digest(queue)

accented = "één 日本 café 😀 " * 40
p (0...accented.size).map { |index| accented[index] }.join == accented
p accented.size.downto(0).map { |index| accented[index, 2] }.join.sum
[300, 290, 70, 519, 520, 521].each { |index| p accented[index, 3] }
shorter = accented.dup
shorter.chop! while shorter.size > 200
p accented[400], shorter[199], shorter[150, 2]
accented[100] = "ab"
p accented[400], accented[99, 4]

text = +"abc"
text.each_char { |char| text << char }
lines = +"a\r\nb\n\nc"
lines.each_line(chomp: true) { |line| lines.insert(0, line) }
p text, lines

# Long parts from any place share too, and long runs are filled, filtered and reversed in blocks.
whole = (0...1500).map { (97 + (_1 * _1 % 7)).chr }.join
parts = [whole.chop, whole[1..-2], whole[4, 900], whole[8..-9][4..-5]]
parts.each_with_index { |part, index| part.insert(index * 100, "é") << "!" }
whole.setbyte(700, 33)
p [whole, *parts].map { [_1.size, _1.sum, _1[695, 12]] }
p %w[a ab abc abcd é].map { |unit| (unit * 777).then { [_1.size, _1.sum, _1[-3..], _1.valid_encoding?] } }
p [whole.squeeze, whole.squeeze("b"), whole.tr("b", "-"), whole.reverse, "éé€€aab".squeeze].map { [_1.size, _1[5, 9]] }
p whole.count("b"), "é€aé".count("^é"), "éé€€a".squeeze("€"), "é€a".delete("a-é"), whole.rindex(/!|x/), whole.rindex(/ab/)
