# frozen_string_literal: true

module FFI
  class PlatformError < LoadError
  end

  module Platform
    ADDRESS_SIZE = Parfait::Native.word_bytes * 8
    ADDRESS_ALIGN = ADDRESS_SIZE
    LONG_SIZE = ADDRESS_SIZE
    LONG_ALIGN = ADDRESS_SIZE
    LONG_DOUBLE_SIZE = ADDRESS_SIZE * 2
    LONG_DOUBLE_ALIGN = LONG_DOUBLE_SIZE
    INT8_SIZE = INT8_ALIGN = 8
    INT16_SIZE = INT16_ALIGN = 16
    INT32_SIZE = INT32_ALIGN = FLOAT_SIZE = FLOAT_ALIGN = 32
    INT64_SIZE = INT64_ALIGN = DOUBLE_SIZE = DOUBLE_ALIGN = 64
    BYTE_ORDER = LITTLE_ENDIAN = 1234
    BIG_ENDIAN = 4321

    ARCH = CPU = ADDRESS_SIZE == 32 ? "arm" : "aarch64"
    OS = "linux"
    NAME = "#{ARCH}-#{OS}".freeze
    LIBC = GNU_LIBC = "libc.so.6"
    LIBPREFIX = "lib"
    LIBSUFFIX = "so"
    IS_GNU = "constant"
    IS_LINUX = true
    IS_MAC = IS_WINDOWS = IS_SOLARIS = IS_BSD = IS_FREEBSD = IS_NETBSD = IS_OPENBSD = IS_DRAGONFLYBSD = false

    def self.unix? = true
    def self.bsd? = false
    def self.mac? = false
    def self.solaris? = false
    def self.windows? = false
  end
end
