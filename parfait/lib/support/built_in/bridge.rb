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

    # Sets the `$_` of whoever called `gets`.
    def self.read_line(line) = $_ = line
    def self.line_read = $_

    # Finds the program's own classes, without making the linker keep all of the library's.
    def self.class_named(name) = Object.const_get(name)
  end
end
