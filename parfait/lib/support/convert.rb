# frozen_string_literal: true

module Parfait
  # Ruby's implicit conversions. `to_…` converts or raises; `try_…` gives nil for what does not convert.
  module Convert
    LONG_MAX = 0x7fff_ffff_ffff_ffff
    LONG_MIN = -0x8000_0000_0000_0000

    def self.to_int(value)
      return value if Risc.small?(value)

      Risc.out_of_line
      Integer === value ? value : demand(value, :to_int, Integer) { value.to_int }
    end

    # An Integer of 64 bits, which is what CRuby takes for an index or a count.
    def self.to_long(value)
      return value if Risc.small?(value)

      Risc.out_of_line
      raise TypeError, "no implicit conversion from nil to integer" if value.nil?
      return float_to_long(value) if Float === value

      number = to_int(value)
      return number if Risc.small?(number) || (number >= LONG_MIN && number <= LONG_MAX)

      raise RangeError, "bignum too big to convert into 'long'"
    end

    # An Integer of 32 bits, which is what CRuby takes for a base, a precision or a descriptor.
    def self.to_int32(value)
      return value if Risc.small?(value) && (Risc::WORD_BITS == 32 || value.bit_length < 32)

      Risc.out_of_line
      number = to_long(value)
      return number if number.bit_length < 32

      raise RangeError, "integer #{number} too #{number < 0 ? "small" : "big"} to convert to 'int'"
    end

    # The same, or the nearest small Integer to it.
    def self.to_index(value) = to_position(to_int32(value))

    # A small Integer, for a position or a limit. One that lies beyond every object becomes the nearest small one,
    # so this is not for a number that a message shows or that is counted with.
    def self.to_position(value)
      return value if Risc.small?(value)

      Risc.out_of_line
      number = to_long(value)
      return number if Risc.small?(number)

      number < 0 ? Risc::SMALL_MIN : Risc::SMALL_MAX
    end

    def self.float_to_long(float)
      return float.to_i if float < 9_223_372_036_854_775_808.0 && float >= -9_223_372_036_854_775_808.0

      raise RangeError, "float #{Kernel.format("%.10g", float)} out of range of integer"
    end

    # Converts Numerics only, as the functions of Math do.
    def self.to_float(value)
      return value if Risc.float?(value)
      return Risc.box(Risc.to_double(Risc.untag(value))) if Risc.small?(value)

      Risc.out_of_line
      return value if Float === value
      return value.to_f if Integer === value
      return value._rough_float if Rational === value

      result = Numeric === value ? attempt(value, :to_f) { value.__send__(:to_f) } : Risc.unset
      raise TypeError, "can't convert #{describe(value)} into Float" if Risc.unset?(result)

      Float === result ? result : mismatch(value, :to_f, Float, result)
    end

    def self.to_str(value) = String === value ? value : demand_str(value)
    def self.to_ary(value) = Array === value ? value : demand_ary(value)
    def self.to_hash(value) = Hash === value ? value : demand_hash(value)

    def self.demand_str(value) = demand(value, :to_str, String) { value.to_str }
    def self.demand_ary(value) = demand(value, :to_ary, Array) { value.to_ary }
    def self.demand_hash(value) = demand(value, :to_hash, Hash) { value.to_hash }

    def self.try_str(value) = String === value ? value : request(value, :to_str, String) { value.to_str }
    def self.try_hash(value) = Hash === value ? value : request(value, :to_hash, Hash) { value.to_hash }
    def self.try_ary(value) = Array === value ? value : request_ary(value)
    def self.try_to_a(value) = Array === value ? value : request(value, :to_a, Array) { value.__send__(:to_a) }
    def self.request_ary(value) = request(value, :to_ary, Array) { value.to_ary }

    # Unlike the others, this forgives a result of the wrong class.
    def self.try_int(value)
      return value if Integer === value

      result = attempt(value, :to_int) { value.to_int }
      !Risc.unset?(result) && Integer === result ? result : nil
    end

    def self.to_name(value)
      return value if Symbol === value

      Risc.out_of_line
      string = try_str(value)
      raise TypeError, "#{value.inspect} is not a symbol nor a string" unless string

      Symbols.intern(string)
    end

    # What `left <=> right` gave, as -1, 0 or 1.
    def self.to_order(result, left, right)
      if Risc.small?(result)
        return -1 if Risc.small_less?(result, 0)

        return Risc.same?(result, 0) ? 0 : 1
      end
      Risc.out_of_line
      Errors.comparison(left, right) if result.nil?
      return 1 if result.__send__(:>, 0)

      result.__send__(:<, 0) ? -1 : 0
    end

    # How messages name the sort of a value.
    def self.describe(value)
      return "nil" if value.nil?
      return "true" if Risc.same?(value, true)
      return "false" if Risc.same?(value, false)

      Objects.class_of(value).to_s
    end

    # The block sends `name` to `value`. Its result must be a `klass`.
    def self.demand(value, name, klass, &)
      Risc.cold
      result = attempt(value, name, &)
      raise TypeError, "no implicit conversion of #{describe(value)} into #{klass}" if Risc.unset?(result)

      klass === result ? result : mismatch(value, name, klass, result)
    end

    # The same, but nil if `value` has no such method or answers nil.
    def self.request(value, name, klass, &)
      result = attempt(value, name, &)
      return nil if Risc.unset?(result) || result.nil?

      klass === result ? result : mismatch(value, name, klass, result)
    end

    def self.mismatch(value, name, klass, result)
      source = Objects.class_of(value)
      raise TypeError, "can't convert #{source} to #{klass} (#{source}##{name} gives #{Objects.class_of(result)})"
    end

    # Runs the block, which sends `name` to `value`, if `value` may understand that. The result is unset if not.
    def self.attempt(value, name, &)
      return Risc.unset if Dispatch.lacks?(value, name)
      return Risc.unset if overrides?(value, :respond_to?) && !claims?(value, name)
      return yield if Objects.responds?(value, name) || RefinedReceiver === value

      asked = !Objects.stock?(value, :respond_to_missing?) && Objects.responds?(value, :respond_to_missing?)
      return Risc.unset if asked && !value.respond_to_missing?(name, true)
      return Risc.unset if Objects.stock?(value, :method_missing)

      asked ? yield : attempt_missing(name, &)
    end

    def self.attempt_missing(name)
      yield
    rescue NoMethodError => e
      raise unless e.name.nil? || Risc.same?(e.name, name)

      Risc.unset
    end

    def self.overrides?(value, name) = !Objects.stock?(value, name) && Objects.responds?(value, name)

    # A program's `respond_to?` may lack the second parameter.
    def self.claims?(value, name)
      value.respond_to?(name, true)
    rescue ArgumentError => e
      raise unless e.message == "wrong number of arguments (given 2, expected 1)"

      value.respond_to?(name)
    end

    # Whether `value` says that it has the public method `name`. A BasicObject cannot be asked.
    def self.responds?(value, name)
      return false if Dispatch.lacks?(value, name)
      return value.respond_to?(name) if Objects.responds?(value, :respond_to?)

      Objects.responds?(value, name) || RefinedReceiver === value
    end
  end
end
