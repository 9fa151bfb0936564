# frozen_string_literal: true

require_relative "../digest"

module Digest
  # FIPS 180-4 takes its constants from the fractions of the roots of the first primes.
  module Roots
    def self.primes(count)
      (2..409).select { |number| (2..19).none? { |factor| factor < number && number % factor == 0 } }.first(count)
    end

    def self.square(primes, bits) = primes.map { |prime| Integer.sqrt(prime << (2 * bits)) % (1 << bits) }
    def self.cube(primes, bits) = primes.map { |prime| cube_root(prime << (3 * bits), bits) % (1 << bits) }

    # Newton's method, from above.
    def self.cube_root(number, bits)
      root = 8 << bits
      while (closer = ((2 * root) + (number / (root * root))) / 3) < root
        root = closer
      end
      root
    end
  end
  private_constant :Roots

  # On the halves of words.
  class SHA256 < Base
    def self.first_state = @first_state ||= Roots.square(Roots.primes(8), 32).flat_map { |word| word.divmod(0x10000) }
    def self.steps = @steps ||= Roots.cube(Roots.primes(64), 32).flat_map { |word| word.divmod(0x10000) }

    def block_length = 64
    def digest_length = 32

    private

    def first_state = SHA256.first_state.dup

    # Each gives the half that corresponds to its first argument. `carry` is what a plain shift brings into that half.
    def small_first(own, other, carry) = shifted(other, own, 7) ^ shifted(own, other, 2) ^ shifted(carry, own, 3)
    def small_second(own, other, carry) = shifted(own, other, 1) ^ shifted(own, other, 3) ^ shifted(carry, own, 10)
    def big_first(own, other) = shifted(other, own, 2) ^ shifted(other, own, 13) ^ shifted(own, other, 6)
    def big_second(own, other) = shifted(other, own, 6) ^ shifted(other, own, 11) ^ shifted(own, other, 9)

    def schedule(bytes, offset)
      words = bytes.unpack("n32", offset:)
      16.upto(63) do |step|
        at = step * 2
        low = small_first(words[at - 29], words[at - 30], words[at - 30]) + words[at - 31] +
              small_second(words[at - 3], words[at - 4], words[at - 4]) + words[at - 13]
        high = small_first(words[at - 30], words[at - 29], 0) + words[at - 32] +
               small_second(words[at - 4], words[at - 3], 0) + words[at - 14]
        words << ((high + (low >> 16)) & 0xffff) << (low & 0xffff)
      end
      words
    end

    def compress(bytes, offset)
      words = schedule(bytes, offset)
      steps = SHA256.steps
      ah, al, bh, bl, ch, cl, dh, dl, eh, el, fh, fl, gh, gl, hh, hl = @state
      64.times do |step|
        low = hl + big_second(el, eh) + (gl ^ (el & (fl ^ gl))) + steps[(step * 2) + 1] + words[(step * 2) + 1]
        high = hh + big_second(eh, el) + (gh ^ (eh & (fh ^ gh))) + steps[step * 2] + words[step * 2]
        hh = gh
        hl = gl
        gh = fh
        gl = fl
        fh = eh
        fl = el
        eh = (dh + high + ((dl + low) >> 16)) & 0xffff
        el = (dl + low) & 0xffff
        low += big_first(al, ah) + ((al & bl) | (cl & (al | bl)))
        high += big_first(ah, al) + ((ah & bh) | (ch & (ah | bh)))
        dh = ch
        dl = cl
        ch = bh
        cl = bl
        bh = ah
        bl = al
        ah = (high + (low >> 16)) & 0xffff
        al = low & 0xffff
      end
      add_to_state([ah, al, bh, bl, ch, cl, dh, dl, eh, el, fh, fl, gh, gl, hh, hl])
    end
  end

  # On whole words of 64 bits.
  module Wide
    MASK = (1 << 64) - 1

    def self.steps = @steps ||= Roots.cube(Roots.primes(80), 64)

    def block_length = 128

    private

    def length_bytes(bits) = [bits >> 64, bits].pack("Q>2")
    def result = @state.pack("Q>*")
    def turned(word, count) = (word >> count) | ((word & ((1 << count) - 1)) << (64 - count))
    def small(word, first, second, third) = turned(word, first) ^ turned(word, second) ^ (word >> third)
    def big(word, first, second, third) = turned(word, first) ^ turned(word, second) ^ turned(word, third)

    def compress(bytes, offset)
      words = bytes.unpack("Q>16", offset:)
      64.times { words << ((small(words[-15], 1, 8, 7) + words[-16] + small(words[-2], 19, 61, 6) + words[-7]) & MASK) }
      state = @state
      Wide.steps.each_with_index do |constant, step|
        a, b, c, d, e, f, g, h = state
        sum = h + big(e, 14, 18, 41) + (g ^ (e & (f ^ g))) + constant + words[step]
        state = [(sum + big(a, 28, 34, 39) + ((a & b) | (c & (a | b)))) & MASK, a, b, c, (d + sum) & MASK, e, f, g]
      end
      @state = @state.zip(state).map { |before, after| (before + after) & MASK }
    end
  end
  private_constant :Wide

  class SHA384 < Base
    include Wide

    def self.first_state = @first_state ||= Roots.square(Roots.primes(16).last(8), 64)
    def digest_length = 48

    private

    def first_state = SHA384.first_state
  end

  class SHA512 < Base
    include Wide

    def self.first_state = @first_state ||= Roots.square(Roots.primes(8), 64)
    def digest_length = 64

    private

    def first_state = SHA512.first_state
  end

  # One of the three, chosen by its number of bits.
  class SHA2 < Class
    def initialize(bits = 256)
      super()
      kind = { 256 => SHA256, 384 => SHA384, 512 => SHA512 }[bits]
      @chosen = (kind || raise(ArgumentError, "unsupported bit length: #{bits.inspect}")).new
    end

    def initialize_copy(_other) = @chosen = @chosen.dup
    def reset = @chosen.reset && self
    def update(message) = @chosen.update(message) && self
    alias << update

    def block_length = @chosen.block_length
    def digest_length = @chosen.digest_length
    def inspect = "#<#{self.class}:#{digest_length * 8} #{hexdigest}>"

    private

    def finish = @chosen.digest!
  end
end
