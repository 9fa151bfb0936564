# frozen_string_literal: true

require "ffi"

module Trivial
  extend FFI::Library
  ffi_lib "step"
  attach_function :step, [:int], :int
end

number = ARGV.size + 1
Integer(ARGV[0]).times { number = Trivial.step(number) }
puts number
