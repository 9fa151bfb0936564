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
  # Blocks are lists of bits, and the tables are those of FIPS 46, which count bits from one.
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

    def self.choose(bits, table) = table.map { |place| bits._at(place - 1) }
    def self.number(bits) = bits.inject(0) { |all, bit| (all * 2) + bit }

    def self.hash_of(key, salt)
      expansion = expansion_for(salt)
      keys = round_keys(key)
      left = right = Array.new(32, 0)
      25.times do
        keys.each { |round_key| left, right = right, flipped(left, scrambled(choose(right, expansion), round_key)) }
        left, right = right, left
      end
      out = String._buffer(13, Codec::BINARY)._append_part(salt, 0, 2)
      (choose(left + right, final_permutation) << 0 << 0).each_slice(6) { |six| out << DIGITS._byte(number(six)) }
      out
    end

    def self.expansion_for(salt)
      raise NotImplementedError, "solder has only the DES form of String#crypt" if [36, 95].include?(salt._byte(0))

      table = Array.new(48) { |bit| ((((bit / 6) * 4) + (bit % 6) - 1) % 32) + 1 }
      12.times do |bit|
        digit = DIGITS._find_byte(salt._byte(bit / 6), 0) or raise Errno::EINVAL, "crypt"
        table[bit], table[bit + 24] = table[bit + 24], table[bit] if digit[bit % 6] == 1
      end
      table
    end

    def self.round_keys(key)
      bits = choose(Array.new(64) { |bit| ((key.getbyte(bit >> 3) || 0) << 1)[7 - (bit & 7)] }, key_choice)
      Array.new(16) do |round|
        turn = [0, 1, 8, 15].include?(round) ? 1 : 2
        bits = bits.first(28).rotate(turn) + bits.last(28).rotate(turn)
        choose(bits, round_choice)
      end
    end

    def self.flipped(bits, others) = Array.new(bits._size) { |index| bits._at(index) ^ others._at(index) }

    def self.scrambled(bits, round_key)
      boxed = flipped(bits, round_key).each_slice(6).with_index.flat_map do |six, box|
        digit = Ascii.hex_value(BOXES._byte((box * 64) + (six.first * 32) + (six.last * 16) + number(six[1, 4])))
        [digit[3], digit[2], digit[1], digit[0]]
      end
      choose(boxed, permutation)
    end
  end
end
