# frozen_string_literal: true

# An alias of one core method over another is a change like any other, though all its code is the library's.
class Backward < Array
  alias each reverse_each
  alias deconstruct reverse
  alias dig fetch
end

class Countdown < Range
  alias each reverse_each
end

class Strict < Hash
  alias default fetch
end

class Labelled < Array
  define_method(:inspect, Array.instance_method(:join))
end

def first_of(pair) = (pair in [first, _]) && first

2.times do
  p first_of(Backward[1, 2]), first_of([1, 2]), Backward[1, 2, 3].each_slice(2).to_a
  p [Backward[[1, 2]]].dig(0, 5, :fallback), Countdown.new(1, 3).map { _1 * 2 }, [Labelled[1, 2]]
  p Strict.new[:absent]
rescue KeyError => e
  p e
end
