# Draws the Mandelbrot set. Each step makes two Vectors, and the compiled loop allocates none.
class Vector
  attr_reader :x, :y

  def initialize(x, y)
    @x = x
    @y = y
  end

  def +(other) = Vector.new(x + other.x, y + other.y)
  def squared = Vector.new(x * x - y * y, 2 * x * y)
  def escaped? = x * x + y * y > 4
end

SHADES = " .:-=+*%#".chars

def shade(point)
  z = point
  500.times do |step|
    return SHADES[[step / 2, SHADES.size - 1].min] if z.escaped?

    z = z.squared + point
  end
  "@"
end

(-11..11).each do |row|
  puts (-54..18).map { |column| shade(Vector.new(column / 26.0, row / 10.0)) }.join.rstrip
end
