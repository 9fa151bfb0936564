# frozen_string_literal: true

module Parfait
  # How collections compare their elements.
  module Comparison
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
      Convert.to_order(plain_order(left, right) || (left <=> right), left, right)
    end

    # What `<=>` gives for two Strings, or for two Arrays that small Integers and Strings decide. Otherwise nil.
    signature %i[value value], :value, inline: false
    def self.plain_order(left, right)
      return nil unless Risc.object?(left) && Risc.object?(right) && Stock.order?
      return string_order(left, right) unless Stock.exactly?(left, Array) && Stock.exactly?(right, Array)

      index = Risc.word(0)
      while index < Risc.untag(left._size) && index < Risc.untag(right._size)
        mine = left._at(Risc.tag(index))
        theirs = right._at(Risc.tag(index))
        if Risc.small?(mine) && Risc.small?(theirs)
          return Risc.small_less?(mine, theirs) ? -1 : 1 unless Risc.same?(mine, theirs)
        else
          order = Risc.object?(mine) && Risc.object?(theirs) ? string_order(mine, theirs) : nil
          return order unless Risc.same?(order, 0)
        end
        index += 1
      end
      left._size <=> right._size
    end

    signature %i[value value], :value, inline: true
    def self.string_order(left, right)
      return nil unless Stock.exactly?(left, String) && Stock.exactly?(right, String)

      order = byte_order(left, right)
      order != 0 || Risc.same?(left._encoding, right._encoding) ? Risc.tag(order) : nil
    end

    signature %i[value value], :word, inline: true
    def self.byte_order(left, right)
      mine = Risc.untag(left._bytesize)
      theirs = Risc.untag(right._bytesize)
      order = ByteRuns.order(Risc.address(left._bytes), Risc.address(right._bytes), mine < theirs ? mine : theirs)
      order != 0 || mine == theirs ? order : ((mine - theirs) >> Limbs::TOP_BIT) | 1
    end

    def self.less?(left, right)
      return Risc.small_less?(left, right) if Risc.small?(left) && Risc.small?(right)

      if Risc.float?(left) && Risc.float?(right)
        return true if Risc.unbox(left) < Risc.unbox(right)
        return false if Risc.unbox(left) >= Risc.unbox(right)
      end
      Risc.out_of_line
      order(left, right) < 0
    end

    def self.greater?(left, right)
      return Risc.small_less?(right, left) if Risc.small?(left) && Risc.small?(right)

      if Risc.float?(left) && Risc.float?(right)
        return true if Risc.unbox(left) > Risc.unbox(right)
        return false if Risc.unbox(left) <= Risc.unbox(right)
      end
      Risc.out_of_line
      order(left, right) > 0
    end
  end
end
