# frozen_string_literal: true

# A Date with a time of day and an offset from UTC.
class DateTime < Date
  # A singleton class does not see the private constants of its class's parent.
  Calendar = superclass.const_get(:Calendar)
  private_constant :Calendar

  class << self
    undef today

    def jd(day = 0, *clock) = allocate.__send__(:timed, day, *clock) { Calendar.whole(day, "jd") }

    def ordinal(year = -4712, yday = 1, *clock)
      allocate.__send__(:timed, yday, *clock) { |start| Calendar.ordinal(year, yday, start) }
    end

    def commercial(year = -4712, week = 1, day = 1, *clock)
      allocate.__send__(:timed, day, *clock) { |start| Calendar.commercial(year, week, day, start) }
    end

    def now(start = ITALY) = from_time(Time.now, start)
  end

  def initialize(year = -4712, month = 1, day = 1, *clock)
    timed(day, *clock) { |start| Calendar.civil(year, month, day, start) }
  end

  def hour = @seconds.floor / 3600
  def minute = @seconds.floor / 60 % 60
  alias min minute

  def second = @seconds.floor % 60
  alias sec second

  def second_fraction = (@seconds % 1).to_r
  alias sec_fraction second_fraction

  def offset = Rational(@offset, DAY)
  def zone = ascii("%:z")

  def new_offset(offset = 0)
    offset = offset_from(offset)
    moved(@jd, @seconds - @offset + offset, offset, @start)
  end

  def to_date = Date.jd(@jd, @start)
  def to_datetime = self
  def to_time = as_time

  def to_s = ascii("%Y-%m-%dT%H:%M:%S%:z")
  def strftime(format = "%Y-%m-%dT%H:%M:%S%:z".encode(Encoding::US_ASCII)) = super
  def iso8601(digits = 0) = super() + clock_text(digits)
  alias xmlschema iso8601

  def rfc3339(digits = 0) = iso8601(digits)
  def jisx0301(digits = 0) = super() + clock_text(digits)

  private

  def field_names = super + %i[hour min sec sec_fraction zone]
  def clock_text(digits) = ascii("T%H:%M:%S#{".%#{digits.to_int}N" if digits.to_int.positive?}%:z")

  # The block gives the day's number. Only the last field that is given may have a fraction.
  def timed(day, *fields)
    *clock, offset, start = fields.values_at(0..4)
    start ||= ITALY
    number = yield start
    whole = clock.zip(%w[hour minute second]).map { |field, name| Calendar.whole(field || 0, name) }
    raise Error, "invalid fraction" if [day, *clock].compact[..-2].any? { |field| field % 1 != 0 }

    fraction = [day, *clock].zip([DAY, 3600, 60, 1]).sum { |field, unit| field ? (field % 1).to_r * unit : 0 }
    place(number, clock_seconds(*whole) + fraction.round(9), offset_from(offset || 0), start)
  end

  def clock_seconds(hour, minute, second)
    hour, minute, second = [[hour, 24], [minute, 60], [second, 60]].map do |field, most|
      field.negative? ? field + most : field
    end
    seconds = (hour * 3600) + (minute * 60) + second
    return seconds if hour >= 0 && minute.between?(0, 59) && second.between?(0, 59) && seconds <= DAY

    raise Error, "invalid date"
  end

  # A fraction of a day or a zone's name. One that makes no sense is ignored, as in CRuby.
  def offset_from(offset)
    raise TypeError, "expected numeric" unless offset.is_a?(String) || offset.is_a?(Numeric)

    seconds = offset.is_a?(String) ? Zones.offset(offset) : (offset * DAY).round
    seconds&.between?(-DAY, DAY) ? seconds : 0
  end
end

class Time
  def to_time = self
  def to_date = Date.new(year, month, day, Date::GREGORIAN).italy
  def to_datetime = DateTime.__send__(:from_time, self, Date::ITALY)
end
