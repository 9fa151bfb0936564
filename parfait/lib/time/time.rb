# frozen_string_literal: true

# A moment, and the zone in which it is shown.
#
# `epoch_seconds` is an Integer. `nanoseconds` is less than a second, and an Integer or else a Rational. `time_zone` is
# :utc, :local, :fixed or a program's zone object. `time_period` and `time_civil` are worked out when first needed.
#
# As in CRuby, `Time.new` in UTC keeps fields such as February 30 until something needs the weekday.
class Time
  include Comparable

  slots :epoch_seconds, :nanoseconds, :time_zone, :time_period, :time_civil

  def to_i = @epoch_seconds || raise(TypeError, "uninitialized #{Objects.class_of(self)}")
  alias tv_sec to_i

  def to_r = Rational(_all_nanoseconds, Clock::BILLION)
  def to_f = Moments.to_float(_all_nanoseconds)
  def subsec = _fraction == 0 ? 0 : Rational(@nanoseconds, Clock::BILLION)
  def nsec = _fraction.floor
  alias tv_nsec nsec

  def usec = nsec / 1000
  alias tv_usec usec

  def year = _civil._civil_year
  def month = _civil._civil_month
  alias mon month

  def day = _civil._civil_day
  alias mday day

  def hour = _civil._civil_hour
  def min = _civil._civil_minute
  def sec = _civil._civil_second
  def wday = _true_civil._weekday
  def yday = _true_civil._year_day
  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6
  def to_a = _true_civil && [sec, min, hour, day, month, year, wday, yday, dst?, zone]

  def deconstruct_keys(keys)
    unless keys.nil? || Array === keys
      raise TypeError, "wrong argument type #{Objects.class_of(keys)} (expected Array or nil)"
    end

    _true_civil
    all = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys ? all.slice(*keys) : all
  end

  def utc? = to_i && Risc.same?(@time_zone, :utc)
  alias gmt? utc?

  def utc_offset = _period._period_offset
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def dst? = _period._period_summer
  alias isdst dst?

  def zone = Symbol === @time_zone ? _period._period_name&.dup&._relabel(Codec::US_ASCII) : to_i && @time_zone

  def utc
    return self if utc?

    Errors.check_frozen(self)
    _show_in(:utc, nil)
  end
  alias gmtime utc

  def localtime(zone = nil)
    return _period && self if zone.nil? && Risc.same?(@time_zone, :local)
    return self if zone.nil? && @time_zone && !(Symbol === @time_zone)

    Errors.check_frozen(self)
    _move_to(zone).tap { _period }
  end

  def getutc = _same_moment.utc
  alias getgm getutc

  def getlocal(zone = nil) = _same_moment.localtime(zone)

  def +(other)
    raise TypeError, "time + time?" if Time === other

    _later_by(Moments.exact(other))
  end

  def -(other)
    return _later_by(-Moments.exact(other)) unless Time === other

    Moments.to_float(((to_i - other.to_i) * Clock::BILLION) + (@nanoseconds - other._nanoseconds))
  end

  def <=>(other)
    if Time === other
      return to_i == other.to_i ? @nanoseconds <=> other._nanoseconds : @epoch_seconds <=> other._epoch_seconds
    end

    order = Recursion.guard(:<=>, self) do |recursive|
      recursive || !Objects.responds?(other, :<=>) ? nil : other <=> self
    end
    order.nil? ? nil : -Convert.to_order(order, self, other)
  end

  def eql?(other) = Time === other && to_i == other.to_i && @nanoseconds == other._nanoseconds
  def hash = Hashing.mix(Hashing.of(to_i), Hashing.of(@nanoseconds))

  def floor(digits = nil) = _rounded(digits) { |units| units.floor }
  def ceil(digits = nil) = _rounded(digits) { |units| units.ceil }
  def round(digits = nil) = _rounded(digits) { |units| units.round }

  def initialize_copy(other)
    return self if Risc.same?(self, other)

    super
    _set_moment(other.to_i, other._nanoseconds)._show_in(other._time_zone, other._time_period, other._time_civil)
  end

  def _fraction = to_i && @nanoseconds
  def _all_nanoseconds = (to_i * Clock::BILLION) + @nanoseconds

  def _period
    @time_period ||= utc? ? ZonePeriod.utc : Zone.local._period_at(@epoch_seconds)
  end

  def _civil
    @time_civil ||= Civil.at(to_i + (Integer === utc_offset ? utc_offset : (utc_offset + subsec).floor))
  end

  def _true_civil
    @time_civil = nil unless _civil._weekday
    _civil
  end

  # The nanoseconds may be any exact number.
  def _set_moment(seconds, nanoseconds)
    unless Integer === nanoseconds && nanoseconds >= 0 && nanoseconds < Clock::BILLION
      seconds += nanoseconds.div(Clock::BILLION)
      nanoseconds = Moments.exact(nanoseconds % Clock::BILLION)
    end
    @epoch_seconds = seconds
    @nanoseconds = nanoseconds
    self
  end

  def _show_in(zone, period, civil = nil)
    @time_zone = zone
    @time_period = period
    @time_civil = civil
    self
  end

  def _at_moment(seconds, nanoseconds) = Risc.instantiate(Time)._set_moment(seconds, nanoseconds)

  def _same_moment
    twin = Objects.class_of(self)._allocate._set_moment(to_i, @nanoseconds)
    utc? ? twin._show_in(:utc, nil, @time_civil) : twin
  end

  def _in_zone_of(other)
    zone = other._time_zone
    return _move_to(zone) unless Symbol === zone

    _show_in(zone, Risc.same?(zone, :fixed) ? other._time_period : nil)
  end

  def _later_by(seconds) = _at_moment(to_i, @nanoseconds)._advance_by(seconds)._in_zone_of(self)

  def _advance_by(seconds)
    return _set_moment(@epoch_seconds + seconds, @nanoseconds) if Integer === seconds

    _set_moment(@epoch_seconds, @nanoseconds + (seconds * Clock::BILLION))
  end

  # The block rounds a number of units that is not negative.
  def _rounded(digits)
    digits = digits.nil? ? 0 : System.int(digits)
    raise ArgumentError, "negative ndigits given" if digits < 0

    unit = Rational(Clock::BILLION, 10**digits)
    _at_moment(to_i, yield(@nanoseconds / unit) * unit)._in_zone_of(self)
  end
end
