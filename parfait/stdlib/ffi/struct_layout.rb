# frozen_string_literal: true

module FFI
  class ArrayType < Type
    attr_reader :elem_type, :length

    def initialize(elem_type, length)
      super(elem_type.size * length, elem_type.alignment)
      @elem_type = elem_type
      @length = length
    end

    def __floats = @length.zero? ? nil : @elem_type.__floats
  end

  class StructByValue < Type
    attr_reader :struct_class, :layout

    def initialize(struct_class)
      @struct_class = struct_class
      @layout = struct_class.__layout
      super(@layout.size, @layout.alignment)
    end

    def __floats = @layout.__floats

    # The memory of a value of this type, with all of it in reach.
    def __memory_of(value)
      raise TypeError, "wrong value type (expected #{@struct_class})" unless @struct_class === value

      value.pointer.tap { |memory| memory.__reach(0, @size, "read") }
    end
  end

  class StructByReference
    include DataConverter

    attr_reader :struct_class

    def initialize(struct_class)
      unless Class === struct_class && struct_class < Struct
        raise TypeError, "wrong type (expected subclass of FFI::Struct)"
      end

      @struct_class = struct_class
    end

    def native_type = Type::POINTER
    def from_native(pointer, _context) = @struct_class.new(pointer)

    def to_native(value, _context)
      return Pointer::NULL if value.nil?
      raise TypeError, "wrong argument type #{value.class} (expected #{@struct_class})" unless @struct_class === value

      value.pointer
    end
  end

  class StructLayout < Type
    class Field
      attr_reader :name, :offset, :type

      def initialize(name, offset, type)
        @name = name
        @offset = offset
        @type = type
      end

      def size = @type.size
      def alignment = @type.alignment
      def get(memory) = Field.read(@type, memory, @offset)
      def put(memory, value) = Field.write(@type, memory, @offset, value)

      def self.read(type, memory, offset)
        case type
        when Type::Builtin, FunctionType then memory.__get(type, offset)
        when Type::Mapped then type.from_native(read(type.native_type, memory, offset), nil)
        when StructByValue then type.struct_class.new(memory.slice(offset, type.size))
        else
          holds_text = type.length.positive? && [Type::INT8, Type::UINT8].include?(type.elem_type)
          (holds_text ? CharArray : Struct::InlineArray).new(type, memory, offset)
        end
      end

      # Gives what the memory now refers to, if that must be kept alive.
      def self.write(type, memory, offset, value)
        case type
        when Type::Builtin then memory.__put(type, offset, value) && (value if type == Type::POINTER)
        when Type::Mapped then write(type.native_type, memory, offset, type.to_native(value, nil))
        when FunctionType then type.__for_field(value).tap { |function| memory.put_pointer(offset, function) }
        when StructByValue
          memory.slice(offset, type.size).__copy_from__(type.__memory_of(value), type.size) && value
        else write_text(type, memory, offset, value)
        end
      end

      def self.write_text(type, memory, offset, text)
        unless String === text && [Type::INT8, Type::UINT8].include?(type.elem_type)
          raise NotImplementedError, "cannot set array field"
        end
        if text.bytesize > type.length
          raise IndexError, "String is longer (#{text.bytesize} bytes) than the char array (#{type.length} bytes)"
        end

        text.bytesize < type.length ? memory.put_string(offset, text) : memory.put_bytes(offset, text)
        nil
      end
    end

    # `members` has a name, a type and an offset or nil for each. `packing` and `least` bound the alignment of each.
    def self.__place(members, union, packing, least, least_size)
      size = 0
      alignment = 1
      fields = members.map do |name, type, offset|
        own = [packing ? [type.alignment, packing].min : type.alignment, least || 1].max
        offset ||= union ? 0 : (size + own - 1) / own * own
        size = [size, offset + type.size].max
        alignment = own if own > alignment
        Field.new(name, offset, type)
      end
      new(fields, ([size, least_size || 0].max + alignment - 1) / alignment * alignment, alignment)
    end

    def initialize(fields, size, alignment)
      super(size, alignment)
      @fields = fields.to_h { |field| [field.name, field] }
    end

    def [](name) = @fields[name]
    def fields = @fields.values
    alias to_a fields
    def members = @fields.keys
    def offsets = fields.map { |field| [field.name, field.offset] }
    def offset_of(name) = @fields[name].offset

    def __floats
      sorts = fields.map { |field| field.type.__floats }
      sorts.first if sorts.all? { |sort| sort && sort.size == sorts.first.size }
    end
  end

  class Type
    Array = ArrayType
    Struct = StructByValue
  end
end
