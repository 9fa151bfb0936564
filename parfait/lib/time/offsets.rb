# frozen_string_literal: true

module Parfait
  # The zones that a program may name: "+09:00", "UTC", a military letter or a number of seconds.
  module Offsets
    # Seconds, :utc, or nil for a String that spells no offset.
    def self.from(zone)
      text = Convert.try_str(zone)
      text ? parse(text) : Moments.exact(zone)
    end

    def self.parse(text)
      raise ArgumentError, "string contains null byte" if text._find_byte(0, 0)
      return nil unless text._ascii?
      return :utc if text == "Z" || text.casecmp("UTC") == 0
      return military(text._byte(0)) if text._bytesize == 1

      offset = clock_seconds(text)
      return offset if offset.nil? || text._byte(0) == 43
      return nil unless text._byte(0) == 45

      offset == 0 ? :utc : -offset
    end

    # From up to three pairs of digits after a sign, with colons between all or none.
    def self.clock_seconds(text)
      step = text._peek_byte(3) == 58 ? 3 : 2
      seconds = 0
      at = 1
      unit = 3600
      while unit > 0 && Ascii.digit?(tens = text._peek_byte(at)) && Ascii.digit?(ones = text._peek_byte(at + 1))
        return nil if at > 1 && tens > 53

        seconds += (((tens - 48) * 10) + ones - 48) * unit
        return seconds if at + 2 == text._bytesize
        return nil if step == 3 && text._byte(at + 2) != 58

        at += step
        unit /= 60
      end
      nil
    end

    def self.military(letter)
      return nil unless Ascii.upper?(letter) && letter != 74

      hours = letter < 74 ? letter - 64 : letter - 65
      (hours > 12 ? 12 - hours : hours) * 3600
    end

    def self.period(offset, summer = false)
      raise ArgumentError, "utc_offset out of range" unless offset > -Civil::DAY && offset < Civil::DAY

      ZonePeriod.make(offset, summer, nil)
    end

    def self.refuse(zone)
      raise ArgumentError, %("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: #{zone})
    end

    # What a zone object's answer shows on its clock, as seconds since 1970.
    def self.wall_of(answer)
      return answer.to_i + answer.utc_offset if Time === answer
      return answer if Integer === answer

      names = %i[year mon mday hour min sec]
      return Convert.to_int(answer.__send__(:to_i)) unless names.all? { |name| Convert.responds?(answer, name) }

      Civil.seconds(*names.map { |name| Convert.to_int(answer.__send__(name)) })
    end
  end
end

# Choosing a Time's zone.
class Time
  # Keeps the moment.
  def _move_to(zone)
    return _show_in(:local, nil) if zone.nil?

    zone = _zone_from(zone, :utc_to_local)
    return utc if Risc.same?(zone, :utc)
    return _show_in(:fixed, zone) if ZonePeriod === zone

    _show_by_object(zone, Offsets.wall_of(zone.__send__(:utc_to_local, _whole_utc(to_i))) - to_i)
  end

  # Takes the moment for what the zone's clocks show.
  def _settle_in(zone, summer)
    wall = @epoch_seconds
    if zone.nil?
      @epoch_seconds = Zone.local._moment_of(wall, summer)
      return _show_in(:local, Zone.local._period_at(@epoch_seconds))
    end

    zone = _zone_from(zone, :local_to_utc)
    return _show_in(:utc, nil, @time_civil) if Risc.same?(zone, :utc)
    return _advance_by(-zone._period_offset)._show_in(:fixed, zone) if ZonePeriod === zone

    answer = zone.__send__(:local_to_utc, _whole_utc(wall))
    @epoch_seconds = Time === answer ? answer.to_i : Offsets.wall_of(answer)
    _show_by_object(zone, wall - @epoch_seconds)
  end

  # :utc, a ZonePeriod, or a zone object that has the method `conversion`.
  def _zone_from(zone, conversion)
    return zone if !(String === zone || Integer === zone) && Convert.responds?(zone, conversion)

    offset = Offsets.from(zone)
    return Symbol === offset ? offset : Offsets.period(offset) if offset

    klass = Objects.class_of(self)
    (Convert.responds?(klass, :find_timezone) && klass.__send__(:find_timezone, zone)) || Offsets.refuse(zone)
  end

  def _show_by_object(zone, offset)
    summer = Convert.responds?(zone, :dst?) && zone.__send__(:dst?, _whole_utc(@epoch_seconds))
    _show_in(zone, Offsets.period(offset, summer ? true : false))
  end

  def _whole_utc(seconds) = _at_moment(seconds, 0)._show_in(:utc, nil)

  def _abbreviation
    return zone || "" if Symbol === @time_zone

    time = _whole_utc(to_i)
    return @time_zone.__send__(:abbr, time).to_s if Convert.responds?(@time_zone, :abbr)
    return @time_zone.__send__(:strftime, "%Z", time).to_s if Convert.responds?(@time_zone, :strftime)

    Convert.responds?(@time_zone, :name) ? @time_zone.__send__(:name).to_s : ""
  end
end
