# frozen_string_literal: true

module Parfait
  # Reads what `Time.new` takes in one String: a year, or a date and a time and perhaps a zone.
  module TimeSpelling
    def self.parse(spelling, precision)
      text = TimeText.over(spelling)
      sign = text._pass_sign
      digits = text._pass_digits
      if digits.empty? || Ascii.space?(spelling._byte(spelling._bytesize - 1))
        raise ArgumentError, "can't parse: #{spelling.inspect}"
      end
      raise ArgumentError, "year must be 4 or more digits: #{digits}" if digits.size < 4

      fields = [sign * digits.to_i]
      return [fields, nil] if text._spelling_done?

      read_rest(text, fields, precision)
      zone = read_zone(text)
      zone || fields.size > 3 ? [fields, zone] : raise(ArgumentError, "no time information")
    end

    def self.read_rest(text, fields, precision)
      fields << pair(text, "mon") if text._pass?("-")
      fields << pair(text, "mday") if fields.size == 2 && text._pass?("-")
      unless fields.size == 3 && (text._pass?("T") || !text._pass_spaces.empty?) && Ascii.digit?(text._spelling_byte)
        return
      end

      start = text._spelling_at
      fields << pair(text, "hour")
      [%w[hour min], %w[min sec]].each do |last, name|
        complain(text, "fraction #{last} is not supported", start) if text._spelling_byte == 46
        complain(text, "missing #{name} part", start) unless text._pass?(":")
        fields << pair(text, name)
      end
      fields[5] += fraction(text, precision, start) if text._pass?(".")
    end

    def self.fraction(text, precision, start)
      digits = text._pass_digits
      complain(text, "subsecond expected after dot", start) if digits.empty?
      digits = digits[0, precision] if precision >= 0
      Rational(digits.to_i, 10**digits.size)
    end

    def self.read_zone(text)
      text._pass_spaces
      zone = text._pass_while { |byte| !Ascii.space?(byte) }
      unless text._spelling_done?
        raise ArgumentError, "can't parse Time from: #{text._spelling._rest(text._spelling_at)}"
      end

      zone.empty? ? nil : zone
    end

    def self.pair(text, name)
      from = text._spelling.byteslice(text._spelling_at - 1, 11)
      digits = text._pass_digits
      return digits.to_i if digits.size == 2

      place = " after '#{from[0]}'" if from.start_with?("-", ":")
      raise ArgumentError, "two digits #{name} is expected#{place}: #{from}"
    end

    def self.complain(text, complaint, start)
      raise ArgumentError, "#{complaint}: #{text._spelling.byteslice(start..text._spelling_at)}"
    end
  end
end
