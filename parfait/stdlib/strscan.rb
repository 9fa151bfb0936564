# frozen_string_literal: true

# Matches patterns at a position in a String, and moves the position on. Positions count bytes.
class StringScanner
  class Error < StandardError; end

  Version = "3.1.6"
  Id = "$Id$"

  def self.must_C_version = self

  # After a match, `@start` and `@stop` are its ends and `@previous` is where the position was. `@match` is its
  # MatchData if the pattern was a Regexp. After a failure `@stop` is nil.
  def initialize(string, _duplicate = nil, fixed_anchor: false)
    @string = text(string)
    @fixed_anchor = fixed_anchor ? true : false
    @position = @previous = @start = 0
    @stop = @match = nil
  end

  attr_reader :string

  def string=(string)
    @string = text(string)
    reset
  end

  def concat(string)
    @string << text(string)
    self
  end
  alias << concat

  def fixed_anchor? = @fixed_anchor
  def pos = @position
  alias pointer pos

  def pos=(position)
    position = integer(position)
    position += @string.bytesize if position.negative?
    raise RangeError, "index out of range" unless position.between?(0, @string.bytesize)

    @position = position
  end
  alias pointer= pos=

  def charpos = @string.byteslice(0, @position).length
  def reset = forget_at(0)
  def terminate = forget_at(@string.bytesize)
  def unscan = @stop ? forget_at(@previous) : raise(Error, "unscan error: previous match record not exist")

  def scan(pattern) = attempt(pattern, false) && consume
  def skip(pattern) = attempt(pattern, false) && ((@position = @stop) - @previous)
  def check(pattern) = attempt(pattern, false) && passed
  def match?(pattern) = attempt(pattern, false) && (@stop - @previous)
  def scan_until(pattern) = attempt(pattern, true) && consume
  def skip_until(pattern) = attempt(pattern, true) && ((@position = @stop) - @previous)
  def check_until(pattern) = attempt(pattern, true) && passed
  def exist?(pattern) = attempt(pattern, true) && (@stop - @previous)
  def scan_full(pattern, advances, as_text) = attempt(pattern, false) && outcome(advances, as_text)
  def search_full(pattern, advances, as_text) = attempt(pattern, true) && outcome(advances, as_text)

  def getch
    byte = peek_byte or return miss
    width = byte < 0x80 && @string.encoding.ascii_compatible? ? 1 : @string.byteslice(@position, 4)[0].bytesize
    found(@position, @position + width, nil) && consume
  end

  def get_byte = eos? ? miss : found(@position, @position + 1, nil) && consume

  def scan_byte
    byte = peek_byte or return miss
    @position = found(@position, @position + 1, nil)
    byte
  end

  def scan_integer(base: 10)
    raise ArgumentError, "Unsupported integer base: #{base.inspect}, expected 10 or 16" unless [10, 16].include?(base)
    unless @string.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{@string.encoding}"
    end

    scan(base == 10 ? /[-+]?\d+/ : /[-+]?(?:0x)?\h+/)&.to_i(base)
  end

  def peek_byte = @string.getbyte(@position)

  def peek(length)
    length = integer(length)
    raise ArgumentError, "negative string size (or size too big)" if length.negative?

    part(@position, length)
  end

  def eos? = @position >= @string.bytesize
  def rest? = !eos?
  def rest = part(@position, rest_size)
  def rest_size = eos? ? 0 : @string.bytesize - @position
  def beginning_of_line? = @position > @string.bytesize ? nil : @position.zero? || @string.getbyte(@position - 1) == 10
  alias bol? beginning_of_line?

  def matched? = !@stop.nil?
  def matched = @stop && part(@start, @stop - @start)
  def matched_size = @stop && (@stop - @start)
  def pre_match = @stop && part(0, @start)
  def post_match = @stop && part(@stop, @string.bytesize)
  def size = @stop && (@match ? @match.size : 1)
  def captures = @stop && (@match ? @match.captures : [])
  def values_at(*groups) = @stop && groups.map { |group| self[group] }

  def named_captures
    return {} unless @pattern.is_a?(Regexp)

    @pattern.names.to_h { |name| [name, @stop && @match && @match[name]] }
  end

  def [](group)
    return nil unless @stop

    named = group.is_a?(String) || group.is_a?(Symbol)
    return @match[named ? group : integer(group)] if @match
    raise IndexError, "undefined group name reference: #{group}" if named

    [matched][integer(group)]
  end

  def inspect
    return "#<#{self.class} >" unless @string
    return "#<#{self.class} fin>" if eos?

    after = "#{peek(5).b}#{"..." if rest_size > 5}".dump
    before = "#{"..." if @position > 5}#{part([@position - 5, 0].max, [@position, 5].min).b}".dump
    "#<#{self.class} #{@position}/#{@string.bytesize} #{"#{before} " if @position.positive?}@ #{after}>"
  end

  private

  def text(object) = Parfait::Convert.to_str(object)
  def integer(object) = Parfait::Convert.to_long(object)

  def part(at, length) = @string.byteslice(at, length) || @string.byteslice(0, 0)
  def passed = @string.byteslice(@previous, @stop - @previous)
  def miss = @stop = nil

  def consume
    @position = @stop
    passed
  end

  def outcome(advances, as_text)
    @position = @stop if advances
    as_text ? passed : @stop - @previous
  end

  def forget_at(position)
    @position = position
    miss
    self
  end

  def found(start, stop, match)
    @previous = @position
    @match = match
    @start = start
    @stop = stop
  end

  def attempt(pattern, searching)
    @pattern = pattern
    return attempt_text(text(pattern), searching) unless pattern.is_a?(Regexp)
    return miss if @position > @string.bytesize

    match = Parfait::Bridge.match(pattern, @string, @fixed_anchor ? 0 : @position, @position, searching)
    match ? found(match.bytebegin(0), match.byteend(0), match) : miss
  end

  def attempt_text(pattern, searching)
    unless Encoding.compatible?(@string, pattern)
      raise Encoding::CompatibilityError,
            "incompatible character encodings: #{@string.encoding} and #{pattern.encoding}"
    end

    start = searching ? @string.b.byteindex(pattern.b, @position) : (@position if peek(pattern.bytesize).b == pattern.b)
    start ? found(start, start + pattern.bytesize, nil) : miss
  end
end

ScanError = StringScanner::Error
