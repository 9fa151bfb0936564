# frozen_string_literal: true

class Date
  # The formats that standards lay down. Each is a list of patterns whose groups are named for the fields.
  module Standards
    ZONE = /(?<zone>z|[-+]\d+(?::?\d\d)?)/i
    XML_ZONE = /(?<zone>z|[-+]\d\d:\d\d)/i
    FRACTION = /[,.](?<sec_fraction>\d+)/
    CLOCK = /(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)#{FRACTION}?)?/
    BARE_CLOCK = /(?<hour>\d\d)(?<min>\d\d)(?:(?<sec>\d\d)#{FRACTION}?)?/
    FULL_CLOCK = /(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)(?:\.(?<sec_fraction>\d+))?/
    WEEKDAY = /(?<wday>#{ABBR_DAYNAMES.join("|")})/i
    MONTH = /(?<mon>#{ABBR_MONTHNAMES.compact.join("|")})/i
    PATTERNS = {
      iso8601: [
        "(?:(?:(?<year>[-+]?\\d{2,})|-)-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?|---(?<mday>\\d\\d)|" \
        "(?<year>[-+]?\\d{2,})?-(?<yday>\\d{3})|(?<cwyear>\\d{4}|\\d\\d)?-w(?<cweek>\\d\\d)-(?<cwday>\\d)|" \
        "-w-(?<cwday>\\d))(?:t#{CLOCK}#{ZONE}?)?",
        "(?:(?:(?<year>\\d{4}|\\d\\d)|--)(?<mon>\\d\\d)(?<mday>\\d\\d)|(?<year>\\d{4}|\\d\\d)?(?<yday>\\d{3})|" \
        "(?<cwyear>\\d{4}|\\d\\d)w(?<cweek>\\d\\d)(?<cwday>\\d)|-w(?:(?<cweek>\\d\\d)|-)(?<cwday>\\d))" \
        "(?:t?#{BARE_CLOCK}#{ZONE}?)?",
        "#{CLOCK}#{ZONE}?", "#{BARE_CLOCK}#{ZONE}?"
      ],
      rfc3339: ["(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{FULL_CLOCK}#{XML_ZONE}"],
      xmlschema: [
        "(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{FULL_CLOCK})?#{XML_ZONE}?",
        "#{FULL_CLOCK}#{XML_ZONE}?", "(?:--(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?|---(?<mday>\\d\\d))#{XML_ZONE}?"
      ],
      rfc2822: [
        "(?:#{WEEKDAY}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{MONTH}\\s+(?<year>-?\\d{2,})\\s+" \
        "(?<hour>\\d\\d):(?<min>\\d\\d)(?::(?<sec>\\d\\d))?\\s*(?<zone>[-+]\\d{4}|[a-z]+)"
      ],
      httpdate: [
        "#{WEEKDAY}\\s*,\\s+(?<mday>\\d\\d)\\s+#{MONTH}\\s+(?<year>-?\\d{4})\\s+#{FULL_CLOCK}\\s+(?<zone>gmt)",
        "(?<wday>#{DAYNAMES.join("|")})\\s*,\\s+(?<mday>\\d\\d)\\s*-\\s*#{MONTH}\\s*-\\s*(?<year>\\d\\d)\\s+" \
        "#{FULL_CLOCK}\\s+(?<zone>gmt)",
        "#{WEEKDAY}\\s+#{MONTH}\\s+(?<mday>\\d\\d?)\\s+#{FULL_CLOCK}\\s+(?<year>\\d{4})"
      ],
      jisx0301: ["(?<era>[mtshr])?(?<count>\\d\\d)\\.(?<mon>\\d\\d)\\.(?<mday>\\d\\d)(?:t(?:#{CLOCK}#{ZONE}?)?)?"]
    }.freeze

    class << self
      def iso8601(text) = read(:iso8601, text)
      def rfc3339(text) = read(:rfc3339, text)
      def xmlschema(text) = read(:xmlschema, text)
      def httpdate(text) = read(:httpdate, text)
      def rfc2822(text) = read(:rfc2822, text, 50)

      def jisx0301(text)
        fields = read(:jisx0301, text)
        fields.empty? ? iso8601(text) : { year: era_base(fields.delete(:era) || "h") + fields.delete(:count), **fields }
      end

      def era_base(letter) = ERAS.assoc(letter.upcase).last
      def month(name) = ABBR_MONTHNAMES.index(name[0, 3].capitalize)
      def weekday(name) = ABBR_DAYNAMES.index(name[0, 3].capitalize)
      def fraction(digits) = Rational(digits.to_i, 10**digits.size)

      # A year of two digits is in the last century from `pivot` on.
      def full_year(year, pivot = 69) = year + (year >= pivot ? 1900 : 2000)

      private

      def read(standard, text, pivot = 69)
        patterns = (@patterns ||= {})[standard] ||= PATTERNS[standard].map { |source| /\A\s*#{source}\s*\z/i }
        patterns.each do |pattern|
          groups = pattern.match(text)&.named_captures(symbolize_names: true) or next
          return Zones.note(groups.compact.to_h { |name, part| [name, field(name, part, pivot)] }, groups[:zone])
        end
        {}
      end

      def field(name, text, pivot)
        case name
        when :zone, :era then text
        when :wday then weekday(text)
        when :mon then month(text) || text.to_i
        when :sec_fraction then fraction(text)
        when :year, :cwyear then text.size < 4 ? full_year(text.to_i, pivot) : text.to_i
        else text.to_i
        end
      end
    end
  end
  private_constant :Standards
end
