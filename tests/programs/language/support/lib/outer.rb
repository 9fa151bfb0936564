puts "outer starts"
require "inner"
puts "outer ends"
