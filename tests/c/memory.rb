require "ffi"

def failure
  yield
  puts "no error"
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message.sub(/0x\h+/, "0x")}"
end

puts "-- pointers"
memory = FFI::MemoryPointer.new(:int, 4)
p memory.size, memory.type_size, memory.read_array_of_int(4), (memory + 4).size, memory[3].size, memory.slice(4, 8).size
p memory.put_int8(0, 200).get_int8(0), memory.put_uint16(1, -1).get_uint16(1), memory.put_int(3, -2**31).get_uint(3)
p memory.put_int64(5, -2**63).get_uint64(5), memory.write_ulong_long(2**64 - 1).read_long_long, memory.write_long(-9).read_long
p memory.put_float(1, 0.1).get_float(1), memory.put_double(3, 1 / 3r).get_double(3), memory.write_float(1e40).read_float
p memory.write_array_of_uint16([1, 2, 3]).get_array_of_uchar(0, 6), memory.put_array_of_double(0, [1, 2.5]).read_array_of_double(2)
p memory.put(:short, 0, 258), memory.get(:uint8, 1), memory.read(:short), memory.order(:big).read_short, memory.order
p memory.order(:network).write_int(1).read_bytes(4), memory.clear.read_int
p memory.put_bytes(0, "..ab\0cd", 2).read_string, memory.read_string(5), memory.get_string(3), memory.get_string(0, 1)
p memory.write_string("x").read_bytes(3), memory.put_string(1, "yz").read_string, FFI::MemoryPointer.from_string("é").size
p memory.write_pointer(memory + 8).read_pointer == memory + 8, memory.write_pointer(nil).read_pointer == nil
p memory.write_int(7).dup.write_int(8).read_int + memory.read_int, FFI::Pointer.new(:int, 16)[2].address, FFI::Pointer::NULL.null?
p memory.write_array_of_type(:int, :put_int, [4, 5]).read_array_of_type(:int, :read_int, 2)
p FFI::Buffer.new(:short, 3).put_short(4, -5).slice(4, 2).read_short, memory.size_limit?, FFI::Pointer.new(16).size_limit?
p FFI::Type::INT32, %i[char short int long_long float double bool uint32_t].map { |name| FFI.type_size(name) }
p %w[c z libz.so.1 /lib/z].map { |name| FFI.map_library_name(name) }
failure { memory.get_int(13) }
failure { memory.get_int(-1) }
failure { memory + 17 }
failure { memory.read_bytes(17) }
failure { memory.put_string(0, "a" * 16) }
failure { memory.write_array_of_int([1] * 5) }
failure { memory.write_array_of_int(1) }
failure { memory.put_bytes(0, "abc", 2, 5) }
failure { memory.write_pointer("text") }
failure { memory.get(:absent, 0) }
failure { FFI::Pointer::NULL.read_int }
failure { FFI::Pointer::NULL.write_double(1) }
failure { FFI::Pointer::NULL.read_string }
failure { FFI::Pointer.new(16).dup }
failure { FFI::Pointer.new("text") }

puts "-- structs"
module Shapes
  extend FFI::Library
  enum :kind, %i[round square]
  typedef :uint16, :count

  class Point < FFI::Struct
    layout :tag, :char, :x, :double
  end

  class Shape < FFI::Struct
    layout :kind, :kind, :count, :count, :filled, :bool, :name, [:char, 4], :sides, [:int, 2], :centre, Point,
           :corners, [Point, 2]
  end

  class Links < FFI::Struct
    layout point: Point.ptr, data: :pointer, text: :string, action: callback([:int], :int)
  end

  class Packed < FFI::Struct
    pack 2
    layout :first, :char, :second, :int, :third, :char, 9
  end

  class Either < FFI::Union
    layout :real, :float, :bits, :uint32, :bytes, [:uint8, 5]
  end
end
[Shapes::Point, Shapes::Shape, Shapes::Packed, Shapes::Either].each { |it| p [it.size, it.alignment, it.offsets] }
shape = Shapes::Shape.new
shape[:kind] = :square
shape[:count] = 70_000
shape[:filled] = 1
shape[:name] = "abc"
shape[:sides][1] = 6
shape[:corners][1][:x] = 2.5
shape[:centre] = shape[:corners][1]
p shape.values.first(3), shape[:name].to_s, shape[:sides].to_a, shape[:centre].values, shape[:sides].to_ptr.size
p shape.dup.clear[:kind], shape[:kind], Shapes::Shape.new(shape.to_ptr)[:count], shape.offset_of(:centre), shape.members
either = Shapes::Either.new
either[:real] = -1.5
p either[:bits], either[:bytes].to_a

links = Shapes::Links.new
p links[:point].null?, links[:text]
links[:point] = Shapes::Point.new.tap { |point| point[:x] = 4 }.then { |point| $point = point }
links[:data] = FFI::MemoryPointer.from_string("kept by the struct")
links[:action] = ->(number) { number + 1 }
GC.start
Array.new(100) { FFI::MemoryPointer.from_string("something else....") }
p links[:point][:x], links[:data].read_string, links[:action].call(41)
failure { shape[:absent] }
failure { shape[:name] = "abcde" }
failure { shape[:sides] = [1, 2] }
failure { shape[:sides][2] }
failure { shape[:centre] = 1 }
failure { links[:point] = shape }
failure { links[:text] = "text" }
failure { links[:action] = 1 }
failure { Shapes::Point.new(FFI::Pointer::NULL)[:x] }
failure { Shapes::Point.new(FFI::MemoryPointer.new(2))[:x] }

puts "-- conversions and releasing"
module Celsius
  extend FFI::DataConverter
  native_type :int
  def self.to_native(degrees, _) = (degrees * 10).round
  def self.from_native(tenths, _) = tenths / 10.0
end

module LibC
  extend FFI::Library
  ffi_lib "c"

  class Owned < FFI::AutoPointer
    def self.release(pointer)
      puts "released #{pointer.read_string}"
      LibC.free(pointer)
    end
  end

  attach_function :abs, [Celsius], Celsius
  attach_function :strdup, [:string], Owned
  attach_function :free, [:pointer], :void
end
p LibC.abs(-21.55)
owned = LibC.strdup("by hand")
2.times { owned.free }
LibC.strdup("never").autorelease = false
$last = LibC.strdup("at exit")
failure { FFI::AutoPointer.new(memory, proc {}) }
