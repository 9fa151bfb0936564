# frozen_string_literal: true

module Parfait
  # Reads numbers from the bytes of a String. Each `read_…` stops after the longest part that it
  # understands, and gives nil if there is none.
  class NumberScanner
    # `digits` collects the values of the digits that have been read, and `count` says how many.
    slots :text, :place, :digits, :count

    UNDERSCORE = 95
    PLUS = 43
    MINUS = 45
    POINT = 46
    # An exponent beyond this overflows or underflows, whatever stands before it.
    EXPONENT_LIMIT = 100_000_000

    def self.over(text) = Risc.instantiate(NumberScanner)._start_on(text)

    def _start_on(text)
      @text = text
      @place = 0
      @digits = Bytes.unfilled(text._bytesize)
      skip_spaces
      self
    end

    def peek(ahead = 0) = @place + ahead < @text._bytesize ? @text._byte(@place + ahead) : -1
    def letter?(lower_case, ahead = 0) = peek(ahead) | 32 == lower_case
    def sign?(ahead = 0) = peek(ahead) == PLUS || peek(ahead) == MINUS

    def skip(byte)
      return false unless peek == byte

      @place += 1
      true
    end

    def skip_spaces
      @place += 1 while Ascii.space?(peek)
    end

    def finished?
      skip_spaces
      @place == @text._bytesize
    end

    # Skips a sign, and tells whether it was a minus.
    def read_minus = !skip(PLUS) && skip(MINUS)

    def digit(base, ahead = 0)
      byte = peek(ahead)
      value = Ascii.letter?(byte) ? (byte | 32) - Digits::LETTER_OFFSET : byte - Digits::ZERO
      value >= 0 && value < base && (value < 10 || byte > 64) ? value : nil
    end

    # Collects digits, with single underscores between them, and tells how many there were.
    def read_digits(base)
      before = @count
      while (value = digit(base))
        Risc.store_u8(@digits, @count, Risc.untag(value))
        @count += 1
        @place += peek(1) == UNDERSCORE && digit(base, 2) ? 2 : 1
      end
      @count - before
    end

    def read_natural(base)
      @count = 0
      read_digits(base) == 0 ? nil : Digits.value(@digits, 0, @count, base)
    end

    # A base of zero or less lets a prefix choose, and is otherwise negated; -1 and 0 mean ten.
    def read_integer(base)
      negative = read_minus
      named = prefix_base
      if named && (base <= 0 || base == named)
        @place += 2
        base = named
      elsif base <= 0
        base = base < -1 ? -base : 10
        base = 8 if peek == Digits::ZERO
      end
      raise ArgumentError, "invalid radix #{base}" if base < 2 || base > 36

      number = read_natural(base)
      number && negative ? -number : number
    end

    def prefix_base
      return nil unless peek == Digits::ZERO

      case peek(1) | 32
      when 98 then 2
      when 111 then 8
      when 100 then 10
      when 120 then 16
      end
    end

    def read_float(allow_hexadecimal)
      negative = read_minus
      hexadecimal = allow_hexadecimal && prefix_base == 16 && digit(16, 2)
      @place += 2 if hexadecimal
      base = hexadecimal ? 16 : 10
      places = read_fraction(base)
      return nil unless places

      count = @count
      number = Digits.value(@digits, 0, count, base)
      exponent = read_exponent(hexadecimal ? 112 : 101)
      float = hexadecimal ? Integers.scaled(number, exponent - (4 * places)) : Decimal.float(number, exponent - places)
      negative ? -float : float
    end

    # Collects the digits on both sides of a point, and tells how many follow it.
    def read_fraction(base)
      @count = 0
      read_digits(base)
      places = (@count > 0 || digit(base, 1)) && skip(POINT) ? read_digits(base) : 0
      @count == 0 ? nil : places
    end

    def read_exponent(letter)
      return 0 unless letter?(letter) && digit(10, sign?(1) ? 2 : 1)

      @place += 1
      negative = read_minus
      exponent = read_natural(10)
      exponent = EXPONENT_LIMIT if exponent > EXPONENT_LIMIT
      negative ? -exponent : exponent
    end
  end
end
