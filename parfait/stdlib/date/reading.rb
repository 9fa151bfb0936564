# frozen_string_literal: true

require_relative "zones"
require_relative "guesser"
require_relative "standards"
require_relative "template"

# Dates from text. Each method with an underscore gives the fields that it found, and its namesake makes a date of them.
class Date
  class << self
    def _parse(text, full_year = true, limit: 128)
      Guesser.new(limited(Parfait::Convert.to_str(text), limit)).fields(full_year)
    end

    def _strptime(text, format = default_format)
      Template.new(Parfait::Convert.to_str(text)).fields(Parfait::Convert.to_str(format))
    end

    def _iso8601(text, limit: 128) = Standards.iso8601(limited(text, limit))
    def _rfc3339(text, limit: 128) = Standards.rfc3339(limited(text, limit))
    def _xmlschema(text, limit: 128) = Standards.xmlschema(limited(text, limit))
    def _httpdate(text, limit: 128) = Standards.httpdate(limited(text, limit))
    def _jisx0301(text, limit: 128) = Standards.jisx0301(limited(text, limit))
    def _rfc2822(text, limit: 128) = Standards.rfc2822(limited(text, limit))
    alias _rfc822 _rfc2822

    def parse(text = "-4712-01-01", full_year = true, start = ITALY, **)
      from_fields(_parse(text, full_year, **), start)
    end

    def strptime(text = nil, format = default_format, start = ITALY)
      text ? from_fields(_strptime(text, format), start) : new
    end

    def iso8601(text = "-4712-01-01", start = ITALY, **) = from_fields(_iso8601(text, **), start)
    def rfc3339(text = "-4712-01-01T00:00:00Z", start = ITALY, **) = from_fields(_rfc3339(text, **), start)
    def xmlschema(text = "-4712-01-01", start = ITALY, **) = from_fields(_xmlschema(text, **), start)
    def httpdate(text = "Mon, 01 Jan -4712 00:00:00 GMT", start = ITALY, **) = from_fields(_httpdate(text, **), start)
    def jisx0301(text = "-4712-01-01", start = ITALY, **) = from_fields(_jisx0301(text, **), start)
    def rfc2822(text = "Mon, 1 Jan -4712 00:00:00 +0000", start = ITALY, **) = from_fields(_rfc2822(text, **), start)
    alias rfc822 rfc2822

    private

    def default_format = self <= DateTime ? "%FT%T%z" : "%F"

    def limited(text, limit)
      text = text.nil? ? "" : Parfait::Convert.to_str(text)
      raise ArgumentError, "string length too long: #{text.bytesize}" if limit && text.bytesize > limit
      raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?

      text
    end

    def from_fields(fields, start)
      raise Error, "invalid date" if fields.nil? || fields.empty?

      offset = fields[:offset] || 0
      if fields[:seconds]
        day, seconds = (fields[:seconds] + offset).divmod(DAY)
        return self <= DateTime ? made(UNIX_EPOCH + day, seconds, offset, start) : made(UNIX_EPOCH + day, 0, 0, start)
      end

      day = Completion.day(fields, start, self <= DateTime) or raise Error, "invalid date"
      return made(day, 0, 0, start) unless self <= DateTime

      second = (fields[:sec] == 60 ? 59 : fields[:sec] || 0) + (fields[:sec_fraction] || 0)
      jd(day, fields[:hour] || 0, fields[:min] || 0, second, Rational(offset, DAY), start)
    end
  end

  # Finds a day from some of its fields. Larger ones that are missing are today's, and smaller ones the first.
  module Completion
    FORMS = [
      [:time], %i[ordinal year yday], %i[civil year mon mday], %i[commercial cwyear cweek cwday], %i[weekday wday],
      %i[sundays year wnum0 wday], %i[mondays year wnum1 wday], %i[commercial cwyear cweek wday],
      %i[sundays year wnum0 cwday], %i[mondays year wnum1 cwday]
    ].freeze

    def self.day(fields, start, timed)
      year, month, day = fields.values_at(:year, :mon, :mday)
      return Calendar.civil(year, month, day, start) if year && month && day

      form, *names = FORMS.max_by { |_, *wanted| wanted.count { |name| fields[name] } }
      return timed && fields.slice(:hour, :min, :sec).any? ? Date.today.jd : nil if form == :time
      return Date.today.then { |today| today.jd - today.wday + fields[:wday] } if form == :weekday

      first = names.index { |name| fields[name] }
      values = names.each_with_index.map { |name, index| index < first ? today(name) : fields[name] }
      number(form, *values, start:)
    end

    def self.today(name)
      date = Date.today
      directive = { year: "%Y", mon: "%m", cwyear: "%G", cweek: "%V", wnum0: "%U", wnum1: "%W" }.fetch(name)
      date.strftime(directive).to_i
    end

    def self.number(form, year, part, day = nil, start:)
      case form
      when :ordinal then Calendar.ordinal(year, part || 1, start)
      when :civil then Calendar.civil(year, part || 1, day || 1, start)
      when :commercial then Calendar.commercial(year, part || 1, (((day || 1) + 6) % 7) + 1, start)
      when :sundays then Calendar.weekly(year, part || 0, day || 0, 0, start)
      else Calendar.weekly(year, part || 0, day || 1, 1, start)
      end
    end
  end
  private_constant :Completion
end
