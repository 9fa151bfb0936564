# frozen_string_literal: true

module Parfait
  # The classes of ASCII characters. Each takes any code.
  module Ascii
    def self.digit?(code) = code >= 48 && code <= 57
    def self.upper?(code) = code >= 65 && code <= 90
    def self.lower?(code) = code >= 97 && code <= 122
    def self.letter?(code) = lower?(code | 32)
    def self.alphanumeric?(code) = letter?(code) || digit?(code)
    def self.word?(code) = alphanumeric?(code) || code == 95
    def self.space?(code) = code <= 32 && (code == 32 || (code >= 9 && code <= 13))
    def self.printable?(code) = code >= 32 && code <= 126
    def self.downcase(code) = upper?(code) ? code + 32 : code
    def self.upcase(code) = lower?(code) ? code - 32 : code

    # The value of a hexadecimal digit, or nil.
    def self.hex_value(code)
      return code - 48 if digit?(code)

      code | 32 >= 97 && code | 32 <= 102 ? (code | 32) - 87 : nil
    end
  end
end
