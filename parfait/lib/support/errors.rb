# frozen_string_literal: true

module Parfait
  # The errors that many classes raise in the same words.
  module Errors
    # `object` must not be an immediate.
    def self.check_frozen(object)
      frozen(object) if Risc.frozen?(object)
    end

    def self.frozen(object)
      Risc.cold
      shown = Recursion.guard(:frozen, object) { |recursive| recursive ? " ..." : Inspection.of(object) }
      Exceptions.raise_made(frozen_error(object, shown))
    end

    def self.frozen_error(object, shown)
      error = Risc.instantiate(FrozenError)
      error._error_message = "can't modify frozen #{Objects.class_of(object)}: #{shown}"
      error._frozen_receiver = Details.keep(object)
      error
    end

    # `maximum` is nil if there is none.
    def self.arity(given, minimum, maximum)
      Risc.cold
      expected = if maximum.nil? then "#{minimum}+"
                 elsif minimum == maximum then minimum
                 else "#{minimum}..#{maximum}"
                 end
      raise ArgumentError, "wrong number of arguments (given #{given}, expected #{expected})"
    end

    def self.comparison(left, right)
      Risc.cold
      literal = !Risc.object?(right) || Float === right || Symbol === right ||
                (Integer === right && right.bit_length < 63)
      shown = literal ? right.inspect : Objects.class_of(right)
      raise ArgumentError, "comparison of #{Objects.class_of(left)} with #{shown} failed"
    end

    # `place` is a Location, or nil.
    def self.warning(text, place = Unwind.innermost_call)
      Risc.cold
      Warnings.deliver("#{"#{place._text}: " if place}warning: #{text}\n", nil) unless $VERBOSE.nil?
      nil
    end

    def self.code_in_string(method)
      raise NotImplementedError, "#{method} cannot run a String of code, since an executable holds no compiler"
    end

    def self.no_block
      Risc.cold
      raise LocalJumpError, "no block given (yield)"
    end
  end
end
