# frozen_string_literal: true

module Parfait
  # One block of each SHA, on the addresses of the state, the block and room for the schedule of words.
  module Sha1
    # Makes the word of the schedule at `offset`.
    signature %i[word word], :word, inline: true
    def self.extended(words, offset)
      mixed = Risc.peek_u32(words, offset - 12) ^ Risc.peek_u32(words, offset - 32) ^
              Risc.peek_u32(words, offset - 56) ^ Risc.peek_u32(words, offset - 64)
      Risc.poke_u32(words, offset, mixed = Digests.left_turn(mixed, 1))
      mixed
    end

    signature %i[word word word], :value, inline: false
    def self.compress(state, block, words)
      Digests.copy_all_swapped(words, block, 16)
      extended(words, 64)
      extended(words, 68)
      extended(words, 72)
      extended(words, 76)
      before_a = Risc.peek_u32(state, 0)
      before_b = Risc.peek_u32(state, 4)
      before_c = Risc.peek_u32(state, 8)
      before_d = Risc.peek_u32(state, 12)
      before_e = Risc.peek_u32(state, 16)
      round(state, words, 0)
      round(state, words + 80, 1)
      round(state, words + 160, 2)
      round(state, words + 240, 3)
      Digests.add_to(state, 0, before_a)
      Digests.add_to(state, 4, before_b)
      Digests.add_to(state, 8, before_c)
      Digests.add_to(state, 12, before_d)
      Digests.add_to(state, 16, before_e)
    end

    signature %i[word word word word], :word, inline: true
    def self.mix(round, b, c, d)
      return (d ^ (b & (c ^ d))) + 0x5a82_7999 if round == 0
      return (b ^ c ^ d) + 0x6ed9_eba1 if round == 1
      return ((b & c) | (d & (b | c))) + 0x8f1b_bcdc if round == 2

      (b ^ c ^ d) + 0xca62_c1d6
    end

    # After the first round, making each word as it is needed fills the time in which a step waits for the one before.
    signature %i[word word word], :word, inline: true
    def self.word(round, words, offset) = round == 0 ? Risc.peek_u32(words, offset) : extended(words, offset)

    # The word that the step before gave comes last, since all else can be added up meanwhile.
    signature %i[word word word], :word, inline: true
    def self.step(sum, mixed, newest) = sum + mixed + (newest << 5) + Digests.right(newest, 27)

    # Five steps at a time, after which each word is back in its variable.
    signature %i[word word word], :value, inline: true
    def self.round(state, words, round)
      a = Risc.peek_u32(state, 0)
      b = Risc.peek_u32(state, 4)
      c = Risc.peek_u32(state, 8)
      d = Risc.peek_u32(state, 12)
      e = Risc.peek_u32(state, 16)
      stop = words + 80
      while words != stop
        e = step(e + word(round, words, 0), mix(round, b, c, d), a)
        d = step(d + word(round, words, 4), mix(round, a, b = Digests.left_turn(b, 30), c), e)
        c = step(c + word(round, words, 8), mix(round, e, a = Digests.left_turn(a, 30), b), d)
        b = step(b + word(round, words, 12), mix(round, d, e = Digests.left_turn(e, 30), a), c)
        a = step(a + word(round, words, 16), mix(round, c, d = Digests.left_turn(d, 30), e), b)
        c = Digests.left_turn(c, 30)
        words += 20
      end
      Risc.poke_u32(state, 0, a)
      Risc.poke_u32(state, 4, b)
      Risc.poke_u32(state, 8, c)
      Risc.poke_u32(state, 12, d)
      Risc.poke_u32(state, 16, e)
      nil
    end
  end

  module Sha256
    # The exclusive or of two turns to the right and a shift. No bits of a turn's two parts meet, so they need no `|`.
    signature %i[word word word word], :word, inline: true
    def self.small(word, first, second, shift)
      Digests.right(word, shift) ^ Digests.right(word, first) ^ Digests.right(word, second) ^
        (word << (Risc.word(32) - first)) ^ (word << (Risc.word(32) - second))
    end

    signature %i[word word word word], :word, inline: true
    def self.big(word, first, second, third) = small(word, first, second, third) ^ (word << (Risc.word(32) - third))

    signature %i[word word word word word], :word, inline: true
    def self.choice(e, f, g, word, root)
      Risc.peek_u32(word) + Risc.peek_u32(root) + (g ^ (e & (f ^ g))) + big(e, 6, 11, 25)
    end

    signature %i[word word word], :word, inline: true
    def self.majority(a, b, c) = big(a, 2, 13, 22) + (b ^ ((a ^ b) & (b ^ c)))

    signature %i[word], :value, inline: true
    def self.extend_schedule(at)
      mixed = small(Risc.peek_u32(at, -60), 7, 18, 3) + small(Risc.peek_u32(at, -8), 17, 19, 10)
      Risc.poke_u32(at, 0, mixed + Risc.peek_u32(at, -64) + Risc.peek_u32(at, -28))
      nil
    end

    signature %i[word word word], :value, inline: false
    def self.compress(state, block, words)
      Digests.copy_all_swapped(words, block, 16)
      at = words + 64
      while at != words + 256
        extend_schedule(at)
        extend_schedule(at + 4)
        extend_schedule(at + 8)
        extend_schedule(at + 12)
        at += 16
      end
      rounds(state, words)
    end

    # Eight steps at a time, after which each word is back in its variable.
    signature %i[word word], :value, inline: true
    def self.rounds(state, words)
      a = Risc.peek_u32(state, 0)
      b = Risc.peek_u32(state, 4)
      c = Risc.peek_u32(state, 8)
      d = Risc.peek_u32(state, 12)
      e = Risc.peek_u32(state, 16)
      f = Risc.peek_u32(state, 20)
      g = Risc.peek_u32(state, 24)
      h = Risc.peek_u32(state, 28)
      roots = Risc.address(Digests::CUBE_ROOTS)
      stop = words + 256
      while words != stop
        d += h += choice(e, f, g, words, roots)
        h += majority(a, b, c)
        c += g += choice(d, e, f, words + 4, roots + 8)
        g += majority(h, a, b)
        b += f += choice(c, d, e, words + 8, roots + 16)
        f += majority(g, h, a)
        a += e += choice(b, c, d, words + 12, roots + 24)
        e += majority(f, g, h)
        h += d += choice(a, b, c, words + 16, roots + 32)
        d += majority(e, f, g)
        g += c += choice(h, a, b, words + 20, roots + 40)
        c += majority(d, e, f)
        f += b += choice(g, h, a, words + 24, roots + 48)
        b += majority(c, d, e)
        e += a += choice(f, g, h, words + 28, roots + 56)
        a += majority(b, c, d)
        words += 32
        roots += 64
      end
      Digests.add_to(state, 0, a)
      Digests.add_to(state, 4, b)
      Digests.add_to(state, 8, c)
      Digests.add_to(state, 12, d)
      Digests.add_to(state, 16, e)
      Digests.add_to(state, 20, f)
      Digests.add_to(state, 24, g)
      Digests.add_to(state, 28, h)
    end
  end

  # Its numbers are pairs of halves in memory, the upper first. The eight of the state lie in a row that moves down by
  # one number at each step, so none is copied. A `half` is the offset of the half that is wanted: 0 or 4.
  module Sha512
    STEPS_BYTES = 80 * 8
    ROOM = (2 * STEPS_BYTES) + 64

    signature %i[word word word], :word, inline: true
    def self.turned(number, half, count)
      own = Risc.peek_u32(number, count < 32 ? half : half ^ 4)
      other = Risc.peek_u32(number, count < 32 ? half ^ 4 : half)
      Risc.shift_right(own, count & 31) ^ (other << (-count & 31))
    end

    signature %i[word word word word word], :word, inline: true
    def self.big(number, half, first, second, third)
      turned(number, half, first) ^ turned(number, half, second) ^ turned(number, half, third)
    end

    signature %i[word word word word word], :word, inline: true
    def self.small(number, half, first, second, shift)
      shifted = half == 0 ? Risc.shift_right(Risc.peek_u32(number), shift) : turned(number, half, shift)
      turned(number, half, first) ^ turned(number, half, second) ^ shifted
    end

    signature %i[word], :word, inline: true
    def self.choice(e) = Risc.peek_u32(e, 16) ^ (Risc.peek_u32(e) & (Risc.peek_u32(e, 8) ^ Risc.peek_u32(e, 16)))

    signature %i[word], :word, inline: true
    def self.majority(a)
      Risc.peek_u32(a, 8) ^ ((Risc.peek_u32(a) ^ Risc.peek_u32(a, 8)) & (Risc.peek_u32(a, 8) ^ Risc.peek_u32(a, 16)))
    end

    # A sum of these for up to eight lower halves does not wrap, and is near enough to the true sum to tell its carry.
    signature %i[word], :word, inline: true
    def self.rough(half) = Digests.right(half, 4)

    signature %i[word word word word], :value, inline: true
    def self.put(number, upper, lower, roughly)
      Risc.poke_u32(number, 0, upper + Risc.shift_right(roughly - rough(lower) + 8, 28))
      Risc.poke_u32(number, 4, lower)
      nil
    end

    signature %i[word], :value, inline: true
    def self.extend_schedule(at)
      first = small(at - 120, 4, 1, 8, 7)
      second = small(at - 16, 4, 19, 61, 6)
      oldest = Risc.peek_u32(at, -124)
      middle = Risc.peek_u32(at, -52)
      upper = small(at - 120, 0, 1, 8, 7) + small(at - 16, 0, 19, 61, 6) +
              Risc.peek_u32(at, -128) + Risc.peek_u32(at, -56)
      put(at, upper, first + second + oldest + middle, rough(first) + rough(second) + rough(oldest) + rough(middle))
    end

    signature %i[word word word], :value, inline: true
    def self.step(row, word, root)
      roughly = rough(lower = big(row + 32, 4, 14, 18, 41))
      upper = big(row + 32, 0, 14, 18, 41) + choice(row + 32) + Risc.peek_u32(row, 56) +
              Risc.peek_u32(word) + Risc.peek_u32(root)
      chosen = choice(row + 36)
      lower += chosen + Risc.peek_u32(row, 60) + Risc.peek_u32(word, 4) + Risc.peek_u32(root, 4)
      roughly += rough(chosen) + rough(Risc.peek_u32(row, 60)) +
                 rough(Risc.peek_u32(word, 4)) + rough(Risc.peek_u32(root, 4))
      fourth = Risc.peek_u32(row, 28)
      put(row + 24, upper + Risc.peek_u32(row, 24), lower + fourth, roughly + rough(fourth))
      turns = big(row, 4, 28, 34, 39)
      most = majority(row + 4)
      upper += big(row, 0, 28, 34, 39) + majority(row)
      put(row - 8, upper, lower + turns + most, roughly + rough(turns) + rough(most))
    end

    signature %i[word word word], :value, inline: false
    def self.compress(state, block, words)
      Digests.copy_all_swapped(words, block, 32)
      at = words + 120
      extend_schedule(at) while (at += 8) != words + STEPS_BYTES
      row = at + STEPS_BYTES
      ByteRuns.copy(row, state, 64)
      roots = Risc.address(Digests::CUBE_ROOTS)
      while row != at
        step(row, words, roots)
        row -= 8
        words += 8
        roots += 8
      end
      while row != at + 64
        own = Risc.peek_u32(state, 4)
        added = Risc.peek_u32(row, 4)
        put(state, Risc.peek_u32(state) + Risc.peek_u32(row), own + added, rough(own) + rough(added))
        state += 8
        row += 8
      end
    end
  end
end
