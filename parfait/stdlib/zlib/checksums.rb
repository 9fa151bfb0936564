# frozen_string_literal: true

module Zlib
  # The arguments of the two sums, and the arithmetic that joins two of them.
  module Checksums
    PRIME = 65_521
    POLYNOMIAL = 0xedb8_8320

    class << self
      def times_x(value) = value.odd? ? (value >> 1) ^ POLYNOMIAL : value >> 1
      def crc(bytes, start) = Parfait::Checksums.crc(bytes, start)
      def adler(bytes, start) = Parfait::Checksums.adler(bytes, start)

      def run(data, start, first)
        if start.is_a?(Integer) && start.bit_length > 64
          raise RangeError, "bignum too big to convert into 'unsigned long'"
        end

        start = start.nil? ? first : (start.is_a?(Integer) && start || Parfait::Convert.to_long(start)) & 0xffff_ffff
        return first if data.nil?
        return yield(Parfait::Convert.to_str(data), start) unless data.is_a?(IO)

        while (part = data.read(0x10000))
          start = yield(Parfait::Convert.to_str(part), start)
        end
        start
      end

      # Multiplies by x to the power of eight for each byte, by repeated squaring.
      def crc_shifted(sum, length)
        power = 1 << 23
        length.digits(2).each do |bit|
          sum = product(sum, power) if bit == 1
          power = product(power, power)
        end
        sum
      end

      def product(left, right) = (0..31).inject(0) { |sum, bit| times_x(sum) ^ (left[bit] * right) }
    end
  end
  private_constant :Checksums
end
