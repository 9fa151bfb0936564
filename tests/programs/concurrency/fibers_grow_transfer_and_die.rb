# A fiber's stack grows and shrinks under calls, exceptions and collections.
def failure
  yield
rescue Exception => e
  puts "#{e.class}: #{e.message}"
end

# With so many about, new fibers start on the smallest stack.
crowd = Array.new(70) { Fiber.new { Fiber.yield }.tap(&:resume) }

def climb(depth, weight, &top) = depth == 0 ? top.call : climb(depth - 1, weight * 0.5, &top) + weight + "#{depth}".size
deep = Fiber.new { Array.new(3) { |round| climb(300 * round, 8.0) { Fiber.yield(round) } } }
p deep.resume, GC.start, deep.resume(1), deep.resume(2), GC.start, deep.resume(3)

p(Fiber.new do
  log = []
  3.times do
    climb(200, 1.0) { raise "at the top" }
  rescue => e
    log << e.backtrace.grep(/climb/).size
  end
  log << catch(:out) { climb(200, 1.0) { throw :out, :thrown } } << climb(200, 1.0) { break :broke }
end.resume)

def endless(depth) = endless(depth + 1) + 1
p(Fiber.new { Array.new(2) { failure { endless(0) } } && :survived }.resume)
failure { Fiber.new { endless(0) }.resume }

puts "what belongs to a fiber"
begin
  raise "outer"
rescue
  p Fiber.new { $! }.resume, $!
end
failure { catch(:tag) { Fiber.new { throw :tag }.resume } }
def stray = Fiber.new { return 1 }.resume
failure { stray }
Fiber[:inherited] = 1
Thread.current[:local] = 1
p Fiber.new { Fiber[:own] = 2; [Fiber.current.storage, Thread.current[:local]] }.resume, Fiber[:own]
p Fiber.new { |first, scale: 1| [first * scale, Fiber.yield(1, 2), Fiber.yield] }.then { [_1.resume(2, scale: 3), _1.resume(4, 5), _1.resume(key: 6)] }

puts "transfer"
main = Fiber.current
second = Fiber.new { |word| main.transfer("#{word} second") }
first = Fiber.new { |word| second.transfer("#{word} first") }
p first.transfer("main")
failure { first.resume }
failure { crowd[0].transfer }
failure { Fiber.new { main.resume }.resume }
failure { Thread.new { Thread.current.report_on_exception = false; crowd[0].resume }.join }
failure { second.raise("into a transferring fiber") }
failure { Fiber.new {}.raise }

puts "kill"
victim = Fiber.new do
  climb(100, 1.0) { Fiber.yield }
rescue Exception
  puts "not rescued"
ensure
  puts "ensured"
end
victim.resume
p victim.kill.alive?, victim.inspect[/\(.*\)/], crowd[1].inspect[/\(.*\)/], crowd[1].backtrace.map { _1[/'.*'/] }

puts "unreachable fibers are collected"
sentinels = ObjectSpace::WeakMap.new
100.times { Fiber.new { held = Object.new; sentinels[held] = true; Fiber.yield; held.to_s }.resume }
GC.start
p sentinels.keys.size < 10

puts "each Proc that wakes a fiber is its own"
def waker(fiber) = -> { fiber.resume }
wake = waker(main)
p wake == waker(main), wake == wake.dup, wake.clone == wake.dup.dup
