# frozen_string_literal: true

module Parfait
  # A date and a time of day in the Gregorian calendar, which is taken to have always been in use.
  class Civil
    DAY = 86_400
    ERA_DAYS = 146_097
    # From the first of March of the year zero to 1970. A year that starts in March has its leap day last.
    EPOCH_DAYS = 719_468

    slots :civil_year, :civil_month, :civil_day, :civil_hour, :civil_minute, :civil_second, :weekday, :year_day

    def self.leap?(year) = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    def self.weekday_of(days) = (days + 4) % 7

    # The days since 1970. A day past the end of its month runs on into the next.
    def self.days(year, month, day)
      year -= 1 if month <= 2
      months = month <= 2 ? month + 9 : month - 3
      (year * 365) + (year / 4) - (year / 100) + (year / 400) + (((153 * months) + 2) / 5) + day - 1 - EPOCH_DAYS
    end

    def self.seconds(year, month, day, hour, minute, second)
      (days(year, month, day) * DAY) + ((hour * 3600) + (minute * 60) + second)
    end

    def self.at(seconds)
      days, clock = seconds.divmod(DAY)
      Risc.instantiate(Civil)._set_date(days)._set_clock(clock)
    end

    # Fields as they were given, with no weekday, if they name a day that the month lacks or the second 60. Else nil.
    def self.overflowing(year, month, day, hour, minute, second)
      return nil unless second == 60 || (day > 28 && day > month_days(year, month))

      day += hour / 24
      Risc.instantiate(Civil)._set_given(year, month, day, second, ((hour % 24) * 60) + minute) if day <= 31
    end

    def self.month_days(year, month) = days(year + (month / 12), (month % 12) + 1, 1) - days(year, month, 1)

    def _set_given(year, month, day, second, minutes)
      _set_clock(minutes * 60)
      @civil_year = year
      @civil_month = month
      @civil_day = day
      @civil_second = second
      self
    end

    def _set_date(days)
      @weekday = Civil.weekday_of(days)
      day = (days + EPOCH_DAYS) % ERA_DAYS
      year = (day - (day / 1460) + (day / 36_524) - (day / (ERA_DAYS - 1))) / 365
      day -= (year * 365) + (year / 4) - (year / 100)
      months = ((5 * day) + 2) / 153
      @civil_day = day - (((153 * months) + 2) / 5) + 1
      @civil_month = months < 10 ? months + 3 : months - 9
      @civil_year = ((days + EPOCH_DAYS) / ERA_DAYS * 400) + (months < 10 ? year : year + 1)
      first_of_march = Civil.leap?(year) ? 61 : 60
      @year_day = months < 10 ? day + first_of_march : day - 305
      self
    end

    def _set_clock(seconds)
      @civil_hour = seconds / 3600
      @civil_minute = seconds / 60 % 60
      @civil_second = seconds % 60
      self
    end

    # An ISO 8601 week belongs to the year of its Thursday.
    def _thursday = Civil.at((Civil.days(@civil_year, @civil_month, @civil_day) + 3 - ((@weekday + 6) % 7)) * DAY)
  end
end
