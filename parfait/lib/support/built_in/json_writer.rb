# frozen_string_literal: true

module Parfait
  # One writing of a JSON document, for the JSON::State that deals with all but the core classes.
  class JsonWriting
    # `json_layout` is nil for the compact form, or else the indent, the colon and the line ends in objects and arrays.
    slots :json_state, :json_output, :json_layout, :deepest, :guards_text
  end

  module JsonWriter
    INDENT = 0
    COLON = 1
    OBJECT_LINE = 2
    ARRAY_LINE = 3

    # `deepest` is zero for no limit. If `as_core`, an object of a subclass is not asked for its `to_json`.
    def self.text_of(state, object, as_core, depth, deepest, layout, guards_text)
      writing = Risc.instantiate(JsonWriting)
      writing._json_state = state
      writing._json_output = text = String._buffer(48, Codec::UTF_8)
      writing._json_layout = layout
      writing._deepest = JsonReader.limit(deepest)
      writing._guards_text = guards_text
      depth = Convert.to_index(depth)
      if as_core && Hash === object then add_hash(writing, object, depth)
      elsif as_core && Array === object then add_array(writing, object, depth)
      elsif as_core && String === object then add_string(writing, object)
      else add(writing, object, depth)
      end
      text._ascii = nil
      text
    end

    signature %i[value word], :value, inline: true
    def self.add_byte(writing, byte)
      Risc.poke_u8(Texts.lengthen(writing._json_output, 1), 0, byte)
      nil
    end

    signature %i[value value], :value, inline: true
    def self.add_text(writing, text)
      Texts.append(writing._json_output, Risc.address(text._bytes), Risc.untag(text._bytesize))
    end

    signature %i[value value value], :value, inline: false
    def self.add(writing, object, depth)
      return add_small(writing, object) if Risc.small?(object)
      return add_text(writing, object.nil? ? "null" : "false") unless object
      return add_text(writing, "true") if Risc.same?(object, true)

      klass = Objects.lookup_class(object)
      return add_string(writing, object) if Risc.same?(klass, String)
      return add_hash(writing, object, depth) if Risc.same?(klass, Hash)
      return add_array(writing, object, depth) if Risc.same?(klass, Array)

      add_text(writing, text_of_other(writing, object, depth))
    end

    signature %i[value value value], :value, inline: true
    def self.text_of_other(writing, object, depth)
      return Digits.decimal(object) if Integer === object
      return Decimal.float_text(object) if Float === object && plain_float?(Risc.abs(Risc.unbox(object)))

      Convert.to_str(writing._json_state.__send__(:text_of_other, object, depth))
    end

    # Between these sizes, the json library writes what Float#to_s does.
    signature %i[double], :value, inline: true
    def self.plain_float?(size) = size < 1e15 && (size >= 1e-4 || size == 0.0)

    signature %i[value value], :value, inline: true
    def self.add_small(writing, number)
      length = Texts.decimal_length(number)
      start = Texts.lengthen(writing._json_output, length)
      rest = Risc.untag(number)
      Risc.poke_u8(start, 0, rest < 0 ? Risc.word(Digits::MINUS) : Risc.word(Digits::ZERO))
      rest = -rest if rest < 0
      while rest != 0
        tenth = Risc.divide_unsigned(rest, 10)
        Risc.poke_u8(start + (length -= 1), 0, rest - (tenth * 10) + Digits::ZERO)
        rest = tenth
      end
    end

    # Gives the depth inside.
    signature %i[value value word], :value, inline: true
    def self.open_bracket(writing, depth, bracket)
      writing._json_state.__send__(:refuse_depth, depth + 1) unless Risc.small_less?(depth, writing._deepest)
      add_byte(writing, bracket)
      Risc.tag(Risc.untag(depth) + 1)
    end

    signature %i[value value value], :value, inline: false
    def self.break_line(writing, kind, depth)
      add_text(writing, writing._json_layout._at(kind))
      indent = writing._json_layout._at(INDENT)
      left = Risc.untag(depth)
      add_text(writing, indent) while (left -= 1) >= 0
    end

    signature %i[value value value], :value, inline: true
    def self.break_last_line(writing, kind, depth)
      break_line(writing, kind, depth) if writing._json_layout && writing._json_layout._at(kind)._bytesize > 0
    end

    signature %i[value value value], :value, inline: false
    def self.add_array(writing, array, depth)
      inner = open_bracket(writing, depth, 91)
      index = Risc.word(0)
      while index < Risc.untag(array._size)
        add_byte(writing, 44) if index != 0
        break_line(writing, ARRAY_LINE, inner) if writing._json_layout
        add(writing, array._at(Risc.tag(index)), inner)
        index += 1
      end
      break_last_line(writing, ARRAY_LINE, depth) if index != 0
      add_byte(writing, 93)
    end

    signature %i[value value value], :value, inline: false
    def self.add_hash(writing, hash, depth)
      inner = open_bracket(writing, depth, 123)
      any = false
      hash._each_pair do |key, value|
        add_byte(writing, 44) if any
        any = true
        break_line(writing, OBJECT_LINE, inner) if writing._json_layout
        add_string(writing, key_text(key))
        writing._json_layout ? add_text(writing, writing._json_layout._at(COLON)) : add_byte(writing, 58)
        add(writing, value, inner)
      end
      break_last_line(writing, OBJECT_LINE, depth) if any
      add_byte(writing, 125)
    end

    signature %i[value], :value, inline: true
    def self.key_text(key)
      return key._string if Symbol === key

      String === key && key._plain? ? key : Convert.to_str(key.to_s)
    end

    signature %i[value value], :value, inline: false
    def self.add_string(writing, string)
      string = writing._json_state.__send__(:as_utf8, string) unless string._ascii? || string._valid_utf8?
      length = Risc.untag(string._bytesize)
      return add_escaped(writing, string) if writing._guards_text || JsonReader.plain_stop(string, 0) != length

      start = Texts.lengthen(writing._json_output, length + 2)
      Risc.poke_u8(start, 0, JsonReader::QUOTE)
      Risc.poke_u8(start + length, 1, JsonReader::QUOTE)
      ByteRuns.copy(start + 1, Risc.address(string._bytes), length)
    end

    signature %i[value value], :value, inline: false
    def self.add_escaped(writing, string)
      add_byte(writing, JsonReader::QUOTE)
      at = Risc.word(0)
      while at < Risc.untag(string._bytesize)
        stop = writing._guards_text ? guarded_stop(string, at) : JsonReader.plain_stop(string, at)
        Texts.append(writing._json_output, Risc.address(string._bytes) + at, stop - at)
        break if stop == Risc.untag(string._bytesize)

        at = stop + add_special(writing, string, stop)
      end
      add_byte(writing, JsonReader::QUOTE)
    end

    # As `JsonReader.plain_stop`, but also at a slash and at all that is not ASCII.
    signature %i[value word], :word, inline: false
    def self.guarded_stop(string, at)
      while at < Risc.untag(string._bytesize)
        byte = Risc.load_u8(string._bytes, at)
        break if byte < 32 || byte > 127 || byte == 47 || byte == JsonReader::QUOTE || byte == JsonReader::BACKSLASH

        at += 1
      end
      at
    end

    # Gives the width of the character.
    signature %i[value value word], :word, inline: true
    def self.add_special(writing, string, at)
      byte = Risc.load_u8(string._bytes, at)
      letter = byte == JsonReader::QUOTE || byte == JsonReader::BACKSLASH ? byte : letter_for(byte)
      if letter == 0
        add_text(writing, writing._json_state.__send__(:spelling_of, string._code_at(Risc.tag(at))))
        return Risc.untag(string._width(Risc.tag(at)))
      end
      Risc.poke_u16(Texts.lengthen(writing._json_output, 2), 0, (letter << 8) | JsonReader::BACKSLASH)
      Risc.word(1)
    end

    # Zero if it has no short escape.
    signature %i[word], :word, inline: true
    def self.letter_for(byte)
      Risc.below?(byte - 8, Risc.word(6)) ? Risc.load_u8("btn\0fr"._bytes, byte - 8) : Risc.word(0)
    end
  end
end
