# Ruby calls C, and C calls back: solder run examples/c/sorting.rb
require "ffi"

class Planet < FFI::Struct
  layout :name, [:char, 12], :days, :double
end

module LibC
  extend FFI::Library
  ffi_lib FFI::Library::LIBC
  callback :order, %i[pointer pointer], :int
  attach_function :qsort, %i[pointer size_t size_t order], :void
  attach_function :printf, %i[string varargs], :int
end

years = { "Mars" => 686.98, "Mercury" => 87.97, "Neptune" => 60_195.0, "Earth" => 365.26 }
table = FFI::MemoryPointer.new(Planet, years.size)
years.each_with_index do |(name, days), index|
  planet = Planet.new(table[index])
  planet[:name] = name
  planet[:days] = days
end

LibC.qsort(table, years.size, Planet.size) { |first, second| Planet.new(first)[:days] <=> Planet.new(second)[:days] }

years.size.times do |index|
  planet = Planet.new(table[index])
  LibC.printf("%-8s %9.2f days\n", :string, planet[:name].to_s, :double, planet[:days])
end
