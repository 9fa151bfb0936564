# Patterns read the members of a Struct or a Data directly, unless the program could tell.
Point = Data.define(:x, :y)
Line = Struct.new(:from, :to, :x)
Empty = Data.define
Shy = Data.define(:x, :y)
Own = Data.define(:x, :y) do
  def deconstruct = [y, x]
  def deconstruct_keys(keys) = { x: keys, y: 0 }
end
Masked = Data.define(:x, :y) { def x = :reader }
class Corner < Point; end

def by_keys(value)
  case value
  in { to: 0, from:, x:, y: } then :never
  in { x: 0, y: } then [:axis, y]
  in { x: ->(_) { value.to = :late if Line === value; true }, to: } then [:line, to]
  in { x:, z: } then :never
  in { y:, x: } then [:both, x, y]
  else [:other, x]
  end
end

def by_place(value)
  case value
  in [] then :empty
  in [first, second] then [second, first]
  in [first, *rest] then [first, rest]
  else :other
  end
end

def strictly(value)
  value => { x: Integer => x, y: }
  [x, y]
rescue NoMatchingPatternError => e
  [e.class, e.message]
end

def round
  lone = Line.new(1, 2, 3)
  def lone.deconstruct_keys(_) = { x: 0, y: :single }
  values = [Point.new(0, 1), Point.new(2.5, 3), Line.new(1, 2, 3), Empty.new, Shy.new(4, 5), Own.new(6, 7),
            Masked.new(8, 9), Corner.new(0, 2), lone, { x: 0, y: 4 }, [1, 2], nil]
  3.times.map { values.map { |value| [by_keys(value.dup), by_keys(value), by_place(value), strictly(value)] } }.last.each { p _1 }
end

round
Shy.class_eval { private :deconstruct, :deconstruct_keys } if ARGV.empty?
round
Point.define_method(:deconstruct_keys) { |_| { x: 0, y: :redefined } } if ARGV.empty?
Line.define_method(:respond_to?) { |name, *| name != :deconstruct } if ARGV.empty?
round
Hash.define_method(:[]) { |key| key == :y ? 100 : fetch(key) } if ARGV.empty?
round
Array.class_eval { private :deconstruct } if ARGV.empty?
p 3.times.map { [_1, 2] in [_, _] }
