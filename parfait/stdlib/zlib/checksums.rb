# frozen_string_literal: true

module Zlib
  # Both sums are worked on as two halves, which are small Integers on every target.
  module Checksums
    PRIME = 65_521
    POLYNOMIAL = 0xedb8_8320
    # So many bytes leave Adler's sums below 2**30.
    RUN = 2048

    class << self
      def times_x(value) = value.odd? ? (value >> 1) ^ POLYNOMIAL : value >> 1
      def table = @table ||= (0..255).flat_map { |byte| 8.times.inject(byte) { |sum, _| times_x(sum) }.divmod(0x10000) }

      def run(kind, data, start, first)
        if start.is_a?(Integer) && start.bit_length > 64
          raise RangeError, "bignum too big to convert into 'unsigned long'"
        end

        start = start.nil? ? first : (start.is_a?(Integer) && start || SolderBridge.integer(start)) & 0xffff_ffff
        return first if data.nil?
        return public_send(kind, SolderBridge.text(data), start) unless data.is_a?(IO)

        while (part = data.read(0x10000))
          start = public_send(kind, part, start)
        end
        start
      end

      def crc(bytes, start)
        halves = table
        high = (start >> 16) ^ 0xffff
        low = (start & 0xffff) ^ 0xffff
        bytes.each_byte do |byte|
          index = ((low ^ byte) & 0xff) * 2
          low = (((high & 0xff) << 8) | (low >> 8)) ^ halves[index + 1]
          high = (high >> 8) ^ halves[index]
        end
        ((high ^ 0xffff) << 16) | (low ^ 0xffff)
      end

      def adler(bytes, start)
        high = (start >> 16) % PRIME
        low = (start & 0xffff) % PRIME
        0.step(bytes.bytesize, RUN) do |at|
          bytes.byteslice(at, RUN).each_byte { |byte| high += low += byte }
          high %= PRIME
          low %= PRIME
        end
        (high << 16) | low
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
