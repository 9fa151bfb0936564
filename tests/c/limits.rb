# What solder does where the gem would do otherwise. It checks itself, and the argument chooses a way to end.
require "ffi"

module LibC
  extend FFI::Library
  ffi_lib "c"
  callback :order, %i[pointer pointer], :int
  callback :start, [:pointer], :pointer
  attach_function :qsort, %i[pointer size_t size_t order], :void
  attach_function :pthread_create, %i[pointer pointer start pointer], :int
  attach_function :pthread_join, %i[ulong pointer], :int
  attach_function :memset, %i[pointer int size_t], :void
  attach_function :usleep, [:uint], :int, blocking: true
end

PAIR = FFI::MemoryPointer.new(:int, 2)
def in_callback = LibC.qsort(PAIR, 2, 4) { yield && 0 || 0 }

def refused(error)
  yield
  abort "no #{error}"
rescue error => e
  puts e.message
end

if ARGV[0] == "thread"
  thread = FFI::MemoryPointer.new(:ulong)
  LibC.pthread_create(thread, nil, start = proc {}, nil)
  LibC.pthread_join(thread.read_ulong, nil)
  abort "#{start} ran"
end

fiber = Fiber.new { Fiber.yield 1; in_callback { Fiber.yield 2 } }
refused(FiberError) { in_callback { fiber.resume } }
abort "the fiber moved" unless fiber.resume == 1
refused(FiberError) { fiber.resume }

steps = 0
other = Thread.new { loop { steps += 1; Thread.pass } }
in_callback do
  before = steps
  Thread.pass
  sleep 0.15
  200_000.times { steps.to_s }
  abort "another thread ran" if steps != before
end
refused(ThreadError) { in_callback { Queue.new.pop } }
Thread.pass while steps < 10
refused(NotImplementedError) { LibC.usleep(1) }
other.kill.join
abort "a lone thread could not block" unless LibC.usleep(1) == 0

again = proc { LibC.qsort(PAIR, 2, 4, again) }
refused(SystemStackError) { again.call }
refused(SystemStackError) { in_callback { (deep = proc { deep.call + 1 }).call } }

# Entry points are used again once their Procs are gone.
20_000.times { in_callback { nil } }
refused(NoMemoryError) { Array.new(9000) { |index| FFI::Function.new(:int, []) { index } } }

# C writes to one String, and not to those that shared its bytes.
original = "abcdefgh" * 8
LibC.memset(written = original.dup, 0xe9, 1)
abort "the wrong String changed" if written.ascii_only? || original != "abcdefgh" * 8
