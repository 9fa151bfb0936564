# frozen_string_literal: true

# Starts a crowd of fibers, threads or ractors, and passes a token round them all three times. Then it prints the
# processor time and the peak size of its process, which under QEMU are QEMU's.
# Usage: crowds.rb fibers|threads|ractors COUNT
Warning[:experimental] = false
count = Integer(ARGV.fetch(1))

case ARGV.fetch(0)
when "fibers"
  fibers = Array.new(count) { Fiber.new { |token| loop { token = Fiber.yield(token + 1) } } }
  3.times { p fibers.inject(0) { |token, fiber| fiber.resume(token) } }
when "threads"
  queues = Array.new(count + 1) { Queue.new }
  queues.each_cons(2) { |inbox, outbox| Thread.new { loop { outbox << (inbox.pop + 1) } } }
  3.times { p queues.first.push(0) && queues.last.pop }
when "ractors"
  first = Ractor.current
  count.times { first = Ractor.new(first) { |following| loop { following << (Ractor.receive + 1) } } }
  3.times { p first.send(0) && Ractor.receive }
end

puts "#{Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID).round(2)} s"
puts "#{File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i / 1024} MB"
