# frozen_string_literal: true

module FFI
  # A type moves values between Ruby and an offset from an address:
  #
  # - `__get` and `__put` in ordinary memory;
  # - `__pass` to a register or a stacked argument, giving what must stay alive during the call;
  # - `__give` there too, as the result of a callback.
  class Type
    attr_reader :size, :alignment

    def initialize(size, alignment)
      @size = size
      @alignment = alignment
    end

    def inspect = "#{to_s.chop} size=#{@size} alignment=#{@alignment}>"

    def __get(_address, _offset) = raise(ArgumentError, "#{inspect} cannot be read")
    def __put(_address, _offset, _value) = raise(ArgumentError, "#{inspect} cannot be written")
    def __pass(address, offset, value) = __put(address, offset, value)
    def __give(address, offset, value) = __pass(address, offset, value.nil? ? 0 : value)

    # The one floating-point type that all of it is made of, if there is one.
    def __floats = nil

    # Whether the compiler's direct call may take it to be of this sort.
    def __passes_as?(_sort) = false

    class Builtin < Type
      def initialize(name, size, sort = nil)
        super(size, size)
        @name = name
        @sort = sort
      end

      def inspect = "#<FFI::Type::Builtin:#{@name} size=#{@size} alignment=#{@alignment}>"
      def __passes_as?(sort) = sort == @sort
    end

    class Nothing < Builtin
      def __get(_address, _offset) = nil
      def __give(_address, _offset, _value) = nil
    end

    class Whole < Builtin
      def initialize(name, size, signed)
        super(name, size, "#{signed ? "i" : "u"}#{size * 8}")
        @signed = signed
      end

      def __passes_as?(sort) = super || (@size == Parfait::Native.word_bytes && sort == (@signed ? "iword" : "uword"))

      def __get(address, offset)
        case @size
        when 4 then @signed ? Parfait::Native.get_i32(address, offset) : Parfait::Native.get_u32(address, offset)
        when 8 then @signed ? Parfait::Native.get_i64(address, offset) : Parfait::Native.get_u64(address, offset)
        when 1 then @signed ? Parfait::Native.get_i8(address, offset) : Parfait::Native.get_u8(address, offset)
        else @signed ? Parfait::Native.get_i16(address, offset) : Parfait::Native.get_u16(address, offset)
        end
      end

      def __put(address, offset, value)
        return Parfait::Native.put64(address, offset, wide(value)) if @size == 8

        number = @signed ? Parfait::Convert.to_int32(value) : Parfait::Native.uint32(value)
        return Parfait::Native.put32(address, offset, number) if @size == 4

        @size == 1 ? Parfait::Native.put8(address, offset, number) : Parfait::Native.put16(address, offset, number)
      end

      # C may take the rest of a register to be filled in.
      def __pass(address, offset, value)
        __put(address, offset, value)
        Parfait::Native.put32(address, offset, __get(address, offset)) if @size < 4
      end

      private

      def wide(value)
        number = Integer === value ? value : whole(value)
        return number if number.bit_length < (@signed || number.negative? ? 64 : 65)

        raise RangeError, "bignum out of range of #{spelling}" if number.negative? && !@signed

        raise RangeError, "bignum too big to convert into '#{spelling}'"
      end

      def whole(value)
        return Parfait::Convert.to_long(value) if @name.end_with?("LONG")

        case value
        when nil then raise TypeError, "no implicit conversion from nil"
        when ::String then raise TypeError, "no implicit conversion from string"
        when true, false then raise TypeError, "no implicit conversion from boolean"
        when Float
          return value.to_i if value >= -(2.0**63) && value < 2.0**(@signed ? 63 : 64)

          raise RangeError, "float #{format("%.10g", value)} out of range of #{spelling}"
        else Parfait::Convert.to_long(value)
        end
      end

      def spelling = "#{"unsigned " unless @signed}#{@name.end_with?("LONG") ? "long" : "long long"}"
    end

    class Real < Builtin
      def __floats = self

      def __get(address, offset)
        return Parfait::Native.get_double(address, offset) if @size == 8

        @size == 4 ? Parfait::Native.get_float(address, offset) : refuse
      end

      def __put(address, offset, value)
        value = Real.from(value) unless Float === value
        return Parfait::Native.put_double(address, offset, value) if @size == 8

        @size == 4 ? Parfait::Native.put_float(address, offset, value) : refuse
      end

      def self.from(value)
        case value
        when Numeric then Float(value)
        when nil, true, false then raise TypeError, "no implicit conversion to float from #{value.inspect}"
        when ::String then raise TypeError, "no implicit conversion to float from string"
        else Float(value)
        end
      end

      private

      def refuse = raise(NotImplementedError, "solder cannot convert a 128-bit long double")
    end

    class Truth < Builtin
      def __get(address, offset) = Parfait::Native.get_u8(address, offset) != 0
      def __put(address, offset, value) = Parfait::Native.put8(address, offset, value ? 1 : 0)
      def __give(address, offset, value) = Parfait::Native.put32(address, offset, true.equal?(value) ? 1 : 0)

      def __pass(address, offset, value)
        unless true.equal?(value) || false.equal?(value)
          raise TypeError, "wrong argument type  (expected a boolean parameter)"
        end

        __give(address, offset, value)
      end
    end

    class Address < Builtin
      def __get(address, offset) = Pointer.__at(Parfait::Native.get_word(address, offset))

      def __put(address, offset, value)
        value = value.to_ptr if !(AbstractMemory === value) && value.respond_to?(:to_ptr)
        target = Integer === value ? value : Pointer.__address_of(value)
        Parfait::Native.put_word(address, offset, target || raise(ArgumentError, "value is not a pointer"))
      end

      def __pass(address, offset, value)
        target = Pointer.__address_of(value)
        if target.nil? && ::String === value
          target = Parfait::Native.writable(value)
        elsif target.nil?
          raise ArgumentError, ":pointer argument is not a valid pointer" unless value.respond_to?(:to_ptr)
          raise ArgumentError, "to_ptr returned an invalid pointer" unless AbstractMemory === (value = value.to_ptr)

          target = value.__address
        end
        Parfait::Native.put_word(address, offset, target)
        value
      end

      def __give(address, offset, value)
        Parfait::Native.put_word(address, offset, AbstractMemory === value ? value.__address : 0)
      end
    end

    class Text < Builtin
      def __get(address, offset)
        text = Parfait::Native.get_word(address, offset)
        text.zero? ? nil : Parfait::Native.get_text(text, 0, -1)
      end

      def __put(_address, _offset, _value) = raise(ArgumentError, "Cannot set :string fields")
      def __give(address, offset, _value) = Parfait::Native.put_word(address, offset, 0)

      def __pass(address, offset, value)
        value = Parfait::System.text(value) unless value.nil?
        Parfait::Native.put_word(address, offset, value ? Parfait::Native.terminated(value) : 0)
        value
      end
    end

    word = Parfait::Native.word_bytes
    VOID = Nothing.new("VOID", 1, "void")
    VARARGS = Builtin.new("VARARGS", 1)
    BOOL = Truth.new("BOOL", 1, "bool")
    INT8 = CHAR = SCHAR = Whole.new("INT8", 1, true)
    UINT8 = UCHAR = Whole.new("UINT8", 1, false)
    INT16 = SHORT = SSHORT = Whole.new("INT16", 2, true)
    UINT16 = USHORT = Whole.new("UINT16", 2, false)
    INT32 = INT = SINT = Whole.new("INT32", 4, true)
    UINT32 = UINT = Whole.new("UINT32", 4, false)
    INT64 = LONG_LONG = SLONG_LONG = Whole.new("INT64", 8, true)
    UINT64 = ULONG_LONG = Whole.new("UINT64", 8, false)
    LONG = SLONG = Whole.new("LONG", word, true)
    ULONG = Whole.new("ULONG", word, false)
    FLOAT32 = FLOAT = Real.new("FLOAT32", 4)
    FLOAT64 = DOUBLE = Real.new("FLOAT64", 8, "double")
    LONGDOUBLE = Real.new("LONGDOUBLE", 2 * word)
    POINTER = Address.new("POINTER", word, "pointer")
    BUFFER_IN = Address.new("BUFFER_IN", word, "pointer")
    BUFFER_OUT = Address.new("BUFFER_OUT", word, "pointer")
    BUFFER_INOUT = Address.new("BUFFER_INOUT", word, "pointer")
    STRING = Text.new("STRING", word, "string")

    private_constant :Nothing, :Whole, :Real, :Truth, :Address, :Text

    def self.__whole?(type) = Whole === type
  end

  NativeType = Type
  TYPE_VOID = Type::VOID
  TYPE_VARARGS = Type::VARARGS
  TYPE_BOOL = Type::BOOL
  TYPE_INT8 = Type::INT8
  TYPE_UINT8 = Type::UINT8
  TYPE_INT16 = Type::INT16
  TYPE_UINT16 = Type::UINT16
  TYPE_INT32 = Type::INT32
  TYPE_UINT32 = Type::UINT32
  TYPE_INT64 = Type::INT64
  TYPE_UINT64 = Type::UINT64
  TYPE_LONG = Type::LONG
  TYPE_ULONG = Type::ULONG
  TYPE_FLOAT32 = Type::FLOAT32
  TYPE_FLOAT64 = Type::FLOAT64
  TYPE_LONGDOUBLE = Type::LONGDOUBLE
  TYPE_POINTER = Type::POINTER
  TYPE_BUFFER_IN = Type::BUFFER_IN
  TYPE_BUFFER_OUT = Type::BUFFER_OUT
  TYPE_BUFFER_INOUT = Type::BUFFER_INOUT
  TYPE_STRING = Type::STRING
end
