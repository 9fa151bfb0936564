# frozen_string_literal: true

module FFI
  class Pointer < AbstractMemory
    SIZE = Parfait::Native.word_bytes

    def self.size = SIZE
    def self.__at(address) = Pointer.allocate.__cover(address, nil, 1, nil, address.zero? ? :null : nil)

    # The address that an argument stands for without any conversion, or nil.
    def self.__address_of(value)
      case value
      when AbstractMemory then value.__address
      when Struct then value.pointer.__address
      when nil then 0
      end
    end

    # `Pointer.new([type,] address)`
    def initialize(type = 1, target)
      type_size = Integer === type ? type : FFI.type_size(type)
      case target
      when Integer
        address = target & ((1 << Platform::ADDRESS_SIZE) - 1)
        __cover(address, nil, type_size, nil, address.zero? ? :null : nil)
      when Pointer then __cover(target.address, (target.size if target.size_limit?), type_size, target, target.__mode)
      else raise TypeError, "wrong argument type, expected Integer or FFI::Pointer"
      end
    end

    def __mode = @mode
    def address = @address
    alias to_i address
    def null? = @address.zero?
    def to_ptr = self

    def ==(other)
      raise ArgumentError, "Invalid Memory object" unless other.nil? || Pointer === other

      @address == (other ? other.address : 0)
    end

    def inspect = "#<#{self.class} address=#{hexadecimal}#{" size=#{@size}" if @size}>"
    alias to_s inspect

    def autorelease? = false

    def autorelease=(_wanted)
      nil
    end

    def free
      warn "calling free on non allocated pointer #{inspect}", uplevel: 1 unless String === @owner
      self
    end

    def read(type) = get(type, 0)
    def write(type, value) = put(type, 0, value)
    def read_string(length = nil) = length ? read_string_length(length) : get_string(0)
    def read_string_length(length) = length.zero? ? "".b : get_bytes(0, length)
    def read_string_to_null = get_string(0)
    def write_string_length(string, length) = put_bytes(0, string, 0, length)
    def write_string(string, length = nil) = put_bytes(0, string, 0, length)

    def read_array_of_type(type, reader, count)
      step = FFI.type_size(type)
      Array.new(count) { |index| Parfait::Native.access(self + (index * step), reader, []) }
    end

    def write_array_of_type(type, writer, values)
      step = FFI.type_size(type)
      values.each_with_index { |value, index| Parfait::Native.access(self, writer, [index * step, value]) }
      self
    end

    NULL = Pointer.new(0)

    private

    def part = Pointer.allocate
  end

  class MemoryPointer < Pointer
    # The memory that is to outlive its pointers, by address.
    KEPT = {}
    private_constant :KEPT

    def self.from_string(string)
      string = Parfait::Convert.to_str(string)
      new(1, string.bytesize + 1).put_bytes(0, string)
    end

    def initialize(unit, count = 1, _clear = true)
      reserve(unit, count)
      yield self if block_given?
    end

    def autorelease? = !KEPT.key?(@address)

    def autorelease=(wanted)
      wanted ? KEPT.delete(@address) : KEPT[@address] = @owner
    end

    def free
      KEPT.delete(@address)
      self
    end
  end

  # Memory that can be passed to C but is no Pointer.
  class Buffer < AbstractMemory
    class << self
      def new_inout(...) = new(...)
      alias new_in new_inout
      alias new_out new_inout
      alias alloc_in new_inout
      alias alloc_out new_inout
      alias alloc_inout new_inout
    end

    def initialize(unit, count = 1, _clear = true)
      reserve(unit, count)
      yield self if block_given?
    end

    def length = size
    def inspect = "#<FFI:Buffer:#{hexadecimal} address=#{hexadecimal} size=#{@size}>"

    private

    def part = Buffer.allocate
  end

  # Hands its memory back to C when it is collected.
  class AutoPointer < Pointer
    extend DataConverter

    # The finalizer, which must not refer to the AutoPointer.
    class Releaser
      attr_accessor :autorelease

      def initialize(pointer, release)
        @pointer = pointer
        @release = release
        @autorelease = true
      end

      def call(*) = @autorelease && free

      def free
        pointer = @pointer
        @autorelease = false
        @pointer = nil
        @release.call(pointer) if pointer
      end
    end

    def self.native_type
      raise "no release method defined for #{self}" unless respond_to?(:release)

      Type::POINTER
    end

    def self.from_native(pointer, _context) = new(pointer)

    def initialize(pointer, release = nil)
      if !(Pointer === pointer) || MemoryPointer === pointer || AutoPointer === pointer
        raise TypeError, "Invalid pointer"
      end
      raise "proc must be callable" if release && !release.respond_to?(:call)
      raise "no release method defined" unless release || self.class.respond_to?(:release)

      super(pointer.type_size, pointer)
      @releaser = Releaser.new(pointer, release || self.class.method(:release))
      ObjectSpace.define_finalizer(self, @releaser)
    end

    def free = @releaser.free
    def autorelease? = @releaser.autorelease

    def autorelease=(wanted)
      @releaser.autorelease = wanted
    end
  end
end
