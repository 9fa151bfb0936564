# frozen_string_literal: true

# Objects as bytes, in CRuby's format.
module Marshal
  MAJOR_VERSION = 4
  MINOR_VERSION = 8

  def self.load(source, callback = nil, freeze: false)
    Risc.instantiate(MarshalReader)._load_all(source, callback, freeze)
  end

  class << self
    alias restore load
  end

  module_function

  def dump(object, port = Risc.unset, limit = Risc.unset)
    writer = Risc.instantiate(MarshalWriter)
    return writer._dump_all(object, -1) if Risc.unset?(port)
    return writer._dump_all(object, port) if Integer === port && Risc.unset?(limit)
    raise TypeError, "instance of IO needed" unless Convert.responds?(port, :write)

    port.__send__(:binmode) if Convert.responds?(port, :binmode)
    port.write(writer._dump_all(object, Risc.unset?(limit) || limit.nil? ? -1 : Convert.to_index(limit)))
    port
  end
end

module Parfait
  # The core classes that Marshal writes as the fields of a plain object, or in a form of their own.
  module MarshalForms
    # The attributes of what a core class gives for `_dump`, or gets for `_load`, where their names have no "@".
    def self.with_attributes(bytes, attributes)
      @described = bytes
      @attributes = attributes
      bytes
    end

    def self.take_attributes(bytes)
      attributes = Risc.same?(bytes, @described) ? @attributes : {}
      @described = @attributes = nil
      attributes
    end

    # Whether instances hold nothing but instance variables and what `fields` gives.
    def self.plain?(klass)
      return true if klass <= Range || klass <= Exception || klass <= Set

      klass = klass._parent_class until klass._stock_methods
      Risc.same?(klass, Object) || Risc.same?(klass, BasicObject)
    end

    def self.fields(object)
      case object
      when Range then { excl: object.exclude_end?, begin: object._begin, end: object._end }
      when Set then { "@hash": object._table._copy.tap { |table| table._default = false } }
      when Exception then MarshalExceptions.fields(object)
      else {}
      end
    end

    # Leaves in `fields` no name with "@" but those of instance variables.
    def self.restore(object, fields)
      case object
      when Range then object._fill(fields.delete(:begin), fields.delete(:end), fields.delete(:excl) ? true : false)
      when Set then Convert.to_hash(fields.delete(:@hash)).then { |table| object._use(table.transform_values { true }) }
      when Exception then MarshalExceptions.restore(object, fields)
      end
    end

    def self.float_text(float)
      return "nan" if float.nan?
      return float < 0.0 ? "-inf" : "inf" if float.infinite?
      return 1.0 / float < 0.0 ? "-0" : "0" if float == 0.0

      digits, point = Decimal.shortest(float)
      "#{"-" if float < 0.0}#{place_point(digits, point)}"
    end

    def self.place_point(digits, point)
      return "#{place_point(digits, 1)}e#{point - 1}" if point < -3 || point > digits.length
      return "0.#{"0" * -point}#{digits}" if point <= 0

      point == digits.length ? digits : "#{digits[0, point]}.#{digits[point..]}"
    end

    def self.parse_float(text)
      case text
      when "nan" then Float::NAN
      when "inf" then Float::INFINITY
      when "-inf" then -Float::INFINITY
      else text.to_f
      end
    end
  end
end
