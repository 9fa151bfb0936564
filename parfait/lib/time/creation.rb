# frozen_string_literal: true

# Making a Time from the clock, from a number, or from the fields of a date.
class Time
  class << self
    def now(**options) = _allocate._set_now._move_to(options.empty? ? nil : TimeFields.zone_option(options))

    def at(time, part = Risc.unset, unit = :microsecond, **options)
      zone = TimeFields.zone_option(options)
      if Time === time && Risc.unset?(part)
        made = _allocate._set_moment(time.to_i, time._nanoseconds)
        return zone.nil? ? made._in_zone_of(time) : made._move_to(zone)
      end

      seconds = Moments.exact(time)
      nanoseconds = Risc.unset?(part) ? 0 : Moments.exact(part) * TimeFields.unit(unit)
      _allocate._set_moment(0, nanoseconds)._advance_by(seconds)._move_to(zone)
    end

    def utc(*fields) = _allocate._set_listed(fields)._show_in(:utc, nil)
    alias gm utc

    def local(*fields) = _allocate._set_listed(fields)._settle_in(nil, fields.size == 10 && fields._at(8))
    alias mktime local
  end

  def self._from_timespec(bytes, offset)
    Risc.instantiate(Time)._set_moment(Linux.i64(bytes, offset), Linux.u32(bytes, offset + 8))._show_in(:local, nil)
  end

  def initialize(year = Risc.unset, month = Risc.unset, day = nil, hour = nil, minute = nil, second = nil, zone = nil,
                 precision: 9, **options)
    Errors.check_frozen(self)
    raise TypeError, "already initialized #{Objects.class_of(self)}" if @epoch_seconds

    named = TimeFields.zone_option(options)
    raise ArgumentError, "timezone argument given as positional and keyword arguments" if zone && named
    return _set_now._move_to(named) if Risc.unset?(year)
    return _set_spelled(year, precision, named) if String === year && Risc.unset?(month)

    _set_fields(year, Risc.unset?(month) ? nil : month, day, hour, minute, second, nil)
    return _settle_in(nil, zone == :dst) if zone == :dst || zone == :std

    _settle_in(zone.nil? ? named : zone, false)
  end

  def _set_now
    now = Clock.read(Process::CLOCK_REALTIME)
    _set_moment(Linux.i64(now, 0), Linux.u32(now, 8))
  end

  # Ten fields are in the order of `to_a`.
  def _set_listed(fields)
    return _set_fields(fields[5], fields[4], fields[3], fields[2], fields[1], fields[0], nil) if fields.size == 10

    Errors.arity(fields.size, 1, 8) if fields.empty? || fields.size > 8
    _set_fields(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields.size == 7 ? fields[6] : nil)
  end

  # As if the fields were in UTC. Choosing a zone must follow.
  def _set_fields(year, month, day, hour, minute, second, microseconds)
    year = TimeFields.whole(year)
    month = TimeFields.ranged("mon", TimeFields.month(month), 1, 12, 16)
    day = TimeFields.ranged("mday", day, 1, 31, 32)
    hour = TimeFields.ranged("hour", hour, 0, 24, 32)
    minute = TimeFields.ranged("min", minute, 0, hour == 24 ? 0 : 59, 64)
    second = TimeFields.exact(second || 0)
    whole = TimeFields.ranged("sec", second.floor, 0, hour == 24 ? 0 : 60, 64)
    nanoseconds = microseconds.nil? ? (second - whole) * Clock::BILLION : TimeFields.exact(microseconds) * 1000
    raise ArgumentError, "subsecx out of range" unless nanoseconds >= 0 && nanoseconds < Clock::BILLION

    @time_civil = Civil.overflowing(year, month, day, hour, minute, whole)
    _set_moment(Civil.seconds(year, month, day, hour, minute, whole), nanoseconds)
  end

  def _set_spelled(text, precision, zone)
    precision = precision.nil? ? -1 : Convert.to_index(precision)
    unless Codec.ascii_compatible?(text._encoding)
      raise ArgumentError, "time string should have ASCII compatible encoding"
    end

    fields, spelled_zone = TimeSpelling.parse(text, precision)
    _set_listed(fields)._settle_in(spelled_zone || zone, false)
  end
end

module Parfait
  # The arguments from which Times are made.
  module TimeFields
    def self.zone_option(options)
      options.each_key { |key| raise ArgumentError, "unknown keyword: #{key.inspect}" unless key == :in }
      options[:in]
    end

    def self.unit(name)
      case name
      when :millisecond then 1_000_000
      when :usec, :microsecond then 1000
      when :nsec, :nanosecond then 1
      else raise ArgumentError, "unexpected unit: #{name}"
      end
    end

    def self.whole(field) = String === field ? Kernel.Integer(field, 10) : Convert.to_int(field)
    def self.exact(field) = String === field ? whole(field) : Moments.exact(field)

    def self.month(field)
      text = field.nil? || Integer === field ? nil : Convert.try_str(field)
      return field unless text

      index = Strftime.months.index { |name| name[0, 3].casecmp(text) == 0 }
      index ? index + 1 : text
    end

    # CRuby's message names the field only if the number is below `limit`.
    def self.ranged(name, field, least, most, limit)
      return least if field.nil?

      number = System.int(whole(field))
      return number if number >= least && number <= most

      raise ArgumentError, "#{number >= 0 && number < limit ? name : "argument"} out of range"
    end
  end
end
