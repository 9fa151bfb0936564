# frozen_string_literal: true

module Parfait
  # The compression functions of MD5 (RFC 1321) and SHA (FIPS 180-4). Each takes a state and a text, both Strings, and
  # gives the state after the text's whole blocks. A state holds the bytes of the digest so far.
  #
  # A word's bits above the 32nd, if it has any, are rubbish that `low` removes.
  module Digests
    # The words of a Bytes, from Integers of 32 bits.
    def self.table(numbers)
      bytes = Bytes.make(numbers.size * 4)
      numbers.each_with_index { |number, index| Linux.put32(bytes, index * 4, number) }
      bytes
    end

    # Newton's method, from above, for the first 64 bits of the fraction.
    def self.cube_root(prime)
      root = (Math.cbrt(prime) * 1024).ceil << 54
      while (closer = ((2 * root) + ((prime << 192) / (root * root))) / 3) < root
        root = closer
      end
      root & 0xffff_ffff_ffff_ffff
    end

    def self.primes = (2..409).select { |number| (2..19).none? { |factor| factor < number && number % factor == 0 } }

    SINES = table((1..64).map { |step| (Math.sin(step).abs * (1 << 32)).to_i })
    # The upper half of each comes first, and is SHA-256's constant.
    CUBE_ROOTS = table(primes.flat_map { |prime| cube_root(prime).divmod(1 << 32) })

    signature %i[word], :word, inline: true
    def self.low(word) = Risc::WORD_BITS == 32 ? word : word & 0xffff_ffff

    signature %i[word word], :word, inline: true
    def self.right(word, count) = Risc.shift_right(low(word), count)

    signature %i[word word], :word, inline: true
    def self.left_turn(word, count) = (word << count) | right(word, Risc.word(32) - count)

    signature %i[word], :word, inline: true
    def self.swapped(word) = (right(word, 8) & 0xff00) | right(word, 24) | ((word & 0xff00) << 8) | (word << 24)

    signature %i[word word word], :value, inline: true
    def self.copy_swapped(to, from, offset)
      Risc.poke_u32(to, offset, swapped(Risc.peek_u32(from, offset)))
      nil
    end

    # Copies `count` words and reverses the bytes of each.
    signature %i[word word word], :value, inline: true
    def self.copy_all_swapped(to, from, count)
      while (count -= 4) >= 0
        copy_swapped(to, from, 0)
        copy_swapped(to, from, 4)
        copy_swapped(to, from, 8)
        copy_swapped(to, from, 12)
        to += 16
        from += 16
      end
      copy_swapped(to, from, (count + 4) << 2) while (count -= 1) >= -4
    end

    signature %i[word word word], :value, inline: true
    def self.add_to(address, offset, word)
      Risc.poke_u32(address, offset, Risc.peek_u32(address, offset) + word)
      nil
    end

    # Yields each block's offset, the state in native words, and Bytes to work in.
    def self.over_blocks(state, text, block_bytes, room)
      words = Bytes.make(state._bytesize)
      count = state._bytesize / 4
      copy_all_swapped(Risc.address(words), Risc.address(state._bytes), Risc.untag(count))
      work = Bytes.unfilled(room)
      offset = -block_bytes
      yield offset, words, work while (offset += block_bytes) + block_bytes <= text._bytesize
      copy_all_swapped(Risc.address(words), Risc.address(words), Risc.untag(count))
      String._from_bytes(words, state._bytesize, Codec::BINARY)
    end

    def self.sha1(state, text)
      over_blocks(state, text, 64, 320) do |offset, words, work|
        Sha1.compress(Risc.address(words), ByteRuns.at(text._bytes, offset), Risc.address(work))
      end
    end

    def self.sha256(state, text)
      over_blocks(state, text, 64, 256) do |offset, words, work|
        Sha256.compress(Risc.address(words), ByteRuns.at(text._bytes, offset), Risc.address(work))
      end
    end

    def self.sha512(state, text)
      over_blocks(state, text, 128, Sha512::ROOM) do |offset, words, work|
        Sha512.compress(Risc.address(words), ByteRuns.at(text._bytes, offset), Risc.address(work))
      end
    end

    def self.md5(state, text)
      state = state._unfrozen_copy._reserve(0)
      offset = -64
      words = Risc.address(state._bytes)
      Md5.compress(words, ByteRuns.at(text._bytes, offset)) while (offset += 64) + 64 <= text._bytesize
      state._ascii = nil
      state
    end
  end
end
