# frozen_string_literal: true

module Parfait
  # A list of keys to sort, as a Bytes of pairs of words: a key's rank, and its index in the Array of keys.
  #
  # A key with a lower rank is surely the lesser, so only keys of one rank need to be compared. Where comparing could
  # run a program's code, or fail, all have the same rank.
  module Ranks
    PAIR = 2 * Risc::WORD_BYTES
    INDEX = Risc::WORD_BYTES

    # Room for half as many again follows the `count` pairs.
    signature %i[value value], :value, inline: false
    def self.pairs(keys, count)
      pairs = Bytes.unfilled((count + (count >> 1) + 1) * PAIR)
      nested = Comparison.tuple?(keys._at(0))
      rank_integers(pairs, keys, nested) || rank_numbers(pairs, keys, nested) || rank_texts(pairs, keys, nested) ||
        rank_all(pairs, keys, false) { 0 }
      pairs
    end

    signature %i[value word], :word, inline: true
    def self.at(pairs, index) = Risc.address(pairs) + (index * PAIR)

    signature %i[word word], :value, inline: true
    def self.move(to, from)
      Risc.poke_word(to, 0, Risc.peek_word(from))
      Risc.poke_word(to, INDEX, Risc.peek_word(from, INDEX))
    end

    # -1, 0 or 1 for the pairs at two addresses. `keys` is nil if those of one rank are equal.
    signature %i[value word word], :word, inline: true
    def self.order(keys, left, right)
      return Risc.word(-1) if Risc.peek_word(left) < Risc.peek_word(right)
      return Risc.word(1) if Risc.peek_word(left) > Risc.peek_word(right)
      return Risc.word(0) if keys.nil?

      Risc.cold
      mine = Risc.peek_value(Array._address(keys, Risc.tag(Risc.peek_word(left, INDEX))))
      theirs = Risc.peek_value(Array._address(keys, Risc.tag(Risc.peek_word(right, INDEX))))
      Risc.untag(Comparison.plain_order(mine, theirs) || Comparison.order(mine, theirs))
    end

    # An Array is ranked by its first element.
    signature %i[value value], :value, inline: true
    def self.lead(key, nested) = nested ? Comparison.tuple?(key) && key._element(0) : key

    # The block gives a small Integer, or nil to give up.
    def self.rank_all(pairs, keys, nested)
      keys._each_indexed do |key, index|
        rank = yield lead(key, nested)
        return false unless rank

        Risc.poke_word(at(pairs, Risc.untag(index)), 0, Risc.untag(rank))
        Risc.poke_word(at(pairs, Risc.untag(index)), INDEX, Risc.untag(index))
      end
      true
    end

    def self.rank_integers(pairs, keys, nested) = rank_all(pairs, keys, nested) { |key| key if Risc.small?(key) }

    def self.rank_numbers(pairs, keys, nested)
      rank_all(pairs, keys, nested) do |key|
        key = Convert.to_float(key) if Integer === key
        Risc.tag(of_double(Risc.unbox(key)) >> 1) if Float === key && !Floats.nan?(Risc.unbox(key))
      end
    end

    signature %i[double], :word, inline: true
    def self.of_double(double) = Floats.signed?(double) ? -Floats.top(double) : Floats.top(double)

    # The bytes with which all begin do not count.
    def self.rank_texts(pairs, keys, nested)
      symbols = Symbol === lead(keys._at(0), nested)
      first = text_of(lead(keys._at(0), nested), symbols)
      return false unless first && Stock.order?

      shared = first._bytesize
      keys._each_own do |key|
        text = text_of(lead(key, nested), symbols)
        return false unless text

        shared = Risc.tag(common_start(first, text, Risc.untag(shared)))
      end
      rank_all(pairs, keys, nested) { |key| Risc.tag(of_text(symbols ? key._string : key, Risc.untag(shared))) }
    end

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

    # The first thirty bits from an offset on.
    signature %i[value word], :word, inline: true
    def self.of_text(text, at)
      rank = Risc.word(0)
      shift = Risc.word(32)
      while at < Risc.untag(text._bytesize) && (shift -= 8) >= 0
        rank |= Risc.load_u8(text._bytes, at) << shift
        at += 1
      end
      Risc.shift_right(rank, 2)
    end
  end
end
