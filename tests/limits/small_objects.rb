# frozen_string_literal: true

# Fills the memory with small objects in ways that meet no poll, since nothing here names the error.
require_relative "ballast"

class Pair
  def initialize(link) = @link = link
  def grown = Pair.new(self)
end

def tree(depth) = depth == 0 ? nil : [tree(depth - 1), tree(depth - 1)]

def chain
  list = nil
  list = [list] until list.equal?(ARGV)
  list
ensure
  puts "cleaned up"
end

def attempt
  yield
rescue Exception => e
  puts e.message
end

def floats
  all = Array.new(4_000_000)
  all.size.times { |index| all[index] = index * 0.1 }
  all
end

at_exit { puts "at exit: #{$!.class}" }
attempt { floats }
attempt { Enumerator.produce(Pair.new(nil), &:grown).find(&:nil?) }
attempt { Fiber.new { tree(40) }.resume }
chain
