# frozen_string_literal: true

module Parfait
  # How Integers are held, and the way between them and raw words.
  #
  # An Integer that fits in a tagged word is always small; the others are "big", and hold a sign and
  # a magnitude. Methods of this module take Integers only. The "short" ones, of at most two limbs,
  # are computed in registers, because hashes and checksums keep them busy.
  module Integers
    PAIR_BITS = 2 * Risc::WORD_BITS
    PAIR_BYTES = 2 * Risc::WORD_BYTES
    QUAD_BYTES = 4 * Risc::WORD_BYTES

    signature %i[value], :value, inline: true
    def self.negative?(number) = Risc.small?(number) ? Risc.small_less?(number, 0) : number._negative

    signature %i[value], :value, inline: true
    def self.short?(number) = Risc.small?(number) || Risc.small_less?(number._length, 3)

    signature %i[value], :value, inline: true
    def self.one_limb?(number) = Risc.small?(number) || Risc.same?(number._length, 1)

    # Whether 64-bit CRuby holds it as a Fixnum, which shows in a few results and messages.
    def self.fixnum?(number) = Risc.small?(number) || number.bit_length < 63

    # The first limb of the magnitude.
    signature %i[value], :word, inline: true
    def self.low(number)
      return Risc.load_word(number._limbs, 0) unless Risc.small?(number)

      word = Risc.untag(number)
      word < 0 ? -word : word
    end

    # The second limb of the magnitude.
    signature %i[value], :word, inline: true
    def self.high(number) = one_limb?(number) ? Risc.word(0) : Risc.load_word(number._limbs, 1)

    # The bytes in the magnitude of a big Integer, and where they lie.
    signature %i[value], :word, inline: true
    def self.size(big) = Risc.untag(big._length) << Risc::WORD_SHIFT

    signature %i[value], :word, inline: true
    def self.run(big) = Risc.address(big._limbs)

    # The lowest word of the two's complement.
    signature %i[value], :word, inline: true
    def self.to_word(number)
      return Risc.untag(number) if Risc.small?(number)

      number._negative ? -low(number) : low(number)
    end

    # The second word of the two's complement.
    signature %i[value], :word, inline: true
    def self.to_high_word(number)
      return Risc.untag(number) >> Limbs::TOP_BIT if Risc.small?(number)
      return high(number) unless number._negative

      low(number) == 0 ? -high(number) : ~high(number)
    end

    signature %i[word], :value
    def self.from_word(word)
      return Risc.tag(word) if word << 1 >> 1 == word

      from_pair(word < 0, 0, word < 0 ? -word : word)
    end

    signature %i[word], :value
    def self.from_unsigned(word) = from_pair(false, 0, word)

    # The signed 64-bit number that has these 32-bit halves.
    signature %i[word word], :value
    def self.from_halves(upper, lower)
      Risc::WORD_BITS == 32 ? from_complement(upper < 0, upper, lower) : from_word((upper << 16 << 16) | lower)
    end

    signature %i[word word], :value
    def self.from_unsigned_halves(upper, lower)
      Risc::WORD_BITS == 32 ? from_pair(false, upper, lower) : from_unsigned((upper << 16 << 16) | lower)
    end

    # The Integer whose two's complement is two words, with ones above them if it is negative.
    signature %i[value word word], :value
    def self.from_complement(negative, upper, lower)
      return from_pair(false, upper, lower) unless negative
      return from_pair(true, ~upper, -lower) if lower != 0

      upper == 0 ? from_quad(true, 0, 1, 0, 0) : from_pair(true, -upper, lower)
    end

    # The Integer with a sign and a magnitude of two limbs.
    signature %i[value word word], :value, inline: false
    def self.from_pair(negative, upper, lower)
      if upper == 0
        return Risc.tag(negative ? -lower : lower) unless Risc.below?(Risc.word(Risc::SMALL_MAX), lower)
        return Risc::SMALL_MIN if negative && -lower == Risc::SMALL_MIN
      end
      wrap(negative, upper == 0 ? 1 : 2, Risc.two_words(lower, upper))
    end

    signature %i[value word word word word], :value
    def self.from_quad(negative, fourth, third, second, first)
      return from_pair(negative, second, first) if (fourth | third) == 0

      limbs = Bytes.unfilled(QUAD_BYTES)
      Risc.store_word(limbs, 0, first)
      Risc.store_word(limbs, 1, second)
      Risc.store_word(limbs, 2, third)
      Risc.store_word(limbs, 3, fourth)
      wrap(negative, fourth == 0 ? 3 : 4, limbs)
    end

    # The Integer whose magnitude is the first `bytes` bytes of `limbs`, which it may keep.
    signature %i[value value word], :value
    def self.from_limbs(negative, limbs, bytes)
      bytes = Limbs.trim(Risc.address(limbs), bytes)
      return wrap(negative, Risc.tag(bytes >> Risc::WORD_SHIFT), limbs) if bytes > Limbs::BYTES

      bytes == 0 ? 0 : from_pair(negative, 0, Risc.load_word(limbs, 0))
    end

    signature %i[value value value], :value, inline: true
    def self.wrap(negative, length, limbs)
      big = Risc.instantiate(Integer)
      big._negative = negative
      big._length = length
      big._limbs = limbs
      big
    end

    # Any Integer in the big form, as an operand for the limb routines. It must not get out.
    signature %i[value], :value
    def self.widen(number)
      return number unless Risc.small?(number)

      limbs = Bytes.unfilled(Limbs::BYTES)
      Risc.store_word(limbs, 0, low(number))
      wrap(negative?(number), Risc.same?(number, 0) ? 0 : 1, limbs)
    end

    # The caller writes each limb before it reads it.
    signature %i[word], :value, inline: false
    def self.make_limbs(bytes) = Bytes.unfilled(Risc.tag(bytes))
  end
end
