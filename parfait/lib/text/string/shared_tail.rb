# frozen_string_literal: true

module Parfait
  # What Strings that are long parts of one text share, so that taking a text apart from the front is linear.
  #
  # The `bytes` of such a String is not a Bytes, but the word that would be one if it started there: it serves every
  # primitive but `capacity`. Its `owned` is the SharedTail, which keeps the real Bytes alive. The collector must not
  # take that word for an object, so where it would be aligned like one, it points into a copy that lies one byte later.
  class SharedTail
    LEAST_BYTES = 512

    slots :whole_bytes, :whole_length, :shifted_bytes

    # Nil if the part is less than half of the String, and so is worth copying.
    def self.of(string, at, length)
      return nil if length < string._bytesize - length
      return string._unfrozen_copy._truncate(length) if at == 0

      shared = Texts.share(string) || (string._owned = new(string._bytes, string._bytesize))
      Texts.make(shared._view(string._bytes, at), length, string._encoding, string._ascii || nil, shared)
    end

    def initialize(bytes, length)
      @whole_bytes = bytes
      @whole_length = length
    end

    def _view(bytes, at)
      offset = Risc.bits(bytes) - Risc.bits(@whole_bytes)
      offset = Risc.bits(bytes) - Risc.bits(@shifted_bytes) - 1 unless Risc.below?(offset, Risc.untag(@whole_length))
      offset += Risc.untag(at)
      return Risc.from_bits(Risc.bits(@whole_bytes) + offset) if (offset & Risc::IMMEDIATE_MASK) != 0

      unless @shifted_bytes
        @shifted_bytes = SharedBytes.room_for(@whole_length + 1)
        Bytes.copy(@shifted_bytes, 1, @whole_bytes, 0, @whole_length)
      end
      Risc.from_bits(Risc.bits(@shifted_bytes) + offset + 1)
    end
  end
end
