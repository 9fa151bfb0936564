# frozen_string_literal: true

module Parfait
  # The bytes by which Marshal says what follows.
  module Tag
    ARRAY = 91 # [
    ATTRIBUTED = 73 # I
    CLASS = 99 # c
    CLASS_OR_MODULE = 77 # M
    DEFAULTED_HASH = 125 # }
    EXTENDED = 101 # e
    FALSE = 70 # F
    FLOAT = 102 # f
    HASH = 123 # {
    LINK = 64 # @
    LONG_INTEGER = 108 # l
    MINUS = 45 # -
    MODULE = 109 # m
    NIL = 48 # 0
    OBJECT = 111 # o
    PLUS = 43 # +
    RECORD = 83 # S
    REGEXP = 47 # /
    SHORT_INTEGER = 105 # i
    STRING = 34 # "
    SUBCLASSED = 67 # C
    SYMBOL = 58 # :
    SYMBOL_LINK = 59 # ;
    TRUE = 84 # T
    USER_BYTES = 117 # u
    USER_OBJECT = 85 # U
  end
end
