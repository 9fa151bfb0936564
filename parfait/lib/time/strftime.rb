# frozen_string_literal: true

# A Time as text.
class Time
  def strftime(format)
    format = Convert.to_str(format)
    raise ArgumentError, "format should have ASCII compatible encoding" unless Codec.ascii_compatible?(format._encoding)

    _true_civil
    Strftime.render(self, format)
  end

  def to_s = _ascii_text(utc? ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S %z")
  def ctime = _true_civil && _ascii_text("%a %b %e %T %Y")
  alias asctime ctime

  def inspect
    text = _ascii_text("%Y-%m-%d %H:%M:%S")
    if !(Integer === @nanoseconds) then text << " #{subsec}"
    elsif @nanoseconds != 0 then text << _ascii_text(".%N").rstrip("0")
    end
    return text << " UTC" if utc?

    text << _ascii_text(" %::z").delete_suffix(":00").delete(":")
  end

  def xmlschema(digits = 0)
    digits = Convert.to_index(digits)
    _ascii_text("%Y-%m-%dT%H:%M:%S#{".%#{digits}N" if digits > 0}#{utc? ? "Z" : "%:z"}")
  end
  alias iso8601 xmlschema

  def _ascii_text(format) = Strftime.render(self, format)._relabel(Codec::US_ASCII)
end

module Parfait
  # Fills in the directives of `Time#strftime`.
  class Strftime
    # The last five belong to the directive in hand. `pad_byte` is nil unless a flag chose one. `case_flags` has 1 for
    # "^" and 2 for "#".
    slots :shown_time, :stamp, :stamp_width, :pad_byte, :unpadded, :case_flags, :colons

    def self.months
      @months ||= %w[January February March April May June July August September October November December]
    end

    def self.weekdays = @weekdays ||= %w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday]

    def self.render(time, format)
      writer = Risc.instantiate(Strftime)
      writer._shown_time = time
      writer._stamp = String._buffer(format._bytesize + 24, format._encoding)
      writer._stamp._ascii = nil unless format._ascii?
      writer._fill_in(format)
    end

    def _fill_in(format)
      kept = 0
      while kept < format._bytesize && (start = format._find_byte(37, kept))
        Texts.append(@stamp, ByteRuns.at(format._bytes, kept), Risc.untag(start - kept))
        next kept = start + 2 if _stamp_common(format._peek_byte(start + 1))

        at = _read_flags(format, start + 1)
        raise System.error(System::ERANGE, format) if @stamp_width && @stamp_width > 8192 * format._bytesize
        raise ArgumentError, "invalid format: #{format}" if at == format._bytesize && @colons == 0

        letter = format._peek_byte(at)
        known = (@colons == 0 || letter == 122) && _stamp_directive(letter)
        @stamp._append_part(format, start, at - start) unless known
        kept = known ? at + 1 : at
      end
      @stamp._append_part(format, kept, format._bytesize - kept)
    end

    # The commonest directives, when they have no flags. Answers nil for any other.
    def _stamp_common(letter)
      civil = @shown_time._civil
      case letter
      when 89 then (year = civil._civil_year) >= 0 && year <= 9999 && _stamp_pair(year / 100) && _stamp_pair(year % 100)
      when 109 then _stamp_pair(civil._civil_month)
      when 100 then _stamp_pair(civil._civil_day)
      when 72 then _stamp_pair(civil._civil_hour)
      when 77 then _stamp_pair(civil._civil_minute)
      when 83 then _stamp_pair(civil._civil_second)
      when 97 then @stamp._append_part(Strftime.weekdays._at(civil._weekday), 0, 3)
      when 98 then @stamp._append_part(Strftime.months._at(civil._civil_month - 1), 0, 3)
      when 70 then _fill_in("%Y-%m-%d")
      when 84 then _fill_in("%H:%M:%S")
      end
    end

    # Gives the place of the directive's letter.
    def _read_flags(format, at)
      @stamp_width = @pad_byte = @unpadded = nil
      @case_flags = @colons = 0
      while true
        case (byte = format._peek_byte(at))
        when 45
          @unpadded = true
          @pad_byte = nil
        when 95 then @pad_byte = 32
        when 94 then @case_flags |= 1
        when 35 then @case_flags |= 2
        else
          break unless Ascii.digit?(byte)

          digits = Ascii.digit?(format._byte(at - 1))
          @pad_byte = 48 if byte == 48 && !digits
          @stamp_width = (digits ? (@stamp_width || 0) * 10 : 0) + byte - 48 if byte != 48 || (digits && @stamp_width)
        end
        at += 1
      end
      @colons += 1 while format._peek_byte(at + @colons) == 58
      _modifier?(byte, format._peek_byte(at + 1)) ? at + 1 : at + @colons
    end

    # "E" and "O" ask for a locale's own forms, of which there are none.
    def _modifier?(byte, letter)
      (byte == 69 || byte == 79) && letter > 0 && (byte == 69 ? "cCxXyY" : "deHkIlmMSuUVwWy")._find_byte(letter, 0)
    end

    # Answers nil for a letter that is not a directive.
    def _stamp_directive(letter)
      civil = @shown_time._civil
      case letter
      when 89 then _stamp_year(civil._civil_year) # Y
      when 109 then _stamp_number(civil._civil_month, 2, 48) # m
      when 100, 101 then _stamp_number(civil._civil_day, 2, letter == 100 ? 48 : 32) # d e
      when 72, 107 then _stamp_number(civil._civil_hour, 2, letter == 72 ? 48 : 32) # H k
      when 77 then _stamp_number(civil._civil_minute, 2, 48) # M
      when 83 then _stamp_number(civil._civil_second, 2, 48) # S
      when 76, 78 then _stamp_fraction(@stamp_width || (letter == 76 ? 3 : 9)) # L N
      when 122 then @colons <= 3 && _stamp_offset # z
      when 73, 108 then _stamp_number(((civil._civil_hour + 11) % 12) + 1, 2, letter == 73 ? 48 : 32) # I l
      when 67 then _stamp_number(civil._civil_year / 100, 2, 48) # C
      when 121 then _stamp_number(civil._civil_year % 100, 2, 48) # y
      when 106 then _stamp_number(civil._year_day, 3, 48) # j
      when 115 then _stamp_number(@shown_time.to_i, 1, 48) # s
      else _stamp_week(civil, letter) || _stamp_name(civil, letter) || _stamp_group(letter)
      end
    end

    def _stamp_week(civil, letter)
      case letter
      when 117 then _stamp_number(((civil._weekday + 6) % 7) + 1, 1, 48) # u
      when 119 then _stamp_number(civil._weekday, 1, 48) # w
      when 85 then _stamp_number((civil._year_day + 6 - civil._weekday) / 7, 2, 48) # U
      when 87 then _stamp_number((civil._year_day + 6 - ((civil._weekday + 6) % 7)) / 7, 2, 48) # W
      when 71 then _stamp_year(civil._thursday._civil_year) # G
      when 103 then _stamp_number(civil._thursday._civil_year % 100, 2, 48) # g
      when 86 then _stamp_number((civil._thursday._year_day + 6) / 7, 2, 48) # V
      end
    end

    def _stamp_name(civil, letter)
      case letter
      when 65 then _stamp_cased(Strftime.weekdays._at(civil._weekday), true) # A
      when 97 then _stamp_cased(Strftime.weekdays._at(civil._weekday)._part(0, 3), true) # a
      when 66 then _stamp_cased(Strftime.months._at(civil._civil_month - 1), true) # B
      when 98, 104 then _stamp_cased(Strftime.months._at(civil._civil_month - 1)._part(0, 3), true) # b h
      when 112 then _stamp_cased(civil._civil_hour < 12 ? "AM" : "PM", false) # p
      when 80 then _stamp_cased(civil._civil_hour < 12 ? "am" : "pm", true) # P
      when 90 then (name = @shown_time._abbreviation).empty? || _stamp_cased(name, false) # Z
      when 110 then _stamp_text("\n") # n
      when 116 then _stamp_text("\t") # t
      when 37 then _stamp_text("%")
      end
    end

    def _stamp_group(letter)
      format = case letter
               when 70 then "%Y-%m-%d" # F
               when 84, 88 then "%H:%M:%S" # T X
               when 82 then "%H:%M" # R
               when 114 then "%I:%M:%S %p" # r
               when 68, 120 then "%m/%d/%y" # D x
               when 99 then "%a %b %e %H:%M:%S %Y" # c
               when 118 then "%e-%^b-%4Y" # v
               end
      return nil unless format

      text = Strftime.render(@shown_time, format)
      @unpadded = nil
      _stamp_text(@case_flags & 1 == 1 ? text.upcase : text)
    end

    # `raises` says which way "#" changes the case.
    def _stamp_cased(text, raises)
      return _stamp_text(text) if @case_flags == 0

      _stamp_text(raises || @case_flags == 1 ? text.upcase : text.downcase)
    end

    def _stamp_text(text)
      @stamp._append_bytes(@pad_byte || 32, @stamp_width - text._bytesize) if @stamp_width && !@unpadded
      @stamp._append_part(text, 0, text._bytesize)
    end

    def _stamp_year(year) = _stamp_number(year, year < 0 ? 5 : 4, 48)

    def _stamp_number(number, width, pad)
      pad = @pad_byte || pad
      width = @unpadded ? 0 : @stamp_width || width
      return _stamp_pair(number) if width == 2 && pad == 48 && number >= 0 && number < 100

      _stamp_signed(number < 0 ? "-" : "", number.abs.to_s, width, pad)
    end

    def _stamp_pair(number)
      tens = (Risc.untag(number) * 103) >> 10
      Risc.poke_u16(Texts.lengthen(@stamp, 2), 0, tens + ((Risc.untag(number) - (tens * 10)) << 8) + 0x3030)
      @stamp._ascii ||= nil
      @stamp
    end

    # Zeros go after the sign, and spaces before it.
    def _stamp_signed(sign, digits, width, pad)
      missing = width - sign._bytesize - digits._bytesize
      @stamp._append_bytes(32, missing) if pad == 32
      @stamp._append_part(sign, 0, sign._bytesize)
      @stamp._append_bytes(48, missing) if pad == 48
      @stamp._append_part(digits, 0, digits._bytesize)
    end

    def _stamp_fraction(digits)
      nanoseconds = @shown_time._nanoseconds
      units = digits <= 9 ? nanoseconds.div(10**(9 - digits)) : (nanoseconds * (10**(digits - 9))).floor
      _stamp_signed("", units.to_s, digits, 48)
    end

    # Only the hours are padded. RFC 3339 writes an unknown offset as "-00:00", which "%-z" gives for UTC.
    def _stamp_offset
      offset = @shown_time.utc_offset.round
      sign = offset < 0 || (@unpadded && @shown_time.utc?) ? "-" : "+"
      offset = offset.abs
      parts = @colons == 3 ? [3600, 60, 1].index { |unit| offset % unit == 0 } : [@colons, 1].max
      width = (@stamp_width || 0) - (parts * (@colons == 0 ? 2 : 3))
      _stamp_signed(sign, (offset / 3600).to_s, width < 3 ? 3 : width, @pad_byte || 48)
      [offset / 60 % 60, offset % 60].first(parts).each do |part|
        @stamp._append_byte(58) if @colons > 0
        _stamp_pair(part)
      end
    end
  end
end
