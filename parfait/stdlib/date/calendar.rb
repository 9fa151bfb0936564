# frozen_string_literal: true

class Date
  # Julian day numbers from the fields of a date, or nil if there is no such day. Negative fields count from the end.
  module Calendar
    # The first of March of the year zero. A year that starts in March has its leap day last.
    GREGORIAN_ZERO = 1_721_120
    JULIAN_ZERO = 1_721_118

    class << self
      def exact(number) = number.is_a?(Rational) && number.denominator == 1 ? number.numerator : number

      def whole(field, name)
        field.is_a?(Numeric) ? field.floor : raise(TypeError, "invalid #{name} (not numeric)")
      end

      def reform(start)
        return start if start.equal?(ITALY)

        start = Float(start)
        return start if start.infinite?

        start.between?(2_298_874, 2_426_355) ? start.to_i : ITALY
      end

      def day_number(year, month, day, start)
        year -= 1 if month <= 2
        days = (year * 365) + (year / 4) + (((153 * ((month + 9) % 12)) + 2) / 5) + day - 1
        gregorian = days - (year / 100) + (year / 400) + GREGORIAN_ZERO
        gregorian < start ? days + JULIAN_ZERO : gregorian
      end

      def fields(number, start)
        days = number - JULIAN_ZERO
        unless number < start
          centuries = ((4 * (number - GREGORIAN_ZERO)) + 3) / 146_097
          days = number - GREGORIAN_ZERO + centuries - (centuries / 4)
        end
        year = ((4 * days) + 3) / 1461
        days -= (year * 365) + (year / 4)
        months = ((5 * days) + 2) / 153
        [months < 10 ? year : year + 1, ((months + 2) % 12) + 1, days - (((153 * months) + 2) / 5) + 1]
      end

      def civil(year, month, day, start)
        day = whole(day, "day")
        month = whole(month, "month")
        year = whole(year, "year")
        month += 13 if month.negative?
        return nil unless month.between?(1, 12)
        return from_end(year, month, day, start) if day.negative?

        number = day_number(year, month, day, start = reform(start))
        number if (day.between?(1, 28) && number - 31 > start) || fields(number, start) == [year, month, day]
      end

      def from_end(year, month, day, start)
        number = 31.downto(1).lazy.filter_map { |last| civil(year, month, last, start) }.first + day + 1
        number if fields(number, reform(start)).first(2) == [year, month]
      end

      def new_year(year, start)
        day = 1
        day += 1 until (number = civil(year, 1, day, start))
        number
      end

      def first_monday(year, start) = (new_year(year, start) + 3) / 7 * 7

      def ordinal(year, yday, start)
        year = whole(year, "year")
        counted(new_year(year, start), new_year(year + 1, start), whole(yday, "yday"), 1)
      end

      def commercial(year, week, day, start)
        year = whole(year, "year")
        monday = counted(first_monday(year, start), first_monday(year + 1, start), whole(week, "cweek"), 7)
        monday && counted(monday, monday + 7, whole(day, "cwday"), 1)
      end

      # Weeks start on `first`, which is 0 for Sunday, and days before the year's first such are in week zero.
      def weekly(year, week, wday, first, start)
        base = new_year(year, start) + 6
        number = base - ((base - first + 1) % 7) + (7 * (week - 1)) + ((wday - first) % 7)
        number if fields(number, reform(start)).first == year
      end

      def counted(first, stop, count, length)
        number = count.negative? ? stop + (count * length) : first + ((count - 1) * length)
        number if number >= first && number < stop
      end
    end
  end
  private_constant :Calendar
end
