# Loops whose tests are made ahead must still stop, overflow and read nil on just the right trip.
def gather(list, from, to, offset, stride)
  seen = []
  index = from
  while index < to
    seen[index - from] = list[(index * 2) + offset]
    index += stride
  end
  seen
end

def fall(from, to, factor)
  last = sum = 0
  from.downto(to) do |index|
    last = index * factor
    sum ^= 7 - index
  end
  [last, sum]
end

def cross_out(flags, prime, size)
  multiple = prime + prime
  while multiple <= size
    flags[multiple - 1] = false
    multiple += prime
  end
  flags
end

def xor(left, right, count)
  count.times { |index| left.setbyte(index, left.getbyte(index) ^ right.getbyte(index)) }
  left
rescue TypeError, IndexError => e
  [left, e.class]
end

def nest(total, step)
  20.times do
    30.times do
      count = 0
      while count <= 40
        total += 3
        step -= 1000
        count += 1
      end
    end
  end
  [total, step]
end

def escape(x, y)
  real = imaginary = 0.0
  50.times do |step|
    real, imaginary = (real * real) - (imaginary * imaginary) + x, (2 * real * imaginary) + y
    return step if (real * real) + (imaginary * imaginary) > 4
  end
  real
end

def rests(number) = [number / 2, number % 8, number / 16, (number % 7) * 150_000_000, (number % 1000) + 5]

list = (0...20).to_a
[[0, 10, 0, 1], [0, 10, 1, 1], [0, 10, 2, 1], [0, 10, -3, 1], [-4, 4, 0, 3], [5, 5, 0, 1], [3, 4, 90, 1]].each do |row|
  p gather(list, *row)
end
[2**30, 2**62].each do |edge|
  p gather(list, (edge / 2) - 4, (edge / 2) + 3, 8 - edge, 1)
  p fall(9, 0, (edge / 8) - 1), fall(0, -9, edge / 8), fall(-edge + 9, -edge + 1, 1), fall(edge - 1, edge - 9, -1)
  p nest(edge - 73_801, 0), nest(edge - 73_800, 0), nest(0, 24_600_000 - edge), nest(0, 24_599_999 - edge)
  p rests(edge - 1), rests(-edge)
end
p nest(1.5, 0)
p cross_out([true] * 12, 2, 12), cross_out([true] * 12, 3, 18)
p xor(+"abcdefgh", " " * 8, 8), xor(+"abcdefgh", " " * 5, 8), xor(+"abcd", " " * 8, 8)
p escape(0.1, 0.2), escape(0.4, 0.4), escape(1, 1), escape(-0.75, 0.1r)
(-9..9).each { |number| p rests(number) }
