# Calls whose arguments optimised code matches ahead, and those that only look alike.
def attempt
  yield
rescue StandardError => e
  "#{e.class}: #{e.message}"
end

Either = Struct.new(:a, :b)
Named = Struct.new(:a, :b, keyword_init: true)
Placed = Struct.new(:a, :b, keyword_init: false)
Point = Data.define(:x, :y)
class Labelled < Point
  def label = "#{x}/#{y}"
end

3.times do |round|
  p Either.new(b: round), Either.new(round), Either.new, Named.new(b: 1, a: round), Named.new, Placed.new(a: round)
  p attempt { Either.new(c: 1) }, attempt { Named.new(1) }, attempt { Placed.new(1, 2, 3) }, Either.new(1, b: 2)
  p Point.new(y: 1, x: round), Point.new(round, 2).frozen?, Labelled.new(1, round).label, Point.new(1, 2) == Point.new(1, 2)
  p attempt { Point.new(1) }, attempt { Point.new(x: 1) }, attempt { Point.new(x: 1, y: 2, z: 3) }
  p({ a: round, b: p(:second), c: nil }.merge(d: 1), { a: 1, "a" => 2 })
  Point.class_eval { def initialize(x:, y: :default, **) = super(x: [x], y:) } if round == 1
end

def pair(first, second) = [first, second]
def keyed(first, second = nil, key: :none) = [first, second, key]
ruby2_keywords def relay(*arguments) = keyed(*arguments)

[[1, 2], [1], [1, 2, 3], 1..2, nil, 7, [1, { key: 2 }]].each do |values|
  p attempt { pair(*values) }, attempt { Either.new(*values) }, attempt { pair(*values) { values.clear } }
end
2.times { p relay(1, 2), relay(1, key: 2), relay(1, { key: 2 }) }

def strict(first, second = :second, must:, may: :may) = [first, second, must, may]
def loose(*values, **options) = [values, options]
step = proc { |first, second, may: :may| [first, second, may] }
[[], [1], [[1, 2]], [1, 2], [1, 2, 3], [1, 2, 3, 4]].product([{}, { must: 1 }, { may: nil }, { may: 2, must: 1 }, { must: 1, "x" => 2 }]) do |values, options|
  p [attempt { strict(*values, **options) }, attempt { loose(*values, **options) }, attempt { step.call(*values, **options) }]
  p loose(**options).last.equal?(options) if values.empty?
end
