# frozen_string_literal: true

module Parfait
  # Turns what a source draws into numbers of a range. A source is a Random, or an object with `bytes`.
  module Randomness
    INTERRUPTED = -4

    def self.source(object) = Risc.same?(object, Random) ? Random._default : object

    def self.from_kernel(count)
      bytes = Bytes.make(count)
      filled = Risc.word(0)
      while filled < Risc.untag(count)
        result = Risc.syscall(:getrandom, Risc.address(bytes) + filled, Risc.untag(count) - filled, Risc.word(0))
        raise "failed to get urandom" if result < 0 && result != INTERRUPTED

        filled += result if result > 0
      end
      bytes
    end

    def self.byte_count(count)
      count = Convert.to_position(count)
      raise ArgumentError, "negative string size (or size too big)" if count < 0

      count
    end

    # The first byte is the least significant.
    def self.from_bytes(string)
      number = 0
      (string._bytesize - 1).downto(0) { |index| number = (number << 8) | string._byte(index) }
      number
    end

    def self.bits(source, count)
      size = (count + 7) >> 3
      string = source.__send__(:bytes, size)
      raise TypeError, "wrong argument type #{Convert.describe(string)} (expected String)" unless String === string
      raise RangeError, "random data too #{string._bytesize < size ? "short" : "long"}" if string._bytesize != size

      Integers.low_bits(from_bytes(string), count)
    end

    def self.fraction(source, inclusive = false)
      return Integers.scaled(bits(source, Float::MANT_DIG), -Float::MANT_DIG) unless Random === source

      state = source._twister
      Risc.box(inclusive ? MersenneTwister.inclusive_fraction(state) : MersenneTwister.fraction(state))
    end

    def self.up_to(source, limit)
      return nil if limit < 0
      return MersenneTwister.up_to(source._twister, limit) if Random === source

      number = bits(source, limit.bit_length)
      number = bits(source, limit.bit_length) while number > limit
      number
    end

    # What `Random#rand` does. An absent limit is unset.
    def self.draw(source, limit)
      return fraction(source) if Risc.unset?(limit)

      (limit.nil? ? nil : within(source, limit, false)) or refuse(limit)
    end

    def self.refuse(limit) = raise(ArgumentError, "invalid argument - #{limit}")

    # A number below a limit or in a Range, or nil if there is none.
    def self.within(source, limit, lenient)
      number = in_plain_range(source._twister, limit) if Range === limit && Random === source
      number || within_any(source, limit, lenient)
    end

    # Nil, with nothing drawn, unless the ends are small Integers or Floats that lie apart by a modest amount.
    signature %i[value value], :value, inline: false
    def self.in_plain_range(state, range)
      first = range._begin
      last = range._end
      return nil unless Objects.stock?(last, :-) && Objects.stock?(first, :+)

      if Risc.small?(first) && Risc.small?(last)
        limit = Risc.untag(last) - Risc.untag(first) - (range._exclusive ? Risc.word(1) : Risc.word(0))
        Risc.tag(Risc.untag(first) + MersenneTwister.up_to_word(state, limit)) if limit > 0 && limit <= 0x3fff_ffff
      elsif Float === first && Float === last
        width = Risc.unbox(last) - Risc.unbox(first)
        return nil if Floats.signed?(width) || Floats.zero?(width) || !Floats.finite?(width)

        fraction = range._exclusive ? MersenneTwister.fraction(state) : MersenneTwister.inclusive_fraction(state)
        Risc.box(Risc.unbox(first) + (fraction * width))
      end
    end

    def self.within_any(source, limit, lenient)
      return below_float(source, limit) if Float === limit

      whole = Range === limit ? nil : Convert.try_int(limit)
      return up_to(source, whole - 1) if whole
      return in_range(source, limit) if Range === limit && spans?(limit)

      lenient ? refuse(limit) : Convert.to_int(limit)
    end

    def self.below_float(source, limit)
      double = Risc.unbox(limit)
      return fraction(source) if Floats.zero?(double)
      raise Errno::EDOM unless Floats.finite?(double)

      Risc.box(Risc.unbox(fraction(source)) * double) unless Floats.signed?(double)
    end

    def self.spans?(range)
      raise Errno::EDOM if range.begin.nil? || range.end.nil?

      Convert.responds?(range.end, :-)
    end

    def self.in_range(source, range)
      width = range.end.__send__(:-, range.begin)
      whole = Float === width ? nil : Convert.try_int(width)
      return in_float_range(source, range, Convert.to_float(width)) unless whole

      offset = up_to(source, range.exclude_end? ? whole - 1 : whole)
      offset && range.begin.__send__(:+, offset)
    end

    def self.in_float_range(source, range, width)
      inclusive = !range.exclude_end?
      if width.infinite?
        least = finite(Convert.to_float(range.begin)) / 2.0
        most = finite(Convert.to_float(range.end)) / 2.0
        return most > least ? ((fraction(source, inclusive) - 0.5) * (most - least) * 2.0) + (most + least) : nil
      end
      return nil if finite(width) < 0.0 || (width.zero? && !inclusive)

      range.begin.__send__(:+, width.zero? ? 0.0 : fraction(source, inclusive) * width)
    end

    def self.finite(float) = float.finite? ? float : raise(Errno::EDOM)
  end
end
