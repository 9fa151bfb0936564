# frozen_string_literal: true

# The names of types. As in the gem, those for files are the ones that a C program with large files has.
module FFI
  TypeDefs = {
    void: Type::VOID, bool: Type::BOOL, string: Type::STRING, varargs: Type::VARARGS, float: Type::FLOAT32,
    double: Type::FLOAT64, long_double: Type::LONGDOUBLE, pointer: Type::POINTER, buffer_in: Type::BUFFER_IN,
    buffer_out: Type::BUFFER_OUT, buffer_inout: Type::BUFFER_INOUT, caddr_t: Type::POINTER, timer_t: Type::POINTER,
    blksize_t: Platform::ADDRESS_SIZE == 32 ? Type::LONG : Type::INT32
  }

  [
    [Type::INT8, %i[char int8 int8_t int_least8_t int_fast8_t]],
    [Type::UINT8, %i[uchar uint8 uint8_t uint_least8_t uint_fast8_t u_char u_int8_t]],
    [Type::INT16, %i[short int16 int16_t int_least16_t]],
    [Type::UINT16, %i[ushort uint16 uint16_t uint_least16_t u_short u_int16_t in_port_t sa_family_t]],
    [Type::INT32, %i[int int32 int32_t int_least32_t clockid_t daddr_t key_t pid_t pthread_once_t]],
    [Type::UINT32, %i[uint uint32 uint32_t uint_least32_t u_int u_int32_t gid_t id_t in_addr_t mode_t nlink_t
                      pthread_key_t socklen_t uid_t useconds_t wchar_t]],
    [Type::INT64, %i[long_long int64 int64_t int_least64_t int_fast64_t intmax_t blkcnt_t loff_t off_t quad_t]],
    [Type::UINT64, %i[ulong_long uint64 uint64_t uint_least64_t uint_fast64_t uintmax_t u_int64_t u_quad_t dev_t
                      fsblkcnt_t fsfilcnt_t ino_t rlim_t]],
    [Type::LONG, %i[long ssize_t intptr_t ptrdiff_t int_fast16_t int_fast32_t clock_t fd_mask register_t suseconds_t
                    time_t]],
    [Type::ULONG, %i[ulong size_t uintptr_t uint_fast16_t uint_fast32_t u_long pthread_t]]
  ].each { |type, names| names.each { |name| TypeDefs[name] = type } }

  # `own` holds a module's names.
  def self.find_type(name, own = nil)
    return name if Type === name

    own&.[](name) || TypeDefs[name] || converting_type(name, own)
  end

  def self.converting_type(converter, own)
    raise TypeError, "unable to resolve type '#{converter}'" unless DataConverter === converter

    (own || TypeDefs)[converter] = Type::Mapped.new(converter)
  end
  private_class_method :converting_type

  def self.typedef(old, new) = TypeDefs[new] = find_type(old)
  def self.add_typedef(old, new) = typedef(old, new)
  def self.type_size(type) = find_type(type).size
end
