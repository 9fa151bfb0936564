# frozen_string_literal: true

module Parfait
  # A place in a short text about times, for reading it from left to right.
  class TimeText
    slots :spelling, :spelling_at

    def self.over(text)
      cursor = Risc.instantiate(TimeText)
      cursor._spelling = text
      cursor._spelling_at = 0
      cursor
    end

    def _spelling_done? = @spelling_at == @spelling._bytesize
    def _spelling_byte = @spelling._peek_byte(@spelling_at)

    # Passes a one-byte String if it is next.
    def _pass?(sign) = _spelling_byte == sign._byte(0) && (@spelling_at += 1)

    # The bytes from here for which the block is true.
    def _pass_while
      start = @spelling_at
      @spelling_at += 1 while !_spelling_done? && yield(_spelling_byte)
      @spelling._part(start, @spelling_at - start)
    end

    def _pass_digits = _pass_while { |byte| Ascii.digit?(byte) }
    def _pass_spaces = _pass_while { |byte| Ascii.space?(byte) }
    def _pass_number = (digits = _pass_digits).empty? ? nil : digits.to_i

    def _pass_sign
      return -1 if _pass?("-")

      _pass?("+")
      1
    end
  end
end
