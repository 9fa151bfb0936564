# frozen_string_literal: true

module Parfait
  module Pattern
    # An immutable set of character codes, as the sorted codes at which membership changes.
    class CharSet
      LIMIT = 1 << 24

      slots :edges, :leading_mask

      def self.none = new([])
      def self.all = new([0, LIMIT])
      def self.all_but_newline = @all_but_newline ||= range(10, 10).complement
      def self.range(first, last) = new([first, last + 1])
      def self.of(codes) = codes.inject(none) { |set, code| set.union(range(code, code)) }

      def initialize(edges) = @edges = edges

      def holds?(code) = (@edges.bsearch_index { |edge| edge > code } || @edges._size).odd?
      def beyond_ascii? = @edges._size > 0 && @edges.last > NON_ASCII
      def all_beyond_ascii? = @edges.last == LIMIT && @edges._at(@edges._size - 2) <= NON_ASCII

      def lone_code = @edges._size == 2 && @edges._at(1) == @edges._at(0) + 1 ? @edges._at(0) : nil
      def union(other) = @edges._size == 0 ? other : combine(other, 1)
      def intersection(other) = combine(other, 2)

      def complement
        edges = @edges.first == 0 ? @edges.drop(1) : [0] + @edges
        edges.last == LIMIT ? edges.pop : edges._push(LIMIT)
        CharSet.new(edges)
      end

      def each_range
        index = 0
        while index < @edges._size
          yield @edges._at(index), @edges._at(index + 1)
          index += 2
        end
      end

      def mask
        @leading_mask ||= begin
          bits = beyond_ascii? ? 1 << NON_ASCII : 0
          each_range do |first, stop|
            break if first >= NON_ASCII

            bits |= (1 << (stop < NON_ASCII ? stop : NON_ASCII)) - (1 << first)
          end
          bits
        end
      end

      # The codes that are in at least `needed` of the two sets. An odd index lies inside a range.
      def combine(other, needed)
        theirs = other._edges
        edges = []
        mine_passed = theirs_passed = 0
        while mine_passed < @edges._size || theirs_passed < theirs._size
          next_mine = mine_passed < @edges._size ? @edges._at(mine_passed) : LIMIT + 1
          next_theirs = theirs_passed < theirs._size ? theirs._at(theirs_passed) : LIMIT + 1
          mine_passed += 1 if next_mine <= next_theirs
          theirs_passed += 1 if next_theirs <= next_mine
          inside = (mine_passed & 1) + (theirs_passed & 1) >= needed
          edges._push(next_mine < next_theirs ? next_mine : next_theirs) unless Risc.same?(inside, edges._size & 1 == 1)
        end
        CharSet.new(edges)
      end
    end

    # What classes and cases of letters mean in the encoding of the text to be matched.
    class Alphabet
      # Each class's ranges within ASCII, as their first and last characters.
      POSIX_RANGES = {
        "alnum" => "09AZaz", "alpha" => "AZaz", "ascii" => "\0\x7f", "blank" => "\t\t  ", "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09", "graph" => "!~", "lower" => "az", "print" => " ~", "punct" => "!/:@[`{~", "space" => "\t\r  ",
        "upper" => "AZ", "word" => "09AZ__az", "xdigit" => "09AFaf"
      }.freeze

      # consulted says that some answer has depended on the encoding.
      slots :alphabet_encoding, :consulted

      def initialize(encoding) = @alphabet_encoding = encoding
      def unicode? = (@consulted = true) && Codec.unicode?(@alphabet_encoding)
      def charset? = Unicode.charset?(@alphabet_encoding)

      def self.ascii_class(name)
        ends = POSIX_RANGES[name] or return nil
        (@classes ||= {})[name] ||= CharSet.new(Array.new(ends._bytesize) { |index| ends._byte(index) + (index & 1) })
      end

      # In most encodings of one byte, `\s` has the no-break space.
      def shorthand_class(name)
        set = Alphabet.ascii_class(name)
        byte = name == "space" && charset? && Codec.name_of(@alphabet_encoding) != "IBM866" &&
               Unicode.to_byte(@alphabet_encoding, 0xa0)
        byte ? set.union(CharSet.of([byte])) : set
      end

      def posix_class(name)
        ascii = Alphabet.ascii_class(name)
        return ascii unless ascii && (unicode? || charset?)

        property(name == "punct" ? "xposixpunct" : name)
      end

      # The name is in lower case, without spaces, hyphens or underscores. Nil if there is no such property.
      def property(name)
        edges = Unicode.property(name) or return nil
        set = CharSet.new(edges)
        return set if unicode?
        return set.intersection(CharSet.range(0, 0x7f)) unless charset?

        CharSet.of((0..0xff).select { |byte| (code = Unicode.from_byte(@alphabet_encoding, byte)) && set.holds?(code) })
      end

      # The set, with every letter that differs from one of its own only in case.
      def caseless(set)
        added = []
        each_case_class { |letters| added.concat(letters) if letters.any? { |letter| set.holds?(letter) } }
        set.union(CharSet.of(added.reject { |letter| set.holds?(letter) }))
      end

      # The letter and those that differ from it only in case.
      def cases_of(code)
        return CaseFolding.classes[Unicode.simple_fold(code)] || [code] if unicode?

        each_case_class { |letters| return letters if letters.include?(code) } if code >= 0x80
        Ascii.letter?(code) ? [code & ~32, code | 32] : [code]
      end

      def each_case_class(&)
        return CaseFolding.classes.each_value(&) if unicode?

        65.upto(90) { |upper| yield [upper, upper + 32] }
        return unless charset?

        high = (0x80..0xff).select { |byte| Unicode.from_byte(@alphabet_encoding, byte) }
        high.group_by { |byte| Unicode.simple_fold(Unicode.from_byte(@alphabet_encoding, byte)) }.each_value(&)
      end

      # The node that matches some characters in any case. One letter may match several, as `ß` does `ss`. Where the
      # length must be fixed, only the several match.
      def caseless_text(codes, fixed_length)
        return caseless_letters(codes) unless unicode?

        folded = []
        codes.each { |code| Unicode.map_case(Risc.table(:folded_case), code) { |letter| folded << letter } }
        return caseless_letters(folded) if fixed_length

        steps = []
        until folded.empty?
          count = [3, 2].find { |length| folded.size >= length && CaseFolding.ligatures.key?(folded.first(length)) }
          letters = folded.shift(count || 1)
          spelled = caseless_letters(letters)
          steps << (count ? Alternation.new([spelled, OneOf.new(CharSet.of(CaseFolding.ligatures[letters]))]) : spelled)
        end
        Sequence.new(steps)
      end

      # Nil unless some member folds to several letters.
      def folded_class(set)
        return nil unless unicode? && set.beyond_ascii?

        spellings = CaseFolding.ligatures.select { |_, codes| codes.any? { |code| set.holds?(code) } }.keys
        return nil if spellings.empty?

        spelled = spellings.map { |letters| caseless_letters(letters) }
        node = FoldedClass.new([OneOf.new(set), *spelled])
        node._self_contained = spellings.all? { |letters| letters.all? { |code| set.holds?(code) } }
        node
      end

      def caseless_letters(codes) = Sequence.new(codes.map { |code| caseless_letter(code) })

      def caseless_letter(code)
        letters = cases_of(code)
        letters.size == 1 ? Text.new(letters) : OneOf.new(CharSet.of(letters))
      end
    end

    # Unicode's case folding, turned round.
    module CaseFolding
      # From each folded letter to all that fold to it, itself among them.
      def self.classes
        @classes ||= {}.tap do |classes|
          Unicode.each_mapped(Risc.table(:simply_folded_case)) do |code, _|
            folded = Unicode.simple_fold(code)
            (classes[folded] ||= [folded]) << code
          end
        end
      end

      # From each list of several folded letters to the single letters that fold to it.
      def self.ligatures
        @ligatures ||= {}.tap do |ligatures|
          table = Risc.table(:folded_case)
          Unicode.each_mapped(table) do |code, run|
            next if Unicode.half(table, run + 3, 0) == 0

            letters = []
            Unicode.map_case(table, code) { |letter| letters << letter }
            (ligatures[letters] ||= []) << code
          end
        end
      end
    end
  end
end
