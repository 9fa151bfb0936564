# frozen_string_literal: true

class String
  def unpack(template, offset: 0, &block)
    unpacker = Unpacker.new(self, PackTemplate.new(template, "unpack"), Convert.to_position(offset))
    return unpacker.unpack_all(false) unless block

    unpacker.unpack_each(&block)
    nil
  end

  def unpack1(template, offset: 0)
    Unpacker.new(self, PackTemplate.new(template, "unpack"), Convert.to_position(offset)).unpack_all(true).first
  end
end

module Parfait
  class Unpacker
    # The smallest code that needs each width of UTF-8.
    LEAST_CODES = [0, 0, 0x80, 0x800, 0x10000, 0x200000, 0x4000000].freeze

    # lone says that only one value is wanted, and pads that values past the end are given as nil.
    slots :packed_text, :unpack_template, :unpack_at, :unpacked, :lone, :pads

    def initialize(text, template, offset)
      raise ArgumentError, "offset can't be negative" if offset < 0
      raise ArgumentError, "offset outside of string" if offset > text._bytesize

      @packed_text = text.b
      @unpack_template = template
      @unpack_at = offset
      @unpacked = []
    end

    def unpack_all(lone)
      @lone = lone
      @pads = !lone
      while !(lone && @unpacked.size > 0) && (letter = @unpack_template.advance)
        directive(letter, @unpack_template)
      end
      @unpacked
    end

    def unpack_each
      while (letter = @unpack_template.advance)
        directive(letter, @unpack_template)
        yield @unpacked.shift until @unpacked.empty?
      end
    end

    def left = @packed_text._bytesize - @unpack_at
    def take = @packed_text._byte((@unpack_at += 1) - 1)
    def wanted(all) = @unpack_template._star ? all : @unpack_template.count
    def at_most(count, limit) = count < limit ? count : limit

    def directive(letter, template)
      big = template.big_endian?(letter)
      if (width = template.integer_width(letter))
        signed = template.signed?(letter)
        each_field(width) { integer(width, big, signed) }
      elsif (width = template.float_width(letter))
        each_field(width) do
          bits = integer(width, big, false)
          width == 4 ? FloatBits.to_single(bits) : FloatBits.to_double(bits)
        end
      else
        other_directive(letter, template)
      end
    end

    def other_directive(letter, template)
      case letter
      when :a, :A, :Z then @unpacked << text(letter, template._star)
      when :b, :B then @unpacked << digits(1, letter == :B)
      when :h, :H then @unpacked << digits(4, letter == :H)
      when :U then each_varying { character }
      when :w then each_varying { compressed }
      when :m then @unpacked << (template.count == 0 ? Armour.strict_base64(rest) : Armour.base64(rest))
      when :u then @unpacked << Armour.uudecoded(rest)
      when :M then @unpacked << Armour.unquoted(rest)
      when :x then move(@unpack_at + wanted(left), "x")
      when :X then move(@unpack_at - wanted(left), "X")
      when :"@" then move(template._star ? left : template.count(0), "@")
      when :p, :P then raise NotImplementedError, "solder cannot unpack pointers"
      else template.unknown
      end
    end

    def move(at, letter)
      raise ArgumentError, "#{letter} outside of string" if at < 0 || at > @packed_text._bytesize

      @unpack_at = at
    end

    def rest
      text = @packed_text._rest(@unpack_at)
      @unpack_at = @packed_text._bytesize
      text
    end

    def each_field(width)
      count = wanted(left / width)
      present = at_most(count, left / width)
      at_most(present, @lone ? 1 : present).times { @unpacked << yield }
      (count - present).times { @unpacked << nil } if @pads
    end

    def each_varying
      count = wanted(left)
      count = at_most(count, 1) if @lone
      while (count -= 1) >= 0 && left > 0
        value = yield
        @unpacked << value if value
      end
    end

    def integer(width, big, signed)
      index = big ? 0 : width - 1
      value = @packed_text._byte(@unpack_at + index)
      value -= 0x100 if signed && value >= 0x80
      (width - 1).times do
        index += big ? 1 : -1
        value = (value << 8) | @packed_text._byte(@unpack_at + index)
      end
      @unpack_at += width
      value
    end

    def text(letter, star)
      field = @packed_text._part(@unpack_at, at_most(wanted(left), left))
      length = field._bytesize
      length -= 1 while letter == :A && length > 0 && field._byte(length - 1) & ~32 == 0
      zero = letter == :Z && field._find_byte(0, 0)
      @unpack_at += zero && star ? zero + 1 : field._bytesize
      field._truncate(zero || length)
    end

    def digits(bits, high_first)
      count = at_most(wanted(left * 8 / bits), left * 8 / bits)
      out = String._buffer(count, Codec::US_ASCII)
      byte = 0
      count.times do |index|
        place = index * bits % 8
        byte = take if place == 0
        digit = (byte >> (high_first ? 8 - bits - place : place)) & ((1 << bits) - 1)
        out._append_byte(digit < 10 ? digit + 48 : digit + 87)
      end
      out
    end

    # This is the old UTF-8, of up to six bytes and with surrogates.
    def character
      lead = take
      return lead if lead < 0x80

      width = 8 - (lead ^ 0xff).bit_length
      raise ArgumentError, "malformed UTF-8 character" if width == 1 || width > 6
      if width > left + 1
        raise ArgumentError, "malformed UTF-8 character (expected #{width} bytes, given #{left + 1} bytes)"
      end

      code = lead & (0x7f >> width)
      (width - 1).times do
        byte = take
        raise ArgumentError, "malformed UTF-8 character" unless byte & 0xc0 == 0x80

        code = (code << 6) | (byte & 0x3f)
      end
      code < LEAST_CODES._at(width) ? raise(ArgumentError, "redundant UTF-8 sequence") : code
    end

    # Nil if the text ends first.
    def compressed
      value = 0
      while left > 0
        byte = take
        value = (value << 7) | (byte & 0x7f)
        return value if byte < 0x80
      end
      nil
    end
  end
end
