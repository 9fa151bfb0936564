# frozen_string_literal: true

class String
  def unpack(template, offset: 0, &block)
    unpacker = Risc.instantiate(Unpacker)._begin_unpacking(self, template, offset)
    return unpacker._unpack_all(false) unless block

    unpacker._unpack_each(self, &block)
    nil
  end

  def unpack1(template, offset: 0)
    Risc.instantiate(Unpacker)._begin_unpacking(self, template, offset)._unpack_all(true).first
  end
end

module Parfait
  class Unpacker < PackTemplate
    # The smallest code that needs each width of UTF-8.
    LEAST_CODES = [0, 0, 0x80, 0x800, 0x10000, 0x200000, 0x4000000].freeze
    HEX_DIGITS = "0123456789abcdef"

    # lone says that only one value is wanted, and pads that values past the end are given as nil.
    slots :packed_text, :unpack_at, :unpacked, :lone, :pads

    def _begin_unpacking(text, source, offset)
      _read_from(source, "unpack")
      offset = Convert.to_position(offset)
      raise ArgumentError, "offset can't be negative" if offset < 0
      raise ArgumentError, "offset outside of string" if offset > text._bytesize

      _take_bytes_of(text)
      @unpack_at = offset
      @unpacked = []
      self
    end

    def _unpack_all(lone)
      @lone = lone
      @pads = !lone
      _directive while (!lone || @unpacked.empty?) && _advance
      @unpacked
    end

    def _take_bytes_of(text)
      @packed_text = Texts.make(text._bytes, text._bytesize, Codec::BINARY, nil, Texts.share(text))
    end

    # The block may overwrite the text. If it changes the length, CRuby reads stale memory, and this the old text.
    def _unpack_each(text)
      while _advance
        _directive
        yield @unpacked.shift until @unpacked.empty?
        _take_bytes_of(text) if text._bytesize == @packed_text._bytesize
      end
    end

    def left = @packed_text._bytesize - @unpack_at
    def take = @packed_text._byte((@unpack_at += 1) - 1)
    def wanted(all) = @star ? all : count
    def at_most(amount, limit) = amount < limit ? amount : limit

    def _directive = Risc.same?(_field_bytes, 0) ? other_directive(letter_name) : _unpack_numbers

    def _unpack_numbers
      width = Risc.untag(_field_bytes)
      present = Risc.divide_unsigned(Risc.untag(@packed_text._bytesize) - Risc.untag(@unpack_at), width)
      amount = @star ? present : Risc.untag(count)
      present = amount if amount < present
      missing = @pads ? amount - present : Risc.word(0)
      present = 1 if @lone && present > 1
      @unpacked._grow(Risc.tag(present)) if present > Risc.untag(@unpacked._room_behind) + 6
      short = width <= 4 && !_trait?(FLOAT)
      while (present -= 1) >= 0
        @unpacked._push(short ? Unpacker.integer(self, width, _trait?(SIGNED)) : long_number(_field_bytes))
      end
      @unpacked._push(nil) while (missing -= 1) >= 0
    end

    def other_directive(letter)
      case letter
      when :a, :A, :Z then @unpacked._push(text(letter, @star))
      when :b, :B then @unpacked << digits(1, letter == :B)
      when :h, :H then @unpacked << digits(4, letter == :H)
      when :U then each_varying { character }
      when :w then each_varying { compressed }
      when :m then @unpacked << (count == 0 ? Armour.strict_base64(rest) : Armour.base64(armoured(letter)))
      when :u then @unpacked << Armour.uudecoded(armoured(letter))
      when :M then @unpacked << Armour.unquoted(armoured(letter))
      when :x then move(@unpack_at + wanted(left), "x")
      when :X then move(@unpack_at - wanted(left), "X")
      when :"@" then move(@star ? left : count(0), "@")
      when :p, :P then raise NotImplementedError, "solder cannot unpack pointers"
      end
    end

    def move(at, letter)
      raise ArgumentError, "#{letter} outside of string" if at < 0 || at > @packed_text._bytesize

      @unpack_at = at
    end

    # The decoders do not say where they stop, so a later directive may run only if that cannot matter.
    def armoured(letter)
      text = rest
      return text if skip_spaces < 0 || decodes_whole?(letter, text)

      raise NotImplementedError, "solder cannot unpack what follows the end of the '#{letter}' data"
    end

    def decodes_whole?(letter, text)
      return !Armour.unquoted(text).include?("=") if letter == :M
      return text.each_line.all? { |line| Armour.whole_uu_line?(line) } if letter == :u

      padding = text._find_byte(61, 0)
      padding.nil? || (peek == 109 && @directives.count("^m ") == 0 && text._rest(padding).count("^=\n") == 0)
    end

    def rest
      text = @packed_text._rest(@unpack_at)
      @unpack_at = @packed_text._bytesize
      text
    end

    def each_varying
      amount = wanted(left)
      amount = at_most(amount, 1) if @lone
      while (amount -= 1) >= 0 && left > 0
        value = yield
        @unpacked << value if value
      end
    end

    def long_number(width)
      big = _trait?(BIG_ENDIAN)
      bits = Unpacker.integer(self, 4, _trait?(SIGNED) && big)
      return FloatBits.to_single(bits) if width == 4

      second = Unpacker.integer(self, 4, _trait?(SIGNED) && !big)
      bits = big ? (bits << 32) | second : (second << 32) | bits
      _trait?(FLOAT) ? FloatBits.to_double(bits) : bits
    end

    # Takes up to four bytes.
    signature %i[value word value], :value, inline: true
    def self.integer(unpacker, left, signed)
      from = ByteRuns.at(unpacker._packed_text._bytes, unpacker._unpack_at)
      unpacker._unpack_at = Risc.tag(Risc.untag(unpacker._unpack_at) + left)
      step = unpacker._trait?(BIG_ENDIAN) ? Risc.word(1) : Risc.word(-1)
      from += left - 1 if step < 0
      bits = signed && Risc.peek_u8(from) >= 0x80 ? Risc.word(-1) : Risc.word(0)
      while (left -= 1) >= 0
        bits = (bits << 8) | Risc.peek_u8(from)
        from += step
      end
      return Risc.tag(bits) if Risc.below?(bits, Risc.word(Risc::SMALL_MAX))

      signed ? Integers.from_word(bits) : Integers.from_unsigned(bits)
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
      amount = at_most(wanted(left * 8 / bits), left * 8 / bits)
      out = String._buffer(amount, Codec::US_ASCII)
      byte = Risc.word(0)
      to = Texts.lengthen(out, Risc.untag(amount))
      stop = to + Risc.untag(amount)
      step = Risc.untag(bits)
      if bits == 4 && high_first
        to = Unpacker.write_hex(to, stop, ByteRuns.at(@packed_text._bytes, @unpack_at))
        @unpack_at += amount >> 1
      end
      place = Risc.word(0)
      while to != stop
        byte = Risc.untag(take) if place == 0
        digit = (byte >> (high_first ? Risc.word(8) - step - place : place)) & ((Risc.word(1) << step) - 1)
        Risc.poke_u8(to, 0, Digits.character(digit))
        place = (place + step) & 7
        to += 1
      end
      out
    end

    # Writes the digits of whole bytes, and answers where it stopped.
    signature %i[word word word], :word, inline: true
    def self.write_hex(to, stop, from)
      digits = Risc.address(HEX_DIGITS._bytes)
      while stop - to >= 2
        byte = Risc.peek_u8(from)
        Risc.poke_u8(to, 0, Risc.peek_u8(digits + (byte >> 4)))
        Risc.poke_u8(to, 1, Risc.peek_u8(digits + (byte & 15)))
        from += 1
        to += 2
      end
      to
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
