# frozen_string_literal: true

module Parfait
  # How collections compare their elements.
  module Comparison
    # In place of an order that it takes a send to tell.
    UNKNOWN = 2

    # `==`, where an object always equals itself.
    def self.equals?(left, right)
      return true if Risc.same?(left, right)
      return false if Risc.small?(left) && Risc.small?(right)

      left == right ? true : false
    end

    # Immediates and Symbols are `eql?` only to themselves.
    signature %i[value], :value, inline: true
    def self.unique?(value) = !Risc.object?(value) || Symbol === value

    # `eql?`, where an object is always like itself.
    def self.same_key?(left, right)
      return true if Risc.same?(left, right)
      return false if unique?(left)

      left.eql?(right) ? true : false
    end

    # Whether `value` holds no other objects, so that comparing it cannot lead back to its container.
    signature %i[value], :value, inline: true
    def self.leaf?(value)
      unique?(value) || String === value || Float === value || Integer === value
    end

    # `equals?` for the parts of two containers, which may contain themselves.
    def self.equal_parts?(left, right, container, other)
      return equals?(left, right) if leaf?(left) || Risc.same?(left, right)

      Recursion.guard(:==, container, other) { |recursive| recursive || equals?(left, right) }
    end

    def self.same_key_parts?(left, right, container, other)
      return same_key?(left, right) if leaf?(left) || Risc.same?(left, right)

      Recursion.guard(:eql?, container, other) { |recursive| recursive || same_key?(left, right) }
    end

    # -1, 0 or 1. Raises if the two cannot be compared.
    def self.order(left, right)
      if Risc.small?(left) && Risc.small?(right)
        return -1 if Risc.small_less?(left, right)

        return Risc.same?(left, right) ? 0 : 1
      end
      Risc.out_of_line
      plain_order(left, right) || sent_order(left, right)
    end

    def self.sent_order(left, right) = Convert.to_order(left <=> right, left, right)

    # What `<=>` gives for two small Integers, Floats, Strings or Symbols, or for two Arrays that such elements decide.
    # Otherwise nil.
    signature %i[value value], :value, inline: false
    def self.plain_order(left, right)
      order = tuple?(left) && tuple?(right) ? tuple_order(left, right) : leaf_order(left, right)
      order == UNKNOWN ? nil : Risc.tag(order)
    end

    signature %i[value], :value, inline: true
    def self.tuple?(value) = Risc.object?(value) && Stock.exactly?(value, Array) && Stock.order?

    signature %i[value value], :word, inline: true
    def self.tuple_order(left, right)
      index = Risc.word(0)
      while index < Risc.untag(left._size) && index < Risc.untag(right._size)
        order = leaf_order(left._at(Risc.tag(index)), right._at(Risc.tag(index)))
        return order if order != 0

        index += 1
      end
      word_order(Risc.untag(left._size), Risc.untag(right._size))
    end

    signature %i[value value], :word, inline: true
    def self.number_order(left, right)
      return word_order(Risc.bits(left), Risc.bits(right)) if Risc.small?(left) && Risc.small?(right)

      Float === left && Float === right ? float_order(Risc.unbox(left), Risc.unbox(right)) : Risc.word(UNKNOWN)
    end

    signature %i[value value], :word, inline: true
    def self.leaf_order(left, right)
      return number_order(left, right) if !Risc.object?(left) || !Risc.object?(right) || Float === left

      if Symbol === left && Symbol === right
        left = left._string
        right = right._string
      end
      texts = Stock.exactly?(left, String) && Stock.exactly?(right, String) && Stock.order?
      texts ? text_order(left, right) : Risc.word(UNKNOWN)
    end

    signature %i[word word], :word, inline: true
    def self.word_order(left, right)
      return Risc.word(-1) if left < right

      left == right ? Risc.word(0) : Risc.word(1)
    end

    signature %i[double double], :word, inline: true
    def self.float_order(left, right)
      return Risc.word(UNKNOWN) if Floats.nan?(left) || Floats.nan?(right)

      order = word_order(Ranks.of_double(left), Ranks.of_double(right))
      return order if order != 0 || left == right

      left < right ? Risc.word(-1) : Risc.word(1)
    end

    signature %i[value value], :word, inline: true
    def self.text_order(left, right)
      mine = Risc.untag(left._bytesize)
      theirs = Risc.untag(right._bytesize)
      shared = mine < theirs ? mine : theirs
      order = ByteRuns.order_inline(Risc.address(left._bytes), Risc.address(right._bytes), shared)
      order = word_order(mine, theirs) if order == 0
      order != 0 || Risc.same?(left._encoding, right._encoding) ? order : Risc.word(UNKNOWN)
    end

    def self.less?(left, right)
      return Risc.small_less?(left, right) if Risc.small?(left) && Risc.small?(right)

      if Risc.float?(left) && Risc.float?(right)
        return true if Risc.unbox(left) < Risc.unbox(right)
        return false if Risc.unbox(left) >= Risc.unbox(right)
      end
      Risc.out_of_line
      (plain_order(left, right) || sent_order(left, right)) < 0
    end

    def self.greater?(left, right)
      return Risc.small_less?(right, left) if Risc.small?(left) && Risc.small?(right)

      if Risc.float?(left) && Risc.float?(right)
        return true if Risc.unbox(left) > Risc.unbox(right)
        return false if Risc.unbox(left) <= Risc.unbox(right)
      end
      Risc.out_of_line
      (plain_order(left, right) || sent_order(left, right)) > 0
    end
  end
end
