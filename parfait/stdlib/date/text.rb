# frozen_string_literal: true

# A Date as text.
class Date
  # The Japanese eras: the letter, the first day, and the year before the first.
  ERAS = [["R", 2_458_605, 2018], ["H", 2_447_535, 1988], ["S", 2_424_875, 1925], ["T", 2_419_614, 1911],
          ["M", 2_405_160, 1867]].freeze
  GROUPS = {
    "F" => "%Y-%m-%d", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "c" => "%a %b %e %H:%M:%S %Y", "v" => "%e-%^b-%Y",
    "+" => "%a %b %e %H:%M:%S %Z %Y", "T" => "%H:%M:%S", "X" => "%H:%M:%S", "R" => "%H:%M", "r" => "%I:%M:%S %p"
  }.freeze
  private_constant :ERAS, :GROUPS

  # Time does the work, but for the directives that only Date has, and those that depend on a calendar that is not
  # Time's.
  def strftime(format = "%Y-%m-%d".encode(Encoding::US_ASCII))
    format = Parfait::Convert.to_str(format)
    time = as_time
    modern = @jd - 800 > @start
    return time.strftime(format) if modern && !Parfait::Bridge.any_byte_of?(format, "QZ+")

    format.b.gsub(/%([-0^#_]*)(\d*):*[EO]?(.)/mn) do |directive|
      own_directive(directive, *Regexp.last_match.captures) || time.strftime(directive)
    end.force_encoding(format.encoding)
  end

  def to_s = day_text
  def iso8601 = day_text
  alias xmlschema iso8601

  def rfc3339 = ascii("%Y-%m-%dT%H:%M:%S%:z")
  def rfc2822 = ascii("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822

  def httpdate = moved(@jd, @seconds - @offset, 0, @start).ascii("%a, %d %b %Y %T GMT")
  def asctime = ascii("%a %b %e %H:%M:%S %Y")
  alias ctime asctime

  def jisx0301
    letter, _, base = ERAS.find { |_, first, _| @jd >= first }
    ascii(letter ? "#{letter}#{(@year - base).to_s.rjust(2, "0")}.%m.%d" : "%F")
  end

  def inspect
    day, seconds = universal.floor.divmod(DAY)
    text = format("#<%<kind>s: %<date>s ((%<day>dj,%<seconds>ds,%<part>sn),%<offset>+ds,%<start>.0fj)>",
                  kind: self.class, date: self, day:, seconds:, part: nanoseconds.inspect, offset: @offset, start:)
    text.force_encoding(Encoding::US_ASCII)
  end

  protected

  def ascii(format) = strftime(format).force_encoding(Encoding::US_ASCII)

  private

  def day_text
    return ascii("%Y-%m-%d") if @year < 1000

    "#{@year}-#{"0" if @month < 10}#{@month}-#{"0" if @day < 10}#{@day}".force_encoding(Encoding::US_ASCII)
  end

  def as_time
    return Parfait::Bridge.time_on(@jd - UNIX_EPOCH, @seconds, @offset) if @seconds.is_a?(Integer) && @offset.abs < DAY

    Time.at(universal - (UNIX_EPOCH * DAY), in: @offset.clamp(1 - DAY, DAY - 1))
  end

  def own_directive(directive, flags, width, letter)
    case letter
    when "Z" then padded(strftime("%:z"), flags, width)
    when "Q" then numeral((as_time.to_r * 1000).floor, flags, width)
    when "Y", "C", "y" then Time.utc(@year).strftime(directive)
    when "G", "g" then Time.utc(cwyear, 6).strftime(directive)
    when "m", "B", "b", "h", "d", "e" then Time.utc(2000, @month, @day).strftime(directive)
    when "j" then (Time.utc(2000) + ((yday - 1) * DAY)).strftime(directive)
    when "V", "U", "W" then numeral(week_number(letter), flags, width.empty? ? 2 : width)
    else GROUPS[letter] && padded(strftime(GROUPS[letter]), flags, width)
    end
  end

  def week_number(letter) = letter == "V" ? cweek : (yday + 6 - ((letter == "U" && wday) || (cwday - 1))) / 7
  def numeral(number, flags, width) = Time.at(number).utc.strftime("%#{flags}#{width}s")

  def padded(text, flags, width)
    (flags.include?("^") ? text.upcase : text).rjust(width.to_i, flags.count("0").zero? ? " " : "0")
  end
end
