# frozen_string_literal: true

# Objects as bytes, in CRuby's format.
module Marshal
  MAJOR_VERSION = 4
  MINOR_VERSION = 8

  def self.load(source, callback = nil, freeze: false) = Risc.instantiate(MarshalReader)._load(source, callback, freeze)

  class << self
    alias restore load
  end

  module_function

  def dump(object, port = Risc.unset, limit = Risc.unset)
    writer = Risc.instantiate(MarshalWriter)
    return writer._dump(object, -1) if Risc.unset?(port)
    return writer._dump(object, port) if Integer === port && Risc.unset?(limit)
    raise TypeError, "instance of IO needed" unless Convert.responds?(port, :write)

    port.__send__(:binmode) if Convert.responds?(port, :binmode)
    port.write(writer._dump(object, Risc.unset?(limit) || limit.nil? ? -1 : Convert.to_index(limit)))
    port
  end
end

module Parfait
  # The core classes that Marshal writes as the fields of a plain object, or in a form of their own.
  module MarshalForms
    # Written in the library, these names would mean hidden methods.
    def self.dump_hook = @dump_hook ||= Symbols.intern("_dump")
    def self.load_hook = Symbols.intern("_load")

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
      when Exception then exception_fields(object)
      else {}
      end
    end

    def self.exception_fields(error)
      fields = { mesg: error._error_message, bt: error.backtrace }
      fields[:cause] = error.cause if error.cause
      fields
    end

    # Takes out of `fields` those that are not instance variables.
    def self.restore(object, fields)
      case object
      when Range then object._fill(fields.delete(:begin), fields.delete(:end), fields.delete(:excl) ? true : false)
      when Set then Convert.to_hash(fields.delete(:@hash)).then { |table| object._use(table.transform_values { true }) }
      when Exception
        object._error_message = fields.delete(:mesg)
        object._error_cause = fields.delete(:cause)
        object.set_backtrace(fields.delete(:bt))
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

    # A Time is two little-endian words of bit fields, in UTC, and the attributes that do not fit them.
    def self.time_bytes(time)
      utc = time.getutc
      raise ArgumentError, "year too big to marshal: #{utc.year} UTC" unless (1900..1900 + 0xffff).cover?(utc.year)

      day = ((utc.year - 1900) << 14) | ((utc.month - 1) << 10) | (utc.day << 5) | utc.hour
      [(1 << 31) | (time.utc? ? 1 << 30 : 0) | day, (utc.min << 26) | (utc.sec << 20) | utc.usec].pack("VV")
    end

    def self.time_attributes(time)
      nano = (time.subsec * 1_000_000_000) % 1000
      attributes = nano == 0 ? {} : { nano_num: nano.numerator, nano_den: nano.denominator }
      attributes[:submicro] = [Kernel.format("%03d0", nano.floor)].pack("H*").delete_suffix("\0") if nano >= 1
      attributes[:offset] = time.utc_offset unless time.utc?
      attributes[:zone] = time.zone
      attributes
    end

    def self.parse_time(klass, bytes, attributes)
      raise TypeError, "marshaled time format differ" if bytes.bytesize < 8

      day, rest = bytes.unpack("VV")
      nano = Rational(attributes.delete(:nano_num) || 0, attributes.delete(:nano_den) || 1)
      time = klass.utc(((day >> 14) & 0xffff) + 1900, ((day >> 10) & 15) + 1, (day >> 5) & 31, day & 31,
                       rest >> 26, (rest >> 20) & 63, (rest & 0xfffff) + (nano / 1000))
      return time if day[30] == 1

      offset = attributes.delete(:offset)
      offset = time.getlocal(offset).utc_offset unless offset.nil?
      local = time.getlocal
      return local if offset.nil? || (local.utc_offset == offset && local.zone == attributes[:zone])

      time._show_in(:fixed, ZonePeriod.make(offset, false, Convert.try_str(attributes[:zone])))
    end
  end
end
