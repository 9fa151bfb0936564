# frozen_string_literal: true

module Parfait
  # The steps that String's common methods share. Each is inlined, so that those methods make no calls of their own.
  # Offsets and lengths are words, and nothing is checked.
  module Texts
    GRANULE = 2 * Risc::WORD_BYTES

    # A Bytes that is not zeroed, and has all the capacity of its cell.
    signature %i[word], :value, inline: true
    def self.blank(length)
      size = (length + (Risc::DATA_OFFSET + GRANULE - 1)) & -GRANULE
      bytes = Heap.allocate(Bytes._instance_type, size)
      Risc.poke_value(Risc.bits(bytes), Risc::CAPACITY_OFFSET, Risc.tag(size - Risc::DATA_OFFSET))
      bytes
    end

    signature %i[value value value value value], :value, inline: true
    def self.make(bytes, length, encoding, ascii, owned)
      string = Risc.instantiate(String)
      string._bytes = bytes
      string._bytesize = length
      string._encoding = encoding
      string._ascii = ascii
      string._owned = owned
      string
    end

    # Takes away a String's right to write to its Bytes. Answers what `owned` is in all that share them.
    signature %i[value], :value, inline: true
    def self.share(string)
      owned = string._owned
      Risc.same?(owned, true) ? string._owned = nil : owned || nil
    end

    signature %i[value], :value, inline: true
    def self.copy(string) = copy_as(string, share(string))

    signature %i[value value], :value, inline: true
    def self.copy_as(string, owned)
      copy = make(string._bytes, string._bytesize, string._encoding, string._ascii, owned)
      copy._char_count = string._char_count
      copy
    end

    signature %i[value], :value, inline: true
    def self.snapshot(string)
      return string if Risc.frozen?(string)

      made = copy(string)
      twin = Risc.type_of(made)._frozen_twin
      return Objects.freeze(made) unless twin

      Risc.store_slot(made, 0, twin)
      made
    end

    signature %i[word], :value, inline: true
    def self.single(byte)
      bytes = Risc.load_element(SharedBytes::SINGLES, byte)
      return bytes if bytes

      Risc.cold
      SharedBytes.make_single(Risc.tag(byte))
    end

    # A new String of some of another's bytes.
    signature %i[value word word], :value, inline: true
    def self.part(string, at, length)
      from = Risc.address(string._bytes) + at
      ascii = string._ascii || nil
      if length == 1
        ascii = true if Risc.peek_u8(from) < 0x80 && simple?(string)
        return make(single(Risc.peek_u8(from)), 1, string._encoding, ascii, nil)
      end
      if length >= SharedTail::LEAST_BYTES
        Risc.cold
        tail = SharedTail.of(string, Risc.tag(at), Risc.tag(length))
        return tail if tail
      end
      bytes = blank(length)
      ByteRuns.copy(Risc.address(bytes), from, length)
      make(bytes, Risc.tag(length), string._encoding, ascii, true)
    end

    # The character at a byte offset. Where the optimiser can do without the String, it is not made.
    signature %i[value value], :value, inline: true
    def self.character(string, at)
      byte = Risc.load_u8(string._bytes, at)
      if byte < 0x80 && simple?(string)
        bytes = single(byte)
        width = 1
        ascii = true
      else
        Risc.cold
        char = string._character_at(at)
        bytes = char._bytes
        width = char._bytesize
        ascii = char._ascii
      end
      make(bytes, width, string._encoding, ascii, nil)
    end

    # Whether its encoding is binary, UTF-8 or US-ASCII, in which a byte below 0x80 is always an ASCII character.
    signature %i[value], :value, inline: true
    def self.simple?(string) = Risc.small_less?(string._encoding, Codec::UTF_16BE)

    # Whether it has been found to be valid UTF-8 that is not all ASCII.
    signature %i[value], :value, inline: true
    def self.known_utf8?(string)
      Risc.same?(string._encoding, Codec::UTF_8) && Risc.same?(string._ascii, false) && string._char_count &&
        !Risc.same?(string._char_count, -1)
    end

    signature %i[value word], :value, inline: true
    def self.room?(string, length)
      Risc.same?(string._owned, true) &&
        length <= Risc.untag(Risc.capacity(string._bytes)) - Risc.untag(string._bytesize)
    end

    # Lengthens a String, and answers the address of the new bytes. The caller fills them, and sees to `ascii`.
    signature %i[value word], :word, inline: true
    def self.lengthen(string, length)
      unless room?(string, length)
        Risc.cold
        string._move_out(Risc.tag(length))
      end
      size = Risc.untag(string._bytesize)
      string._bytesize = Risc.tag(size + length)
      Risc.address(string._bytes) + size
    end

    signature %i[value word word], :value, inline: true
    def self.append(string, from, length) = ByteRuns.copy(lengthen(string, length), from, length)

    # `<<`, for two Strings of which the first is not frozen.
    signature %i[value value], :value, inline: true
    def self.concatenate(string, other)
      one_byte = Risc.same?(other._bytesize, 1) && other._ascii && string._ascii && room?(string, 1)
      return string._append(other) unless one_byte

      Risc.store_u8(string._bytes, string._bytesize, Risc.load_u8(other._bytes, 0))
      string._bytesize = Risc.tag(Risc.untag(string._bytesize) + 1)
      string
    end

    # `==`, for two Strings.
    signature %i[value value], :value, inline: true
    def self.alike?(string, other)
      return false unless Risc.same?(string._bytesize, other._bytesize)
      return string._equal?(other) unless Risc.same?(other._bytesize, 1)
      return false unless Risc.load_u8(string._bytes, 0) == Risc.load_u8(other._bytes, 0)

      Risc.same?(string._encoding, other._encoding) || string._comparable?(other)
    end

    # How many bytes a small Integer takes in decimal.
    signature %i[value], :word, inline: true
    def self.decimal_length(number)
      rest = Risc.untag(number)
      length = Risc.word(1)
      if rest < 0
        rest = -rest
        length = 2
      end
      while rest >= 10
        rest = Risc.divide_unsigned(rest, 10)
        length += 1
      end
      length
    end
  end
end
