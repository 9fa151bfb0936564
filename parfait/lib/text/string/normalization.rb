# frozen_string_literal: true

class String
  def unicode_normalize(form = :nfc)
    unless Codec.unicode?(@encoding) || @encoding == Codec::US_ASCII
      raise Encoding::CompatibilityError, "Unicode Normalization not appropriate for #{Codec.name_of(@encoding)}"
    end
    return _unfrozen_copy if @encoding == Codec::US_ASCII
    raise ArgumentError, "Invalid normalization form #{form}." unless %i[nfc nfd nfkc nfkd].include?(form)
    return _unfrozen_copy if _ascii?

    codes = []
    _each_code { |code| Normalization.decompose(codes, code, form == :nfkc || form == :nfkd) }
    codes = Normalization.compose(codes) if form == :nfc || form == :nfkc
    out = String._buffer(@bytesize, @encoding)
    codes.each { |code| Codec.append(out, code) }
    out
  end

  def unicode_normalize!(form = :nfc) = _take_text(unicode_normalize(form))
  def unicode_normalized?(form = :nfc) = _same_bytes?(unicode_normalize(form))
end

module Parfait
  # The algorithms of Unicode Standard Annex 15.
  module Normalization
    LAST_PART = 1 << 28
    COMPATIBILITY = 1 << 29
    # A Hangul syllable is computed from a leading consonant, a vowel and perhaps a trailing consonant.
    SYLLABLES = 0xac00
    LEADS = 0x1100
    VOWELS = 0x1161
    TRAILS = 0x11a7
    LEAD_COUNT = 19
    VOWEL_COUNT = 21
    TRAIL_COUNT = 28

    def self.syllable?(code) = code >= SYLLABLES && code < SYLLABLES + (LEAD_COUNT * VOWEL_COUNT * TRAIL_COUNT)

    def self.combining_class(code)
      table = Risc.table(:combining_classes)
      Unicode.entry(table, (Unicode.rank(table, 0, 2, Risc.capacity(table) >> 3, code) * 2) - 1)
    end

    def self.decompose(codes, code, compatibility)
      return decompose_syllable(codes, code - SYLLABLES) if syllable?(code)

      table = Risc.table(:decompositions)
      record = Unicode.rank(table, 1, 2, Unicode.entry(table, 0), code) * 2
      index = record > 0 && Unicode.entry(table, record - 1) == code ? Unicode.entry(table, record) : nil
      return push_in_order(codes, code) unless index && (compatibility || Unicode.entry(table, index) < COMPATIBILITY)

      part = 0
      while part & LAST_PART == 0
        part = Unicode.entry(table, index)
        decompose(codes, part & (LAST_PART - 1), compatibility)
        index += 1
      end
    end

    def self.decompose_syllable(codes, index)
      codes << (LEADS + (index / (VOWEL_COUNT * TRAIL_COUNT))) << (VOWELS + (index / TRAIL_COUNT % VOWEL_COUNT))
      codes << (TRAILS + (index % TRAIL_COUNT)) unless index % TRAIL_COUNT == 0
    end

    def self.push_in_order(codes, code)
      rank = combining_class(code)
      place = codes.size
      place -= 1 while rank > 0 && place > 0 && combining_class(codes._at(place - 1)) > rank
      codes.insert(place, code)
    end

    def self.compose(codes)
      result = []
      starter = nil
      last_rank = -1
      codes.each do |code|
        rank = combining_class(code)
        composed = starter && last_rank < rank && pair(result._at(starter), code)
        next result[starter] = composed if composed

        starter = result.size if rank == 0
        last_rank = rank == 0 ? -1 : rank
        result << code
      end
      result
    end

    def self.pair(first, second)
      if first >= LEADS && first < LEADS + LEAD_COUNT && second >= VOWELS && second < VOWELS + VOWEL_COUNT
        return SYLLABLES + ((((first - LEADS) * VOWEL_COUNT) + second - VOWELS) * TRAIL_COUNT)
      end
      if syllable?(first) && (first - SYLLABLES) % TRAIL_COUNT == 0 && second > TRAILS && second < TRAILS + TRAIL_COUNT
        return first + second - TRAILS
      end

      table = Risc.table(:compositions)
      index = (Unicode.rank(table, 0, 3, Risc.capacity(table) / 12, first) - 1) * 3
      while index >= 0 && Unicode.entry(table, index) == first
        return Unicode.entry(table, index + 2) if Unicode.entry(table, index + 1) == second

        index -= 3
      end
      nil
    end
  end
end
