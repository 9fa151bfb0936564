# frozen_string_literal: true

# Fills the memory in several ways, and goes on each time. Buffers that are never written take all but 20 MB of the
# address space first, since a limit on the process would starve QEMU too.
def ballast
  buffers = []
  spare = String.new(capacity: 20_000_000)
  [200_000_000, 10_000_000].each do |capacity|
    loop { buffers << String.new(capacity:) }
  rescue NoMemoryError
    next
  end
  spare.replace("")
  buffers
end

def exhaust
  held = []
  loop { yield held }
rescue NoMemoryError => e
  held.clear
  puts e.class
end

BALLAST = ballast
exhaust { |held| held << ("x" * 100_000) }
exhaust { |held| held << Array.new(500, 0) }
exhaust { |held| (held[0] ||= +"x") << held[0] }
Fiber.new { exhaust { |held| held.concat(held.empty? ? [0] : held) } }.resume
Thread.new { exhaust { |held| held << ("x" * 3000) } }.join
puts "still running"
