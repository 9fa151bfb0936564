# frozen_string_literal: true

module Parfait
  # Expands the image from the form that `parfait/src/packing.rs` describes. It runs before any object exists.
  module Unpacking
    STEADY = 0
    NEAR = 1
    PLAIN = 2

    signature %i[word], :value, inline: false, checks_stack: false, allocates: false
    def self.expand(from)
      to = Start.image_base
      back = Risc.word(-1)
      while back != 0
        step = Risc.peek_u8(from)
        bytes = (step >> 2) << Risc::WORD_SHIFT
        step &= 3
        from += 1
        to = copy(to, bytes, step == PLAIN ? from - to : back)
        if step == PLAIN
          from += bytes
        elsif step == STEADY
          to = put(to, (Risc.peek_word(to + back) << 1) - Risc.peek_word(to + back + back))
        else
          number = byte = Risc.peek_u8(from)
          number = ((number ^ 0x80) << 7) ^ (byte = Risc.peek_u8(from += 1)) while byte >= 0x80
          from += 1
          to = put(to, Risc.peek_word(to + back) + ((number >> 1) ^ -(number & 1))) if step == NEAR
          back = -number if step != NEAR
        end
      end
    end

    # These two give the address after what they wrote.
    signature %i[word word word], :word, inline: true
    def self.copy(to, bytes, distance)
      stop = to + bytes
      to = put(to, Risc.peek_word(to + distance)) while to != stop
      to
    end

    signature %i[word word], :word, inline: true
    def self.put(to, word)
      Risc.poke_word(to, 0, word)
      to + Risc::WORD_BYTES
    end
  end
end
