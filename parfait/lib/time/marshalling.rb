# frozen_string_literal: true

# A Time for Marshal: two little-endian words of bit fields, in UTC, and the attributes that do not fit them.
class Time
  class << self
    def _load(bytes) = TimeForms.parse(self, Convert.to_str(bytes), MarshalForms.take_attributes(bytes))
    private :_load
  end

  def _dump(_depth = nil) = MarshalForms.with_attributes(TimeForms.bytes(self), TimeForms.attributes(self))
  private :_dump
end

module Parfait
  module TimeForms
    FIRST_YEAR = 1900
    LAST_YEAR = FIRST_YEAR + 0xffff

    # How far a year lies beyond those that fit follows the two words.
    def self.bytes(time)
      utc = time.getutc
      year = utc.year.clamp(FIRST_YEAR, LAST_YEAR)
      day = ((year - FIRST_YEAR) << 14) | ((utc.month - 1) << 10) | (utc.day << 5) | utc.hour
      words = [(1 << 31) | (time.utc? ? 1 << 30 : 0) | day, (utc.min << 26) | (utc.sec << 20) | utc.usec].pack("VV")
      return words if year == utc.year

      excess = (utc.year - year).abs.digits(256)
      words << Marshal.dump(excess.size)._rest(3) << excess.pack("C*")
    end

    def self.attributes(time)
      nano = (time.subsec * Clock::BILLION) % 1000
      attributes = Variables.names(time).to_h { |name| [name, Variables.get(time, name)] }
      attributes.update(nano_num: nano.numerator, nano_den: nano.denominator) if nano != 0
      attributes[:submicro] = [Kernel.format("%03d0", nano.floor)].pack("H*").delete_suffix("\0") if nano >= 1
      attributes[:offset] = time.utc_offset unless time.utc?
      zone = time.zone
      attributes.update(zone: zone.nil? || String === zone ? zone : zone.__send__(:name))
    end

    def self.parse(klass, bytes, attributes)
      raise TypeError, "marshaled time format differ" if bytes._bytesize < 8

      day, rest = bytes.unpack("VV")
      time = klass._allocate
      attributes.each { |name, value| Variables.set(time, name, value) if name.start_with?("@") }
      return time._set_moment(day, rest * 1000)._show_in(:local, nil) if day[31] == 0

      year = attributes[:year] || whole_year(((day >> 14) & 0xffff) + FIRST_YEAR, bytes._rest(8))
      months = (day >> 10) & 15
      seconds = Civil.seconds(year + (months / 12), (months % 12) + 1, (day >> 5) & 31, day & 31, rest >> 26,
                              (rest >> 20) & 63)
      time._set_moment(seconds, ((rest & 0xfffff) * 1000) + nanoseconds(attributes))
      day[30] == 1 ? time._show_in(:utc, nil) : place(time, attributes[:offset], attributes[:zone])
    end

    def self.whole_year(year, tail)
      return year if tail.empty?

      count = Risc.instantiate(MarshalReader)._load_all("\x04\x08i".b << tail, nil, false)
      raise TypeError, "marshaled time format differ" unless count >= 0 && count < tail._bytesize

      excess = tail._rest(tail._bytesize - count).reverse.unpack1("H*").to_i(16)
      year == FIRST_YEAR ? year - excess : year + excess
    end

    def self.nanoseconds(attributes)
      return Rational(attributes[:nano_num], attributes[:nano_den]) if attributes[:nano_num]

      digits = attributes[:submicro]&.unpack1("H3")&.ljust(3, "0")
      digits&.count("0-9") == 3 ? digits.to_i : 0
    end

    def self.place(time, offset, name)
      klass = Objects.class_of(time)
      zone = name && Convert.responds?(klass, :find_timezone) && attempt { klass.__send__(:find_timezone, name) }
      return time._move_to(zone) if zone && Convert.responds?(zone, :utc_to_local)

      offset &&= attempt { Offsets.period(Moments.exact(offset))._period_offset }
      return time._show_in(:local, nil) unless offset

      time._show_in(:fixed, ZonePeriod.make(offset, false, name && attempt { Convert.to_str(name) }))
    end

    # As in CRuby, an attribute that makes no sense is left out.
    def self.attempt
      yield
    rescue StandardError
      nil
    end
  end
end
