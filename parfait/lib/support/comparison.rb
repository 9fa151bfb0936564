# frozen_string_literal: true

module Parfait
  # How collections compare their elements.
  module Comparison
    # `==`, where an object always equals itself.
    def self.equal?(left, right)
      return true if Risc.same?(left, right)
      return false if Risc.small?(left) && Risc.small?(right)

      left == right ? true : false
    end

    # `eql?`, likewise. Immediates and Symbols are only like themselves.
    def self.eql?(left, right)
      return true if Risc.same?(left, right)
      return false if !Risc.object?(left) || Symbol === left

      left.eql?(right) ? true : false
    end

    # -1, 0 or 1. Raises if the two cannot be compared.
    def self.order(left, right)
      if Risc.small?(left) && Risc.small?(right)
        return -1 if Risc.small_less?(left, right)

        return Risc.same?(left, right) ? 0 : 1
      end
      Convert.to_order(left <=> right, left, right)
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
