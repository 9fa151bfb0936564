# frozen_string_literal: true

require "ffi/platform"
require "ffi/types"
require "ffi/typedefs"
require "ffi/converters"
require "ffi/enums"
require "ffi/memory"
require "ffi/accessors"
require "ffi/pointers"
require "ffi/struct_layout"
require "ffi/struct"
require "ffi/convention"
require "ffi/signature"
require "ffi/function"
require "ffi/dynamic_library"
require "ffi/library"

# The interface of the gem, for calling C. `docs/c.md` says what differs.
module FFI
  VERSION = "1.15.5"

  class NotFoundError < LoadError
    def initialize(function, *libraries)
      super("Function '#{function}' not found in [#{libraries[0].nil? ? "current process" : libraries.join(", ")}]")
    end
  end

  class NullPointerError < RuntimeError
  end

  module LastError
    def self.error = Parfait::Foreign.errno

    def self.error=(number)
      Parfait::Native.set_errno(number)
    end
  end

  def self.errno = LastError.error

  def self.errno=(number)
    LastError.error = number
  end
end
