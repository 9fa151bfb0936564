# frozen_string_literal: true

module Parfait
  # Hash codes. Each is a small Integer that is not negative.
  # Hashes in the image were filled at compile time, so the seed cannot differ between runs.
  module Hashing
    SEED = 0x1b87_3593
    FIRST_MULTIPLIER = 0x2c1b_3c6d
    SECOND_MULTIPLIER = 0x297a_2d39
    # The code of all that contains a cycle: such objects can be `eql?` and yet unrolled to different depths.
    CYCLIC = 0x0c1c_11c0

    # The code of a Hash key. As in CRuby, numbers, Symbols and plain Strings are not sent `hash`.
    def self.of(value)
      return identity(value) if !Risc.object?(value) || Symbol === value

      of_object(value)
    end

    def self.of_object(value)
      return bytes(value._bytes, value._bytesize) if String === value && plain_string?(value)
      return of_float(value) if Float === value
      return bytes(value._limbs, value._length * Risc::WORD_BYTES) if Integer === value

      code = Convert.to_int(value.hash)
      Risc.small?(code) ? Risc.tag(Risc.untag(code) & Risc::SMALL_MAX) : of_object(code)
    end

    # The code of something inside `container`, which may contain itself.
    def self.of_part(value, container)
      return of(value) if Comparison.leaf?(value)

      Recursion.guard(:hash, container) { |recursive| recursive ? CYCLIC : of_object(value) }
    end

    # Adds the code of a part to that of its container.
    def self.add_part(hash, value, container)
      return CYCLIC if Risc.same?(hash, CYCLIC)

      code = of_part(value, container)
      Risc.same?(code, CYCLIC) ? CYCLIC : mix(hash, code)
    end

    def self.plain_string?(string) = Risc.same?(Objects.class_of(string), String) || Objects.stock?(string, :hash)

    def self.of_float(float)
      # Adding zero makes -0.0 into 0.0.
      double = Risc.unbox(float) + 0.0
      finish(step(step(Risc.word(SEED), Risc.high_half(double)), Risc.low_half(double)))
    end

    # Objects never move, so the address serves.
    def self.identity(object) = finish(Risc.bits(object) ^ SEED)

    # Adds a small Integer to a code. Order matters.
    def self.mix(hash, small) = finish(((Risc.untag(hash) * 31) + Risc.untag(small)) * FIRST_MULTIPLIER)

    # The code of the first `length` bytes of a Bytes.
    def self.bytes(bytes, length)
      count = Risc.untag(length)
      state = count + SEED
      index = Risc.word(0)
      whole = count >> 2
      while index < whole
        state = step(state, Risc.load_u32(bytes, index))
        index += 1
      end
      index = whole << 2
      tail = Risc.word(0)
      while index < count
        tail = (tail << 8) | Risc.load_u8(bytes, index)
        index += 1
      end
      finish(step(state, tail))
    end

    signature %i[word word], :word, inline: true
    def self.step(state, data)
      mixed = (state ^ data) * FIRST_MULTIPLIER
      mixed ^ Risc.shift_right(mixed, 13)
    end

    signature %i[word], :value, inline: true
    def self.finish(state)
      mixed = (state ^ Risc.shift_right(state, 15)) * SECOND_MULTIPLIER
      Risc.tag((mixed ^ Risc.shift_right(mixed, 15)) & Risc::SMALL_MAX)
    end
  end
end
