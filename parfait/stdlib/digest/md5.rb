# frozen_string_literal: true

require_relative "../digest"

module Digest
  class MD5 < Base
    FIRST_STATE = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476].pack("V*").freeze
    private_constant :FIRST_STATE

    def block_length = 64
    def digest_length = 16

    private

    def first_state = FIRST_STATE
    def length_bytes(bits) = [bits].pack("Q<")
    def compressed(bytes) = Parfait::Digests.md5(@state, bytes)
  end
end
