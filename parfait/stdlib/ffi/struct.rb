# frozen_string_literal: true

module FFI
  class Struct
    class << self
      # `layout :name, type, [offset,] …` or `layout name: type, …`
      def layout(*specification)
        return @layout if specification.empty?

        specification = specification[0].to_a.flatten(1) if Hash === specification[0]
        members = []
        until specification.empty?
          name, type = specification.shift(2)
          members << [name.to_sym, find_field_type(type), (specification.shift if Integer === specification[0])]
        end
        @layout = StructLayout.__place(members, self <= Union, @packing, @least_alignment, @size)
      end

      def __layout = @layout || raise("no Struct layout configured for #{self}")
      def size = @layout ? @layout.size : @size || 0

      def size=(size)
        raise ArgumentError, "Size already set" if @size || @layout

        @size = size
      end

      def alignment = __layout.alignment
      def members = __layout.members
      def offsets = __layout.offsets
      def offset_of(name) = __layout.offset_of(name)

      def ptr(_direction = :inout) = @ptr ||= Type::Mapped.new(StructByReference.new(self))
      alias by_ref ptr
      def in = ptr
      def out = ptr
      def val = @val ||= StructByValue.new(self)
      alias by_value val
      def auto_ptr = @auto_ptr ||= Type::Mapped.new(ManagedStructConverter.new(self))

      def new_inout = new
      alias new_in new_inout
      alias new_out new_inout
      alias alloc_in new_inout
      alias alloc_out new_inout
      alias alloc_inout new_inout

      protected

      def packed(packing = 1) = @packing = packing
      alias pack packed
      def aligned(alignment = 1) = @least_alignment = alignment
      alias align aligned

      def callback(parameters, result)
        FunctionType.new(find_type(result), parameters.map { |parameter| find_type(parameter) })
      end

      def find_field_type(type)
        return ArrayType.new(find_field_type(type[0]), type[1]) if ::Array === type

        Class === type && type < Struct ? StructByValue.new(type) : find_type(type)
      end

      # The names that the module around the class has given to types count too.
      def find_type(type) = (Library.__named(name.to_s.rpartition("::").first) || FFI).find_type(type)
    end

    attr_reader :pointer, :layout
    alias to_ptr pointer

    def initialize(pointer = nil, *specification)
      raise ArgumentError, "Invalid Memory object" unless pointer.nil? || AbstractMemory === pointer

      @layout = specification.empty? ? self.class.__layout : self.class.layout(*specification)
      @pointer = pointer || MemoryPointer.new(@layout.size)
      @references = nil
    end

    def [](name) = field(name).get(@pointer)

    def []=(name, value)
      kept = field(name).put(@pointer, value)
      (@references ||= {})[name] = kept if kept || @references
    end

    def size = @layout.size
    def alignment = @layout.alignment
    alias align alignment
    def members = @layout.members
    def values = members.map { |name| self[name] }
    def offsets = @layout.offsets
    def offset_of(name) = @layout.offset_of(name)
    def null? = @pointer.__address.zero?
    def order(order = nil) = order ? self.class.new(@pointer.order(order)) : @pointer.order
    def inspect = to_s

    def clear
      @pointer.slice(0, size).clear
      self
    end

    private

    def field(name) = @layout[name] || raise(ArgumentError, "No such field '#{name}'")

    def initialize_copy(original)
      @pointer = MemoryPointer.new(size).__copy_from__(original.pointer, size)
      @references = @references&.dup
    end

    class InlineArray
      include Enumerable

      def initialize(type, memory, offset)
        @type = type
        @memory = memory
        @offset = offset
      end

      def size = @type.length
      def [](index) = StructLayout::Field.read(@type.elem_type, @memory, place(index))

      def []=(index, value)
        StructLayout::Field.write(@type.elem_type, @memory, place(index), value)
      end

      def each
        return to_enum(:each) { size } unless block_given?

        size.times { |index| yield self[index] }
        self
      end

      def to_ptr = @memory.slice(@offset, @type.size)

      private

      # An array with no length goes on past the end of its struct.
      def place(index)
        index = Parfait::Convert.to_int32(index)
        raise IndexError, "index #{index} out of bounds" if index.negative? || (size.positive? && index >= size)

        @offset + (index * @type.elem_type.size)
      end
    end

    class ManagedStructConverter < StructByReference
      def initialize(struct_class)
        super
        return if struct_class.respond_to?(:release)

        raise NoMethodError, "release() not implemented for class #{struct_class}"
      end

      def from_native(pointer, _context) = struct_class.new(AutoPointer.new(pointer, struct_class.method(:release)))
    end
  end

  class StructLayout
    class CharArray < Struct::InlineArray
      def to_s = @memory.get_string(@offset, size)
      alias to_str to_s
    end
  end

  class Union < Struct
  end

  class ManagedStruct < Struct
    def initialize(pointer = nil)
      raise NoMethodError, "release() not implemented for class #{self}" unless self.class.respond_to?(:release)
      raise ArgumentError, "Must supply a pointer to memory for the Struct" unless pointer

      super(AutoPointer.new(pointer, self.class.method(:release)))
    end
  end
end
