# frozen_string_literal: true

module Parfait
  # One block of MD5, on the addresses of the state and the block.
  module Md5
    # `mixed` is the word to be replaced, with the round's function of the three others added.
    signature %i[word word word word word word], :word, inline: true
    def self.step(mixed, after, sine, block, index, turn)
      after + Digests.left_turn(mixed + Risc.peek_u32(sine) + Risc.peek_u32(block + ((index & 15) << 2)), turn)
    end

    signature %i[word word], :value, inline: false
    def self.compress(state, block)
      a = Risc.peek_u32(state, 0)
      b = Risc.peek_u32(state, 4)
      c = Risc.peek_u32(state, 8)
      d = Risc.peek_u32(state, 12)
      sine = Risc.address(Digests::SINES)
      index = Risc.word(0)
      while index < 16
        a = step(a + (d ^ (b & (c ^ d))), b, sine, block, index, 7)
        d = step(d + (c ^ (a & (b ^ c))), a, sine + 4, block + 4, index, 12)
        c = step(c + (b ^ (d & (a ^ b))), d, sine + 8, block + 8, index, 17)
        b = step(b + (a ^ (c & (d ^ a))), c, sine + 12, block + 12, index, 22)
        sine += 16
        index += 4
      end
      while index < 32
        a = step(a + (c ^ (d & (b ^ c))), b, sine, block + 4, index, 5)
        d = step(d + (b ^ (c & (a ^ b))), a, sine + 4, block + 8, index + 4, 9)
        c = step(c + (a ^ (b & (d ^ a))), d, sine + 8, block + 12, index + 8, 14)
        b = step(b + (d ^ (a & (c ^ d))), c, sine + 12, block, index, 20)
        sine += 16
        index += 4
      end
      while index < 48
        a = step(a + (b ^ c ^ d), b, sine, block + 4, Risc.word(4) - index, 4)
        d = step(d + (a ^ b ^ c), a, sine + 4, block, Risc.word(8) - index, 11)
        c = step(c + (d ^ a ^ b), d, sine + 8, block + 12, Risc.word(8) - index, 16)
        b = step(b + (c ^ d ^ a), c, sine + 12, block + 8, Risc.word(12) - index, 23)
        sine += 16
        index += 4
      end
      while index < 64
        a = step(a + (c ^ (b | ~d)), b, sine, block, -index, 6)
        d = step(d + (b ^ (a | ~c)), a, sine + 4, block + 12, Risc.word(4) - index, 10)
        c = step(c + (a ^ (d | ~b)), d, sine + 8, block + 8, Risc.word(12) - index, 15)
        b = step(b + (d ^ (c | ~a)), c, sine + 12, block + 4, Risc.word(4) - index, 21)
        sine += 16
        index += 4
      end
      Digests.add_to(state, 0, a)
      Digests.add_to(state, 4, b)
      Digests.add_to(state, 8, c)
      Digests.add_to(state, 12, d)
    end
  end
end
