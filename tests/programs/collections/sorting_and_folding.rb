# Each size and spread of values takes another way through `sort`, `sum`, `min` and `max`.
random = Random.new(5)
[0, 1, 2, 3, 48, 49, 300].product([3, 1000, 2**30, 2**31, 2**62, 2**64]) do |size, spread|
  numbers = Array.new(size) { random.rand(-spread...spread) }
  sorted = numbers.sort
  print [sorted.each_cons(2).all? { _1 <= _2 }, sorted.tally == numbers.tally, sorted.sort == sorted,
         numbers.sum == numbers.inject(:+).to_i, numbers.minmax == sorted.values_at(0, -1)].all? ? "." : "wrong #{size} #{spread}"
end
puts

# Comparisons are made in CRuby's order, which shows in ties and in messages.
asked = []
p %w[pear fig plum kiwi apple date lime].sort { |a, b| asked << a[0] + b[0]; a.size <=> b.size }, asked
p (1..40).sort_by { _1 % 3 }, (1..40).sort_by { (_1 % 3).to_s }, (1..40).max_by(3) { _1 % 5 }
[[3, "a", 1], [1, 2, nil], [0.0 / 0, 1.0]].product(%i[sort min max]) do |list, name|
  p list.send(name)
rescue ArgumentError => e
  puts e.message
end

p [2**30 - 1, 1].sum, [0.1] * 3 == [0.1, 0.1, 0.1], ([0.1] * 10).sum, [1, 2.5, 1r / 2].sum, [5, 3].inject(:-), (1..6).inject(:^)
p [1, [2, [3, nil]], "a"].flatten, [[1, [2]]].dig(0, 1, 0), { a: [{ b: 1 }] }.dig(:a, 0, :b), [1, 2, 3] * 3, [1, 2, 3].rotate(-1)
p %w[a é b].join("-"), ["a".b, "b"].join.encoding, ["a".b, "é"].join.encoding, [1, "a", [:b, nil]].join(",")
p [1, 2, 4, 5, 7].chunk { _1 == 4 ? :_separator : _1 > 4 ? :_alone : true }.to_a
Pair = Data.define(:left, :right)
p Pair.new(right: 1, left: 2).with(left: 3), Pair.new("left" => 1, "right" => 2)
[{ left: 1 }, { left: 1, "left" => 2 }, { left: 1, right: 2, other: 3 }, { left: 1, other: 3 }, { other: 3 }].each do |fields|
  Pair.new(**fields)
rescue ArgumentError => e
  puts e.message
end
kept = [1, 2, 3]
p kept.delete_if.count, kept, Enumerator.new { _1.yield 1, 2 }.lazy.take(1).then { [_1.to_a, _1.map { |a| a }.to_a] }
p (0...2**64).max(2), [[2, "b"], [2, "a"], [1, "z", 0], [1, "z"], [2.0, "c"]].sort, %w[b a ab é].push("é".b).sort.map(&:encoding)
p 2**53 + 1 == 2.0**53, 2.0**53 < 2**53 + 1, (2**53 + 1).fdiv(3)
