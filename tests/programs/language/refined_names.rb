# Only the names that a refinement has are looked up there, and each send remembers what it found.
module Loud
  refine(String) do
    def shout = "#{upcase}!"
    def size = super * 10
  end
  refine(Integer) { def double = self * 2 }
end

class Quiet < String; end
using Loud

words = ["a", Quiet.new("bc"), :d, [1]]
4.times do |round|
  p words.map(&:size), words.map { _1.size + 1 }, words.map { _1.respond_to?(:shout) && _1.send(:shout) }
  p words.first.length, (-3..3).map { |base| base**round }, 3**(17 + round), (-2)**(29 + round), 2**(60 + round)
  Quiet.class_eval { def size = -1 } if round == 1
end

class Shape
  def sides = self.class::SIDES
end
kinds = [3, 4].map { |count| Class.new(Shape) { const_set(:SIDES, count) } }
2.times { p kinds.map { _1.new.sides } }

module Doubling
  refine(Symbol) { def twice = [self, self] }
end

module SentUsing
  send(:using, Doubling) if const_defined?(:Doubling)
  p :a.twice
end
