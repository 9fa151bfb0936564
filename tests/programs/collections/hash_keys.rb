# Keys are found by `hash` and `eql?`, whichever short cut is taken.
Point = Struct.new(:x, :y)
keys = [1, 1.0, 2**40, 2**70, :a, nil, "", "a", "abcd", "abcde", "é", "é".b, [], [1, 2], [2, 1], [1.0, 2], [[1], 2], ["a", :b],
        Point.new(1, 2), 1..2, { a: 1 }, Set[1], 1r / 3]
hash = keys.each_with_index.to_h
p keys.map { hash[Marshal.load(Marshal.dump(_1))] }
p hash["abcdefgh".dup.chop!.chop!.chop!], hash["a".b], hash[[0, 1, 2].drop(1)], hash[[1, 2].freeze], hash[Class.new(Array)[1, 2]]

class Mimic
  def initialize(model) = @model = model
  def hash = @model.hash
  def eql?(other) = @model.eql?(other)
end
p hash[Mimic.new("abcd")], hash[Mimic.new([2, 1])], [Mimic.new(1)].hash == [1].hash

# So many keys with one code make the table change its codes. All keys must still be found, in order.
class Colliding
  attr_reader :id
  def initialize(id) = @id = id
  def hash = 7
  def eql?(other) = Colliding === other && id == other.id
end
cyclic = [1].tap { _1 << _1 }
flooded = hash.merge(cyclic => :cyclic)
300.times { flooded[Colliding.new(_1)] = _1 }
[flooded, flooded.dup, flooded.select { true }, flooded.transform_values(&:itself), flooded.dup.rehash].each do |table|
  p [table.size, table.values_at(*keys) == hash.values, table[Colliding.new(299)], table[[1, cyclic]], table[:absent]]
end
flooded.delete(:a)
flooded[:a] = flooded[99] = :last
p flooded.keys.last(2), flooded.values_at(:a, 99)

same = {}.compare_by_identity
same["pear".dup] = 1
same[2.5] = 2
p same["pear"], same.assoc("pear"), same[2.5], Hash.new(5).compact[1]
p({ 1 => 2 }.map(&->(key, value) { key + value }), { 1 => 2 }.map(&->(pair) { pair }))
p({ a: 1, "b c": 2, d?: 3, "e=": 4, "+": 5, _1: 6, "1a": 7, "": 8, é: 9 })

# A String's own `hash` is not asked, whatever its class.
class Caseless < String
  def hash = downcase.hash
  def eql?(other) = casecmp?(other)
end
words = %w[Word word].map { Caseless.new(_1) }
p words.uniq, words.map { { words[0] => :found }[_1] }, { words[0] => :found }["Word"]

class Array
  def hash = 1
  def eql?(other) = size == other.size
end
p({ [1, 2] => :found }[[3, 4]])
