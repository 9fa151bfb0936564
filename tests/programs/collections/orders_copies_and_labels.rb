# Answers that follow from how CRuby goes about a job: which middle it tries, what a copy keeps, which encoding wins.
def tried(range)
  seen = []
  range.bsearch { |value| (seen << value) && yield(value) }
  seen
end

puts (-4..4).flat_map { |low| (low..4).map { |high| [(low..high).bsearch { 0 }, (low...high).bsearch { 0 }] } }.join(" ")
p (0..6).map { |last| [*0..last].bsearch { 0 } }, tried((-2**70)..5) { _1 >= -5 }.sum, tried(-3.0..1.0) { _1 >= -2 }.size
[-9, -1, 3, 12].each { |goal| p [(-3..), (..3), (...3)].map { |range| tried(range) { _1 >= goal } } }
p 1.0.step(2.0, 0.1).last(7), (0.0...1.0).step(0.1).last(5), (1...1).step(1).last, (3..1).step(1).last(2)

[%w[a b].lazy.with_index, %w[a b].each_with_index.lazy].each do |pairs|
  stages = [pairs.take(2), pairs.select { true }, pairs.reject { false }, pairs.uniq, pairs.compact, pairs.grep(Array)]
  stages.each { |stage| p [stage.map { |first| first }.to_a, stage.map { |*all| all }.to_a, stage.first] }
end

class Settings < Hash; end
settings = Settings.new(3).update(a: 1, b: nil)
settings.instance_variable_set(:@source, "file")
[settings.freeze.merge(c: 1), settings.compact].each { p [_1.class, _1, _1.default, _1.instance_variables, _1.frozen?] }

key = [1]
stale = { key => 1 }
key << 2
p [stale[key], stale.dup[key], {}.merge(stale)[key], {}.update(stale)[key], { **stale }[key]]

Point = Struct.new(:x)
looped = []
[[1], [1, "a"], [1, "é"], ["a"], looped << looped, { 1 => 2 }, { a: "x" }, { "a b": 1 }, { é: 1 }, 1..2, (..1), "a".."b",
 Point.new(1), Point.new("é"), Set[1], Set["é"]].each { p [_1.inspect, _1.inspect.encoding, _1.to_s.encoding] }

p "é".encode("US-ASCII", replace: "x"), Encoding::Converter.new("UTF-8", "US-ASCII", replace: "x").convert("é")
begin
  "é".encode("US-ASCII", replace: "x", invalid: :replace)
rescue EncodingError => e
  p e.class
end

p ("001".."3").to_a, ("1".."003").to_a, ("01"..."100").to_a.last, ("007".."10").include?("010"), ("b".."a").include?("a")
p (1..3).lazy.with_index(1.5).to_a, Time.utc(2020, 3, 4).deconstruct_keys([:mon, :year, "hour", :absent, :day])
pp ("a" * 90).match(/(a{50})(b)?/), ENV.replace("b" => "1", "a" => "2")
