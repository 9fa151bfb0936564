# frozen_string_literal: true

class String
  def succ = _succ
  alias next succ

  def succ! = _take_text(_succ)
  alias next! succ!

  def upto(last, exclusive = Risc.unset, &block)
    return Risc.unset?(exclusive) ? _enumerate(:upto, last) : _enumerate(:upto, last, exclusive) unless block

    exclusive = false if Risc.unset?(exclusive)

    last = Convert.to_str(last)
    encoding = _encoding_with(last)
    ascii = _ascii? && last._ascii?
    if ascii && @bytesize == 1 && last._bytesize == 1
      _byte(0).upto(last._byte(0) - (exclusive ? 1 : 0)) { |byte| yield String._from_byte(byte, encoding) }
    elsif ascii && _all_digits? && last._all_digits?
      width = @bytesize
      to_i.upto(last.to_i - (exclusive ? 1 : 0)) { |number| yield number.to_s.rjust(width, "0")._relabel(encoding) }
    else
      _each_until(last, exclusive, &block)
    end
    self
  end

  def _all_digits?
    return false if @bytesize == 0

    each_byte { |byte| return false unless Ascii.digit?(byte) }
    true
  end

  def _each_until(last, exclusive)
    order = _compare_text(last)
    return if order > 0 || (exclusive && order == 0)

    beyond = last.succ
    current = _unfrozen_copy
    until current._equal?(beyond)
      following = exclusive || !current._equal?(last) ? current.succ : nil
      yield current
      break unless following

      current = Convert.to_str(following)
      break if (exclusive && current._equal?(last)) || current._bytesize > last._bytesize || current._bytesize == 0
    end
  end

  def _succ
    result = _unfrozen_copy
    return result if @bytesize == 0

    last = _byte(@bytesize - 1)
    if _ascii? && (Ascii.digit?(last) || Ascii.letter?(last)) && last != 57 && last | 32 != 122
      result._reserve(0)._put_byte(@bytesize - 1, last + 1)
      return result
    end
    Successor.advance_alphanumerics(result) || Successor.advance_characters(result)
  end
end

module Parfait
  # Steps a String on in place, from its right end, like an odometer.
  module Successor
    # Answers nil if there is no letter or digit.
    def self.advance_alphanumerics(text)
      at = text._bytesize
      wrapped_at = carry = nil
      gap = false
      while at > 0
        at = text._head(at - 1)
        next if Codec.width(text, at) <= 0

        code = text._code_at(at)
        sort = sort_of(code, text._encoding)
        # A carry crosses punctuation only to another digit or another letter.
        break if gap && wrapped_at && sort && code < 0x80 && carry < 0x80 && sort != sort_of(carry, text._encoding)

        following = sort && following_alike(code, sort, text._encoding)
        return put(text, at, following) if following

        first = sort && first_alike(code, sort, text._encoding)
        gap = first.nil? || first == code
        next if gap

        put(text, at, first)
        wrapped_at = at
        carry = sort == :digit ? first + 1 : first
      end
      wrapped_at && text._splice_bytes(wrapped_at, 0, Codec.character(carry, text._encoding))
    end

    def self.sort_of(code, encoding)
      return (:digit if Ascii.digit?(code)) || (:letter if Ascii.letter?(code)) if code < 0x80

      code = Unicode.charset?(encoding) ? Unicode.from_byte(encoding, code) : (code if Codec.unicode?(encoding))
      code && ((:digit if Unicode.digit?(code)) || (:letter if Unicode.alphabetic?(code)))
    end

    def self.alike?(code, other, sort, encoding)
      char = Codec.append(String._buffer(4, encoding), other)
      char && sort_of(other, encoding) == sort && char._bytesize == Codec.character(code, encoding)._bytesize
    end

    # A letter may skip one code that is not a letter.
    def self.following_alike(code, sort, encoding)
      return code == 57 || code | 32 == 122 ? nil : code + 1 if code < 0x80
      return code + 1 if alike?(code, code + 1, sort, encoding)

      alike?(code, code + 2, sort, encoding) ? code + 2 : nil
    end

    def self.first_alike(code, sort, encoding)
      return sort == :digit ? 48 : code - 25 if code < 0x80

      code -= 1 while alike?(code, code - 1, sort, encoding)
      code
    end

    def self.put(text, at, code) = text._splice_bytes(at, text._width(at), Codec.character(code, text._encoding))

    # Each character steps to the next of the same width, or wraps to the first.
    def self.advance_characters(text)
      at = text._bytesize
      carry_at = 0
      while at > 0
        at = text._head(at - 1)
        width = Codec.width(text, at)
        next if width <= 0
        return text if advance_bytes(text._reserve(0), at, width)

        carry_at = at
      end
      text._splice_bytes(carry_at, 0, Codec.character(1, text._encoding))
    end

    # Answers false if the character wrapped.
    def self.advance_bytes(text, at, width)
      encoding = text._encoding
      if Codec.unicode?(encoding)
        code = text._code_at(at) == 0xd7ff ? 0xe000 : text._code_at(at) + 1
        char = Codec.append(String._buffer(4, encoding), code)
        fits = char && char._bytesize == width
        put(text, at, fits ? code : first_of_width(encoding, width))
        return fits
      end
      text._ascii = nil
      wrapped = false
      while true
        index = at + width - 1
        while index >= at
          text._put_byte(index, (text._byte(index) + 1) & 0xff)
          break unless text._byte(index) == 0

          index -= 1
        end
        wrapped = true if index < at
        return !wrapped if Codec.width(text, at) == width
      end
    end

    def self.first_of_width(encoding, width)
      return [0, 0x80, 0x800, 0x10000]._at(width - 1) if encoding == Codec::UTF_8

      width == Codec.unit(encoding) ? 0 : 0x10000
    end
  end
end
