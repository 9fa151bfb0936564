# frozen_string_literal: true

require_relative "../digest"

module Digest
  # FIPS 180-4 starts from the fractions of the square roots of the first primes.
  module Roots
    def self.of(primes, bits, format) = primes.map { |prime| Integer.sqrt(prime << (2 * bits)) }.pack(format).freeze
    def self.narrow = @narrow ||= of([2, 3, 5, 7, 11, 13, 17, 19], 32, "N*")
    def self.wide = @wide ||= of([2, 3, 5, 7, 11, 13, 17, 19], 64, "Q>*")
    def self.later = @later ||= of([23, 29, 31, 37, 41, 43, 47, 53], 64, "Q>*")
  end
  private_constant :Roots

  class SHA256 < Base
    def block_length = 64
    def digest_length = 32

    private

    def first_state = Roots.narrow
    def compressed(bytes) = Parfait::Digests.sha256(@state, bytes)
  end

  class SHA384 < Base
    def block_length = 128
    def digest_length = 48

    private

    def first_state = Roots.later
    def compressed(bytes) = Parfait::Digests.sha512(@state, bytes)
  end

  class SHA512 < Base
    def block_length = 128
    def digest_length = 64

    private

    def first_state = Roots.wide
    def compressed(bytes) = Parfait::Digests.sha512(@state, bytes)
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
