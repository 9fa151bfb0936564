# frozen_string_literal: true

module Parfait
  # One list of characters, as the first and last code of each of its ranges.
  class CharList
    slots :bounds, :negated

    def self.negated?(text) = text._ascii_at(0) == 94 && text._bytesize > text._width(0)

    # Yields the first and last code of each range, after any sign of negation.
    def self.each_range(text, negated)
      at = negated ? text._width(0) : 0
      while at < text._bytesize
        at += text._width(at) if text._ascii_at(at) == 92 && at + text._width(at) < text._bytesize
        first = last = text._code_at(at)
        at += text._width(at)
        if text._ascii_at(at) == 45 && at + text._width(at) < text._bytesize
          last = text._code_at(at += text._width(at))
          at += text._width(at)
        end
        refuse(first, last) if first > last
        yield first, last
      end
    end

    def self.refuse(first, last)
      raise ArgumentError, "invalid range#{" \"#{first.chr}-#{last.chr}\"" if first < 0x80} in string transliteration"
    end

    def initialize(text, may_negate)
      @negated = may_negate && CharList.negated?(text)
      @bounds = []
      CharList.each_range(text, @negated) { |first, last| @bounds << first << last }
    end

    def include?(code) = position(code).nil? == @negated
    def last = @bounds._at(@bounds._size - 1)

    # Where the code last stands in the list written out in full, or nil.
    def position(code)
      found = nil
      passed = index = 0
      while index < @bounds._size
        first = @bounds._at(index)
        last = @bounds._at(index + 1)
        found = passed + code - first if code >= first && code <= last
        passed += last - first + 1
        index += 2
      end
      found
    end

    # The last code stands for all positions past the end.
    def at(position)
      index = 0
      while index < @bounds._size
        code = @bounds._at(index) + position
        return code if code <= @bounds._at(index + 1)

        position = code - @bounds._at(index + 1) - 1
        index += 2
      end
      last
    end
  end

  # Lists of ASCII characters as tables of 256 bytes. The latest few are kept, since loops ask for the same again.
  module ByteTables
    KEPT = 8

    # One for each byte in the list.
    def self.selection(list) = recall(list, nil) || remember(list, nil, build_selection(list, 256))

    # The bits to flip in each byte.
    def self.translation(from, to) = recall(from, to) || remember(from, to, build_translation(from, to))

    def self.recall(list, other)
      index = 0
      while @kept && index < KEPT * 3 && (known = @kept._item(index))
        known_other = @kept._item(index + 1)
        same_other = other && known_other ? Texts.alike?(known_other, other) : Risc.same?(other, known_other)
        return @kept._item(index + 2) if same_other && Texts.alike?(known, list)

        index += 3
      end
      nil
    end

    def self.remember(list, other, table)
      @kept ||= Storage.make(KEPT * 3)
      @latest = @latest ? (@latest + 3) % (KEPT * 3) : 0
      @kept._set_item(@latest, list._unfrozen_copy)
      @kept._set_item(@latest + 1, other&._unfrozen_copy)
      @kept._set_item(@latest + 2, table)
      table
    end

    def self.build_selection(list, size)
      negated = CharList.negated?(list)
      table = String._buffer(size, Codec::BINARY)._append_bytes(negated ? 1 : 0, size)
      CharList.each_range(list, negated) do |first, last|
        first.upto(last < size ? last : size - 1) { |code| table._put_byte(code, negated ? 0 : 1) }
      end
      table._bytes
    end

    def self.build_translation(from, to)
      results = String._buffer(128, Codec::BINARY)
      CharList.each_range(to, false) { |first, last| first.upto(last) { |code| results._append_byte(code) } }
      final = results._byte(results._bytesize - 1)
      negated = CharList.negated?(from)
      table = Bytes.make(256)
      256.times { |code| Risc.store_u8(table, code, Risc.untag(code ^ final)) } if negated
      position = -1
      CharList.each_range(from, negated) do |first, last|
        first.upto(last) do |code|
          result = (position += 1) < results._bytesize ? results._byte(position) : final
          Risc.store_u8(table, code, Risc.untag(negated ? 0 : code ^ result))
        end
      end
      table
    end
  end

  # The characters that are in every one of several lists.
  class CharSelection
    UNKNOWN = 0
    CHOSEN = 1
    LEFT_OUT = 2

    slots :char_lists, :answers

    def initialize(string, selectors)
      @char_lists = selectors.map do |selector|
        selector = Convert.to_str(selector)
        string._encoding_with(selector)
        CharList.new(selector, true)
      end
      @answers = Bytes.make(128)
    end

    def _chosen?(code)
      return in_all?(code) if code >= 128

      learn(code) if Risc.load_u8(@answers, code) == UNKNOWN
      Risc.load_u8(@answers, code) == CHOSEN
    end

    def learn(code) = Risc.store_u8(@answers, code, Risc.untag(in_all?(code) ? CHOSEN : LEFT_OUT))

    def in_all?(code)
      @char_lists.each { |list| return false unless list.include?(code) }
      true
    end
  end

  # What `tr` makes of each character.
  class Translation
    UNKNOWN = 0
    KEPT = 0xff

    # ascii_results holds one more than each ASCII result that has been worked out.
    slots :from_list, :to_list, :ascii_results

    def initialize(from, to)
      @from_list = CharList.new(from, true)
      @to_list = CharList.new(to, false)
      @ascii_results = Bytes.make(128)
    end

    # The code that replaces another, or nil.
    def _mapped(code)
      known = code < 128 ? Risc.tag(Risc.load_u8(@ascii_results, code)) : UNKNOWN
      return known == KEPT ? nil : known - 1 unless known == UNKNOWN

      position = @from_list.position(code)
      result = @from_list._negated ? (@to_list.last unless position) : position && @to_list.at(position)
      Risc.store_u8(@ascii_results, code, Risc.untag(result ? result + 1 : KEPT)) if code < 128 && (result || 0) < 128
      result
    end
  end
end
