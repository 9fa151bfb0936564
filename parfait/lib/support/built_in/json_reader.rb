# frozen_string_literal: true

module Parfait
  # One reading of a JSON document, for the JSON::Parser that words its errors and applies the rarer options.
  class JsonReading
    # `json_at` is the offset after the value that was last read.
    slots :json_parser, :json_text, :json_at, :most_depth, :symbolizes, :adjusts, :makes_decimals
  end

  # Offsets are words. Each `read_` method starts at the first byte of its value.
  module JsonReader
    QUOTE = 34
    BACKSLASH = 92
    # Keys repeat, so recent ones are kept with their Symbols, and found again without making a String.
    KEY_SLOTS = 512
    LONGEST_KEPT_KEY = 64

    # `most_depth` is zero for no limit.
    def self.read(parser, text, most_depth, symbolizes, adjusts, makes_decimals)
      reading = Risc.instantiate(JsonReading)
      reading._json_parser = parser
      reading._json_text = text._snapshot
      reading._most_depth = limit(most_depth)
      reading._symbolizes = symbolizes
      reading._adjusts = adjusts
      reading._makes_decimals = makes_decimals
      value = read_value(reading, sign_from(reading, 0), 0)
      stop = next_sign(reading)
      stop < Risc.untag(text._bytesize) ? refuse(reading, "unexpected token at end of stream %s", stop) : value
    end

    def self.limit(depth) = Risc.same?(depth, 0) || !Risc.small?(depth) ? Risc::SMALL_MAX : depth

    # -1 past the end.
    signature %i[value word], :word, inline: true
    def self.byte(reading, at)
      text = reading._json_text
      at < Risc.untag(text._bytesize) ? Risc.load_u8(text._bytes, at) : Risc.word(-1)
    end

    signature %i[value value word], :value, inline: true
    def self.refuse(reading, complaint, at)
      Risc.cold
      reading._json_parser.__send__(:refuse, complaint, Risc.tag(at))
      Risc.unreachable
    end

    signature %i[value value], :value, inline: true
    def self.allows?(reading, option) = reading._json_parser.__send__(:option, option)

    # The offset of the next byte that is neither space nor comment.
    signature %i[value word], :word, inline: true
    def self.sign_from(reading, at)
      at += 1 while (found = byte(reading, at)) <= 32 && (found == 32 || found == 10 || found == 13 || found == 9)
      return at unless found == 47

      Risc.cold
      after_comments(reading, at)
    end

    signature %i[value], :word, inline: true
    def self.next_sign(reading) = sign_from(reading, Risc.untag(reading._json_at))

    signature %i[value word], :word, inline: false
    def self.after_comments(reading, at) = Risc.untag(reading._json_parser.__send__(:after_comments, Risc.tag(at)))

    signature %i[value word word], :value, inline: true
    def self.read_value(reading, at, depth)
      first = byte(reading, at)
      value = if first == QUOTE then read_string(reading, at)
              elsif first <= 57 && (first >= 48 || first == 45) then read_number(reading, at)
              elsif first == 123 then read_object(reading, at, depth + 1)
              elsif first == 91 then read_array(reading, at, depth + 1)
              else read_word(reading, at, first)
              end
      adjusted(reading, value)
    end

    signature %i[value value], :value, inline: true
    def self.adjusted(reading, value) = reading._adjusts ? reading._json_parser.__send__(:adjusted, value) : value

    signature %i[value word word], :value, inline: false
    def self.read_word(reading, at, first)
      return spelled(reading, at, "true", true) if first == 116
      return spelled(reading, at, "false", false) if first == 102
      return spelled(reading, at, "null", nil) if first == 110

      Risc.cold
      refuse(reading, "unexpected end of input", at) if first < 0
      refuse(reading, "unexpected character: %s", at) unless first == 78 || first == 73 || first == 45
      refuse(reading, "unexpected token %s", at) unless allows?(reading, :allow_nan)
      return spelled(reading, at, "NaN", Float::NAN) if first == 78
      return spelled(reading, at, "Infinity", Float::INFINITY) if first == 73

      spelled(reading, at, "-Infinity", -Float::INFINITY)
    end

    signature %i[value word value value], :value, inline: true
    def self.spelled(reading, at, spelling, value)
      index = Risc.word(0)
      while (index += 1) < Risc.untag(spelling._bytesize)
        refuse(reading, "unexpected token %s", at) if byte(reading, at + index) != Risc.load_u8(spelling._bytes, index)
      end
      reading._json_at = Risc.tag(at + index)
      value
    end

    # Gives the offset of the first element, or of the closing bracket. What is empty is never too deep.
    signature %i[value word word], :word, inline: true
    def self.enter(reading, at, depth)
      inside = sign_from(reading, at + 1)
      if depth > Risc.untag(reading._most_depth) && byte(reading, inside) != byte(reading, at) + 2
        Risc.cold
        reading._json_parser.__send__(:refuse_depth, Risc.tag(depth))
      end
      inside
    end

    # Whether the closing bracket stands where an element could, after so many.
    signature %i[value word word value], :value, inline: true
    def self.closes?(reading, at, bracket, count)
      byte(reading, at) == bracket && (Risc.same?(count, 0) || allows?(reading, :allow_trailing_comma))
    end

    signature %i[value word value], :word, inline: true
    def self.after_comma(reading, at, complaint)
      refuse(reading, complaint, at) unless byte(reading, at) == 44
      sign_from(reading, at + 1)
    end

    signature %i[value word word], :value, inline: false
    def self.read_array(reading, at, depth)
      at = enter(reading, at, depth)
      array = Array._empty
      until closes?(reading, at, 93, array._size)
        array._push(read_value(reading, at, depth))
        break if byte(reading, at = next_sign(reading)) == 93

        at = after_comma(reading, at, "expected ',' or ']' after array value")
      end
      reading._json_at = Risc.tag(at + 1)
      array
    end

    signature %i[value word word], :value, inline: false
    def self.read_object(reading, at, depth)
      at = enter(reading, at, depth)
      object = Hash._empty
      until closes?(reading, at, 125, object._size)
        unless byte(reading, at) == QUOTE
          refuse(reading, object.empty? ? "expected object key, got %s" : "expected object key, got: %s", at)
        end
        key = adjusted(reading, read_key(reading, at))
        refuse(reading, "expected ':' after object key", at) unless byte(reading, at = next_sign(reading)) == 58
        store(reading, object, key, read_value(reading, sign_from(reading, at + 1), depth))
        break if byte(reading, at = next_sign(reading)) == 125

        at = after_comma(reading, at, "expected ',' or '}' after object value, got: %s")
      end
      reading._json_at = Risc.tag(at + 1)
      object
    end

    signature %i[value value value value], :value, inline: true
    def self.store(reading, object, key, value)
      size = object._size
      object._store(key, value)
      reading._json_parser.__send__(:note_duplicate, key, reading._json_at) if Risc.same?(object._size, size)
    end

    # The offset of the next quote, backslash or control character, or of the end.
    signature %i[value word], :word, inline: true
    def self.plain_stop(text, at)
      start = Risc.address(text._bytes)
      stop = Risc.untag(text._bytesize)
      while at + 4 <= stop
        four = Risc.peek_u32(start + at)
        found = (((four ^ 0x2222_2222) - 0x0101_0101) | ((four ^ 0x5c5c_5c5c) - 0x0101_0101) | (four - 0x2020_2020)) &
                ~four & ByteRuns::HIGH_BITS
        return at + ByteRuns.lowest_byte(found) if found != 0

        at += 4
      end
      at += 1 while at < stop && (one = Risc.peek_u8(start + at)) >= 32 && one != QUOTE && one != BACKSLASH
      at
    end

    signature %i[value word], :value, inline: true
    def self.read_key(reading, at)
      stop = plain_stop(reading._json_text, at + 1)
      length = stop - at - 1
      return fresh_key(reading, at) unless byte(reading, stop) == QUOTE && length <= LONGEST_KEPT_KEY

      from = Risc.address(reading._json_text._bytes) + at + 1
      slot = key_slot(from, length)
      keys = @keys ||= Storage.make(KEY_SLOTS * 2)
      text = Risc.load_element(keys, slot, :text)
      kept = text && Risc.untag(text._bytesize) == length &&
             ByteRuns.order_inline(Risc.address(text._bytes), from, length) == 0
      text = keep_key(reading, keys, slot, at) unless kept
      reading._json_at = Risc.tag(stop + 1)
      return text unless reading._symbolizes

      Risc.load_element(keys, slot + 1, :symbol) || keep_symbol(keys, slot, text)
    end

    # A short key's quotes are mixed in too, so that nothing outside them is read.
    signature %i[word word], :word, inline: true
    def self.key_slot(from, length)
      ends = Risc.peek_u16(from - 1) + (Risc.peek_u16(from + length - 1) << 16)
      ends = (Risc.peek_u32(from) * 31) + Risc.peek_u32(from + length - 4) if length >= 4
      (Risc.shift_right((ends + length) * 0x2545_f491, 23) & (KEY_SLOTS - 1)) << 1
    end

    signature %i[value value word word], :value, inline: false
    def self.keep_key(reading, keys, slot, at)
      text = Objects.freeze(read_string(reading, at))
      Risc.store_element(keys, slot, text, :text)
      Risc.store_element(keys, slot + 1, nil, :symbol)
      text
    end

    signature %i[value word value], :value, inline: false
    def self.keep_symbol(keys, slot, text)
      symbol = text.to_sym
      Risc.store_element(keys, slot + 1, symbol, :symbol)
      symbol
    end

    signature %i[value word], :value, inline: false
    def self.fresh_key(reading, at)
      text = read_string(reading, at)
      reading._symbolizes ? text.to_sym : Objects.freeze(text)
    end

    signature %i[value word], :value, inline: false
    def self.read_string(reading, at)
      text = reading._json_text
      stop = plain_stop(text, at += 1)
      return read_escaped(reading, at, stop) unless byte(reading, stop) == QUOTE

      reading._json_at = Risc.tag(stop + 1)
      bytes = Texts.blank(stop - at)
      ByteRuns.copy(Risc.address(bytes), Risc.address(text._bytes) + at, stop - at)
      Texts.make(bytes, Risc.tag(stop - at), Codec::UTF_8, text._ascii || nil, true)
    end

    signature %i[value word word], :value, inline: false
    def self.read_escaped(reading, at, stop)
      text = reading._json_text
      string = String._buffer(Risc.tag(stop - at + 32), Codec::UTF_8)
      while true
        Texts.append(string, Risc.address(text._bytes) + at, stop - at)
        break if (found = byte(reading, stop)) == QUOTE

        at = found == BACKSLASH ? read_escape(reading, string, stop + 1) : read_control(reading, string, stop)
        stop = plain_stop(text, at)
      end
      reading._json_at = Risc.tag(stop + 1)
      string._ascii = nil
      string
    end

    # These three add to the String, and give the offset after what they read.
    signature %i[value value word], :word, inline: false
    def self.read_control(reading, string, at)
      refuse(reading, "unexpected end of input, expected closing \"", at) if byte(reading, at) < 0
      unless allows?(reading, :allow_control_characters)
        refuse(reading, "invalid ASCII control character in string: %s", at)
      end
      string._append_byte(Risc.tag(byte(reading, at)))
      at + 1
    end

    signature %i[value value word], :word, inline: true
    def self.read_escape(reading, string, at)
      letter = byte(reading, at)
      return read_code(reading, string, at + 1) if letter == 117
      return at if letter < 32

      meant = letter == QUOTE || letter == BACKSLASH || letter == 47 ? letter : control_code(letter)
      refuse(reading, "invalid escape character in string: %s", at - 1) if meant < 0
      Risc.poke_u8(Texts.lengthen(string, 1), 0, meant)
      at + 1
    end

    signature %i[value value word], :word, inline: false
    def self.read_code(reading, string, at)
      code = hexadecimal(reading, at)
      if code & 0xfc00 == 0xd800
        paired = byte(reading, at + 4) == BACKSLASH && byte(reading, at + 5) == 117
        refuse(reading, "incomplete surrogate pair at %s", at - 2) unless paired
        low = hexadecimal(reading, at + 6)
        refuse(reading, "invalid surrogate pair at %s", at - 2) unless low & 0xfc00 == 0xdc00
        code = ((code & 0x3ff) << 10) + (low & 0x3ff) + 0x10000
        at += 6
      end
      string._append_utf8(Risc.tag(code))
      at + 4
    end

    signature %i[word], :word, inline: true
    def self.control_code(letter)
      return Risc.word(10) if letter == 110
      return Risc.word(9) if letter == 116
      return Risc.word(13) if letter == 114
      return Risc.word(8) if letter == 98

      letter == 102 ? Risc.word(12) : Risc.word(-1)
    end

    signature %i[value word], :word, inline: true
    def self.hexadecimal(reading, at)
      code = Risc.word(0)
      index = Risc.word(-1)
      while (index += 1) < 4
        digit = byte(reading, at + index) - 48
        unless Risc.below?(digit, Risc.word(10))
          digit = ((digit + 48) | 32) - 87
          refuse(reading, "incomplete unicode character escape sequence at %s", at - 2) if digit < 10 || digit > 15
        end
        code = (code << 4) + digit
      end
      code
    end

    signature %i[value word], :value, inline: false
    def self.read_number(reading, start)
      negative = byte(reading, start) == 45
      at = digits = negative ? start + 1 : start
      return read_word(reading, start, 45) if byte(reading, at) == 73

      number = Risc.word(0)
      while Risc.below?((found = byte(reading, at)) - 48, Risc.word(10))
        number = (number * 10) + found - 48
        at += 1
      end
      refuse(reading, "invalid number: %s", start) if at == digits || (at > digits + 1 && byte(reading, digits) == 48)
      return read_float(reading, start, at) if found == 46 || (found | 32) == 101
      return Decimal.parse_integer(take(reading, start, at), 10, false) if at - digits > 9

      reading._json_at = Risc.tag(at)
      Risc.tag(negative ? -number : number)
    end

    signature %i[value word word], :value, inline: true
    def self.read_float(reading, start, at)
      at = digits_stop(reading, start, at + 1) if byte(reading, at) == 46
      if (byte(reading, at) | 32) == 101
        sign = byte(reading, at + 1)
        at = digits_stop(reading, start, sign == 43 || sign == 45 ? at + 2 : at + 1)
      end
      text = take(reading, start, at)
      reading._makes_decimals ? reading._json_parser.__send__(:decimal, text) : Decimal.parse_float(text, false)
    end

    signature %i[value word word], :word, inline: true
    def self.digits_stop(reading, start, first)
      at = first
      at += 1 while Risc.below?(byte(reading, at) - 48, Risc.word(10))
      refuse(reading, "invalid number: %s", start) if at == first
      at
    end

    signature %i[value word word], :value, inline: true
    def self.take(reading, start, stop)
      reading._json_at = Risc.tag(stop)
      Texts.part(reading._json_text, start, stop - start)
    end
  end
end
