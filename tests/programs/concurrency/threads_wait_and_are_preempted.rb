# A thread that is busy or waits holds up no other, and can be interrupted.
require "monitor"
require "timeout"
Thread.report_on_exception = false

def failure
  yield
rescue Exception => e
  puts "#{e.class}: #{e.message.lines.first}"
end

puts "deadlock"
stopped = Thread.new { Queue.new.pop }
failure { stopped.join }
stopped.kill

puts "pre-emption"
def spin(depth) = depth == 0 ? 0 : spin(depth - 1) + spin(depth - 1)
stop = false
busy = [Thread.new { nil until stop }, Thread.new { loop { break if stop } }, Thread.new { spin(60) }]
sleep 0.01
stop = true
p busy.take(2).map(&:value), busy.last.kill.join.status
failure { Timeout.timeout(0.05) { loop { 1 rescue nil } } }
failure { Timeout.timeout(0.02, KeyError, "late") { sleep } }
p Timeout.timeout(30) { |seconds| seconds }

puts "timers"
order = Queue.new
[3, 1, 2].map { |turn| Thread.new { sleep(turn * 0.2) && order << turn } }.each(&:join)
p Array.new(3) { order.pop }, order.pop(timeout: 0.01), Thread.new { sleep }.then { [_1.join(0.01), _1.status, _1.wakeup.value.class] }

puts "pipes and children"
reader, writer = IO.pipe
consumer = Thread.new { reader.read.size }
writer.write("x" * 300_000)
writer.close
p consumer.value
reader, writer = IO.pipe
child = spawn("cat", in: reader, out: File::NULL)
waiter = Thread.new { Process.wait(child) && $?.success? }
Thread.pass until waiter.stop?
writer.close
p waiter.value, $?
reader, writer = IO.pipe
stuck = Thread.new { reader.gets }
Thread.pass until stuck.stop?
reader.close
failure { stuck.join }

puts "signals run in the main thread"
handled = nil
trap("USR1") { handled = Thread.current }
Thread.new { Process.kill("USR1", $$) }
nil until handled
p handled == Thread.main

puts "locks"
lock = Mutex.new
ready = ConditionVariable.new
turn = 0
log = []
[2, 1, 0].map do |mine|
  Thread.new do
    lock.synchronize do
      ready.wait(lock) until turn == mine
      log << mine
      turn += 1
      ready.broadcast
    end
  end
end.each(&:join)
p log, Thread.new { lock.lock }.join && lock.locked?
failure { lock.synchronize { lock.lock } }
failure { lock.unlock }
class Account
  include MonitorMixin
  def initialize = super() && @balance = 0
  def add = synchronize { synchronize { before = @balance; Thread.pass; @balance = before + 1 } }
end
account = Account.new
p Array.new(5) { Thread.new { account.add } }.map(&:value).sort
narrow = SizedQueue.new(1)
producer = Thread.new { 5.times { narrow << _1 } && narrow.close }
p Array.new(6) { narrow.pop }, producer.join.alive?

puts "interrupts"
gate = Queue.new
masked = Thread.new { Thread.handle_interrupt(RuntimeError => :never) { puts gate.pop } }
Thread.pass until masked.stop?
masked.raise("deferred")
gate << "finished first"
failure { masked.join }
in_fiber = Thread.new do
  Fiber.new { sleep }.resume
ensure
  puts "killed through its fiber"
end
Thread.pass until in_fiber.stop?
p in_fiber.backtrace.first[/'.*'/], in_fiber.kill.value

puts "fork and exit"
$stdout.flush
Thread.new { Process.wait(fork { p Thread.list.size }) }.join
last = Thread.new do
  sleep
ensure
  puts "killed at the end"
end
Thread.pass until last.stop?
at_exit { puts "at_exit" }
