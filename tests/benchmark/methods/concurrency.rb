# frozen_string_literal: true

require_relative "support/timing"

generator = Fiber.new { loop { Fiber.yield(1) } }
counter = (1..).each
lock = Mutex.new
questions = Queue.new
answers = Queue.new

Timing.time("Fiber#resume and Fiber.yield") { generator.resume }
Timing.time("Fiber.new, run to its end") { Fiber.new { 1 }.resume }
Timing.time("Enumerator#next") { counter.next }
Timing.time("Mutex#synchronize") { lock.synchronize { 1 } }
Timing.time("Thread.new and #join") { Thread.new { 1 }.join }

Thread.new { loop { answers << questions.pop } }
Timing.time("Queue hand-over, there and back") { (questions << 1) && answers.pop }
