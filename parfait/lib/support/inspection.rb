# frozen_string_literal: true

module Parfait
  # The text of one object inside that of another.
  module Inspection
    # Always a String, whatever the object's `inspect` answers.
    def self.of(object)
      text = object.inspect
      text = "#{text}" unless String === text
      Risc.same?(text._encoding, Codec::UTF_8) || text._ascii? ? text : legible(text)
    end

    # Text in another encoding than that of `inspect` has its characters past ASCII escaped.
    def self.legible(text)
      Risc.cold
      return text if Risc.same?(text._encoding, Encoding._for_inspect)

      out = String._buffer(text._bytesize, Codec::US_ASCII)
      at = 0
      while at < text._bytesize
        width = Codec.width(text, at)
        code = width > 0 ? Codec.decode(text, at, width) : text._byte(at)
        if Ascii.printable?(code) then out._append_byte(code)
        elsif code < 32 && Escapes.append_short(out, code, 0) then nil
        else Escapes.append_code(out, code, width > 0 && Codec.unicode?(text._encoding))
        end
        at += width > 0 ? width : 1
      end
      out
    end

    def self.append(text, object)
      Risc.small?(object) && Objects.stock?(object, :inspect) ? text._append_integer(object) : text._append(of(object))
    end

    # A collection's text takes the encoding of its first part. `text` holds only a bracket.
    def self.append_first(text, part)
      text._relabel(Codec::US_ASCII) if Risc.same?(part._encoding, Codec::US_ASCII)
      text._append(part)
    end
  end
end
