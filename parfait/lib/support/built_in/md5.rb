# frozen_string_literal: true

module Parfait
  # One block of MD5, on the addresses of the state and the block.
  module Md5
    # Each step waits for the one before, which gave `b`. So what does not need `b` is added up first, and the
    # turn's upper bits are made from the two parts while they are being added for its lower bits.
    signature %i[word word word word word word word], :word, inline: true
    def self.step(a, b, c, d, block, number, turn)
      a += Risc.peek_u32(Risc.address(Digests::SINES), number << 2) + Risc.peek_u32(block, (place(number) & 15) << 2)
      a += c & ~d if number >> 4 == 1
      late = mixed(b, c, d, number)
      b + (a << turn) + (late << turn) + Digests.right(a + late, Risc.word(32) - turn)
    end

    # Which word of the block a step takes, in the lowest four bits.
    signature %i[word], :word, inline: true
    def self.place(number)
      return number if number < 16
      return (number * 5) + 1 if number < 32

      number < 48 ? (number * 3) + 5 : number * 7
    end

    # The part of a round's function that needs `b`.
    signature %i[word word word word], :word, inline: true
    def self.mixed(b, c, d, number)
      return d ^ (b & (c ^ d)) if number < 16
      return b & d if number < 32

      number < 48 ? b ^ (c ^ d) : c ^ (b | ~d)
    end

    # The steps are written out so that every place and turn is a constant.
    signature %i[word word], :value, inline: false
    def self.compress(state, block)
      a = Risc.peek_u32(state, 0)
      b = Risc.peek_u32(state, 4)
      c = Risc.peek_u32(state, 8)
      d = Risc.peek_u32(state, 12)
      a = step(a, b, c, d, block, 0, 7)
      d = step(d, a, b, c, block, 1, 12)
      c = step(c, d, a, b, block, 2, 17)
      b = step(b, c, d, a, block, 3, 22)
      a = step(a, b, c, d, block, 4, 7)
      d = step(d, a, b, c, block, 5, 12)
      c = step(c, d, a, b, block, 6, 17)
      b = step(b, c, d, a, block, 7, 22)
      a = step(a, b, c, d, block, 8, 7)
      d = step(d, a, b, c, block, 9, 12)
      c = step(c, d, a, b, block, 10, 17)
      b = step(b, c, d, a, block, 11, 22)
      a = step(a, b, c, d, block, 12, 7)
      d = step(d, a, b, c, block, 13, 12)
      c = step(c, d, a, b, block, 14, 17)
      b = step(b, c, d, a, block, 15, 22)
      a = step(a, b, c, d, block, 16, 5)
      d = step(d, a, b, c, block, 17, 9)
      c = step(c, d, a, b, block, 18, 14)
      b = step(b, c, d, a, block, 19, 20)
      a = step(a, b, c, d, block, 20, 5)
      d = step(d, a, b, c, block, 21, 9)
      c = step(c, d, a, b, block, 22, 14)
      b = step(b, c, d, a, block, 23, 20)
      a = step(a, b, c, d, block, 24, 5)
      d = step(d, a, b, c, block, 25, 9)
      c = step(c, d, a, b, block, 26, 14)
      b = step(b, c, d, a, block, 27, 20)
      a = step(a, b, c, d, block, 28, 5)
      d = step(d, a, b, c, block, 29, 9)
      c = step(c, d, a, b, block, 30, 14)
      b = step(b, c, d, a, block, 31, 20)
      a = step(a, b, c, d, block, 32, 4)
      d = step(d, a, b, c, block, 33, 11)
      c = step(c, d, a, b, block, 34, 16)
      b = step(b, c, d, a, block, 35, 23)
      a = step(a, b, c, d, block, 36, 4)
      d = step(d, a, b, c, block, 37, 11)
      c = step(c, d, a, b, block, 38, 16)
      b = step(b, c, d, a, block, 39, 23)
      a = step(a, b, c, d, block, 40, 4)
      d = step(d, a, b, c, block, 41, 11)
      c = step(c, d, a, b, block, 42, 16)
      b = step(b, c, d, a, block, 43, 23)
      a = step(a, b, c, d, block, 44, 4)
      d = step(d, a, b, c, block, 45, 11)
      c = step(c, d, a, b, block, 46, 16)
      b = step(b, c, d, a, block, 47, 23)
      a = step(a, b, c, d, block, 48, 6)
      d = step(d, a, b, c, block, 49, 10)
      c = step(c, d, a, b, block, 50, 15)
      b = step(b, c, d, a, block, 51, 21)
      a = step(a, b, c, d, block, 52, 6)
      d = step(d, a, b, c, block, 53, 10)
      c = step(c, d, a, b, block, 54, 15)
      b = step(b, c, d, a, block, 55, 21)
      a = step(a, b, c, d, block, 56, 6)
      d = step(d, a, b, c, block, 57, 10)
      c = step(c, d, a, b, block, 58, 15)
      b = step(b, c, d, a, block, 59, 21)
      a = step(a, b, c, d, block, 60, 6)
      d = step(d, a, b, c, block, 61, 10)
      c = step(c, d, a, b, block, 62, 15)
      b = step(b, c, d, a, block, 63, 21)
      Digests.add_to(state, 0, a)
      Digests.add_to(state, 4, b)
      Digests.add_to(state, 8, c)
      Digests.add_to(state, 12, d)
    end
  end
end
