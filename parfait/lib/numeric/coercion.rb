# frozen_string_literal: true

module Parfait
  # The `coerce` protocol, by which a number works with one of a class that it does not know.
  module Coercion
    # Each of these yields the two coerced operands to a block that sends the operator.
    def self.arithmetic(number, other)
      pair = operands(number, other)
      yield pair._at(0), pair._at(1)
    end

    def self.order(number, other)
      pair = try_operands(number, other)
      pair && yield(pair._at(0), pair._at(1))
    end

    def self.relation(number, other)
      pair = try_operands(number, other)
      result = pair && yield(pair._at(0), pair._at(1))
      result.nil? ? Errors.comparison(number, other) : result
    end

    def self.bitwise(number, other, operator)
      pair = operands(number, other)
      refuse(number, other) unless responds?(pair._at(0), operator)
      yield pair._at(0), pair._at(1)
    end

    def self.operands(number, other)
      pair = Convert.attempt(other, :coerce) { other.coerce(number) }
      Risc.unset?(pair) ? refuse(number, other) : check_pair(pair)
    end

    def self.try_operands(number, other)
      pair = Convert.attempt(other, :coerce) { other.coerce(number) }
      Risc.unset?(pair) || pair.nil? ? nil : check_pair(pair)
    end

    def self.responds?(object, name) = !Risc.unset?(Convert.attempt(object, name) { true })

    # The sign of any number, as its own `<` and `>` tell it.
    def self.negative?(number)
      return number < 0 if Integer === number || Float === number

      responds?(number, :<) ? number.__send__(:<, 0) : Errors.comparison(number, 0)
    end

    def self.positive?(number)
      return number > 0 if Integer === number || Float === number

      responds?(number, :>) ? number.__send__(:>, 0) : Errors.comparison(number, 0)
    end

    def self.check_pair(pair)
      raise TypeError, "coerce must return [x, y]" unless Array === pair && pair.size == 2

      pair
    end

    def self.refuse(number, other)
      shown = !Risc.object?(other) || Symbol === other || Float === other ? other.inspect : Objects.class_of(other)
      raise TypeError, "#{shown} can't be coerced into #{Objects.class_of(number)}"
    end
  end
end
