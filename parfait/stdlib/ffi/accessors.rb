# frozen_string_literal: true

module FFI
  # The methods for single numbers are written out, since only those can be inlined.
  class AbstractMemory
    def get_int8(at) = fits?(at, 1) ? Parfait::Native.get_i8(@address, at) : __get(Type::INT8, at)
    def put_int8(at, value) = __put(Type::INT8, at, value)
    def read_int8 = get_int8(0)
    def write_int8(value) = put_int8(0, value)
    alias get_char get_int8
    alias put_char put_int8
    alias read_char read_int8
    alias write_char write_int8

    def get_uint8(at) = fits?(at, 1) ? Parfait::Native.get_u8(@address, at) : __get(Type::UINT8, at)
    def put_uint8(at, value) = __put(Type::UINT8, at, value)
    def read_uint8 = get_uint8(0)
    def write_uint8(value) = put_uint8(0, value)
    alias get_uchar get_uint8
    alias put_uchar put_uint8
    alias read_uchar read_uint8
    alias write_uchar write_uint8

    def get_int16(at) = fits?(at, 2) ? Parfait::Native.get_i16(@address, at) : __get(Type::INT16, at)
    def put_int16(at, value) = __put(Type::INT16, at, value)
    def read_int16 = get_int16(0)
    def write_int16(value) = put_int16(0, value)
    alias get_short get_int16
    alias put_short put_int16
    alias read_short read_int16
    alias write_short write_int16

    def get_uint16(at) = fits?(at, 2) ? Parfait::Native.get_u16(@address, at) : __get(Type::UINT16, at)
    def put_uint16(at, value) = __put(Type::UINT16, at, value)
    def read_uint16 = get_uint16(0)
    def write_uint16(value) = put_uint16(0, value)
    alias get_ushort get_uint16
    alias put_ushort put_uint16
    alias read_ushort read_uint16
    alias write_ushort write_uint16

    def get_int32(at) = fits?(at, 4) ? Parfait::Native.get_i32(@address, at) : __get(Type::INT32, at)
    def put_int32(at, value) = __put(Type::INT32, at, value)
    def read_int32 = get_int32(0)
    def write_int32(value) = put_int32(0, value)
    alias get_int get_int32
    alias put_int put_int32
    alias read_int read_int32
    alias write_int write_int32

    def get_uint32(at) = fits?(at, 4) ? Parfait::Native.get_u32(@address, at) : __get(Type::UINT32, at)
    def put_uint32(at, value) = __put(Type::UINT32, at, value)
    def read_uint32 = get_uint32(0)
    def write_uint32(value) = put_uint32(0, value)
    alias get_uint get_uint32
    alias put_uint put_uint32
    alias read_uint read_uint32
    alias write_uint write_uint32

    def get_int64(at) = fits?(at, 8) ? Parfait::Native.get_i64(@address, at) : __get(Type::INT64, at)
    def put_int64(at, value) = __put(Type::INT64, at, value)
    def read_int64 = get_int64(0)
    def write_int64(value) = put_int64(0, value)
    alias get_long_long get_int64
    alias put_long_long put_int64
    alias read_long_long read_int64
    alias write_long_long write_int64

    def get_uint64(at) = fits?(at, 8) ? Parfait::Native.get_u64(@address, at) : __get(Type::UINT64, at)
    def put_uint64(at, value) = __put(Type::UINT64, at, value)
    def read_uint64 = get_uint64(0)
    def write_uint64(value) = put_uint64(0, value)
    alias get_ulong_long get_uint64
    alias put_ulong_long put_uint64
    alias read_ulong_long read_uint64
    alias write_ulong_long write_uint64

    def get_long(at) = __get(Type::LONG, at)
    def put_long(at, value) = __put(Type::LONG, at, value)
    def read_long = get_long(0)
    def write_long(value) = put_long(0, value)

    def get_ulong(at) = __get(Type::ULONG, at)
    def put_ulong(at, value) = __put(Type::ULONG, at, value)
    def read_ulong = get_ulong(0)
    def write_ulong(value) = put_ulong(0, value)

    def get_float(at) = __get(Type::FLOAT32, at)
    def put_float(at, value) = __put(Type::FLOAT32, at, value)
    def read_float = get_float(0)
    def write_float(value) = put_float(0, value)
    alias get_float32 get_float
    alias put_float32 put_float

    def get_double(at) = fits?(at, 8) ? Parfait::Native.get_double(@address, at) : __get(Type::FLOAT64, at)
    def put_double(at, value) = __put(Type::FLOAT64, at, value)
    def read_double = get_double(0)
    def write_double(value) = put_double(0, value)
    alias get_float64 get_double
    alias put_float64 put_double

    def get_pointer(at) = __get(Type::POINTER, at)
    def put_pointer(at, value) = __put(Type::POINTER, at, value)
    def read_pointer = get_pointer(0)
    def write_pointer(value) = put_pointer(0, value)

    %i[int8 uint8 int16 uint16 int32 uint32 int64 uint64 char uchar short ushort int uint long ulong long_long
       ulong_long float double float32 float64 pointer].each do |name|
      type = TypeDefs[name] || (name == :float32 ? Type::FLOAT32 : Type::FLOAT64)
      define_method(:"get_array_of_#{name}") { |at, count| get_array(type, at, count) }
      define_method(:"put_array_of_#{name}") { |at, values| put_array(type, at, values) }
      define_method(:"read_array_of_#{name}") { |count| get_array(type, 0, count) }
      define_method(:"write_array_of_#{name}") { |values| put_array(type, 0, values) }
    end
  end
end
