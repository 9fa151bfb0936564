# frozen_string_literal: true

module Parfait
  # MT19937 (Matsumoto and Nishimura, 1998), seeded and drawn from as CRuby does it. A state is a Bytes
  # of LENGTH 32-bit numbers and, after them, the position of the next one to use.
  module MersenneTwister
    LENGTH = 624
    LAG = 397
    STATE_BYTES = (LENGTH + 1) * 4

    def self.seeded(seed)
      state = Bytes.make(STATE_BYTES)
      seed = seed.abs
      if seed.bit_length <= 32
        fill(state, Integers.to_word(seed))
      else
        fill(state, 19_650_218)
        keys = seed.digits(1 << 32)
        keys.pop if keys.last == 1
        mix(state, keys)
      end
      state
    end

    signature %i[value word], :value
    def self.fill(state, first)
      Risc.store_u32(state, 0, first)
      index = Risc.word(1)
      while index < LENGTH
        Risc.store_u32(state, index, (folded(state, index - 1) * 1_812_433_253) + index)
        index += 1
      end
      Risc.store_u32(state, LENGTH, index)
      nil
    end

    signature %i[value word], :word, inline: true
    def self.folded(state, index) = Risc.load_u32(state, index) ^ Risc.shift_right(Risc.load_u32(state, index), 30)

    def self.mix(state, keys)
      first_rounds = keys.size > LENGTH ? keys.size : LENGTH
      index = Risc.word(1)
      round = 0
      while round < first_rounds + LENGTH - 1
        if round < first_rounds
          key = Integers.to_word(keys._at(round % keys.size)) + Risc.untag(round % keys.size)
          Risc.store_u32(state, index, (Risc.load_u32(state, index) ^ (folded(state, index - 1) * 1_664_525)) + key)
        else
          stirred = Risc.load_u32(state, index) ^ (folded(state, index - 1) * 1_566_083_941)
          Risc.store_u32(state, index, stirred - index)
        end
        index += 1
        if index == LENGTH
          Risc.store_u32(state, 0, Risc.load_u32(state, index - 1))
          index = Risc.word(1)
        end
        round += 1
      end
      Risc.store_u32(state, 0, Risc.word(0x8000_0000))
    end

    signature %i[value], :value
    def self.twist(state)
      at = Risc.address(state)
      turn = at + ((LENGTH - LAG) * 4)
      last = at + ((LENGTH - 1) * 4)
      at = twist_one(at, at + 4, at + (LAG * 4)) while at != turn
      at = twist_one(at, at + 4, at - ((LENGTH - LAG) * 4)) while at != last
      twist_one(at, Risc.address(state), at - ((LENGTH - LAG) * 4))
      nil
    end

    # Takes the addresses of a number and of the two that go into it, and gives the address after it.
    signature %i[word word word], :word, inline: true
    def self.twist_one(at, following, lagging)
      joined = (Risc.peek_u32(at) & 0x8000_0000) | (Risc.peek_u32(following) & 0x7fff_ffff)
      Risc.poke_u32(at, 0, Risc.peek_u32(lagging) ^ Risc.shift_right(joined, 1) ^ (-(joined & 1) & 0x9908_b0df))
      at + 4
    end

    # The next 32 bits.
    signature %i[value], :word, inline: true
    def self.draw(state)
      index = Risc.load_u32(state, LENGTH)
      if index == LENGTH
        Risc.cold
        twist(state)
        index = Risc.word(0)
      end
      Risc.store_u32(state, LENGTH, index + 1)
      bits = Risc.load_u32(state, index)
      bits ^= Risc.shift_right(bits, 11)
      bits ^= (bits << 7) & 0x9d2c_5680
      bits ^= (bits << 15) & 0xefc6_0000
      bits ^ Risc.shift_right(bits, 18)
    end

    signature %i[value], :value
    def self.draw_integer(state) = Integers.from_unsigned(draw(state))

    # From zero up to, but not including, one.
    signature %i[value], :double
    def self.fraction(state)
      upper = Risc.to_double(Risc.shift_right(draw(state), 5))
      ((upper * 67_108_864.0) + Risc.to_double(Risc.shift_right(draw(state), 6))) * 1.1102230246251565e-16
    end

    # 64 bits, times `2**53 + 1`, over `2**64`: their first 53, and a carry.
    signature %i[value], :double
    def self.inclusive_fraction(state)
      upper = draw(state)
      lower = draw(state)
      carry = ((lower & 0x7ff) + Risc.shift_right(upper, 21)) >> 11
      rest = ((upper & 31) << 21) + Risc.shift_right(lower, 11) + carry
      ((Risc.to_double(Risc.shift_right(upper, 5)) * 67_108_864.0) + Risc.to_double(rest)) * 1.1102230246251565e-16
    end

    # From zero to `limit`, inclusive. A draw is given up as soon as its leading bits are too large.
    signature %i[value value], :value
    def self.up_to(state, limit)
      return up_to_big(state, limit) unless Risc.small?(limit) && Risc.untag(limit) >> 16 >> 16 == 0

      Risc.same?(limit, 0) ? 0 : Risc.tag(up_to_word(state, Risc.untag(limit)))
    end

    # `limit` is not zero, and has at most 32 bits.
    signature %i[value word], :word, inline: true
    def self.up_to_word(state, limit)
      mask = Risc.shift_right(Risc.word(-1), Risc.leading_zeros(limit))
      while true
        bits = draw(state) & mask
        return bits if bits <= limit
      end
    end

    def self.up_to_big(state, limit)
      while true
        position = (limit.bit_length - 1) & -32
        number = Integers.low_bits(draw_integer(state), limit.bit_length - position)
        while position > 0 && number <= limit >> position
          position -= 32
          number = (number << 32) | draw_integer(state)
        end
        return number if number <= limit >> position
      end
    end

    def self.bytes(state, count)
      bytes = Bytes.make(count + 3)
      index = 0
      while 4 * index < count
        Risc.store_u32(bytes, index, draw(state))
        index += 1
      end
      String._from_bytes(bytes, count, Codec::BINARY)
    end
  end
end
