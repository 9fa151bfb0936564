# frozen_string_literal: true

module Parfait
  # How a zone's clocks are set for a while: seconds east of UTC, whether that is summer time, and its abbreviation.
  class ZonePeriod
    slots :period_offset, :period_summer, :period_name

    def self.make(offset, summer, name)
      period = Risc.instantiate(ZonePeriod)
      period._period_offset = offset
      period._period_summer = summer
      period._period_name = name
      period
    end

    def self.utc = @utc ||= make(0, false, "UTC")
  end

  # A zone from the time zone database (RFC 9636), or from a POSIX rule.
  class Zone
    HEADER_BYTES = 44

    # zone_data is the file, whose changes are searched where they lie: `change_count` times from `changes_at`, then an
    # index into `zone_periods` for each. zone_rule, if there is one, holds from the last change on.
    slots :zone_data, :changes_at, :change_count, :change_bytes, :zone_periods, :zone_rule

    # The zone that `TZ` names just now.
    def self.local
      name = Environment.table["TZ"]
      @local = named(name) unless @local && Risc.same?(name, @name)
      @name = name
      @local
    end

    def self.named(name)
      name = name ? name.delete_prefix(":") : "/etc/localtime"
      data =
        System.contents(name.start_with?("/") ? name : "#{Environment.table["TZDIR"] || "/usr/share/zoneinfo"}/#{name}")
      zone = Risc.instantiate(Zone)
      return zone._read_zone(data) if data && data._bytesize >= HEADER_BYTES && data.start_with?("TZif")

      zone._change_count = 0
      zone._zone_rule = ZoneRule.parse(name.empty? || name == "/etc/localtime" ? "UTC0" : name)
      zone
    end

    def _period_at(seconds)
      low = 0
      high = @change_count
      while low < high
        middle = (low + high) / 2
        if _zone_number(@changes_at + (middle * @change_bytes), @change_bytes) <= seconds
          low = middle + 1
        else
          high = middle
        end
      end
      return @zone_rule._ruled_period(seconds) if low == @change_count && @zone_rule

      @zone_periods.at(low == 0 ? 0 : @zone_data.getbyte(@changes_at + (@change_count * @change_bytes) + low - 1))
    end

    # The moment at which the clocks show `wall`. If they do so twice, it is the later unless `summer`; if they skip it,
    # it is by the clocks of before.
    def _moment_of(wall, summer)
      before = _period_at(wall - Civil::DAY)._period_offset
      after = _period_at(wall + Civil::DAY)._period_offset
      return wall - before if before == after || _period_at(wall - after)._period_offset != after

      summer && _period_at(wall - before)._period_offset == before ? wall - before : wall - after
    end

    # A signed big-endian number.
    def _zone_number(at, length)
      raise ArgumentError, "the time zone's file is cut short" unless at >= 0 && at + length <= @zone_data._bytesize

      number = (@zone_data._byte(at) ^ 0x80) - 0x80
      stop = at + length
      number = (number << 8) | @zone_data._byte(at) while (at += 1) < stop
      number
    end

    # Newer files repeat their data with 64-bit times, and end with a rule.
    def _read_zone(data)
      @zone_data = data
      stop = _read_zone_part(0, 4)
      return self if data._byte(4) == 0

      rule = data.byteslice(_read_zone_part(stop, 8)..)&.strip
      @zone_rule = ZoneRule.parse(rule) unless rule.nil? || rule.empty?
      self
    end

    # Gives the place where the part ends.
    def _read_zone_part(start, width)
      universals, standards, leaps, @change_count, kinds, letters = Array.new(6) do |index|
        _zone_number(start + 20 + (index * 4), 4)
      end
      raise NotImplementedError, "time zones that count leap seconds are not supported" if leaps > 0

      @change_bytes = width
      @changes_at = start + HEADER_BYTES
      kinds_at = @changes_at + (@change_count * (width + 1))
      names_at = kinds_at + (kinds * 6)
      @zone_periods = Array.new(kinds) do |index|
        at = kinds_at + (index * 6)
        name = @zone_data.byteslice(names_at + (_zone_number(at + 5, 1) & 0xff), letters) || ""
        ZonePeriod.make(_zone_number(at, 4), _zone_number(at + 4, 1) != 0, name.partition("\0").first)
      end
      names_at + letters + standards + universals
    end
  end
end
