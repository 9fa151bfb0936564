class Shape
  attr_accessor :n, :f, :v

  def initialize(n, f = 0.5, v: nil)
    @n = n
    @f = f
    @v = v
  end

  def weight(scale = 1) = @n * scale
  def bump(by: 1) = (@n += by) && self
  def +(other) = self.class.new(@n + other.n, @f + other.f)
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
