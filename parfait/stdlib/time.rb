# frozen_string_literal: true

require_relative "date"

# Times from text, and in the formats of mail and HTTP.
class Time
  VERSION = "0.4.2"
  # The names that RFC 2822 knows, by hours east of Greenwich.
  ZONE_HOURS = {
    "UTC" => 0, "UT" => 0, "GMT" => 0, "Z" => 0, "EST" => -5, "EDT" => -4, "CST" => -6, "CDT" => -5, "MST" => -7,
    "MDT" => -6, "PST" => -8, "PDT" => -7,
    **[*"A".."I", *"K".."M"].zip(1..12).to_h, **("N".."Y").zip([*-12..-1].reverse).to_h
  }.freeze
  private_constant :ZONE_HOURS

  class << self
    def zone_offset(zone, year = now.year)
      zone = zone.upcase
      sign, _, *clock = zone.match(/\A([-+])(?=\d\d(:?))(\d\d)(?:\2(\d\d)(?:\2(\d\d))?)?\z/)&.captures
      return clock.zip([3600, 60, 1]).sum { |field, unit| "#{sign}#{field}".to_i * unit } if sign
      return ZONE_HOURS[zone] * 3600 if ZONE_HOURS.key?(zone)

      [1, 7].map { |month| local(year, month) }.find { |time| time.zone.upcase == zone }&.utc_offset
    end

    def parse(text, now = self.now, &)
      fields = Date._parse(text, !block_given?)
      fields[:year] = yield fields[:year] if fields[:year] && block_given?
      from_fields(text, fields, now)
    end

    def strptime(text, format, now = self.now)
      fields = Date._strptime(text, format)
      raise ArgumentError, "invalid date or strptime format - '#{text}' '#{format}'" unless fields
      return counted(fields) if fields[:seconds]

      fields[:year] = yield fields[:year] if fields[:year] && block_given?
      if fields.keys.intersect?(%i[cwyear cweek wnum0 wnum1])
        date = Date.strptime(text, format)
        fields.update(year: date.year, mon: date.mon, mday: date.mday)
      end
      from_fields(text, fields, now)
    end

    def xmlschema(text)
      parts =
        text.match(/\A\s*(-?\d+)-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d(?:\.\d+)?)(Z|[-+]\d\d(?::?\d\d)?)?\s*\z/i)&.captures
      raise ArgumentError, "invalid xmlschema format: #{text.inspect}" unless parts

      zoned([*parts.first(5).map(&:to_i), parts[5].to_r], parts.last)
    end
    alias iso8601 xmlschema

    # Comments may follow the zone.
    def rfc2822(text)
      fields = Date._rfc2822(text.sub(/\(.*/m, "").gsub(/\s*:\s*/, ":").sub(/,(?=\S)/, ", "), limit: nil)
      unless fields[:zone] && zone_offset(fields[:zone])
        raise ArgumentError, "not RFC 2822 compliant date: #{text.inspect}"
      end

      from_fields(text, fields, nil)
    end
    alias rfc822 rfc2822

    def httpdate(text)
      fields = Date._httpdate(text, limit: nil)
      raise ArgumentError, "not RFC 2616 compliant date: #{text.inspect}" if fields.empty?

      fields[:year] += 100 if text.include?("-") && fields[:year] < 1950
      fields[:year] -= 100 if text.include?("-") && fields[:year] >= 2050
      from_fields(text, fields.update(zone: "UTC"), nil)
    end

    private

    def counted(fields)
      seconds = fields[:seconds]
      time = at(seconds + ((fields[:sec_fraction] || 0) * (seconds.negative? ? -1 : 1)))
      fields[:zone] ? shown_in(time, fields[:zone], zone_offset(fields[:zone])) : time
    end

    # Larger fields that are missing are those of `now`, and smaller ones are the first.
    def from_fields(text, fields, now)
      given = fields.values_at(:year, :mon, :mday, :hour, :min, :sec, :sec_fraction)
      if fields[:yday] && !(given[1] && given[2])
        given[1, 2] = day_of_year(given[0] || now&.year || 1970, fields[:yday])
      end
      first = given.index(&:itself) or raise ArgumentError, "no time information in #{text.inspect}"
      offset = now && fields[:zone] && zone_offset(fields[:zone], given[0] || now.year)
      now = now.getlocal(offset) if offset && now.respond_to?(:getlocal)
      given[0, first] = %i[year mon day hour min sec].first(first).map { |name| now.public_send(name) } if now
      *whole, second, fraction = given.zip([1970, 1, 1, 0, 0, 0, 0]).map { |field, least| field || least }
      zoned([*whole, second + fraction], fields[:zone])
    end

    def day_of_year(year, yday)
      raise ArgumentError, "yday #{yday} out of range" unless Date.valid_ordinal?(year, yday, Date::GREGORIAN)

      Date.ordinal(year, yday, Date::GREGORIAN).then { |date| [date.mon, date.mday] }
    end

    def zoned(fields, zone)
      offset = zone && zone_offset(zone, fields.first)
      offset ? shown_in(utc(*fields) - offset, zone, offset) : local(*fields)
    end

    # A zone that agrees with the local one is taken to be it.
    def shown_in(time, zone, offset)
      return time.utc if zone.match?(/\A(?:-00(?::?00)?|UTC|Z|UT)\z/i)

      time.localtime.utc_offset == offset || offset.nil? ? time : time.localtime(offset)
    end
  end

  def rfc2822 = strftime("%a, %d %b %Y %T #{utc? ? "-0000" : "%z"}")
  alias rfc822 rfc2822

  def httpdate = getutc.strftime("%a, %d %b %Y %T GMT")
end
