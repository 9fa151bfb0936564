# frozen_string_literal: true

module Parfait
  # Small things that several built-in libraries need and plain Ruby cannot say.
  module Bridge
    # A MatchData or nil, and `$~` is left alone. `\A` matches at the byte `start`, before which nothing is seen.
    def self.match(regexp, string, start, at, searching)
      unless Regexp === regexp && String === string && Risc.small?(start) && Risc.small?(at) &&
             start >= 0 && start <= at && at <= string._bytesize
        raise ArgumentError, "no such place to match at"
      end

      regexp._run(string, start, at, at, searching)
    end

    # A copy of a String in which each byte that has a String in the table of 256 is replaced by it.
    def self.escaped(string, table)
      result = String._buffer(string._bytesize + 16, string._encoding)
      from = Risc.address(string._bytes)
      stop = from + Risc.untag(string._bytesize)
      at = from - 1
      while (at += 1) != stop
        next unless (spelling = table._at(Risc.tag(Risc.peek_u8(at))))

        Texts.append(result, from, at - from)
        Texts.append(result, Risc.address(spelling._bytes), Risc.untag(spelling._bytesize))
        from = at + 1
      end
      Texts.append(result, from, stop - from)
      result._ascii = string._ascii || nil
      result
    end

    def self.holds_byte?(string, at) = String === string && Risc.small?(at) && Risc.small_below?(at, string._bytesize)

    # The character at a byte of a String, or nil.
    def self.character(string, at) = holds_byte?(string, at) ? Texts.character(string, at) : nil

    # The line that starts at a byte of a String. Nil if there is none, or if it is not a plain line feed that ends it.
    def self.line(string, at, separator)
      return nil unless holds_byte?(string, at) && Texts.simple?(string) && String === separator
      return nil unless separator._bytesize == 1 && separator._byte(0) == 10

      Texts.part(string, Risc.untag(at), Risc.untag(string._line_stop(at)) - Risc.untag(at))
    end

    # Where a needle first lies between two bytes of a String, whatever their encodings, or nil.
    def self.find_bytes(string, needle, at, stop)
      return nil unless holds_byte?(string, at) && holds_byte?(string, stop - 1) && at < stop

      room = Risc.untag(stop) - Risc.untag(at)
      found = ByteRuns.find_inline(ByteRuns.at(string._bytes, at), room, Risc.address(needle._bytes),
                                   Risc.untag(needle._bytesize))
      found < 0 ? nil : at + Risc.tag(found)
    end

    def self.any_byte_of?(string, bytes)
      at = bytes._bytesize
      at -= 1 until at == 0 || string._find_byte(bytes._byte(at - 1), 0)
      at > 0
    end

    # The Time whose clock shows whole `seconds` into a day counted from 1970, at a fixed offset.
    def self.time_on(days, seconds, offset)
      time = Risc.instantiate(Time)._set_moment((days * Civil::DAY) + (seconds - offset), 0)._move_to(offset)
      time._time_civil = Risc.instantiate(Civil)._set_date(days)._set_clock(seconds)
      time
    end

    # Sets the `$_` of whoever called `gets`.
    def self.read_line(line) = $_ = line
    def self.line_read = $_

    # Finds the program's own classes, without making the linker keep all of the library's.
    def self.class_named(name) = Object.const_get(name)
  end
end
