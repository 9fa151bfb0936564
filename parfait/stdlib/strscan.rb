# frozen_string_literal: true

# Matches patterns at a position in a String, and moves the position on. Positions count bytes.
#
# Lexers often inherit from it, so its own variables and helpers have names that theirs will not.
class StringScanner
  class Error < StandardError; end

  Version = "3.1.6"
  Id = "$Id$"

  def self.must_C_version = self

  # After a match, `@__start` and `@__stop` are its ends and `@__previous` is where the position was. `@__match` is its
  # MatchData if the pattern was a Regexp. After a failure `@__stop` is nil.
  def initialize(string, _duplicate = nil, fixed_anchor: false)
    @__string = __text(string)
    @__fixed_anchor = fixed_anchor ? true : false
    @__position = @__previous = @__start = 0
    @__stop = @__match = nil
  end

  def string = @__string

  def string=(string)
    @__string = __text(string)
    reset
    string
  end

  def concat(string)
    @__string << __text(string)
    self
  end
  alias << concat

  def fixed_anchor? = @__fixed_anchor
  def pos = @__position
  alias pointer pos

  def pos=(position)
    position = __integer(position)
    position += @__string.bytesize if position.negative?
    raise RangeError, "index out of range" unless position.between?(0, @__string.bytesize)

    @__position = position
  end
  alias pointer= pos=

  def charpos = @__string.byteslice(0, @__position).length
  def reset = __forget_at(0)
  def terminate = __forget_at(@__string.bytesize)
  def unscan = @__stop ? __forget_at(@__previous) : raise(Error, "unscan error: previous match record not exist")

  def scan(pattern) = __attempt(pattern, false) && __consume
  def skip(pattern) = __attempt(pattern, false) && ((@__position = @__stop) - @__previous)
  def check(pattern) = __attempt(pattern, false) && __passed
  def match?(pattern) = __attempt(pattern, false) && (@__stop - @__previous)
  def scan_until(pattern) = __attempt(pattern, true) && __consume
  def skip_until(pattern) = __attempt(pattern, true) && ((@__position = @__stop) - @__previous)
  def check_until(pattern) = __attempt(pattern, true) && __passed
  def exist?(pattern) = __attempt(pattern, true) && (@__stop - @__previous)
  def scan_full(pattern, advances, as_text) = __attempt(pattern, false) && __outcome(advances, as_text)
  def search_full(pattern, advances, as_text) = __attempt(pattern, true) && __outcome(advances, as_text)

  def getch
    byte = peek_byte or return __miss
    width = byte < 0x80 && @__string.encoding.ascii_compatible? ? 1 : @__string.byteslice(@__position, 4)[0].bytesize
    __found(@__position, @__position + width, nil) && __consume
  end

  def get_byte = eos? ? __miss : __found(@__position, @__position + 1, nil) && __consume

  def scan_byte
    byte = peek_byte or return __miss
    @__position = __found(@__position, @__position + 1, nil)
    byte
  end

  def scan_integer(base: 10)
    raise ArgumentError, "Unsupported integer base: #{base.inspect}, expected 10 or 16" unless [10, 16].include?(base)
    unless @__string.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{@__string.encoding}"
    end

    scan(base == 10 ? /[-+]?\d+/ : /[-+]?(?:0x)?\h+/)&.to_i(base)
  end

  def peek_byte = @__string.getbyte(@__position)

  def peek(length)
    length = __integer(length)
    raise ArgumentError, "negative string size (or size too big)" if length.negative?

    __part(@__position, length)
  end

  def eos? = @__position >= @__string.bytesize
  def rest? = !eos?
  def rest = __part(@__position, rest_size)
  def rest_size = eos? ? 0 : @__string.bytesize - @__position

  def beginning_of_line?
    @__position > @__string.bytesize ? nil : @__position.zero? || @__string.getbyte(@__position - 1) == 10
  end
  alias bol? beginning_of_line?

  def matched? = !@__stop.nil?
  def matched = @__stop && __part(@__start, @__stop - @__start)
  def matched_size = @__stop && (@__stop - @__start)
  def pre_match = @__stop && __part(0, @__start)
  def post_match = @__stop && __part(@__stop, @__string.bytesize)
  def size = @__stop && (@__match ? @__match.size : 1)
  def captures = @__stop && (@__match ? @__match.captures : [])
  def values_at(*groups) = @__stop && groups.map { |group| self[group] }

  def named_captures
    return {} unless @__pattern.is_a?(Regexp)

    @__pattern.names.to_h { |name| [name, @__stop && @__match && @__match[name]] }
  end

  def [](group)
    return nil unless @__stop

    named = group.is_a?(String) || group.is_a?(Symbol)
    return @__match[named ? group : __integer(group)] if @__match
    raise IndexError, "undefined group name reference: #{group}" if named

    [matched][__integer(group)]
  end

  def inspect
    return "#<#{self.class} >" unless @__string
    return "#<#{self.class} fin>" if eos?

    after = "#{peek(5).b}#{"..." if rest_size > 5}".dump
    before = "#{"..." if @__position > 5}#{__part([@__position - 5, 0].max, [@__position, 5].min).b}".dump
    "#<#{self.class} #{@__position}/#{@__string.bytesize} #{"#{before} " if @__position.positive?}@ #{after}>"
  end

  private

  def __text(object) = Parfait::Convert.to_str(object)
  def __integer(object) = Parfait::Convert.to_long(object)

  def __part(at, length) = @__string.byteslice(at, length) || @__string.byteslice(0, 0)
  def __passed = @__string.byteslice(@__previous, @__stop - @__previous)
  def __miss = @__stop = nil

  def __consume
    @__position = @__stop
    __passed
  end

  def __outcome(advances, as_text)
    @__position = @__stop if advances
    as_text ? __passed : @__stop - @__previous
  end

  def __forget_at(position)
    @__position = position
    __miss
    self
  end

  def __found(start, stop, match)
    @__previous = @__position
    @__match = match
    @__start = start
    @__stop = stop
  end

  def __attempt(pattern, searching)
    @__pattern = pattern
    return __attempt_text(__text(pattern), searching) unless pattern.is_a?(Regexp)
    return __miss if @__position > @__string.bytesize

    match = Parfait::Bridge.match(pattern, @__string, @__fixed_anchor ? 0 : @__position, @__position, searching)
    match ? __found(match.bytebegin(0), match.byteend(0), match) : __miss
  end

  def __attempt_text(pattern, searching)
    unless Encoding.compatible?(@__string, pattern)
      raise Encoding::CompatibilityError,
            "incompatible character encodings: #{@__string.encoding} and #{pattern.encoding}"
    end

    start = @__string.b.byteindex(pattern.b, @__position) if searching
    start = @__position if !searching && peek(pattern.bytesize).b == pattern.b
    start ? __found(start, start + pattern.bytesize, nil) : __miss
  end
end

ScanError = StringScanner::Error
