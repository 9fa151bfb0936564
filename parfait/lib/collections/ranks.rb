# frozen_string_literal: true

module Parfait
  # A list of keys to sort, as a Bytes of records: two words of rank, and the key's index in the Array of keys.
  #
  # A key with a lower rank is surely the lesser, so only keys of one rank need to be compared. Where comparing could
  # run a program's code, or fail, all have the same rank. An Array is ranked by its first element, and if that is a
  # small Integer then by its second too.
  module Ranks
    MINOR = Risc::WORD_BYTES
    INDEX = 2 * Risc::WORD_BYTES
    RECORD = 3 * Risc::WORD_BYTES

    # Room for half as many again follows the `count` records.
    signature %i[value], :value, inline: true
    def self.list(count) = Bytes.unfilled((count + (count >> 1) + 1) * RECORD)

    # Tells whether the keys are numbers or texts, so that no program can see in what order they are compared.
    signature %i[value value], :value, inline: false
    def self.fill(list, keys)
      place = Comparison.tuple?(keys._at(0)) ? 0 : nil
      if (ranked = rank_integers(list, 0, keys, place))
        rank_integers(list, MINOR, keys, 1) || rank_others(list, MINOR, keys, 1) if place
      else
        ranked = rank_others(list, 0, keys, place)
      end
      keys._each_indexed { |_, index| Risc.poke_word(at(list, Risc.untag(index)), INDEX, Risc.untag(index)) }
      ranked && !place
    end

    signature %i[value word], :word, inline: true
    def self.at(list, index) = Risc.address(list) + (index * RECORD)

    signature %i[word word], :value, inline: true
    def self.move(to, from)
      Risc.poke_word(to, 0, Risc.peek_word(from))
      Risc.poke_word(to, MINOR, Risc.peek_word(from, MINOR))
      Risc.poke_word(to, INDEX, Risc.peek_word(from, INDEX))
    end

    # -1, 0 or 1 for the records at two addresses. `keys` is nil if those of one rank are equal.
    signature %i[value word word], :word, inline: true
    def self.order(keys, left, right)
      return Risc.word(-1) if Risc.peek_word(left) < Risc.peek_word(right)
      return Risc.word(1) if Risc.peek_word(left) > Risc.peek_word(right)
      return Risc.word(-1) if Risc.peek_word(left, MINOR) < Risc.peek_word(right, MINOR)
      return Risc.word(1) if Risc.peek_word(left, MINOR) > Risc.peek_word(right, MINOR)
      return Risc.word(0) if keys.nil?

      Risc.cold
      mine = Risc.peek_value(Array._address(keys, Risc.tag(Risc.peek_word(left, INDEX))))
      theirs = Risc.peek_value(Array._address(keys, Risc.tag(Risc.peek_word(right, INDEX))))
      Risc.untag(Comparison.plain_order(mine, theirs) || Comparison.sent_order(mine, theirs))
    end

    # The `rank` methods write two words at `offset` in each record, for the keys or for their elements at `place`.
    # They give false if those are not all of their sort.
    def self.rank_integers(list, offset, keys, place)
      keys._each_indexed do |key, index|
        return false unless Risc.small?(number = part(key, place))

        put(list, index, offset, Risc.bits(number), 0)
      end
      true
    end

    def self.rank_others(list, offset, keys, place)
      return true if rank_numbers(list, offset, keys, place) || rank_texts(list, offset, keys, place)

      keys._each_indexed { |_, index| put(list, index, offset, 0, 0) }
      false
    end

    def self.rank_numbers(list, offset, keys, place)
      return false unless Stock.order?

      keys._each_indexed do |key, index|
        number = part(key, place)
        return false unless Float === number || Integer === number

        double = Float === number ? Risc.unbox(number) : Integers.to_double(number)
        return false if Floats.nan?(double)

        minor = Risc.shift_right(Risc.low_half(double), 1)
        put(list, index, offset, of_double(double), Floats.signed?(double) ? -minor : minor)
      end
      true
    end

    # The bytes with which all begin do not count.
    def self.rank_texts(list, offset, keys, place)
      symbols = Symbol === part(keys._at(0), place)
      first = text_of(part(keys._at(0), place), symbols)
      return false unless first && Stock.order?

      shared = first._bytesize
      keys._each_own do |key|
        return false unless (text = text_of(part(key, place), symbols))

        shared = Risc.tag(common_start(first, text, Risc.untag(shared))) unless Risc.same?(shared, 0)
      end
      keys._each_indexed do |key, index|
        text = symbols ? part(key, place)._string : part(key, place)
        put(list, index, offset, of_text(text, Risc.untag(shared)), of_text(text, Risc.untag(shared) + 4))
      end
      true
    end

    signature %i[value value], :value, inline: true
    def self.part(key, place) = place.nil? ? key : Comparison.tuple?(key) && key._element(place)

    signature %i[value value value word word], :value, inline: true
    def self.put(list, index, offset, major, minor)
      to = at(list, Risc.untag(index)) + Risc.untag(offset)
      Risc.poke_word(to, 0, major)
      Risc.poke_word(to, MINOR, minor)
    end

    signature %i[double], :word, inline: true
    def self.of_double(double) = Floats.signed?(double) ? -Floats.top(double) : Floats.top(double)

    signature %i[value value], :value, inline: true
    def self.text_of(key, symbols)
      return Symbol === key && key._string if symbols

      key if Risc.object?(key) && Stock.exactly?(key, String)
    end

    signature %i[value value word], :word, inline: true
    def self.common_start(first, text, most)
      most = Risc.untag(text._bytesize) if most > Risc.untag(text._bytesize)
      count = Risc.word(0)
      count += 1 while count < most && Risc.load_u8(first._bytes, count) == Risc.load_u8(text._bytes, count)
      count
    end

    # Four bytes from an offset on, with zeros after the end, as a word whose signed order is theirs.
    signature %i[value word], :word, inline: true
    def self.of_text(text, at)
      left = Risc.untag(text._bytesize) - at
      from = Risc.address(text._bytes) + at
      rank = Risc.word(0)
      rank = Risc.peek_u8(from) << 24 if left > 0
      rank |= Risc.peek_u8(from, 1) << 16 if left > 1
      rank |= Risc.peek_u8(from, 2) << 8 if left > 2
      rank |= Risc.peek_u8(from, 3) if left > 3
      rank - 0x8000_0000
    end
  end
end
