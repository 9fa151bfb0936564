# frozen_string_literal: true

module Parfait
  # Hash codes. Each is a small Integer that is not negative.
  #
  # Hashes in the image were filled at compile time, so the usual codes are the same on every run. A Hash that is
  # flooded with colliding keys changes to `salted` ones.
  module Hashing
    SEED = 0x1b87_3593
    MULTIPLIER = (0x61c8_8647 << (Risc::WORD_BITS - 32)) | 0x61c8_8647
    # The code of all that contains a cycle: such objects can be `eql?` and yet unrolled to different depths.
    # `finish` never gives it.
    CYCLIC = Risc::SMALL_MAX
    SALTED_DEPTH = 8

    # The code of a Hash key. As in CRuby, numbers, Symbols and Strings of any class are not sent `hash`.
    signature %i[value], :value, inline: true
    def self.of(value) = Comparison.unique?(value) ? identity(value) : of_object(value)

    def self.of_object(value)
      return of_float(value, 0) if Float === value
      return of_big(value, 0) if Integer === value
      return run(value._bytes, value._bytesize, 0) if String === value

      code = value.hash
      Risc.small?(code) ? Risc.tag(Risc.untag(code) & Risc::SMALL_MAX) : of_answer(code)
    end

    def self.of_answer(answer)
      code = Convert.to_int(answer)
      Risc.small?(code) ? code & Risc::SMALL_MAX : of_object(code)
    end

    # The code of something inside `container`, which may contain itself.
    def self.of_part(value, container)
      return of(value) if Comparison.leaf?(value)

      Recursion.guard(:hash, container) { |recursive| recursive ? CYCLIC : of_object(value) }
    end

    # Adds the code of a part to that of its container.
    signature %i[value value value], :value, inline: true
    def self.add_part(hash, value, container)
      return CYCLIC if Risc.same?(hash, CYCLIC)
      return mix(hash, identity(value)) if Comparison.unique?(value)

      code = of_part(value, container)
      Risc.same?(code, CYCLIC) ? CYCLIC : mix(hash, code)
    end

    signature %i[value value], :value, inline: true
    def self.of_big(number, salt) = run(number._limbs, Risc.tag(Integers.size(number)), salt)

    signature %i[value value], :value, inline: true
    def self.of_float(float, salt)
      # Adding zero makes -0.0 into 0.0.
      double = Risc.unbox(float) + 0.0
      finish(fold(Risc.high_half(double) ^ Risc.untag(salt) ^ SEED) ^ Risc.low_half(double))
    end

    # Objects never move, so the address serves.
    signature %i[value], :value, inline: true
    def self.identity(object) = finish(Risc.bits(object))

    # Adds a small Integer to a code. Order matters.
    signature %i[value value], :value, inline: true
    def self.mix(hash, small) = finish(Risc.bits(hash) + Risc.untag(small) + (Risc.bits(hash) << 5))

    # The code of the first `length` bytes of a Bytes.
    def self.bytes(bytes, length, salt = 0) = run(bytes, length, salt)

    signature %i[value value value], :value, inline: true
    def self.run(bytes, length, salt)
      count = Risc.untag(length)
      state = count + SEED + Risc.untag(salt)
      index = Risc.word(0)
      whole = count >> 2
      while index < whole
        state = fold(state ^ Risc.load_u32(bytes, index))
        index += 1
      end
      # A cell ends at a whole word, so the load stays inside it.
      state ^= first_bytes(Risc.load_u32(bytes, whole), count & 3) if (count & 3) != 0
      finish(state)
    end

    signature %i[word word], :word, inline: true
    def self.first_bytes(word, count) = word & ((Risc.word(1) << (count << 3)) - 1)

    # A code that cannot be foreseen without the salt, for the keys that input can choose.
    def self.salted(value, salt, depth = SALTED_DEPTH)
      return finish(fold(Risc.bits(value) ^ Risc.bits(salt))) if Comparison.unique?(value)
      return bytes(value._bytes, value._bytesize, salt) if String === value
      return of_float(value, salt) if Float === value
      return of_big(value, salt) if Integer === value
      return mix(salt, of_object(value)) unless Array === value && Objects.stock?(value, :hash)
      return CYCLIC if depth == SALTED_DEPTH && Risc.same?(of_object(value), CYCLIC)

      code = mix(salt, value._size)
      value._each_own { |element| code = mix(code, salted(element, salt, depth - 1)) } if depth > 0
      code
    end

    def self.new_salt = Risc.tag((Risc.load_u32(Randomness.from_kernel(4), 0) & Risc::SMALL_MAX) | 1)

    # Every bit of the word reaches every part of the result.
    signature %i[word], :word, inline: true
    def self.fold(word) = (word * MULTIPLIER) ^ Risc.multiply_high(word, MULTIPLIER)

    signature %i[word], :value, inline: true
    def self.finish(state) = Risc.tag(Risc.shift_right(fold(state), 3))
  end
end
