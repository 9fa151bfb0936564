# frozen_string_literal: true

module Parfait
  # Writes the commonest fields of `format` straight into the result. Each method takes a FormatField and a value, and
  # gives false, having written nothing, if they are beyond it.
  module ShortFields
    SPACE = 32
    # A word holds this many decimal digits.
    MOST_DECIMALS = 9
    # Several times what CRuby's way of finding digits can be wrong by, relative to the number.
    DOUBT = 1e-14

    signature %i[value value], :value, inline: false
    def self.text(field, string)
      return false unless string._ascii && field._field_precision.nil?

      length = Risc.untag(string._bytesize)
      ByteRuns.copy(pad(field, 0, length, false), Risc.address(string._bytes), length)
      true
    end

    signature %i[value value value value], :value, inline: false
    def self.integer(field, value, base, upper)
      return false if !Risc.small?(value) || field._flag?(FormatField::ALTERNATE | FormatField::STOP)

      negative = Risc.small_less?(value, 0)
      magnitude = negative ? -Risc.untag(value) : Risc.untag(value)
      if Risc.same?(base, 10)
        length = Digits.length(magnitude, 10)
        Digits.write_decimal(pad(field, sign(field, negative), length, true), length, magnitude)
      else
        return false if negative

        bits = Risc.word(Risc::WORD_BITS - 1) - Risc.leading_zeros(Risc.untag(base))
        length = (Risc.word(Risc::WORD_BITS - 1) - Risc.leading_zeros(magnitude | 1) + bits) / bits
        write_bits(pad(field, sign(field, false), length, true), length, magnitude, bits, upper)
      end
      true
    end

    # `%f`, where the last digit is in no doubt.
    signature %i[value value], :value, inline: false
    def self.fixed(field, value)
      decimals = Risc.untag(field._field_precision || 6)
      return false unless Float === value && Floats.modest?(Risc.unbox(value)) && decimals <= MOST_DECIMALS
      return false if field._flag?(FormatField::ALTERNATE)

      size = Risc.abs(Risc.unbox(value))
      scale = Decimal.exact_power(decimals)
      whole = Risc.truncate(size)
      scaled = ((size - Risc.to_double(whole)) * scale) + 0.5
      doubt = (size * DOUBT * scale) + DOUBT
      fraction = Risc.truncate(scaled + doubt)
      return false if fraction != Risc.truncate(scaled - doubt)

      whole += 1 if fraction == Risc.truncate(scale)
      length = Digits.length(whole, 10)
      point = decimals > 0 ? Risc.word(1) : Risc.word(0)
      to = pad(field, sign(field, Floats.signed?(Risc.unbox(value))), length + point + decimals, true)
      Digits.write_decimal(to, length, whole)
      Risc.poke_u8(to + length, 0, NumberScanner::POINT) if decimals > 0
      Digits.write_decimal(to + length + 1, decimals, fraction)
      true
    end

    # A byte, or zero for none.
    signature %i[value value], :word, inline: true
    def self.sign(field, negative)
      return Risc.word(Digits::MINUS) if negative
      return Risc.word(0) unless field._flag?(FormatField::PLUS | FormatField::SPACE)

      field._flag?(FormatField::PLUS) ? Risc.word(43) : Risc.word(SPACE)
    end

    # Writes all of a field but its `length` bytes of ASCII, and gives their address.
    signature %i[value word word value], :word, inline: true
    def self.pad(field, sign, length, numeric)
      out = field._formatted
      used = sign == 0 ? length : length + 1
      total = field._field_width && Risc.untag(field._field_width) > used ? Risc.untag(field._field_width) : used
      out._ascii = nil unless out._ascii
      start = Texts.lengthen(out, total)
      left = field._flag?(FormatField::LEFT)
      zeros = numeric && !left && field._flag?(FormatField::ZEROS)
      to = left ? start + used - length : start + total - length
      fill(left ? start + used : start, left ? start + total : to, zeros ? Risc.word(Digits::ZERO) : Risc.word(SPACE))
      Risc.poke_u8(zeros ? start : to - 1, 0, sign) if sign != 0
      to
    end

    signature %i[word word word], :value, inline: true
    def self.fill(to, stop, byte)
      while to != stop
        Risc.poke_u8(to, 0, byte)
        to += 1
      end
    end

    signature %i[word word word word value], :value, inline: true
    def self.write_bits(to, count, magnitude, bits, upper)
      while (count -= 1) >= 0
        byte = Digits.character(magnitude & ((Risc.word(1) << bits) - 1))
        Risc.poke_u8(to, count, upper && byte > 96 ? byte - 32 : byte)
        magnitude >>= bits
      end
    end
  end
end
