# frozen_string_literal: true

module Parfait
  # What Sol's `Runtime` expressions call. This part builds the values that have a literal form.
  module Runtime
    def self.new_text(capacity) = String._with_capacity(capacity)
    def self.append_text(text, part) = text._append_piece(part)
    def self.text_to_symbol(text) = text.to_sym
    def self.encoding_of(text) = text.encoding

    # The String that `#{value}` stands for.
    def self.to_text(value)
      return value if String === value
      return Digits.decimal(value) if Risc.small?(value) && Objects.stock?(value, :to_s)

      text = value.to_s
      String === text ? text : Descriptions.plain(value)
    end

    def self.encoded_literal(text, encoding, frozen)
      text.force_encoding(encoding)
      frozen ? Objects.freeze(text) : text
    end

    # Above the bits of `Regexp#options` is the code of the letter that fixes the encoding, if any.
    def self.regexp(source, options) = Regexp._literal(source, options, nil)
    def self.foreseen_regexp(source, options, compiled) = Regexp._literal(source, options, compiled)

    def self.rational(numerator, denominator) = Kernel.Rational(numerator, denominator)
    def self.imaginary(number) = Kernel.Complex(0, number)
    def self.range(first, last, exclusive) = Range._make(first, last, exclusive)

    def self.new_hash = Hash._empty
    def self.add_pair(hash, key, value) = hash._store(key, value)

    def self.hash_of_columns(keys, values)
      hash = Hash._with_capacity(keys._size)
      keys._each_indexed { |key, index| hash._store(key, values._at(index)) }
      hash
    end

    # A long Array literal of plain data. `template` is a Storage, and has another for each inner Array.
    signature %i[value value value], :value, inline: false
    def self.copy_table(template, frozen, chilled)
      array = Array._with_capacity(template._item_count)
      template._each_item do |item, _|
        item = copy_table(item, frozen, chilled) if Storage === item
        item = chilled ? item._chilled_copy : item._literal_copy if !frozen && String === item
        array._push_reserved(item)
      end
      array
    end

    # A literal whose keys are a few different Symbols.
    def self.sized_hash(count) = Hash._with_entries(count)

    def self.put_pair(hash, index, key, value)
      hash._put_entry(Risc.tag(Risc.untag(index) * Table::WIDTH), Hashing.identity(key), key, value)
    end

    # `**pairs`
    def self.add_pairs(hash, pairs)
      return if pairs.nil?

      pairs = Convert.to_hash(pairs)
      return hash._become(pairs) if hash._empty? && pairs._codes_hold?

      Keys.store_all(hash, pairs)
    end

    # `[*value]`
    def self.splat(value)
      return value._copy if Array === value

      Risc.out_of_line
      append_splat([], value)
    end

    def self.append_splat(array, value)
      return array._append_all(value) if Array === value

      Risc.out_of_line
      return array if value.nil?

      elements = Convert.try_to_a(value)
      elements ? array._append_all(elements) : array._push(value)
    end

    def self.append(array, value) = array._push(value)
    def self.append_keywords(array, keywords) = keywords._empty? ? array : array._push(keywords)
  end
end
