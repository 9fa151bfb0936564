class Shape
  attr_accessor :n, :f, :v

  class << self
    attr_accessor :hook

    def count = 3
    def fire = hook.call && 1
  end

  def initialize(n, f = 0.5, v: nil)
    @n = n
    @f = f
    @v = v
  end

  def weight(scale = 1) = @n * scale
  def bump(by: 1) = (@n += by) && self
  def +(other) = self.class.new(@n + other.n, @f + other.f)
  def hash_of(*) = @n & 63
  def inspect = "#{self.class}(#{@n.inspect} #{@f.inspect} #{@v.inspect})"

  def each
    yield @n
    yield @n + 1
  ensure
    @v = :walked unless frozen?
  end
  include Enumerable
end

class Square < Shape
  def weight(scale = 2) = super + 1
end

class Ring < Shape
  def initialize(n, *rest, **options)
    @extra = rest
    super
  end

  def weight(*) = @extra.size - @n
end

class Dot < Shape
  def weight(scale = 0) = scale.zero? ? @n : weight(scale.abs % 3 / 2) - 1
end

Pair = Struct.new(:n, :f, :v) do
  def weight(scale = 3) = n ^ scale
  def bump(by: 1) = tap { self.n += by }
  def +(other) = Pair.new(n - other.n, f, v)
end

Value = Data.define(:n, :f)

module Heavier
  def weight(*) = super + 1000
end

class Stack < Array
  def size = super + 1
  def last(*) = first(*)
end

LIMIT = 10
MASK = 0xffff_ffff
WIDE_MASK = (1 << 64) - 1
$total = 0

def show(value)
  puts value.inspect[0, 200]
  value
end

def twice(value) = yield(value) + yield(value + 1)
def pick(first, second = first, *rest, last: false) = last ? rest.last || second : first
def keep(&block) = block
def rest_of(_first, *rest) = rest.first(6)
def descend(depth, value) = depth > 0 ? descend(depth - 1, value + depth) - 1 : value
def relay(value, &block) = [value, 1].each(&block)
def swap(one, other) = (one.n, other.n = other.n, one.n)

def first_even(list)
  list.each { |item| (value = yield(item)).even? and return value }
  -1
end

def guarded
  yield
ensure
  $total += 1
end

def rounds
  4.times do |round|
    $fuel = 3
    show(yield(round))
  rescue StandardError => error
    show(error.class)
    $total = 0
  end
end
