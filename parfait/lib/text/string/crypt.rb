# frozen_string_literal: true

class String
  def crypt(salt)
    salt = Convert.to_str(salt)._check_ascii_compatible
    _check_ascii_compatible
    raise ArgumentError, "salt too short (need >=2 bytes)" if salt._peek_byte(0) <= 0 || salt._peek_byte(1) <= 0
    raise ArgumentError, "string contains null byte" if _find_byte(0, 0)

    Crypt.hash_of(self, salt)
  end
end

module Parfait
  # The traditional crypt(3): a block of zeros, enciphered 25 times by a DES whose expansion the salt has disturbed.
  # The tables are those of FIPS 46, which count bits from one.
  module Crypt
    DIGITS = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
    # Each box is four rows of sixteen hexadecimal digits.
    BOXES = "e4d12fb83a6c59070f74e2d1a6cb953841e8d62bfc973a50fc8249175b3ea06d" \
            "f18e6b34972dc05a3d47f28ec01a69b50e7ba4d158c6932fd8a13f42b67c05e9" \
            "a09e63f51dc7b428d709346a285ecbf1d6498f30b12c5ae71ad069874fe3b52c" \
            "7de3069a1285bc4fd8b56f03472c1ae9a690cb7df13e52843f06a1d8945bc72e" \
            "2c417ab6853fd0e9eb2c47d150fa3986421bad78f9c5630eb8c71e2d6f09a453" \
            "c1af92680d34e75baf427c9561de0b389ef528c3704a1db6432c95fabe17608d" \
            "4b2ef08d3c975a61d0b7491ae35c2f8614bdc37eaf6805926bd814a7950fe23c" \
            "d2846fb1a93e50c71fd8a374c56b0e927b419ce206adf35821e74a8dfc90356b"

    def self.key_choice
      [57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60, 52, 44, 36,
       63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29, 21, 13, 5, 28, 20, 12, 4]
    end

    def self.round_choice
      [14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27, 20, 13, 2,
       41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32]
    end

    def self.permutation
      [16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10,
       2, 8, 24, 14, 32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4, 25]
    end

    def self.final_permutation = Array.new(64) { |bit| (bit.even? ? 40 : 8) + (((bit & 7) >> 1) * 8) - (bit >> 3) }

    # For each box and each six bits, its output as the permutation leaves it.
    def self.permuted_boxes
      @permuted_boxes ||= Bytes.make(512 * 4).tap do |table|
        places = permutation
        512.times do |index|
          digit = Ascii.hex_value(BOXES._byte((index & ~31) + ((index & 1) * 16) + ((index >> 1) & 15)))
          output = digit << (28 - ((index >> 6) * 4))
          permuted = places.inject(0) { |all, place| (all * 2) + output[32 - place] }
          Risc.store_u32(table, index, Integers.to_word(permuted))
        end
      end
    end

    def self.hash_of(key, salt)
      swaps = Risc.untag(swaps_for(salt))
      keys = round_keys(key)
      boxes = permuted_boxes
      left = Risc.word(0)
      right = Risc.word(0)
      round = Risc.word(0)
      while round < 25 * 16
        mixed = left ^ scrambled(right, swaps, Risc.address(keys) + ((round & 15) << 3), Risc.address(boxes))
        next left = mixed if ((round += 1) & 15) == 0

        left = right
        right = mixed
      end
      block = Bytes.make(8)
      Risc.store_u32(block, 0, left)
      Risc.store_u32(block, 1, right)
      spelled(block, String._buffer(13, Codec::BINARY)._append_part(salt, 0, 2))
    end

    def self.spelled(block, out)
      six = 1
      (@final_places ||= final_permutation << 0 << 0)._each_own do |place|
        bit = place == 0 ? 0 : Risc.tag((Risc.load_u32(block, (place - 1) >> 5) >> Risc.untag(-place & 31)) & 1)
        next if (six = (six * 2) + bit) < 64

        out._append_byte(DIGITS._byte(six - 64))
        six = 1
      end
      out
    end

    # The bits that the two halves of the expansion exchange.
    def self.swaps_for(salt)
      raise NotImplementedError, "solder has only the DES form of String#crypt" if [36, 95].include?(salt._byte(0))

      (0...12).sum do |bit|
        digit = DIGITS._find_byte(salt._byte(bit / 6), 0) or raise Errno::EINVAL, "crypt"
        digit[bit % 6] << (23 - bit)
      end
    end

    # Two words of 24 bits for each round.
    def self.round_keys(key)
      keys = Bytes.make(16 * 8)
      places = (@key_places ||= key_choice)
      choices = (@round_places ||= round_choice)
      2.times do |half|
        bits = 0
        28.times do |bit|
          place = places._at((half * 28) + bit) - 1
          bits = (bits * 2) + (place >> 3 < key._bytesize ? (key._byte(place >> 3) >> (6 - (place & 7))) & 1 : 0)
        end
        fill_keys(keys, half, bits, choices)
      end
      keys
    end

    def self.fill_keys(keys, half, first_bits, choices)
      bits = Risc.untag(first_bits)
      last = (Risc.untag(half) + 1) * 28
      round = Risc.word(0)
      while round < 16
        turn = round < 2 || round == 8 || round == 15 ? Risc.word(1) : Risc.word(2)
        bits = ((bits << turn) | (bits >> (Risc.word(28) - turn))) & 0xfffffff
        chosen = Risc.word(1)
        index = Risc.untag(half) * 24
        while chosen < 0x1000000
          chosen = (chosen << 1) | ((bits >> (last - Risc.untag(choices._at(Risc.tag(index))))) & 1)
          index += 1
        end
        Risc.store_u32(keys, (round << 1) + Risc.untag(half), chosen)
        round += 1
      end
    end

    # Each box takes four bits of the half block and the bit on either side of them.
    signature %i[word word word word], :word, inline: true
    def self.scrambled(half, swaps, key, boxes)
      upper = expanded(((half & 1) << 17) | Risc.shift_right(half, 15))
      lower = expanded((half << 1) | Risc.shift_right(half, 31))
      swapped = (upper ^ lower) & swaps
      boxed(boxes, upper ^ swapped ^ Risc.peek_u32(key)) | boxed(boxes + 1024, lower ^ swapped ^ Risc.peek_u32(key, 4))
    end

    signature %i[word], :word, inline: true
    def self.expanded(bits) = ((bits & 0x3f000) << 6) | ((bits & 0x3f00) << 4) | ((bits & 0x3f0) << 2) | (bits & 0x3f)

    signature %i[word word], :word, inline: true
    def self.boxed(boxes, bits)
      Risc.peek_u32(boxes + ((bits >> 16) & 0xfc)) | Risc.peek_u32(boxes + ((bits >> 10) & 0xfc), 256) |
        Risc.peek_u32(boxes + ((bits >> 4) & 0xfc), 512) | Risc.peek_u32(boxes + ((bits << 2) & 0xfc), 768)
    end
  end
end
