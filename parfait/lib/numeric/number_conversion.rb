# frozen_string_literal: true

module Parfait
  # The explicit conversions, `Integer()` and `Float()`.
  module NumberConversion
    # Runs the block, and gives nil for its error if the `exception:` option is false.
    def self.guarded(exception)
      return yield if Risc.same?(exception, true)

      Risc.cold
      unless Risc.same?(exception, false)
        raise ArgumentError, "expected true or false as exception: #{exception.inspect}"
      end

      begin
        yield
      rescue StandardError
        nil
      end
    end

    def self.to_integer(value, base)
      base = base.nil? ? 0 : Convert.to_int32(Convert.try_int(base) || 0)
      return parse_integer(value, base) if String === value

      if base != 0
        text = Convert.try_str(value)
        raise ArgumentError, "base specified for non string value" unless text

        return parse_integer(text, base)
      end
      return value.to_i if Integer === value || Float === value

      refuse(value, Integer) if value.nil?
      number = guarded(false) { Convert.try_int(value) }
      return number if number

      text = Convert.try_str(value)
      text ? parse_integer(text, 0) : explicitly(value, :to_i, Integer) { value.__send__(:to_i) }
    end

    def self.to_float(value)
      return value.to_f if Float === value || Integer === value
      return parse_float(value) if String === value
      return value._rough_float if Rational === value

      refuse(value, Float) unless Risc.object?(value)
      text = Numeric === value ? nil : Convert.try_str(value)
      text ? parse_float(text) : explicitly(value, :to_f, Float) { value.__send__(:to_f) }
    end

    # The block sends `name` to `value`. Its result must be a `klass`.
    def self.explicitly(value, name, klass, &)
      result = Convert.attempt(value, name, &)
      refuse(value, klass) if Risc.unset?(result)
      klass === result ? result : Convert.mismatch(value, name, klass, result)
    end

    def self.refuse(value, klass) = raise(TypeError, "can't convert #{Convert.describe(value)} into #{klass}")

    def self.parse_integer(text, base)
      check_encoding(text)
      number = Decimal.parse_integer(text, base, true)
      return number if number

      raise ArgumentError, "invalid value for Integer(): #{text.inspect}"
    end

    def self.parse_float(text)
      check_encoding(text)
      float = Decimal.parse_float(text, true)
      return float if float
      raise ArgumentError, "string for Float contains null byte" if text._find_byte(0, 0)

      raise ArgumentError, "invalid value for Float(): #{text.inspect}"
    end

    def self.check_encoding(text)
      return if Codec.ascii_compatible?(text._encoding)

      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{Codec.name_of(text._encoding)}"
    end
  end
end

module Kernel
  module_function

  def Integer(value, base = nil, exception: true)
    return value if Risc.small?(value) && base.nil? && Risc.same?(exception, true)

    Risc.out_of_line
    NumberConversion.guarded(exception) { NumberConversion.to_integer(value, base) }
  end

  def Float(value, exception: true) = NumberConversion.guarded(exception) { NumberConversion.to_float(value) }
end
