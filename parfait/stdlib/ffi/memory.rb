# frozen_string_literal: true

module FFI
  # A stretch of memory. `@size` is nil if its end is unknown, and `@owner` keeps it alive.
  class AbstractMemory
    UNBOUNDED = (1 << (Platform::LONG_SIZE - 1)) - 1
    private_constant :UNBOUNDED

    attr_reader :type_size

    def __address = @address
    def size = @size || UNBOUNDED
    def total = size
    def size_limit? = !@size.nil?

    def __cover(address, size, type_size, owner, mode)
      @address = address
      @size = size
      @type_size = type_size
      @owner = owner
      # It is `:null`, `:swapped` or nil. The first two allow no access without a closer look.
      @mode = mode
      @limit = mode ? -1 : size || Parfait::Native.largest_offset
      self
    end

    def [](index) = self + (index * @type_size)
    def +(other) = slice(other, @size && (@size - other))

    def slice(offset, length)
      offset = Parfait::Convert.to_long(offset)
      length &&= Parfait::Convert.to_long(length)
      check_bounds(offset, length || 0)
      part.__cover(@address + offset, length, @type_size, self, @mode)
    end

    def order(order = nil)
      return @mode == :swapped ? :big : :little if order.nil?
      raise ArgumentError, "unknown byte order" unless %i[little big network].include?(order)
      return self if order == :little || @mode == :null

      part.__cover(@address, @size, @type_size, self, :swapped)
    end

    def clear
      Parfait::Native.clear(@address, __reach(0, size, "write") + @size)
      self
    end

    def get(type, offset) = __get(plain_type(type), offset)

    def put(type, offset, value)
      __put(plain_type(type), offset, value)
      nil
    end

    def __get(type, offset)
      return type.__get(@address, offset) if fits?(offset, type.size)

      offset = __reach(offset, type.size, "read")
      return type.__get(@address, offset) unless swaps?(type)

      Buffer.new(type.size).put_bytes(0, get_bytes(offset, type.size).reverse).__get(type, 0)
    end

    def __put(type, offset, value)
      offset = __reach(offset, type.size, "write") unless fits?(offset, type.size)
      type.__put(@address, offset, value)
      swaps?(type) ? put_bytes(offset, get_bytes(offset, type.size).reverse) : self
    end

    def get_bytes(offset, length)
      length = Parfait::Convert.to_long(length)
      Parfait::Native.get_bytes(@address, __reach(offset, length, "read"), length)
    end

    def put_bytes(offset, string, index = nil, length = nil)
      string = Parfait::Convert.to_str(string)
      index = index ? Parfait::Convert.to_long(index) : 0
      raise RangeError, "index cannot be less than zero" if index.negative?

      length = length ? Parfait::Convert.to_long(length) : string.bytesize - index
      raise RangeError, "index+length is greater than size of string" if index + length > string.bytesize

      Parfait::Native.put_bytes(@address, __reach(offset, length, "write"), string, index, length)
      self
    end

    def get_string(offset, length = nil)
      offset = Parfait::Convert.to_long(offset)
      length = length ? Parfait::Convert.to_long(length) : @size && (@size - offset)
      Parfait::Native.get_text(@address, __reach(offset, length || 0, "read"), length || -1)
    end

    def put_string(offset, string)
      string = Parfait::Convert.to_str(string)
      offset = __reach(offset, string.bytesize + 1, "write")
      put_bytes(offset, string).put_uint8(offset + string.bytesize, 0)
    end

    def read_bytes(length) = get_bytes(0, length)
    def write_bytes(string, index = nil, length = nil) = put_bytes(0, string, index, length)

    # Without a count, it stops at the first null.
    def get_array_of_string(offset, count = nil)
      return get_array(Type::STRING, offset, count) if count

      strings = []
      while (@size.nil? || offset + Pointer::SIZE <= @size) && (string = __get(Type::STRING, offset))
        strings << string
        offset += Pointer::SIZE
      end
      strings
    end

    def __copy_from__(source, length)
      source.__reach(0, length, "read")
      Parfait::Native.move(@address, __reach(0, length, "write"), source.__address, 0, length)
      self
    end

    # Gives the offset as an Integer, if so many bytes can be used there.
    def __reach(offset, length, verb)
      offset = Parfait::Convert.to_long(offset)
      raise NullPointerError, "invalid memory #{verb} at address=#{hexadecimal}" if @mode == :null

      check_bounds(offset, length)
      offset
    end

    private

    def fits?(offset, length) = Parfait::Native.within?(offset, @limit - length)
    def swaps?(type) = @mode == :swapped && type.size > 1 && (Type.__whole?(type) || type.__floats)
    def hexadecimal = "0x#{@address.to_s(16).rjust(2 * Pointer::SIZE, "0")}"

    def check_bounds(offset, length)
      return if offset >= 0 && length >= 0 && offset + length <= (@size || Parfait::Native.largest_offset)

      raise IndexError, "Memory access offset=#{offset} size=#{length} is out of bounds"
    end

    def plain_type(name)
      type = Type === name ? name : TypeDefs[name]
      Type::Builtin === type && type != Type::VOID ? type : raise(ArgumentError, "undefined type '#{name}'")
    end

    def get_array(type, offset, count)
      count = Parfait::Convert.to_long(count)
      offset = __reach(offset, count * type.size, "read") unless count.zero?
      Array.new(count) { |index| __get(type, offset + (index * type.size)) }
    end

    def put_array(type, offset, values)
      unless Array === values
        raise TypeError, "wrong argument type #{Parfait::Convert.describe(values)} (expected Array)"
      end

      offset = __reach(offset, values.size * type.size, "write") unless values.empty?
      values.each_with_index { |value, index| __put(type, offset + (index * type.size), value) }
      self
    end

    # Zeroed memory of the heap's, which is never moved.
    def reserve(unit, count)
      unit = Symbol === unit ? FFI.type_size(unit) : unit.size unless Integer === unit
      size = unit * Parfait::Convert.to_long(count || 1)
      raise ArgumentError, "negative memory size" if size.negative?
      raise NoMemoryError, "failed to allocate memory" if size > Parfait::Native.largest_offset

      memory = Parfait::Native.allocate(size)
      __cover(Parfait::Native.address_of(memory), size, unit, memory, nil)
    end

    def initialize_copy(original)
      raise "cannot duplicate unbounded memory area" unless @size

      type_size = @type_size
      reserve(1, @size).__copy_from__(original, @size)
      @type_size = type_size
    end
  end
end
