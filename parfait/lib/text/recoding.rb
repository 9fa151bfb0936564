# frozen_string_literal: true

module Parfait
  # The quick part of a conversion among UTF-8, UTF-16 and ISO-8859-1. It leaves whatever is unusual to the Transcoder.
  module Recoding
    def self.handles?(from, to) = known?(from) && known?(to)

    def self.known?(encoding)
      encoding == Codec::UTF_8 || encoding == Codec::UTF_16BE || encoding == Codec::UTF_16LE ||
        encoding == Codec::ISO_8859_1
    end

    # Appends valid characters of the first plane for as long as `out` can hold them, and answers where it stopped.
    def self.run(source, at, out)
      from = ByteRuns.at(source._bytes, at)
      stop = ByteRuns.at(source._bytes, source._bytesize)
      reads = Risc.untag(source._encoding)
      writes = Risc.untag(out._encoding)
      to = ByteRuns.at(out._reserve((source._bytesize - at) * 2)._bytes, out._bytesize)
      while from != stop
        code = Risc.peek_u8(from)
        width = Risc.word(1)
        if reads == Codec::UTF_8
          if code >= 0x80
            break if (width = Utf8.width(from, stop - from)) <= 0 || width == 4

            code = Utf8.decode(from, width)
          end
        elsif reads != Codec::ISO_8859_1
          break if stop - from < (width = 2)

          code = reads == Codec::UTF_16LE ? Risc.peek_u16(from) : (code << 8) | Risc.peek_u8(from, 1)
          break if (code & 0xf800) == 0xd800
        end
        break if writes == Codec::ISO_8859_1 && code > 0xff

        to += write(to, code, writes)
        from += width
      end
      out._bytesize = Risc.tag(to - Risc.address(out._bytes))
      out._ascii = nil
      Risc.tag(from - Risc.address(source._bytes))
    end

    signature %i[word word word], :word, inline: true
    def self.write(to, code, encoding)
      if encoding == Codec::UTF_16LE || encoding == Codec::UTF_16BE
        Risc.poke_u16(to, 0, encoding == Codec::UTF_16LE ? code : (code << 8) | (code >> 8))
        return Risc.word(2)
      end
      if code >= 0x80 && encoding == Codec::UTF_8
        Risc.cold
        return Utf8.encode(to, code)
      end
      Risc.poke_u8(to, 0, code)
      Risc.word(1)
    end
  end
end
