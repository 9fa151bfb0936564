# frozen_string_literal: true

module Parfait
  # Integers to digits and back. Long ones are split in halves, so both ways beat quadratic time.
  module Digits
    ZERO = 48
    MINUS = 45
    LETTER_OFFSET = 87
    SPLIT_LIMBS = 40
    SPLIT_DIGITS = 800
    BILLION = 1_000_000_000
    PAIR_ROOM = 6 * Risc::WORD_BYTES

    signature %i[word], :word, inline: true
    def self.character(digit) = digit < 10 ? digit + ZERO : digit + LETTER_OFFSET

    signature %i[word word], :word, inline: true
    def self.length(limb, base)
      count = Risc.word(1)
      count += 1 while (limb = Risc.divide_unsigned(limb, base)) != 0
      count
    end

    signature %i[value word], :value, inline: true
    def self.of_small(number, base)
      rest = Integers.low(number)
      length = length(rest, base) - (Risc.untag(number) >> Limbs::TOP_BIT)
      bytes = Bytes.unfilled(Risc.tag(length))
      Risc.store_u8(bytes, 0, Risc.small_less?(number, 0) ? Risc.word(MINUS) : Risc.word(ZERO))
      write_limb(bytes, length, rest, base)
      Texts.make(bytes, Risc.tag(length), Codec::US_ASCII, true, true)
    end

    signature %i[value], :value
    def self.decimal(number)
      return of_small(number, 10) if Risc.small?(number)
      return of_big(number, 10) unless Integers.short?(number)

      of_pair(number._negative, Integers.high(number), Integers.low(number))
    end

    # The decimal digits of a magnitude of two limbs.
    signature %i[value word word], :value
    def self.of_pair(negative, upper, lower)
      bytes = Bytes.unfilled(PAIR_ROOM)
      start = Risc.word(PAIR_ROOM)
      while upper != 0
        shorter = Risc.divide_unsigned(upper, BILLION)
        quotient = Limbs.divide_pair(upper - (shorter * BILLION), lower, BILLION)
        write_decimal(Risc.address(bytes) + (start -= 9), 9, lower - (quotient * BILLION))
        upper = shorter
        lower = quotient
      end
      start = write_limb(bytes, start, lower, 10)
      Risc.store_u8(bytes, start -= 1, Risc.word(MINUS)) if negative
      length = Risc.tag(Risc.word(PAIR_ROOM) - start)
      Bytes.copy(bytes, 0, bytes, Risc.tag(start), length)
      String._from_bytes(bytes, length, Codec::US_ASCII)
    end

    # Writes the last `count` decimal digits of a limb.
    signature %i[word word word], :value, inline: true
    def self.write_decimal(to, count, limb)
      while (count -= 1) >= 0
        shorter = Risc.divide_unsigned(limb, 10)
        Risc.poke_u8(to, count, limb - (shorter * 10) + ZERO)
        limb = shorter
      end
    end

    def self.of(number, base) = Risc.small?(number) ? of_small(number, Risc.untag(base)) : of_big(number, base)

    # The digits are written from the right into a row of zeros that is too long, and then moved up.
    def self.of_big(number, base)
      room = (Integers.magnitude_bits(number) / (base.bit_length - 1)) + 2
      bytes = Bytes.unfilled(room)
      ByteRuns.fill(Risc.address(bytes), ZERO, Risc.untag(room))
      (base & (base - 1)).zero? ? write_bits(bytes, room, number, base) : write(bytes, room, number.abs, base, [])
      start = 0
      start += 1 while Risc.load_u8(bytes, start) == ZERO
      if number._negative
        start -= 1
        Risc.store_u8(bytes, start, Risc.word(MINUS))
      end
      Bytes.copy(bytes, 0, bytes, start, room - start)
      String._from_bytes(bytes, room - start, Codec::US_ASCII)
    end

    # Writes the digits of a limb, if it has any, so that they end before `finish`. Gives their start.
    signature %i[value word word word], :word, inline: true
    def self.write_limb(bytes, finish, limb, base)
      while limb != 0
        shorter = Risc.divide_unsigned(limb, base)
        finish -= 1
        Risc.store_u8(bytes, finish, character(limb - (shorter * base)))
        limb = shorter
      end
      finish
    end

    def self.write_bits(bytes, finish, big, base)
      width = base.bit_length - 1
      bits = Integers.magnitude_bits(big)
      position = 0
      while position < bits
        finish -= 1
        Risc.store_u8(bytes, finish, character(Integers.limb_at(big, Risc.untag(position)) & Risc.untag(base - 1)))
        position += width
      end
    end

    # `squares` keeps base, base**2, base**4 and so on from one call to the next.
    def self.write(bytes, finish, number, base, squares)
      if Risc.small?(number) || number._length < SPLIT_LIMBS
        return write_by_limbs(bytes, Risc.untag(finish), Integers.widen(number), Risc.untag(base))
      end

      level = (Integers.magnitude_bits(number) * 2 / (3 * base.bit_length)).bit_length - 1
      squares << (squares.empty? ? base : squares.last * squares.last) while squares.size <= level
      pair = Integers.divmod(number, squares._at(level))
      write(bytes, finish, pair._at(1), base, squares)
      write(bytes, finish - (1 << level), pair._at(0), base, squares)
    end

    signature %i[value word value word], :value
    def self.write_by_limbs(bytes, finish, big, base)
      chunk = base
      width = Risc.word(1)
      while Risc.multiply_high(chunk, base) == 0
        chunk *= base
        width += 1
      end
      size = Integers.size(big)
      rest = Risc.address(Integers.make_limbs(size))
      Limbs.copy(rest, Integers.run(big), size)
      while size > 0
        write_limb(bytes, finish, Limbs.divide_by_limb(rest, rest, size, chunk), base)
        size = Limbs.trim(rest, size)
        finish -= width
      end
      nil
    end

    # Appends at least `width` digits in any base, the least significant first.
    def self.list(digits, number, base, width)
      finish = digits.size + width
      half = Risc.small?(number) ? 0 : Integers.magnitude_bits(number) / (2 * base.bit_length)
      if half > 4
        pair = Integers.divmod(number, Integers.power(base, half))
        return list(list(digits, pair._at(1), base, half), pair._at(0), base, width - half)
      end
      while number > 0 || digits.size < finish
        digits._push(number % base)
        number /= base
      end
      digits
    end

    # The Integer whose digits, as numbers and not as characters, are `count` of `digits`.
    def self.value(digits, start, count, base)
      return read_pair(digits, Risc.untag(start), Risc.untag(count), Risc.untag(base)) if short?(count, base)
      return read_by_limbs(digits, Risc.untag(start), Risc.untag(count), Risc.untag(base)) if count < SPLIT_DIGITS

      half = count >> 1
      upper = value(digits, start, count - half, base)
      twos = Integers.trailing_zeros(base)
      ((upper * Integers.power(base >> twos, half)) << (twos * half)) + value(digits, start + count - half, half, base)
    end

    # Whether so many digits surely fit in two limbs.
    def self.short?(count, base) = Risc.same?(base, 10) ? count < 20 : count * (base - 1).bit_length <= 64

    signature %i[value word word word], :value
    def self.read_pair(digits, at, count, base)
      finish = at + count
      upper = Risc.word(0)
      lower = Risc.word(0)
      while at < finish
        digit = Risc.load_u8(digits, at)
        upper = (upper * base) + Risc.multiply_add_high(lower, base, digit, 0)
        lower = (lower * base) + digit
        at += 1
      end
      Integers.from_pair(false, upper, lower)
    end

    signature %i[value word word word], :value
    def self.read_by_limbs(digits, at, count, base)
      finish = at + count
      bits = count * (Risc.word(Limbs::BITS) - Risc.leading_zeros(base))
      limbs = Integers.make_limbs(((bits >> Integers::LIMB_SHIFT) + 2) << Risc::WORD_SHIFT)
      run = Risc.address(limbs)
      size = Risc.word(0)
      while at < finish
        chunk = Risc.word(0)
        factor = Risc.word(1)
        while at < finish && Risc.multiply_high(factor, base) == 0
          chunk = (chunk * base) + Risc.load_u8(digits, at)
          factor *= base
          at += 1
        end
        over = Limbs.scale(run, run, size, factor, chunk)
        Risc.poke_word(run, size, over)
        size += Limbs::BYTES if over != 0
      end
      Integers.from_limbs(false, limbs, size)
    end
  end
end
