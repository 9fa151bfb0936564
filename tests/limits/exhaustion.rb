# frozen_string_literal: true

# Fills the memory in several ways, and goes on each time.
require_relative "ballast"

def exhaust
  held = []
  loop { yield held }
rescue NoMemoryError => e
  held.clear
  puts e.class
end

# With its link first, so that the collector has to come back to every node.
class Node
  def initialize(link, other)
    @link = link
    @other = other
  end

  def sound?
    node = self
    node = node.link while node&.other&.size == 1
    node.nil?
  end

  attr_reader :link, :other
end

def small_objects
  list = nil
  list = Node.new(list, [list.nil?]) while true
rescue NoMemoryError => e
  puts "#{e.class} #{list.sound?}"
end

def descend(held) = descend([held, Array.new(100)]) + 1

small_objects
Fiber.new { small_objects }.resume
exhaust { |held| held << (1..).each_cons(2).inject { |list, pair| [list, pair] } }
exhaust { |held| held << ("x" * 100_000) }
exhaust { |held| held << Array.new(500, 0) }
exhaust { |held| (held[0] ||= +"x") << held[0] }
Fiber.new { exhaust { |held| held.concat(held.empty? ? [0] : held) } }.resume
Thread.new { exhaust { |held| held << ("x" * 3000) } }.join
begin
  Fiber.new { descend([]) }.resume
rescue NoMemoryError, SystemStackError
  puts "the descent ends"
end
puts "still running"
