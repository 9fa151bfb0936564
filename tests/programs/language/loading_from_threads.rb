# Each thread finds the class complete, although its file lets the others run.
autoload :Slow, "#{__dir__}/support/slow"
p Array.new(3) { Thread.new { Slow.ready } }.map(&:value)

def load_slowly = [require_relative("support/slower"), Slower.ready]
p Array.new(3) { Thread.new { load_slowly } }.map(&:value).sort_by(&:to_s)
p Pathname.new("a").join("b").to_s
