# frozen_string_literal: true

module Parfait
  # Products of very long runs of limbs, in time n log n, by the number-theoretic transform.
  #
  # A run is taken as a polynomial in 2**32. The coefficients of the product are found modulo three primes, whose own
  # product exceeds them, and are then put together again. Residues stay below four times their prime, so they fit in
  # 32 bits; and products are Montgomery's, which divide by 2**WORD_BITS as they reduce.
  module Transform
    FIRST_PRIME = 469_762_049
    SECOND_PRIME = 754_974_721
    THIRD_PRIME = 998_244_353
    # A primitive root of the first and third primes, and one of the second.
    GENERATOR = 3
    SECOND_GENERATOR = 11
    # The third prime has roots of unity for no longer a product.
    LONGEST_BYTES = 4 << 23
    # Below this many bytes in the shorter factor, Karatsuba's way is quicker.
    SHORTEST_BYTES = 900 * Risc::WORD_BYTES

    signature %i[word word], :value, inline: true
    def self.suits?(size, right_size)
      size >= SHORTEST_BYTES && right_size >= SHORTEST_BYTES && size + right_size <= LONGEST_BYTES
    end

    # Gives a Bytes that starts with the product of the magnitudes of two big Integers.
    signature %i[value value], :value
    def self.multiply(left, right)
      size = Integers.size(left) + Integers.size(right)
      length = Risc.word(1) << (Risc.word(Limbs::BITS) - Risc.leading_zeros(size - 1))
      product = residues(left, right, length, THIRD_PRIME, GENERATOR)
      third = Risc.address(product)
      second = Risc.address(residues(left, right, length, SECOND_PRIME, SECOND_GENERATOR))
      first = Risc.address(residues(left, right, length, FIRST_PRIME, GENERATOR))
      to_digit(second, first, size, SECOND_PRIME, FIRST_PRIME)
      to_digit(third, first, size, THIRD_PRIME, FIRST_PRIME)
      to_digit(third, second, size, THIRD_PRIME, SECOND_PRIME)
      Limbs.scale(third, third, size, SECOND_PRIME, 0)
      Limbs.add(third, third, size, second, size)
      Limbs.scale(third, third, size, FIRST_PRIME, 0)
      Limbs.add(third, third, size, first, size)
      product
    end

    # Garner's step toward digits in the mixed radix of the primes: residue = (residue - digit) / radix.
    signature %i[word word word word word], :value
    def self.to_digit(residues, digits, size, prime, radix)
      factor = scaled(Integers.power_modulo_limb(radix, Risc.tag(prime - 2), prime), prime)
      companion = factor * inverse(prime)
      at = Risc.word(0)
      while at < size
        difference = Risc.peek_u32(residues, at) + prime - Risc.peek_u32(digits, at)
        Risc.poke_u32(residues, at, lifted(product(difference, factor, companion, prime), prime))
        at += 4
      end
    end

    # A Bytes of the product's coefficients modulo a prime. `length` is a power of two, in bytes.
    signature %i[value value word word word], :value
    def self.residues(left, right, length, prime, generator)
      roots = Risc.address(roots(length, prime, generator))
      result = spectrum(left, length, roots, prime)
      mine = Risc.address(result)
      theirs = Risc.same?(left, right) ? mine : Risc.address(spectrum(right, length, roots, prime))
      multiply_points(mine, theirs, length, prime)
      half = Risc.word(4)
      while half < length
        pass(mine, length, half, roots, prime, false)
        half <<= 1
      end
      finish(mine, length, prime)
      result
    end

    # The powers of a root of unity, with the bits of their exponents reversed, so that a block of a pass needs one.
    signature %i[word word word], :value
    def self.roots(length, prime, generator)
      roots = Integers.make_limbs(length >> 1)
      start = Risc.address(roots)
      Risc.poke_u32(start, 0, scaled(1, prime))
      done = Risc.word(4)
      while done < length >> 1
        exponent = Risc.tag(Risc.divide_unsigned(prime - 1, done))
        root = scaled(Integers.power_modulo_limb(generator, exponent, prime), prime)
        scale(start + done, start, done, root, prime)
        done <<= 1
      end
      roots
    end

    signature %i[value word word word], :value
    def self.spectrum(big, length, roots, prime)
      spectrum = Bytes.make(Risc.tag(length))
      scale(Risc.address(spectrum), Integers.run(big), Integers.size(big), scaled(1, prime), prime)
      half = length
      pass(Risc.address(spectrum), length, half, roots, prime, true) while (half >>= 1) >= 4
      spectrum
    end

    signature %i[word word word word word value], :value, inline: true
    def self.pass(at, length, half, roots, prime, forward)
      stop = at + length
      inverse = inverse(prime)
      while at != stop
        root = Risc.peek_u32(roots)
        forward ? split(at, half, root, root * inverse, prime) : join(at, half, root, root * inverse, prime)
        roots += 4
        at += half << 1
      end
    end

    # (u, v) becomes (u + root v, u - root v).
    signature %i[word word word word word], :value, inline: true
    def self.split(at, half, root, companion, prime)
      stop = at + half
      while at != stop
        mine = lifted(Risc.peek_u32(at) - (prime << 1), prime << 1) + prime
        theirs = product(Risc.peek_u32(at, half), root, companion, prime)
        Risc.poke_u32(at, 0, mine + theirs)
        Risc.poke_u32(at, half, mine - theirs)
        at += 4
      end
    end

    # (u, v) becomes (u + v, root (u - v)), each below twice the prime. This is the transpose of `split`, so the passes
    # end with the coefficients, but for their order and a factor.
    signature %i[word word word word word], :value, inline: true
    def self.join(at, half, root, companion, prime)
      stop = at + half
      while at != stop
        mine = Risc.peek_u32(at)
        theirs = Risc.peek_u32(at, half) - (prime << 1)
        Risc.poke_u32(at, 0, lifted(mine + theirs, prime << 1))
        Risc.poke_u32(at, half, product(mine - theirs, root, companion, prime) + prime)
        at += 4
      end
    end

    signature %i[word word word word], :value
    def self.multiply_points(mine, theirs, length, prime)
      inverse = inverse(prime)
      while length > 0
        length -= 4
        factor = lifted(lifted(Risc.peek_u32(theirs, length) - (prime << 1), prime << 1) - prime, prime)
        Risc.poke_u32(mine, length, product(Risc.peek_u32(mine, length), factor, factor * inverse, prime) + prime)
      end
    end

    # Puts the coefficients in order, and undoes the factors that the passes and `multiply_points` have left.
    signature %i[word word word], :value
    def self.finish(start, length, prime)
      share = prime - Risc.divide_unsigned(prime - 1, length >> 2)
      scale(start, start, length, scaled(Risc.tag(scaled(Risc.tag(share), prime)), prime), prime)
      left = start
      right = start + length
      while (right -= 4) - (left += 4) > 0
        coefficient = Risc.peek_u32(left)
        Risc.poke_u32(left, 0, Risc.peek_u32(right))
        Risc.poke_u32(right, 0, coefficient)
      end
    end

    # Multiplies any 32-bit numbers by a `scaled` factor, and leaves them below the prime.
    signature %i[word word word word word], :value, inline: false
    def self.scale(target, source, size, factor, prime)
      companion = factor * inverse(prime)
      while size > 0
        size -= 4
        Risc.poke_u32(target, size, lifted(product(Risc.peek_u32(source, size), factor, companion, prime), prime))
      end
    end

    # `number * factor / 2**WORD_BITS` modulo the prime, less than the prime from zero on either side. The factor is
    # below the prime, and `companion` is its product with the prime's `inverse`.
    signature %i[word word word word], :word, inline: true
    def self.product(number, factor, companion, prime)
      Risc.multiply_high(number, factor) - Risc.multiply_high(number * companion, prime)
    end

    signature %i[word word], :word, inline: true
    def self.lifted(number, modulus) = number + (modulus & (number >> Limbs::TOP_BIT))

    # What a small Integer below the prime must be as a factor of `product`.
    signature %i[value word], :word, inline: false
    def self.scaled(number, prime) = -Limbs.divide_pair(Risc.untag(number), 0, prime) * prime

    # Modulo 2**WORD_BITS. Each prime is its own inverse in 24 bits, and each of Newton's steps doubles that.
    signature %i[word], :word, inline: true
    def self.inverse(prime)
      closer = prime * (Risc.word(2) - (prime * prime))
      closer * (Risc.word(2) - (prime * closer))
    end
  end
end
