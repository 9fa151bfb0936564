# The edges of the paths that leave out sends: each must give way when a program can tell the difference.
def attempt
  yield
rescue StandardError => e
  "#{e.class}: #{e.message}"
end

def digest(values) = values.inspect.each_byte.inject(7) { |sum, byte| ((sum * 31) + byte) % 1_000_003 }

puts "-- keys"
word = +"word"
p [word].tally.keys[0].equal?(word), [word].uniq[0].equal?(word), [word].group_by(&:itself).keys[0].frozen?
table = { word => 1, [word, 2] => 2, [[1], nil] => 3, nil => 4, true => 5, 2.5 => 6, 2**70 => 7 }
word << "s"
p table["word"], table["word".b], table[:word], table[nil], table[true], table[false], table[2.5], table[2**70], table[-(2**70)]
p table.rehash[["words", 2]], table[["words".b, 2]], table[["words", 2.0]], table[[[1], nil]]
p({ "é" => 1 }["é".b], { ["é"] => 1 }[["é".b]], { "a" => 1 }["a".encode("UTF-16LE")])
Text = Class.new(String)
noted = +"noted"
noted.instance_variable_set(:@note, 1)
p({ "a" => 1 }[Text.new("a")], { Text.new("a") => 1 }["a"], { [Text.new("a"), 1] => 1 }[["a", 1]], { noted => 1 }["noted"])
same = {}.compare_by_identity
same[word] = 1
same[word.dup] = 2
same[nil] = 3
p same.size, same[word], same[nil], same.keys[0].frozen?, same.dup.compare_by_identity?
p attempt { table.each { table["new"] = 1 } }, attempt { table.each { table[1] = 1 } }, attempt { { "a" => 1 }.freeze["a"] = 2 }
set = Set[1, "a"]
p attempt { set.each { set << "a" << 1 } }, attempt { set.each { set << 2 } }, set.dup.subtract(set), set & ["a", 3]
p %w[a b é] - ["a".b, "é".b], [1, 1.0, :a, "a"] & [1.0, "a"], [nil, "a"] | ["a", nil, false]

node = Class.new { def eql?(_) = true }
first = node.new
table = { first => 1, String => 2 }
p table[first], table[node.new], table[String], table[Symbol]
node.define_method(:hash) { 7 }
p table.rehash[node.new], Struct.new(:a).then { |kind| { kind.new(1) => 3 }[kind.new(1)] }

p({ "a" => 1, 1 => 2, [1] => 3 }.merge({ "a".b => 4, "b" => 5, 1 => 6, [1] => 7 }), { 1 => 1 }.compare_by_identity.merge({ "a" => 1 })["a"])
p Set["a", 1] | Set["b", "a", 1.0], attempt { table.each { table.merge!({ 5 => 5 }) } }

puts "-- copies"
p Set[1].freeze.dup.add(2), Set[1].compare_by_identity.dup.compare_by_identity?
list = [1, 2].freeze
p list.dup.frozen?, Hash.new(5).dup[1], Hash.new { |_, key| key * 2 }.dup[4]
list = [1]
list.instance_variable_set(:@mark, 2)
p list.dup.instance_variables

puts "-- sorting"
random = Random.new(5)
makers = [
  -> { random.rand(9) }, -> { random.rand(-3..3) * (2**40) }, -> { random.rand(-4..4) / 4.0 }, -> { 1 + (random.rand(9) * 1e-12) },
  -> { [0.0, -0.0, 5e-324, -5e-324, Float::INFINITY, -Float::INFINITY].sample(random:) }, -> { [1, 1.0, 2**70, 0.5].sample(random:) },
  -> { random.rand(2) == 0 ? random.rand(4) : random.rand(4).to_f },
  -> { "item#{random.rand(200)}" }, -> { ["", "\0", "a", "a\0", "é", "abcd", "abce", "abcda"].sample(random:) },
  -> { :"s#{random.rand(20)}" }, -> { [random.rand(3), "w#{random.rand(3)}"] }, -> { [random.rand(3) / 2.0, [random.rand(3)]] },
  -> { [random.rand(2), -random.rand(3) / 2.0] }, -> { [random.rand(2), 1].first(random.rand(1..2)) }, -> { "\xff#{random.rand(3)}234567#{random.rand(3)}".b[random.rand(2)..] },
  -> { ["k#{random.rand(3)}", :a, 1].first(random.rand(4)) }
]
makers.each do |maker|
  results = [0, 1, 2, 17, 70].map do |size|
    keys = Array.new(size) { maker.call }
    places = (0...size).to_a
    [keys.sort, places.sort_by { keys[_1] }, places.max_by(3) { keys[_1] }, places.min_by(5) { keys[_1] }, keys.max(2)]
  end
  puts digest(results)
end
p attempt { [1.0, Float::NAN].sort }, attempt { ["a", :a].sort }, attempt { [:a, "a"].sort_by(&:itself) }, attempt { [[1, 2], [1, "a"]].sort }
p [[2, nil], [1, Object]].sort
p [3, 1, 2, 3].max(3), [3, 1].min(5), [].max(2), [2, 1.5].min(1), (1..40).to_a.max(17).last
grown = [3, 1, 2]
p(grown.sort_by { |number| grown << 0 if grown.size < 5; number })

puts "-- random"
p Array.new(6) { random.rand(-2..2) }, random.rand(5...6), random.rand(0..(2**30)), random.rand(-1.5..2.5), random.rand(1.0...2.0)
p attempt { random.rand(2..1) }, random.rand(1.0..1.0), digest(Array.new(700) { random.rand(0.0..1.0) })
p (0..11).map { |count| (1..20).to_a.sample(count, random:) }.then { digest(_1) }, [1, 2, 3].sample(3, random:), (1..9).to_a.shuffle(random:)

puts "-- records"
Point = Data.define(:x, :y)
Pair = Struct.new(:a, :b, keyword_init: true)
Wide = Struct.new(*:a..:j)
p Point.new(y: 1, x: 2), Point.new("x" => 1, y: 2), attempt { Point.new(x: 1, z: 2) }, attempt { Point.new(1, y: 2) }
p Pair.new(b: 1, a: 2), Pair.new(b: 1), attempt { Pair.new(a: 1, c: 2) }, Wide.new(1).to_h.size, Point.new(1, 2).to_h.merge!(z: 3)
p Data.define.new.to_h.merge!(a: 1), (Point.new(1, 2) in { x: 1, z: 2 }), ({ a: 1, b: 2 } in { a: 1, **nil })

puts "-- walks"
p [1, 2, 4, 5].chunk_while { |a, b| b == a + 1 }.map { |run| run << 0 }, [1, 2, 4].slice_when { |a, b| a.odd? && b }.to_a
p (1..20).each_cons(3).map { |window| window.push(0).sum }, [1, 2].product([], [3]), [1, 2].product([3, 4]), [1, 2, 3].permutation(2).to_a
p [1.5, 2].inject(:+), [[1], [2]].inject(:+), [1, [2, ["é", 3]], nil].join("-"), [1, 2].join(",").encoding, [[], 1].join(",")

p [[1, 2], [3, 4]].transpose, [[], []].transpose, attempt { [[1], [2, 3]].transpose }, [1, 2].product([3], [4, 5]), [1].product, [7] * 3
p [1, :a, nil, [2.5, ["b", [nil, 1]]]].flatten, [1, 2, 3].rotate!, [1, 2] == [1, 2.0], [1, 2] == [1, 3], [1, 2].eql?([1, 2.0])

puts "-- long runs"
edges = [nil, 0.5, -1, 99, 2**30 - 1, -(2**30), 2**30, 2**62 - 1, -(2**62), 2**64]
[23, 24, 25, 31, 32, 33, 47].each do |size|
  answers = edges.product([0, 1, 7, 8, size - 2, size - 1], [0, 1, 2, 3]).map do |edge, at, more|
    numbers = Array.new(size + 1) { |index| index * 7 % size }.drop(1).fill(edge, at, more + 1).first(size)
    %i[min max sum].map { |name| attempt { numbers.public_send(name) } } << attempt { numbers.sum(2**30 - 1) }
  end
  table = (1..size).to_h { [it, -it] }
  p [size, answers.inspect.sum(32), table.keys.sum, table.values.last, table.except(1).keys[7, 2], table.except(9).values[7, 2]]
  p [(1..size).to_a.drop(1).reverse == size.downto(2).to_a, [].reverse, Array.new(size * 3, :a).tally, Array.new(size * 3, 1).fill("b", 3, size * 2).chunk(&:itself).map { |_, run| run.size }]
end

puts "-- next"
list = [1, 2]
cursor = list.each
p cursor.next, cursor.peek, attempt { cursor.dup }, cursor.next
list << 3
p Thread.new { attempt { cursor.next }[/\w+/] }.value, cursor.next, loop { cursor.next }.equal?(list)
list << 4
p attempt { cursor.next }, cursor.rewind.next, cursor.feed(1), attempt { cursor.feed(2) }, cursor.next, cursor.feed(3)
failing = Enumerator.new { |out| out << 1 << raise("failed") }
p failing.next, attempt { failing.next }, failing.next

puts "-- redefined"
module Unrelated
  def <=>(_) = 0
end
2.times do
  p({ a: [5] }.dig(:a, 0), [1, 2].join(" "), [1, 2].inspect, %w[b a].sort, %i[b a].sort, [[2], [1]].sort, [1].dup, ({ a: 1 } in { a: 1 }))
  Array.prepend(Module.new { def dig(*) = :dug; def <=>(other) = -super; def initialize_copy(other) = super(other + [0]) })
  String.prepend(Module.new { def <=>(other) = -super })
  Symbol.prepend(Module.new { def <=>(other) = -super })
  Hash.prepend(Module.new { def deconstruct_keys(_) = {} })
  Integer.prepend(Module.new { def to_s(*) = "n"; def inspect = "i" })
end
