# frozen_string_literal: true

module Parfait
  # A zone as POSIX spells it, such as "CET-1CEST,M3.5.0,M10.5.0/3".
  class ZoneRule
    # The two changes are `[month, week, day, time]`. Without a month, the day counts through the year, and `week` says
    # whether it leaves out the leap day.
    slots :winter_period, :summer_period, :summer_start, :summer_end

    # As in the C library, what makes no sense is UTC.
    def self.parse(spelling)
      text = TimeText.over(spelling)
      rule = Risc.instantiate(ZoneRule)
      name = read_name(text)
      west = name && read_clock(text)
      rule._winter_period = ZonePeriod.make(-(west || 0), false, name || "")
      return rule unless west && (name = read_name(text))

      rule._summer_period = ZonePeriod.make(-(read_clock(text) || (west - 3600)), true, name)
      rule._summer_start = read_change(text) || [3, 2, 0, 7200]
      rule._summer_end = read_change(text) || [11, 1, 0, 7200]
      rule
    end

    def self.read_name(text)
      name = text._pass?("<") ? text._pass_while { |byte| byte != 62 } : text._pass_while { |byte| Ascii.letter?(byte) }
      text._pass?(">")
      name.size < 3 ? nil : name
    end

    def self.read_clock(text)
      sign = text._pass_sign
      hours = text._pass_number or return nil
      minutes = (text._pass?(":") && text._pass_number) || 0
      sign * ((hours * 3600) + (minutes * 60) + ((text._pass?(":") && text._pass_number) || 0))
    end

    def self.read_change(text)
      return nil unless text._pass?(",")

      month = text._pass?("M") && text._pass_number
      week = month ? (text._pass?(".") && text._pass_number) || 1 : text._pass?("J")
      text._pass?(".")
      day = text._pass_number
      day && [month, week, day, (text._pass?("/") && read_clock(text)) || 7200]
    end

    def self.wall_time(year, change)
      month, week, day, time = change
      return (weekday_in(year, month, week, day) * Civil::DAY) + time if month

      day -= 1 if week && (day < 60 || !Civil.leap?(year))
      (Civil.days(year, 1, day + 1) * Civil::DAY) + time
    end

    # The fifth week is the last, even in a month of four.
    def self.weekday_in(year, month, week, weekday)
      first = Civil.days(year, month, 1)
      day = first + ((weekday - Civil.weekday_of(first)) % 7) + ((week - 1) * 7)
      day < Civil.days(year + (month / 12), (month % 12) + 1, 1) ? day : day - 7
    end

    def _ruled_period(seconds)
      return @winter_period unless @summer_period

      year = Civil.at(seconds + @winter_period._period_offset)._civil_year
      # The C library holds all earlier times to the changes of 1970.
      year = 1970 if year < 1970
      start = ZoneRule.wall_time(year, @summer_start) - @winter_period._period_offset
      stop = ZoneRule.wall_time(year, @summer_end) - @summer_period._period_offset
      summer = start <= stop ? seconds >= start && seconds < stop : seconds >= start || seconds < stop
      summer ? @summer_period : @winter_period
    end
  end
end
