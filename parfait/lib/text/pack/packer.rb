# frozen_string_literal: true

class Array
  def pack(template, buffer: nil)
    raise TypeError, "buffer must be String, not #{Objects.class_of(buffer)}" unless buffer.nil? || String === buffer

    Errors.check_frozen(buffer) if buffer
    Packer.new(self, PackTemplate.new(template, "pack"), buffer || String._buffer(16, Codec::BINARY)).pack_all
  end
end

module Parfait
  class Packer
    slots :pack_items, :items_packed, :pack_template, :packed, :packed_encoding

    def initialize(items, template, out)
      @pack_items = items
      @items_packed = 0
      @pack_template = template
      @packed = out
      @packed_encoding = Codec::US_ASCII
    end

    def pack_all
      while (letter = @pack_template.advance)
        choose_encoding(letter)
        directive(letter, @pack_template)
      end
      @packed_encoding == Codec::BINARY ? @packed : @packed._relabel(@packed_encoding)
    end

    # The result is ASCII if every directive writes text, UTF-8 if `U` is among them, and otherwise binary.
    def choose_encoding(letter)
      return if @packed_encoding == Codec::BINARY || letter == :m || letter == :M || letter == :u

      @packed_encoding = letter == :U ? Codec::UTF_8 : Codec::BINARY
    end

    def item
      raise ArgumentError, "too few arguments" if @items_packed >= @pack_items.size

      @pack_items._at((@items_packed += 1) - 1)
    end

    def each_item
      left = @pack_template._star ? @pack_items.size - @items_packed : @pack_template.count
      yield item while (left -= 1) >= 0
    end

    def text_item = (value = item).nil? ? "" : Convert.to_str(value)

    def directive(letter, template)
      big = template.big_endian?(letter)
      if (width = template.integer_width(letter))
        each_item { |value| integer(Convert.to_int(value), width, big) }
      elsif (width = template.float_width(letter))
        each_item do |value|
          float = Convert.to_float(value)
          integer(width == 4 ? FloatBits.of_single(float) : FloatBits.of_double(float), width, big)
        end
      else
        other_directive(letter, template)
      end
    end

    def other_directive(letter, template)
      case letter
      when :a, :A, :Z then padded_text(text_item, letter, template)
      when :b, :B then digits(text_item, 1, letter == :B, template)
      when :h, :H then digits(text_item, 4, letter == :H, template)
      when :U then each_item { |value| character(Convert.to_long(Convert.to_int(value))) }
      when :w then each_item { |value| compressed(Convert.to_int(value)) }
      when :m then Armour.append_base64(@packed, Convert.to_str(item), template.count)
      when :u then Armour.append_uuencoded(@packed, Convert.to_str(item), template.count)
      when :M then Armour.append_quoted(@packed, "#{item}", template.count)
      when :x then @packed._append_bytes(0, template._star ? 0 : template.count)
      when :X then resize(@packed._bytesize - (template._star ? 0 : template.count))
      when :"@" then resize(template._star ? 0 : template.count)
      when :p, :P then raise NotImplementedError, "solder cannot pack pointers"
      else template.unknown
      end
    end

    def resize(length)
      raise ArgumentError, "X outside of string" if length < 0

      length < @packed._bytesize ? @packed._truncate(length) : @packed._append_bytes(0, length - @packed._bytesize)
    end

    def integer(value, width, big)
      index = 0
      while index < width
        @packed._append_byte((value >> ((big ? width - 1 - index : index) * 8)) & 0xff)
        index += 1
      end
    end

    def padded_text(text, letter, template)
      length = template._star ? text._bytesize : template.count
      length += 1 if template._star && letter == :Z
      @packed._append_part(text, 0, length < text._bytesize ? length : text._bytesize)
      @packed._append_bytes(letter == :A ? 32 : 0, length - text._bytesize)
    end

    # Bits or nibbles, each from one character.
    def digits(text, bits, high_first, template)
      wanted = template._star ? text._bytesize : template.count
      count = wanted < text._bytesize ? wanted : text._bytesize
      byte = 0
      count.times do |index|
        code = text._byte(index)
        digit = bits == 4 && Ascii.letter?(code) ? (code & 15) + 9 : code
        place = index * bits % 8
        byte |= (digit & ((1 << bits) - 1)) << (high_first ? 8 - bits - place : place)
        next unless place + bits == 8 || index == count - 1

        @packed._append_byte(byte)
        byte = 0
      end
      @packed._append_bytes(0, bits == 4 ? ((wanted + 1) / 2) - ((count + 1) / 2) : (wanted - count + 1) / 2)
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
