# frozen_string_literal: true

# Fills a limited memory in several ways, and goes on each time.
def exhaust
  held = []
  loop { yield held }
rescue NoMemoryError => e
  held.clear
  puts e.class
end

exhaust { |held| held << ("x" * 100_000) }
exhaust { |held| held << Array.new(500, 0) }
exhaust { |held| (held[0] ||= +"x") << held[0] }
Fiber.new { exhaust { |held| held.concat(held.empty? ? [0] : held) } }.resume
Thread.new { exhaust { |held| held << ("x" * 3000) } }.join
puts "still running"
