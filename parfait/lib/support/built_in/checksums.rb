# frozen_string_literal: true

module Parfait
  # The CRC-32 of gzip and the Adler-32 of zlib. Each continues a sum over a String.
  module Checksums
    POLYNOMIAL = 0xedb8_8320
    PRIME = 65_521
    # So many bytes leave Adler's sums below 2**32.
    RUN = 5552

    # Entry `256 * n + byte` is the remainder of that byte with n zeros after it.
    def self.remainders
      table = Bytes.make(16 * 1024)
      index = Risc.word(-1)
      while (index += 1) < 16 * 256
        sum = index < 256 ? index : Risc.load_u32(table, index - 256)
        bits = Risc.word(8)
        sum = Digests.right(sum, 1) ^ (-(sum & 1) & POLYNOMIAL) while (bits -= 1) >= 0
        Risc.store_u32(table, index, sum)
      end
      table
    end

    REMAINDERS = remainders

    def self.remainder(byte) = Linux.u32(REMAINDERS, byte * 4)

    signature %i[word word word], :word, inline: true
    def self.remainder_at(table, zeros, byte) = Risc.peek_u32(table + (byte << 2), zeros << 10)

    # `table` is the address of the entries for the last of four bytes.
    signature %i[word word], :word, inline: true
    def self.of_four(table, four)
      (remainder_at(table, 3, four & 0xff) ^ remainder_at(table, 0, Digests.right(four, 24))) ^
        (remainder_at(table, 2, (four >> 8) & 0xff) ^ remainder_at(table, 1, (four >> 16) & 0xff))
    end

    # The same for four bytes in memory, which need not wait for the sum so far.
    signature %i[word word], :word, inline: true
    def self.of_four_at(table, at)
      remainder_at(table, 3, Risc.peek_u8(at, 0)) ^ remainder_at(table, 2, Risc.peek_u8(at, 1)) ^
        remainder_at(table, 1, Risc.peek_u8(at, 2)) ^ remainder_at(table, 0, Risc.peek_u8(at, 3))
    end

    def self.crc(text, start)
      sum = Digests.low(~Integers.to_word(start))
      table = Risc.address(REMAINDERS)
      at = Risc.address(text._bytes)
      stop = at + (Risc.untag(text._bytesize) & -16)
      while at != stop
        rest = of_four_at(table, at + 12) ^ of_four_at(table + 4096, at + 8) ^ of_four_at(table + 8192, at + 4)
        sum = rest ^ of_four(table + 12_288, sum ^ Risc.peek_u32(at))
        at += 16
      end
      stop = Risc.address(text._bytes) + Risc.untag(text._bytesize)
      while at != stop
        sum = Risc.shift_right(sum, 8) ^ remainder_at(table, 0, (sum ^ Risc.peek_u8(at)) & 0xff)
        at += 1
      end
      Integers.from_unsigned(Digests.low(~sum))
    end

    signature %i[word], :word, inline: true
    def self.reduced(sum) = sum - (Risc.divide_unsigned(sum, PRIME) * PRIME)

    def self.adler(text, start)
      high = reduced(Digests.right(Integers.to_word(start), 16))
      low = reduced(Integers.to_word(start) & 0xffff)
      at = Risc.address(text._bytes)
      left = Risc.untag(text._bytesize)
      while left > 0
        count = left < RUN ? left : Risc.word(RUN)
        left -= count
        while (count -= 16) >= 0
          high += (low += Risc.peek_u8(at, 0)) + (low += Risc.peek_u8(at, 1)) + (low += Risc.peek_u8(at, 2))
          high += (low += Risc.peek_u8(at, 3)) + (low += Risc.peek_u8(at, 4)) + (low += Risc.peek_u8(at, 5))
          high += (low += Risc.peek_u8(at, 6)) + (low += Risc.peek_u8(at, 7)) + (low += Risc.peek_u8(at, 8))
          high += (low += Risc.peek_u8(at, 9)) + (low += Risc.peek_u8(at, 10)) + (low += Risc.peek_u8(at, 11))
          high += (low += Risc.peek_u8(at, 12)) + (low += Risc.peek_u8(at, 13)) + (low += Risc.peek_u8(at, 14))
          high += low += Risc.peek_u8(at += 16, -1)
        end
        high += low += Risc.peek_u8(at += 1, -1) while (count -= 1) >= -16
        high = reduced(high)
        low = reduced(low)
      end
      Integers.from_unsigned((high << 16) | low)
    end
  end
end
