require "ffi"

# Ruby 3 and Ruby 4 quote names differently.
def failure
  yield
  puts "no error"
rescue StandardError, ScriptError, SystemStackError => e
  puts "#{e.class}: #{e.message.tr("`", "'")}"
end

class Quotient < FFI::Struct
  layout :quot, :int64, :rem, :int64
end

module LibC
  extend FFI::Library
  ffi_lib FFI::Library::LIBC, "libm.so.6"
  callback :order, %i[pointer pointer], :int
  enum :level, [:low, :middle, 5, :high]
  bitmask :options, [:first, :second, 4, :third]

  attach_function :qsort, %i[pointer size_t size_t order], :void
  attach_function :snprintf, %i[pointer size_t string varargs], :int
  attach_function :abs, [:int], :int
  attach_function :narrow, :abs, [:int8], :int8
  attach_function :unsigned, :abs, [:uint], :uint
  attach_function :truth, :abs, [:bool], :bool
  attach_function :level, :abs, [:level], :level
  attach_function :options, :abs, [:options], :options
  attach_function :llabs, [:int64], :int64
  attach_function :lldiv, %i[int64 int64], Quotient.by_value
  attach_function :ldexp, %i[double int], :double
  attach_function :fmaf, %i[float float float], :float
  attach_function :strtoull, %i[string pointer int], :uint64
  attach_function :strlen, [:string], :size_t
  attach_function :strdup, [:string], :strptr
  attach_function :strchr, %i[pointer int], :pointer
  attach_function :memset, %i[buffer_out int size_t], :void
  attach_function :getenv, [:string], :string
  attach_function :close, [:int], :int
  attach_function :chdir, [:string], :int
  attach_function :free, [:pointer], :void
  attach_function :puts, [:string], :int
  attach_variable :opterr, :int
end

def sorted(numbers, &order)
  memory = FFI::MemoryPointer.new(:int, numbers.size).write_array_of_int(numbers)
  LibC.qsort(memory, numbers.size, 4) { |first, second| order.call(first.read_int, second.read_int) }
  memory.read_array_of_int(numbers.size)
end

def formatted(*arguments)
  buffer = FFI::MemoryPointer.new(200)
  [LibC.snprintf(buffer, buffer.size, *arguments), buffer.read_string]
end

puts "-- numbers"
p [-3, 2**31 - 1, -2**30 - 1, -2.7, 3r, :high].map { |number| LibC.abs(number) }
p LibC.narrow(200), LibC.unsigned(-1), LibC.truth(true), LibC.truth(false), LibC.llabs(-2**62 - 5), LibC.llabs(-7)
p LibC.ldexp(1.5, 3), LibC.ldexp(3, -1), LibC.fmaf(0.1, 3, 2.5), LibC.lldiv(-2**60 - 3, 10).values
p LibC.strtoull("18446744073709551615", nil, 10)
p [:low, :high, -5, 9].map { |level| LibC.level(level) }, [:first, %i[first third], 66, []].map { |it| LibC.options(it) }
[nil, "a", 2**31, 2**64].each { |value| failure { LibC.abs(value) } }
[nil, "a", 2**63, 1e30].each { |value| failure { LibC.llabs(value) } }
[nil, "a"].each { |value| failure { LibC.ldexp(value, 1) } }
failure { LibC.unsigned(2**32) }
failure { LibC.truth(nil) }
failure { LibC.level(:none) }
failure { LibC.options(:none) }
failure { LibC.abs }
failure { LibC.abs(1, 2) }
failure { LibC.qsort(nil, 0, 0) }
failure { LibC.qsort(nil, 0, 0, 3) }
p LibC.method(:abs).arity, Class.new { include LibC }.new.abs(-4)

puts "-- variadic"
p formatted("%d %.3f %lld %s", :int, -1, :double, 2.5, :int64, -2**50, :string, "end")
p formatted("%llu %c %f %hd", :uint64, 2**64 - 1, :char, 65, :float, 0.25, :short, -2)
p formatted("%g %lld " * 10, *(1..10).flat_map { |index| [:double, index / 4.0, :long_long, index << 40] })
p formatted("plain")
failure { formatted("%d", :nothing, 1) }

puts "-- strings"
p LibC.strlen("héllo"), LibC.strlen("abcdef"[0, 3]), LibC.getenv("NO SUCH NAME")
text, copy = LibC.strdup("copied")
p text, text.encoding == Encoding::BINARY, LibC.strchr(copy, "p".ord).read_string, LibC.strchr(copy, 1).null?
LibC.free(copy)
written = "abcdefgh" * 8
LibC.memset(written, 0xe9, 2)
p written.bytes.first(4)
ENV["SOLDER_TEST"] = "set from Ruby"
p LibC.getenv("SOLDER_TEST")
ENV.delete("SOLDER_TEST")
p LibC.getenv("SOLDER_TEST")
[1, "a\0b"].each { |value| failure { LibC.strlen(value) } }
failure { LibC.free(1) }

puts "-- errno and variables"
p LibC.close(-1), FFI.errno
Thread.new { LibC.chdir("/no/such/folder"); p FFI.errno }.join
p FFI.errno
p LibC.opterr
LibC.opterr = 0
p LibC.opterr

puts "-- callbacks"
numbers = [5, -2**31, 9, 2**31 - 1, 0, 3, 3, -7]
p sorted(numbers) { |a, b| a <=> b }
p sorted(numbers.first(4)) { |a, b| GC.start || sorted([a, b]) { |x, y| y <=> x }.first == a ? 1 : -1 }
p Fiber.new { sorted(numbers) { |a, b| GC.start || b.to_s.to_i <=> a } }.resume
p Thread.new { sorted(numbers) { |a, b| a.abs <=> b.abs } }.value
calls = 0
failure { sorted([3, 2, 1]) { raise ArgumentError, "call #{calls += 1}" } }
failure { Fiber.new { sorted([2, 1]) { raise IOError, "in a fiber" } }.resume }
p sorted([2, 1]) { |a, b| (raise "inside" rescue a <=> b) }, $!
failure { sorted([2, 1]) { "no number" } }
p catch(:out) { sorted([2, 1]) { throw :out, :thrown } }
sorted([2, 1]) { p caller_locations.map(&:base_label).count("sorted") > 1; 0 }
twice = FFI::Function.new(:double, %i[float int8]) { |real, whole| real * whole }
p twice.call(1.25, -2), FFI::Function.new(:double, %i[float int8], FFI::Pointer.new(twice.address)).call(3, 3)

puts "-- what is missing"
module Missing
  extend FFI::Library
  failure { attach_function :abs, [:int], :int }
  failure { ffi_lib ["absent", "libabsent.so.3"] }
  ffi_lib "c"
  failure { attach_function :absent, [:int], :int }
  failure { attach_function :abs, [:absent], :int }
  p respond_to?(:abs), respond_to?(:absent)
end

puts "-- what only looks like a plain attach_function"
module Renamed
  extend FFI::Library
  ffi_lib "c"
  typedef :uint8, :int
  attach_function :abs, [:long], :int

  def self.attach_function(name, *)
    super
    plain = method(name)
    define_singleton_method(name) { |number| plain.call(number) + 1 }
  end
  attach_function :labs, [:long], :long
end
p Renamed.abs(-300), Renamed.labs(-300)

$stdout.flush
LibC.puts("C writes its buffer at exit")
exit 3
