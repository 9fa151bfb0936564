# frozen_string_literal: true

class Date
  # Finds what fields it can in a date written any way. Each part that it understands is blanked out of the text.
  class Guesser
    MONTH = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i
    ERA = /(?:c(?:e|\.e\.)|b(?:ce|\.c\.e\.)|a(?:d|\.d\.)|b(?:c|\.c\.))(?![a-z])/i
    NOON = /[ap](?:m\b|\.m\.)/i
    ZONE = /(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[a-z.\s]+(?:standard|daylight)\stime\b|[a-z]+(?:\sdst)?\b/i
    COLONS = /\s*:\s*(\d+)(?:\s*:\s*(\d+)(?:[,.](\d*))?(?:\s*s\b)?)?/i
    LETTERS = /\s*h(?:\s*(\d+)m(?:\s*(\d+)s)?)?\b/i
    TIME = /(?<!\d)(\d+)(?:#{COLONS}|#{LETTERS}|(?=\s*#{NOON}))(?:\s*(#{NOON}))?(?:\s*(#{ZONE}))?/
    DAY_FIRST = /('?(?<!\d)\d+)[^-\d\s]*\s*(#{MONTH})[^-\d\s']*(?:\s*(#{ERA})?\s*('?-?\d+(?:(?:st|nd|rd|th)\b)?))?/i
    MONTH_FIRST = /\b(#{MONTH})[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*(#{ERA})?\s*('?-?\d+))?/
    DIGITS =
      /('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d+[^\]]*\]))?/i
    # What a run of digits holds, by its length.
    RUNS = {
      2 => { mday: 2 }, 3 => { yday: 3 }, 4 => { mon: 2, mday: 2 }, 5 => { year: 2, yday: 3 },
      6 => { year: 2, mon: 2, mday: 2 }, 7 => { year: 4, yday: 3 }, 8 => { year: 4, mon: 2, mday: 2 },
      10 => { year: 2, mon: 2, mday: 2, hour: 2, min: 2 }, 12 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2 },
      14 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }
    }.freeze

    def initialize(text)
      @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
      @fields = {}
    end

    def fields(full_year)
      @short_year = full_year
      take(%r{\b(sun|mon|tue|wed|thu|fri|sat)[^-/\d\s]*}i) { |name| @fields[:wday] = Standards.weekday(name) }
      take(TIME) { |*parts| time(*parts) }
      with_names || with_numbers || partial
      take(/\b(bc\b|bce\b|b\.c\.|b\.c\.e\.)/i) { @before_christ = true }
      take(/\A\s*(\d\d?)\s*\z/) { |number| leftover(number.to_i) }
      %i[cwyear year].each { |name| @fields[name] &&= completed(@fields[name]) }
      Zones.note(@fields.compact, @fields[:zone])
    end

    private

    def take(pattern)
      match = pattern.match(@text) or return false
      @text = "#{match.pre_match} #{match.post_match}"
      yield(*match.captures)
      true
    end

    def numbers(**texts) = texts.each { |name, text| @fields[name] = text.to_i if text }

    def completed(year)
      return 1 - year if @before_christ

      @short_year && year.between?(0, 99) ? Standards.full_year(year) : year
    end

    def leftover(number)
      if @fields[:hour] && !@fields[:mday] && number.between?(1, 31) then @fields[:mday] = number
      elsif @fields[:mday] && !@fields[:hour] && number <= 24 then @fields[:hour] = number
      end
    end

    def time(hour, minute, second, fraction, other_minute, other_second, noon, zone)
      numbers(hour:, min: minute || other_minute, sec: second || other_second)
      @fields[:hour] = (@fields[:hour] % 12) + (noon.start_with?("p", "P") ? 12 : 0) if noon
      @fields[:sec_fraction] = Standards.fraction(fraction) if fraction && !fraction.empty?
      @fields[:zone] = zone
    end

    def with_names
      take(DAY_FIRST) { |day, month, era, year| named(year, month, day, era) } ||
        take(MONTH_FIRST) { |month, day, era, year| named(year, month, day, era) }
    end

    def named(year, month, day, era = nil)
      @before_christ = era&.start_with?("b", "B")
      ordered(year, Standards.month(month).to_s, day)
    end

    def with_numbers
      take(/('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/) { |*parts| ordered(*parts) } ||
        take(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) { |*parts| japanese(*parts) } ||
        take(/('?-?(?<!\d)\d+)-(#{MONTH})[^-.]*-('?-?\d+)/o) { |day, month, year| named(year, month, day) } ||
        take(/\b(#{MONTH})[^-.]*-('?-?\d+)(?:-('?-?\d+))?/o) { |month, day, year| named(year, month, day) } ||
        take(%r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) { |*parts| ordered(*parts) } ||
        take(/('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/) { |*parts| ordered(*parts) } || abbreviated
    end

    def japanese(era, year, mon, mday) = numbers(year: Standards.era_base(era) + year.to_i, mon:, mday:)

    # ISO 8601's weeks, days of the year, and dates without a year.
    def abbreviated
      take(/\b(\d{2}|\d{4})?-?w(\d\d)(?:-?(\d))?\b/i) { |cwyear, cweek, cwday| numbers(cwyear:, cweek:, cwday:) } ||
        take(/-w-(\d)\b/i) { |cwday| numbers(cwday:) } ||
        take(/--(\d\d)?-(\d\d)\b/) { |mon, mday| numbers(mon:, mday:) } ||
        take(/--(\d\d)(\d\d)?\b/) { |mon, mday| numbers(mon:, mday:) } ||
        take(/(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b/) { |year, yday| numbers(year:, yday:) } ||
        take(/\B-(\d{3})\b/) { |yday| numbers(yday:) }
    end

    def partial
      take(/'(\d+)\b/) { |year| numbers(year:) } ||
        take(/\b(#{MONTH})\S*/o) { |name| @fields[:mon] = Standards.month(name) } ||
        take(/(?<!\d)(\d+)(?:st|nd|rd|th)\b/i) { |mday| numbers(mday:) } ||
        take(DIGITS) { |*parts| run(*parts) }
    end

    def year?(text) = text && (text.start_with?("'") || text[/\d+/].size > 2)

    # The three come in this order, unless one can only be a year.
    def ordered(year, month, day)
      parts = year && month && !day ? [nil, year, month] : [year, month, day]
      parts.reverse! if parts[0]&.match?(/\d\D/) || (parts[0].nil? && year?(parts[2]))
      parts.rotate! if year?(parts[1])
      parts.reverse! if year?(parts[2])
      year, month, day = parts
      @short_year = false if year && (year?(year) || year.match?(/[-+]/)) && !year.match?(/\A'\d\d?\z/)
      numbers(year: year&.[](/[-+]?\d+/), mon: month&.[](/\d+/), mday: day&.[](/\d+/))
    end

    def run(sign, digits, clock, fraction, zone)
      if clock.nil? && fraction then from_right(digits, %i[sec min hour mday mon year])
      else from_left(digits, sign == "'" && digits.size == 4 ? { year: 2, mon: 2 } : RUNS.fetch(digits.size, {}))
      end
      @fields[:year] &&= -@fields[:year] if sign.end_with?("-")
      from_right(clock, %i[sec min hour]) if clock && fraction
      from_left(clock, { hour: 2, min: 2, sec: 2 }) if clock && !fraction
      @fields[:sec_fraction] = Standards.fraction(fraction) if fraction && !fraction.empty?
      @fields[:zone] = zone.delete("[]").split(":").last if zone
    end

    def from_left(digits, widths)
      @short_year = false if widths[:year] == 4
      widths.inject(0) do |at, (name, width)|
        @fields[name] = digits[at, width].to_i if at + width <= digits.size
        at + width
      end
    end

    def from_right(digits, names)
      @short_year = false if digits.size == 14
      names.each { |name| @fields[name] = digits.slice!(name == :year ? /.*/ : /..?\z/).to_i unless digits.empty? }
    end
  end
  private_constant :Guesser
end
