# Loops whose middle trips are skipped, at the edges of the small Integers of both word sizes.
class Meter
  attr_reader :total, :last

  def initialize(total) = @total = total

  def run(from, to, step)
    while from < to
      @total += step
      @last = from
      from += 1
    end
    from
  end
end

def up(sum, step, count)
  i = 0
  while i <= count
    sum = sum + step + step - step
    i += 1
  end
  [sum, i]
end

def down(sum, step, count)
  count.downto(1) do
    sum -= step
    break if sum < -500
  end
  sum
end

[0, 2**30 - 700, -(2**30) + 700, 2**62 - 700, 0.5].product([0, 1, 7, -7, 2**29], [-1, 0, 1, 2, 3, 4, 1000]) do |sum, step, count|
  meter = Meter.new(sum)
  p [up(sum, step, count), down(sum, step, count), meter.run(2**30 - 500, 2**30 - 500 + count, step), meter.total, meter.last]
end

# Short loops with constant bounds are written out, and must still leave in the middle.
[0, 2**30 - 4, 2**62 - 4, 0.5, nil].each do |start|
  sum = start
  8.times { |bit| bit == 6 && start == 0 ? break : sum += bit }
  p sum
rescue NoMethodError => e
  p e.name
end
