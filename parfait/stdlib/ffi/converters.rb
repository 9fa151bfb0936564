# frozen_string_literal: true

module FFI
  module DataConverter
    def native_type(type = nil)
      return @native_type = FFI.find_type(type) if type

      @native_type || raise(NotImplementedError, "native_type method not overridden and no native_type set")
    end

    def to_native(value, _context) = value
    def from_native(value, _context) = value
  end

  class Type
    class Mapped < Type
      attr_reader :native_type
      alias type native_type

      def initialize(converter)
        raise NoMethodError, "native_type method not implemented" unless converter.respond_to?(:native_type)
        raise NoMethodError, "to_native method not implemented" unless converter.respond_to?(:to_native)
        raise NoMethodError, "from_native method not implemented" unless converter.respond_to?(:from_native)

        @converter = converter
        @native_type = converter.native_type
        raise TypeError, "native_type did not return instance of FFI::Type" unless Type === @native_type

        super(@native_type.size, @native_type.alignment)
      end

      def to_native(value, context) = @converter.to_native(value, context)
      def from_native(value, context) = @converter.from_native(value, context)
      def __floats = @native_type.__floats
    end
  end

  # `:strptr`: a result both as text and as the pointer to free.
  class StrPtrConverter
    extend DataConverter
    native_type Type::POINTER

    def self.from_native(pointer, _context) = [pointer.null? ? nil : pointer.get_string(0), pointer]
  end

  typedef StrPtrConverter, :strptr
end
