# Objects of every size outlive many collections, wherever the only reference to them is.
Node = Struct.new(:value, :link)

def churn(rounds) = rounds.times { |round| "garbage #{round}" * (round % 50) }

ROUNDS = GC.stress ? 20 : 30_000
LENGTH = GC.stress ? 300 : 100_000

puts "young objects stored into old ones"
old = Array.new(3000)
holder = Object.new
$global = nil
GC.start
10.times do |round|
  old[round * 299] = ["element", round.to_s, round * 0.5, 2**(70 + round)]
  holder.instance_variable_set(:"@field#{round}", "field #{round}")
  $global = Node.new("global #{round}", $global)
  churn(ROUNDS / 10)
  GC.start(full_mark: false)
end
p old.compact.last(2), old.compact.size, holder.instance_variables.map { holder.instance_variable_get(_1) }
p $global.value, $global.link.link.value

puts "every size class, and spans"
sizes = [*0..40, *(1..28).map { |step| (40 * (1.25**step)).to_i }]
strings = sizes.map { |size| (97 + (size % 26)).chr * size * 4 }
arrays = sizes.map { |size| Array.new(size, "item #{size}") }
churn(ROUNDS)
GC.start
p(sizes.zip(strings).all? { |size, string| string.count((97 + (size % 26)).chr) == size * 4 })
p(sizes.zip(arrays).all? { |size, array| array.size == size && (size == 0 || array.last == "item #{size}") })

puts "a list deeper than any stack"
list = nil
LENGTH.times { |index| list = [list, index.to_s] }
GC.start
churn(ROUNDS)
count = 0
count += 1 while (list = list[0]) && list[1] == (LENGTH - count - 2).to_s
p count == LENGTH - 1

puts "locals of calls in progress, and captured ones"
def descend(depth, &bottom)
  return bottom.call if depth == 0

  mine = "level #{depth}"
  descend(depth - 1, &bottom) + mine.size
end
p descend(200) { churn(ROUNDS) && GC.start.to_a.size }
counters = Array.new(20) { |index| (text = +"#{index}") && -> { text += "!" } }
3.times { counters.each(&:call) && churn(ROUNDS / 10) }
p counters.last.call

puts "classes and Types made at run time"
objects = Array.new(30) do |index|
  object = Class.new { define_method(:number) { index } }.new
  object.define_singleton_method(:twice) { number * 2 }
  object
end
GC.start
churn(ROUNDS)
p objects.sum(&:twice)
