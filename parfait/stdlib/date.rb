# frozen_string_literal: true

require_relative "date/calendar"

# A day, by its Julian day number, in a calendar that is Julian before `start` and Gregorian from then on.
#
# `@seconds` counts from the local midnight, and is an Integer or else a Rational. `@offset` is in seconds.
class Date
  include Comparable

  class Error < ArgumentError; end

  VERSION = "3.5.1"
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY
  names = ->(text) { text.split.map { |name| name.encode(Encoding::US_ASCII).freeze } }
  MONTHNAMES =
    [nil, *names["January February March April May June July August September October November December"]].freeze
  DAYNAMES = names["Sunday Monday Tuesday Wednesday Thursday Friday Saturday"].freeze
  ABBR_MONTHNAMES = MONTHNAMES.map { |name| name && name[0, 3].freeze }.freeze
  ABBR_DAYNAMES = DAYNAMES.map { |name| name[0, 3].freeze }.freeze
  DAY = 86_400
  UNIX_EPOCH = 2_440_588
  private_constant :DAY, :UNIX_EPOCH

  class << self
    def civil(...) = allocate.tap { |date| date.__send__(:initialize, ...) }
    def jd(day = 0, start = ITALY) = made(Calendar.whole(day, "jd"), 0, 0, start)
    def ordinal(year = -4712, yday = 1, start = ITALY) = made(Calendar.ordinal(year, yday, start), 0, 0, start)

    def commercial(year = -4712, week = 1, day = 1, start = ITALY)
      made(Calendar.commercial(year, week, day, start), 0, 0, start)
    end

    def today(start = ITALY) = made(Time.now.to_date.jd, 0, 0, start)
    def valid_jd?(day, _start = ITALY) = day.respond_to?(:to_int)
    def valid_civil?(year, month, day, start = ITALY) = valid?(:civil, year, month, day, start)
    alias valid_date? valid_civil?

    def valid_ordinal?(year, yday, start = ITALY) = valid?(:ordinal, year, yday, start)
    def valid_commercial?(year, week, day, start = ITALY) = valid?(:commercial, year, week, day, start)
    def julian_leap?(year) = (Calendar.whole(year, "year") % 4).zero?
    def gregorian_leap?(year) = julian_leap?(year) && (year % 100 != 0 || (year % 400).zero?)
    alias leap? gregorian_leap?

    private

    def made(...) = allocate.__send__(:place, ...)
    def from_time(time, start) = made(UNIX_EPOCH, time.to_r + time.utc_offset, time.utc_offset, start)

    def valid?(form, *fields, start)
      fields.all? { |field| field.respond_to?(:to_int) } && !Calendar.public_send(form, *fields, start).nil?
    end
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    place(Calendar.civil(year, month, day, start), day.is_a?(Integer) ? 0 : (day % 1).to_r * DAY, 0, start)
  end

  attr_reader :jd, :year, :month, :day
  alias mon month
  alias mday day

  def start = @start.to_f
  def mjd = @jd - 2_400_001
  def ld = @jd - 2_299_160
  def ajd = Rational(universal - (DAY / 2), DAY)
  def amjd = ajd - Rational(4_800_001, 2)
  def day_fraction = @seconds.zero? && !is_a?(DateTime) ? 0 : Rational(@seconds, DAY)

  def wday = (@jd + 1) % 7
  def yday = @jd - Calendar.new_year(@year, @start) + 1
  def cwday = (@jd % 7) + 1
  def cwyear = [@year + 1, @year, @year - 1].find { |year| Calendar.first_monday(year, @start) <= @jd }
  def cweek = ((@jd - Calendar.first_monday(cwyear, @start)) / 7) + 1
  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6
  def julian? = @jd < @start
  def gregorian? = !julian?
  def leap? = gregorian? ? Date.gregorian_leap?(@year) : !Calendar.civil(@year, 2, 29, @start).nil?
  def infinite? = false

  def new_start(start = ITALY) = moved(@jd, @seconds, @offset, start)
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(other)
    return moved(@jd + other, @seconds, @offset, @start) if other.is_a?(Integer)
    raise TypeError, "expected numeric" unless other.is_a?(Numeric)

    seconds = other.to_r * DAY
    moved(@jd, @seconds + (other.is_a?(Rational) || other.is_a?(Float) ? seconds.round(9) : seconds), @offset, @start)
  end

  def -(other)
    return Rational(universal - other.universal, DAY) if other.is_a?(Date)

    other.is_a?(Numeric) ? self + -other : raise(TypeError, "expected numeric")
  end

  def >>(other)
    raise TypeError, "#{other.class} can't be coerced into Integer" unless other.is_a?(Numeric)

    year, month = ((@year * 12) + @month - 1 + other).floor.divmod(12)
    day = @day
    day -= 1 until (found = Calendar.civil(year, month + 1, day, @start))
    self + (found - @jd)
  end

  def <<(other) = other.is_a?(Numeric) ? self >> -other : raise(TypeError, "expected numeric")
  def next_day(count = 1) = self + count
  def prev_day(count = 1) = self - count
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> (count * 12)
  def prev_year(count = 1) = self << (count * 12)
  def succ = self + 1
  alias next succ

  def step(limit, step = 1)
    return to_enum(:step, limit, step) unless block_given?

    direction = step <=> 0
    raise ArgumentError, "#{step.inspect} not comparable with 0" unless direction.is_a?(Integer)

    date = self
    until direction != 0 && (date <=> limit) == (direction <=> 0)
      yield date
      date += step
    end
    self
  end

  def upto(limit, &block) = block ? step(limit, 1, &block) : to_enum(:upto, limit)
  def downto(limit, &block) = block ? step(limit, -1, &block) : to_enum(:downto, limit)

  def <=>(other)
    return ajd <=> other if other.is_a?(Numeric)
    return nil unless other.is_a?(Date)

    @seconds == other.seconds && @offset == other.offset_seconds ? @jd <=> other.jd : universal <=> other.universal
  end

  def ===(other) = other.is_a?(Date) || other.is_a?(Numeric) ? @jd == (other.is_a?(Date) && other.jd || other) : nil
  def eql?(other) = other.is_a?(Date) && self == other
  def hash = universal.hash

  def to_date = self
  def to_datetime = DateTime.jd(@jd, 0, 0, 0, 0, @start)
  def to_time = gregorian.then { |date| Time.local(date.year, date.month, date.day) }

  def deconstruct_keys(keys)
    raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)" unless keys.nil? || keys.is_a?(Array)

    (keys ? keys & field_names : field_names).to_h { |name| [name, __send__(name)] }
  end

  def marshal_dump
    day, seconds = universal.divmod(DAY)
    [*day.divmod(213_447_717), seconds.floor, nanoseconds, @offset, start]
  end

  def marshal_load(fields)
    era, day, seconds, nanoseconds, offset, start = fields
    place((era * 213_447_717) + day, seconds + offset + Rational(nanoseconds, 1_000_000_000), offset, start)
  end

  protected

  attr_reader :seconds

  def offset_seconds = @offset

  # Seconds since the midnight that begins day zero at Greenwich.
  def universal = (@jd * DAY) + @seconds - @offset

  private

  def field_names = %i[year month day yday wday]
  def nanoseconds = Calendar.exact(@seconds % 1 * 1_000_000_000)
  def moved(day, seconds, offset, start) = self.class.allocate.__send__(:place, day, seconds, offset, start)

  def place(day, seconds, offset, start)
    raise Error, "invalid date" unless day

    @jd = seconds == 0 ? day : day + seconds.div(DAY)
    @seconds = seconds == 0 ? 0 : Calendar.exact(seconds % DAY)
    @offset = offset
    @start = Calendar.reform(start)
    @year, @month, @day = Calendar.fields(@jd, @start)
    self
  end
end

require_relative "date/date_time"
require_relative "date/text"
require_relative "date/reading"
