# frozen_string_literal: true

module Parfait
  # The Bytes that many Strings use at once.
  module SharedBytes
    EMPTY = Bytes.make(0)
    SINGLES = Storage.make(256)
    LEAST_ROOM = 24
    LARGEST = Risc::SMALL_MAX - 64

    def self.empty = EMPTY

    def self.make_single(byte)
      bytes = Bytes.make(1)
      Risc.store_u8(bytes, 0, Risc.untag(byte))
      Risc.store_element(SINGLES, byte, bytes)
      bytes
    end

    # A Bytes that is not zeroed.
    signature %i[value], :value, inline: true
    def self.room_for(length)
      refuse unless Risc.small?(length) && Risc.small_less?(length, LARGEST)
      Texts.blank(Risc.untag(length))
    end

    signature [], :value, inline: true
    def self.refuse
      Risc.cold
      Heap.refuse
      Risc.unreachable
    end

    # The one frozen String with this text and encoding.
    def self.deduplicate(string)
      table = ((@deduplicated ||= [])[string._encoding] ||= {})
      table.fetch(string) do
        frozen = string._snapshot
        table[frozen] = frozen
      end
    end
  end
end
