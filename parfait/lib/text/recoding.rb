# frozen_string_literal: true

module Parfait
  # The quick part of a conversion. It leaves whatever is unusual to the Transcoder.
  module Recoding
    def self.handles?(from, to) = known?(from) && known?(to)
    def self.known?(encoding) = encoding <= Codec::UTF_16LE || Unicode.charset?(encoding)

    # Appends characters of the first plane for as long as they are valid, `out` can hold them and they are not below
    # `least`. Answers where it stopped.
    def self.run(source, at, out, least)
      from = ByteRuns.at(source._bytes, at)
      stop = ByteRuns.at(source._bytes, source._bytesize)
      reads = Risc.untag(source._encoding)
      writes = Risc.untag(out._encoding)
      growth = reads > Codec::ISO_8859_1 ? 3 : 2
      to = ByteRuns.at(out._reserve((source._bytesize - at) * growth)._bytes, out._bytesize)
      while from != stop
        code = Risc.peek_u8(from)
        width = Risc.word(1)
        if wide?(reads)
          break if stop - from < (width = 2)

          code = reads == Codec::UTF_16LE ? Risc.peek_u16(from) : (code << 8) | Risc.peek_u8(from, 1)
          break if (code & 0xf800) == 0xd800
        elsif code >= 0x80 && reads == Codec::UTF_8
          break if (width = Utf8.width(from, stop - from)) <= 0 || width == 4

          code = Utf8.decode(from, width)
        elsif code >= 0x80
          break if reads < Codec::ISO_8859_1 || (code = upper_half(reads, code)) == 0
        end
        break if code < Risc.untag(least)

        if wide?(writes)
          Risc.poke_u16(to, 0, writes == Codec::UTF_16LE ? code : (code << 8) | (code >> 8))
          to += 2
        elsif code >= 0x80 && writes == Codec::UTF_8
          to += Utf8.encode(to, code)
        else
          break if code >= 0x80 && (writes < Codec::ISO_8859_1 || (code = upper_byte(writes, code)) == 0)

          Risc.poke_u8(to, 0, code)
          to += 1
        end
        from += width
      end
      out._bytesize = Risc.tag(to - Risc.address(out._bytes))
      out._ascii = nil
      Risc.tag(from - Risc.address(source._bytes))
    end

    signature %i[word], :value, inline: true
    def self.wide?(encoding) = Risc.below?(encoding - Codec::UTF_16BE, Risc.word(2))

    # The code of a byte past ASCII in an encoding of single bytes, or zero.
    signature %i[word word], :word, inline: true
    def self.upper_half(encoding, byte)
      Risc.load_u16(Risc.table(:charsets), ((encoding - Codec::ISO_8859_1 - 1) << 7) + byte)
    end

    # The byte for a code past ASCII, or zero.
    signature %i[word word], :word, inline: true
    def self.upper_byte(encoding, code)
      return code if code <= 0xff && upper_half(encoding, code) == code

      byte = Risc.word(0x80)
      byte += 1 until byte > 0xff || upper_half(encoding, byte) == code
      byte & 0xff
    end
  end
end
