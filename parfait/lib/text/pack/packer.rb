# frozen_string_literal: true

class Array
  def pack(template, buffer: nil)
    raise TypeError, "buffer must be String, not #{Objects.class_of(buffer)}" unless buffer.nil? || String === buffer

    Errors.check_frozen(buffer) if buffer
    Risc.instantiate(Packer)._pack_all(self, template, buffer || String._buffer(16, Codec::BINARY))
  end
end

module Parfait
  class Packer < PackTemplate
    slots :pack_items, :items_packed, :packed, :packed_encoding

    def _pack_all(items, source, out)
      _read_from(source, "pack")
      @pack_items = items
      @items_packed = 0
      @packed = out
      @packed_encoding = Codec::US_ASCII
      Risc.same?(_field_bytes, 0) ? other_directive(letter_name) : _pack_numbers while _advance
      @packed_encoding == Codec::BINARY ? @packed : @packed._relabel(@packed_encoding)
    end

    # The result is ASCII if every directive writes text, UTF-8 if `U` is among them, and otherwise binary.
    def choose_encoding(letter)
      return if @packed_encoding == Codec::BINARY || letter == :m || letter == :M || letter == :u

      @packed_encoding = letter == :U ? Codec::UTF_8 : Codec::BINARY
    end

    def item
      raise ArgumentError, "too few arguments" if @items_packed >= @pack_items._size

      @pack_items._at((@items_packed += 1) - 1)
    end

    def each_item
      left = @star ? @pack_items._size - @items_packed : count
      yield item while (left -= 1) >= 0
    end

    def text_item = (value = item).nil? ? "" : Convert.to_str(value)

    def _pack_numbers
      @packed_encoding = Codec::BINARY
      left = @star ? Risc.untag(@pack_items._size) - Risc.untag(@items_packed) : Risc.untag(count)
      while (left -= 1) >= 0
        value = @pack_items._element(@items_packed)
        if Risc.small?(value) && !_trait?(FLOAT) && Risc.untag(_field_bytes) <= Risc::WORD_BYTES
          @items_packed = Risc.tag(Risc.untag(@items_packed) + 1)
          Packer.append(@packed, Risc.untag(value), Risc.untag(_field_bytes), _trait?(BIG_ENDIAN))
        else
          number(item, _field_bytes, _trait?(BIG_ENDIAN))
        end
      end
    end

    def other_directive(letter)
      choose_encoding(letter)
      case letter
      when :a, :A, :Z then padded_text(text_item, letter)
      when :b, :B then digits(text_item, 1, letter == :B)
      when :h, :H then digits(text_item, 4, letter == :H)
      when :U then each_item { |value| character(Convert.to_long(Convert.to_int(value))) }
      when :w then each_item { |value| compressed(Convert.to_int(value)) }
      when :m then Armour.append_base64(@packed, Convert.to_str(item), count)
      when :u then Armour.append_uuencoded(@packed, Convert.to_str(item), count)
      when :M then Armour.append_quoted(@packed, "#{item}", count)
      when :x then @packed._append_bytes(0, @star ? 0 : count)
      when :X then resize(@packed._bytesize - (@star ? 0 : count))
      when :"@" then resize(@star ? 0 : count)
      when :p, :P then raise NotImplementedError, "solder cannot pack pointers"
      end
    end

    def resize(length)
      raise ArgumentError, "X outside of string" if length < 0

      length < @packed._bytesize ? @packed._truncate(length) : @packed._append_bytes(0, length - @packed._bytesize)
    end

    def number(value, width, big)
      if _trait?(FLOAT)
        float = Convert.to_float(value)
        value = width == 4 ? FloatBits.of_single(float) : FloatBits.of_double(float)
      end
      value = Convert.to_int(value)
      return Packer.append(@packed, Integers.to_word(value), Risc.untag(width), big) if width <= 4

      Packer.append(@packed, Integers.to_word(big ? value >> 32 : value), 4, big)
      Packer.append(@packed, Integers.to_word(big ? value : value >> 32), 4, big)
    end

    # Appends the lowest bytes of a word.
    signature %i[value word word value], :value, inline: true
    def self.append(out, bits, left, big)
      to = Texts.lengthen(out, left)
      step = big ? Risc.word(-1) : Risc.word(1)
      to += left - 1 if big
      while (left -= 1) >= 0
        Risc.poke_u8(to, 0, bits)
        bits >>= 8
        to += step
      end
      out._ascii = nil
    end

    def padded_text(text, letter)
      length = @star ? text._bytesize : count
      length += 1 if @star && letter == :Z
      @packed._append_part(text, 0, length < text._bytesize ? length : text._bytesize)
      @packed._append_bytes(letter == :A ? 32 : 0, length - text._bytesize)
    end

    # Bits or nibbles, each from one character.
    def digits(text, bits, high_first)
      wanted = @star ? text._bytesize : count
      present = wanted < text._bytesize ? wanted : text._bytesize
      byte = 0
      present.times do |index|
        code = text._byte(index)
        digit = bits == 4 && Ascii.letter?(code) ? (code & 15) + 9 : code
        place = index * bits % 8
        byte |= (digit & ((1 << bits) - 1)) << (high_first ? 8 - bits - place : place)
        next unless place + bits == 8 || index == present - 1

        @packed._append_byte(byte)
        byte = 0
      end
      @packed._append_bytes(0, bits == 4 ? ((wanted + 1) / 2) - ((present + 1) / 2) : (wanted - present + 1) / 2)
    end

    def character(code)
      raise RangeError, "pack(U): value out of range" if code < 0 || code > 0x7fffffff

      @packed._append_utf8(code)
    end

    def compressed(value)
      raise ArgumentError, "can't compress negative numbers" if value < 0

      ((value.bit_length - 1) / 7).downto(1) { |place| @packed._append_byte(((value >> (place * 7)) & 0x7f) | 0x80) }
      @packed._append_byte(value & 0x7f)
    end
  end
end
