# frozen_string_literal: true

require_relative "../digest"

module Digest
  class SHA1 < Base
    FIRST_STATE = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476, 0xc3d2_e1f0].pack("N*").freeze
    private_constant :FIRST_STATE

    def block_length = 64
    def digest_length = 20

    private

    def first_state = FIRST_STATE
    def compressed(bytes) = Parfait::Digests.sha1(@state, bytes)
  end
end
