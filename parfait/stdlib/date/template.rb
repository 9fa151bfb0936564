# frozen_string_literal: true

require_relative "../strscan"

class Date
  # Reads a text by the directives of `strftime`.
  class Template
    # The field, its most digits, and the numbers that it may be.
    NUMBERS = {
      "d" => [:mday, 2, 1..31], "e" => [:mday, 2, 1..31], "H" => [:hour, 2, 0..24], "k" => [:hour, 2, 0..24],
      "I" => [:hour, 2, 1..12], "l" => [:hour, 2, 1..12], "j" => [:yday, 3, 1..366], "M" => [:min, 2, 0..59],
      "m" => [:mon, 2, 1..12], "S" => [:sec, 2, 0..60], "U" => [:wnum0, 2, 0..53], "W" => [:wnum1, 2, 0..53],
      "u" => [:cwday, 1, 1..7], "V" => [:cweek, 2, 1..53], "w" => [:wday, 1, 0..6], "y" => [:year, 2, 0..99],
      "g" => [:cwyear, 2, 0..99]
    }.freeze
    SIGNED = { 2 => /[-+]?\d\d?/, 4 => /[-+]?\d{1,4}/, nil => /[-+]?\d+/ }.freeze
    WEEKDAY = /#{(DAYNAMES + ABBR_DAYNAMES).join("|")}/i
    MONTH = /#{(MONTHNAMES + ABBR_MONTHNAMES).compact.join("|")}/i
    DIRECTIVE = /%[-0^#_]?[EO]?(?::{1,3}(?=z))?(.)|(.)/m
    NUMBER_NEXT = /\A(?:%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy]|\d)/
    REMEMBERED_FORMATS = 64

    # A step is a directive's letter and whether a number follows at once, or else nil and what to skip.
    def self.steps(format)
      @steps = {} if @steps.nil? || @steps.size > REMEMBERED_FORMATS
      @steps[format] ||= read_steps(StringScanner.new(format))
    end

    def self.read_steps(format)
      steps = []
      while format.skip(DIRECTIVE)
        letter, plain = format.captures
        steps << [letter, plain ? pattern(plain) : format.match?(NUMBER_NEXT)]
      end
      steps
    end

    def self.pattern(literal) = literal.match?(/\s/) ? /\s*/ : literal

    def initialize(text)
      @text = StringScanner.new(text)
      @fields = {}
    end

    # Nil if the text does not fit.
    def fields(format)
      return nil unless follow(format)

      @fields[:leftover] = @text.rest unless @text.eos?
      %i[cwyear year].each { |name| @fields[name] &&= @fields[name] + (@century * 100) } if @century
      @fields[:hour] &&= (@fields[:hour] % 12) + @noon if @noon
      Zones.note(@fields, @fields[:zone])
    end

    private

    def follow(format)
      Template.steps(format).all? { |letter, detail| letter ? directive(letter) { detail } : @text.skip(detail) }
    end

    def literal(text) = @text.skip(Template.pattern(text))

    # The block says whether a number follows at once, so that this one must keep to its usual width.
    def directive(letter)
      name, width, range = NUMBERS[letter]
      return number(letter, name, width, range) if name

      case letter
      when "Y", "G" then (year = @text.scan(SIGNED[yield && 4])) && whole_year(letter == "Y" ? :year : :cwyear, year)
      when "C" then @century = @text.scan(SIGNED[yield && 2])&.to_i
      when "A", "a" then note(:wday, WEEKDAY) { |name| Standards.weekday(name) }
      when "B", "b", "h" then note(:mon, MONTH) { |name| Standards.month(name) }
      when "L", "N" then fraction(letter == "L" ? /\d{1,3}/ : /\d{1,9}/, yield)
      when "p", "P" then @noon = @text.scan(/[ap](?:m|\.m\.)/i)&.then { |mark| mark.start_with?("p", "P") ? 12 : 0 }
      when "s", "Q" then note(:seconds, /-?\d+/) { |count| letter == "s" ? count.to_i : Rational(count.to_i, 1000) }
      when "z", "Z" then note(:zone, Guesser::ZONE, &:itself)
      when "n", "t" then literal(" ")
      when "%" then literal("%")
      else GROUPS[letter] ? follow(GROUPS[letter]) : literal("%#{letter}")
      end
    end

    def note(name, pattern) = (found = @text.scan(pattern)) && (@fields[name] = yield(found))

    def fraction(limited, crowded)
      note(:sec_fraction, crowded ? limited : /\d+/) { |digits| Standards.fraction(digits) }
    end

    def whole_year(name, digits)
      @century = nil
      @fields[name] = digits.to_i
    end

    def number(letter, name, width, range)
      width = 1 if @text.peek_byte == 32 && "deHkIlUW".include?(letter) && @text.skip(" ")
      value = @fields[name] = digits(width)
      @century ||= value >= 69 ? 19 : 20 if value && (name == :year || name == :cwyear)
      value && range.cover?(value)
    end

    def digits(most)
      value = nil
      while (most -= 1) >= 0 && (byte = @text.peek_byte) && byte >= 48 && byte <= 57
        value = ((value || 0) * 10) + @text.scan_byte - 48
      end
      value
    end
  end
  private_constant :Template
end
