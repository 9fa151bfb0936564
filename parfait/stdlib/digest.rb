# frozen_string_literal: true

# Message digests.
module Digest
  VERSION = "3.2.1"

  def self.hexencode(bytes) = SolderBridge.text(bytes).unpack1("H*")

  # What a digest has once it has `update`, `finish`, `reset` and `block_length`.
  module Instance
    %i[update finish reset block_length].each do |name|
      define_method(name) { |*| raise "#{self.class} does not implement #{name}()" }
    end
    alias << update
    private :finish

    def new = dup.reset
    def digest(*message) = message.empty? ? dup.__send__(:finish) : reset.tap { update(*message) }.digest!
    def digest! = finish.tap { reset }
    def hexdigest(*message) = Digest.hexencode(digest(*message))
    def hexdigest! = Digest.hexencode(digest!)
    def base64digest(message = nil) = [message ? digest(message) : digest].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def digest_length = digest.bytesize
    def length = digest_length
    alias size length

    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"
    def ==(other) = other.is_a?(Instance) ? digest == other.digest : hexdigest == String.try_convert(other)

    def file(path)
      File.open(path, "rb") do |file|
        buffer = +""
        update(buffer) while file.read(0x10000, buffer)
      end
      self
    end
  end

  class Class
    include Instance

    def self.digest(message = (raise ArgumentError, "no data given"), *arguments) = new(*arguments).digest(message)
    def self.hexdigest(...) = Digest.hexencode(digest(...))
    def self.base64digest(...) = [digest(...)].pack("m0")
    def self.file(path, *arguments) = new(*arguments).file(path)
  end

  # Merkle and Damgård's construction. A subclass has `first_state` and `compress(bytes, offset)`.
  class Base < Class
    def initialize
      super
      reset
    end

    def initialize_copy(_other)
      @state = @state.dup
      @pending = @pending.dup
    end

    def reset
      @state = first_state
      @pending = String.new
      @total = 0
      self
    end

    def update(message)
      message = SolderBridge.text(message)
      @total += message.bytesize
      bytes = @pending.empty? ? message : @pending.append_as_bytes(message)
      offset = 0
      while offset + block_length <= bytes.bytesize
        compress(bytes, offset)
        offset += block_length
      end
      @pending = bytes.byteslice(offset..).b
      self
    end
    alias << update

    private

    def finish
      length = length_bytes(@total * 8)
      update("\x80".b + ("\0" * ((-@total - 1 - length.bytesize) % block_length)) + length)
      result.byteslice(0, digest_length)
    end

    # These four serve digests that keep each 32-bit word as its upper and lower halves, which are small Integers on
    # every target.
    def length_bytes(bits) = [bits].pack("Q>")
    def result = @state.pack("n*")

    # The sixteen bits that two halves side by side leave at the right after a shift to the right.
    def shifted(left, right, count) = ((left & ((1 << count) - 1)) << (16 - count)) | (right >> count)

    def add_to_state(halves)
      0.step(halves.size - 1, 2) do |at|
        low = @state[at + 1] + halves[at + 1]
        @state[at] = (@state[at] + halves[at] + (low >> 16)) & 0xffff
        @state[at + 1] = low & 0xffff
      end
    end
  end
end

require_relative "digest/md5"
require_relative "digest/sha1"
require_relative "digest/sha2"

module Kernel
  private

  def Digest(name) = Digest.const_get(name, false)
end
