# frozen_string_literal: true

module Parfait
  module Pattern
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
  end
end
