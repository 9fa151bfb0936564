# frozen_string_literal: true

# Message digests.
module Digest
  VERSION = "3.2.1"

  def self.hexencode(bytes) = Parfait::Convert.to_str(bytes).unpack1("H*")

  # What a digest has once it has `update`, `finish`, `reset` and `block_length`.
  module Instance
    def update(_message) = raise("#{self.class} does not implement update()")
    def finish = raise("#{self.class} does not implement finish()")
    def reset = raise("#{self.class} does not implement reset()")
    def block_length = raise("#{self.class} does not implement block_length()")
    alias << update

    private :finish

    def new = dup.reset
    def digest(*message) = message.empty? ? dup.__send__(:finish) : reset.update(*message).then { digest! }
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

  # Merkle and Damgård's construction. A subclass has `first_state`, and `compressed(bytes)` for the state after their
  # whole blocks. Neither the state nor the pending bytes are ever changed in place, so a copy can share them.
  class Base < Class
    NOTHING = "".b.freeze
    private_constant :NOTHING

    def initialize
      super
      reset
    end

    def reset
      @state = first_state
      @pending = NOTHING
      @total = 0
      self
    end

    def update(message)
      bytes = Parfait::Convert.to_str(message)
      @total += bytes.bytesize
      bytes = @pending.dup.append_as_bytes(bytes) unless @pending.empty?
      @state = compressed(bytes) if bytes.bytesize >= block_length
      @pending = bytes.byteslice(bytes.bytesize & -block_length, block_length)
      self
    end
    alias << update

    private

    def finish
      zeros = (-@total - 1 - (block_length / 8)) % block_length
      compressed(@pending.b.append_as_bytes(0x80, "\0" * zeros, length_bytes(@total * 8))).byteslice(0, digest_length)
    end

    def length_bytes(bits) = [bits].pack(block_length == 64 ? "Q>" : "x8Q>")
  end
end

require_relative "digest/md5"
require_relative "digest/sha1"
require_relative "digest/sha2"

module Kernel
  private

  def Digest(name) = Parfait::Bridge.class_named("Digest::#{name}")
end
