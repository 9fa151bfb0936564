# frozen_string_literal: true

require_relative "../digest"

module Digest
  # RFC 1321, on the halves of words.
  class MD5 < Base
    SINES = (1..64).flat_map { |step| (Math.sin(step).abs * (2**32)).to_i.divmod(0x10000) }.freeze
    TURNS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21].freeze
    private_constant :SINES, :TURNS

    def block_length = 64
    def digest_length = 16

    private

    def first_state = [0x6745, 0x2301, 0xefcd, 0xab89, 0x98ba, 0xdcfe, 0x1032, 0x5476]
    def length_bytes(bits) = [bits].pack("Q<")
    def result = @state.each_slice(2).flat_map(&:reverse).pack("v*")

    def mix(round, b, c, d)
      case round
      when 0 then d ^ (b & (c ^ d))
      when 1 then c ^ (d & (b ^ c))
      when 2 then b ^ c ^ d
      else c ^ (b | (d ^ 0xffff))
      end
    end

    def word_for(step)
      case step >> 4
      when 0 then step
      when 1 then ((step * 5) + 1) & 15
      when 2 then ((step * 3) + 5) & 15
      else (step * 7) & 15
      end
    end

    def compress(bytes, offset)
      ah, al, bh, bl, ch, cl, dh, dl = @state
      64.times do |step|
        at = offset + (word_for(step) * 4)
        low = al + mix(step >> 4, bl, cl, dl) + SINES[(step * 2) + 1] + bytes.getbyte(at) + (bytes.getbyte(at + 1) << 8)
        high = ah + mix(step >> 4, bh, ch, dh) + SINES[step * 2] + bytes.getbyte(at + 2) + (bytes.getbyte(at + 3) << 8)
        high = (high + (low >> 16)) & 0xffff
        low &= 0xffff
        turn = TURNS[((step >> 4) * 4) + (step & 3)]
        high, low = low, high if turn >= 16
        ah = dh
        al = dl
        dh = ch
        dl = cl
        ch = bh
        cl = bl
        bl += shifted(low, high, 16 - (turn & 15))
        bh = (bh + shifted(high, low, 16 - (turn & 15)) + (bl >> 16)) & 0xffff
        bl &= 0xffff
      end
      add_to_state([ah, al, bh, bl, ch, cl, dh, dl])
    end
  end
end
