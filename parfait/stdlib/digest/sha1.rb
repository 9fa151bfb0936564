# frozen_string_literal: true

require_relative "../digest"

module Digest
  # FIPS 180-4, on the halves of words.
  class SHA1 < Base
    ROOTS = [0x5a82, 0x7999, 0x6ed9, 0xeba1, 0x8f1b, 0xbcdc, 0xca62, 0xc1d6].freeze
    private_constant :ROOTS

    def block_length = 64
    def digest_length = 20

    private

    def first_state = [0x6745, 0x2301, 0xefcd, 0xab89, 0x98ba, 0xdcfe, 0x1032, 0x5476, 0xc3d2, 0xe1f0]

    def mix(round, b, c, d)
      return d ^ (b & (c ^ d)) if round == 0

      round == 2 ? (b & c) | (d & (b | c)) : b ^ c ^ d
    end

    def schedule(bytes, offset)
      words = bytes.unpack("n32", offset:)
      16.upto(79) do |step|
        at = step * 2
        high = words[at - 6] ^ words[at - 16] ^ words[at - 28] ^ words[at - 32]
        low = words[at - 5] ^ words[at - 15] ^ words[at - 27] ^ words[at - 31]
        words << shifted(high, low, 15) << shifted(low, high, 15)
      end
      words
    end

    def compress(bytes, offset)
      words = schedule(bytes, offset)
      ah, al, bh, bl, ch, cl, dh, dl, eh, el = @state
      80.times do |step|
        round = step / 20
        low = shifted(al, ah, 11) + mix(round, bl, cl, dl) + el + ROOTS[(round * 2) + 1] + words[(step * 2) + 1]
        high = shifted(ah, al, 11) + mix(round, bh, ch, dh) + eh + ROOTS[round * 2] + words[step * 2] + (low >> 16)
        eh = dh
        el = dl
        dh = ch
        dl = cl
        ch = shifted(bl, bh, 2)
        cl = shifted(bh, bl, 2)
        bh = ah
        bl = al
        ah = high & 0xffff
        al = low & 0xffff
      end
      add_to_state([ah, al, bh, bl, ch, cl, dh, dl, eh, el])
    end
  end
end
