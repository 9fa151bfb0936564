# frozen_string_literal: true

# Gives one of the library's parsers inputs made of its own tokens, some of them damaged. It may raise only what
# CRuby raises for bad input.
class ParserFuzzer
  INPUTS = 20
  NUMBERS = %w[0 1 2 3 9 17 64 255 1000 100000 1073741823 1073741824 2147483647 2147483648 4294967296
               4611686018427387904 9223372036854775807 99999999999999999999].freeze
  VALUES = [0, 1, -1, 65, 255, 0x10ffff, 2**31, -(2**62), 3**50, 0.5, -0.0, 1e300, Float::NAN, Float::INFINITY, 1/3r,
            "", "a", "12", "é€", "\xFF".b, "abcdefgh" * 9, nil, :name, [1], { name: 1, a: 2.5 }].freeze

  def endless?(_text) = false

  def try(seed)
    each_input(seed) do |input|
      yield input.inspect
      outcome(input)
    end
  end

  def each_input(seed)
    @random = Random.new(seed)
    INPUTS.times { yield make }
  end

  def outcome(input)
    use(*input)
  rescue NoMemoryError, SystemStackError, EncodingError, *self.class::REFUSALS => e
    e.class
  end

  private

  def pick(choices) = choices[@random.rand(choices.size)]
  def some(most, &) = Array.new(@random.rand(most) + 1, &)
  def tokens(most) = some(most) { pick(self.class::TOKENS).gsub("<n>") { pick(NUMBERS) } }.join
  def seldom = @random.rand(5).zero?

  def damage(text)
    bytes = text.b
    some(3) do
      place = @random.rand(bytes.size + 1)
      copy = bytes[@random.rand(bytes.size + 1), @random.rand(9)]
      bytes[place, pick([0, 1, 1, 4])] = pick([@random.bytes(1), "", copy, pick(self.class::TOKENS).b])
    end
    bytes = bytes[0, @random.rand(bytes.size + 1)] if seldom
    bytes.force_encoding(text.encoding)
  end
end

class RegexpFuzzer < ParserFuzzer
  REFUSALS = [RegexpError, ArgumentError, IndexError, NotImplementedError].freeze
  ATOMS = ["a", "a", "b", "ab", "é", "ß", "😀", ".", "\\w", "\\W", "\\d", "\\s", "\\h", "\\b", "\\B", "\\A", "\\z",
           "\\Z", "\\G", "\\K", "\\R", "\\X", "^", "$", "\\1", "\\2", "\\k<x>", "\\k<-1>", "\\g<x>", "\\g<0>",
           "\\g<1>", "[a-c]", "[^a]", "[[:alpha:]]", "[a-z&&[^b]]", "[é-€]", "\\p{L}", "\\p{^Greek}", "\\u00e9",
           "\\u{61 62}", "\\x41", "\\101", "\\cA", "\\n", "(?i)", "(?#c)", " "].freeze
  OPENERS = ["(", "(", "(?:", "(?<x>", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?~", "(?i:", "(?mx-i:", "(?(1)",
             "(?a:"].freeze
  REPEATS = ["*", "+", "?", "*?", "+?", "??", "*+", "++", "{2}", "{,2}", "{1,}", "{0}", "{2,3}?"].freeze
  TOKENS = [*ATOMS, *OPENERS, *REPEATS, ")", ")", "|", "[", "]", "-", "\\", "{<n>}", "{<n>,<n>}", "\\<n>", "\\u{<n>}",
            "\\k<<n>>", "\\g<<n>>", "\\xE2", "\\M-", "\\p{", "[:", "&&", "(?", "(?<", "#"].freeze
  SUBJECTS = ["", "a", "ab", "aab aBc\n", "éÉ ßss 😀b", "b\r\n12a"].freeze

  # A `\K` in a look-behind can keep `scan` from moving on.
  def endless?(text) = text.match?(/\(\?<=.*\\K/)

  def make
    source = seldom ? tokens(8) : pattern(3)
    [seldom ? damage(source) : source, pick([0, 0, 1, 2, 4, 7, 16, 32]), pick(SUBJECTS)]
  end

  def use(source, options, subject)
    regexp = Regexp.new(source, options)
    match = regexp.match(subject)
    [match&.to_a, match&.offset(0), match&.pre_match, subject.scan(regexp), subject.split(regexp),
     subject.gsub(regexp, "<\\0>"), subject.rindex(regexp), regexp.names, regexp.inspect, regexp.to_s]
  end

  private

  def pattern(depth)
    some(3) do
      atom = depth.positive? && @random.rand(3).zero? ? "#{pick(OPENERS)}#{pattern(depth - 1)})" : pick(ATOMS)
      "#{atom}#{pick(REPEATS) if @random.rand(3).zero?}#{"|" if seldom}"
    end.join
  end
end

class JsonFuzzer < ParserFuzzer
  REFUSALS = [JSON::JSONError].freeze
  SCALARS = ["null", "true", "false", "<n>", "-<n>", "<n>.<n>", "1e<n>", "-0.1E-<n>", "NaN", "-Infinity", '""', '"a"',
             '"é"', '"\\u00e9\\n"', '"\\ud83d\\ude00"', '"\\ud83d"', '"\\ude00\\u0000"', '"\\x"'].freeze
  TOKENS = [*SCALARS, "[", "]", "{", "}", ",", ":", '"', "\\", "\\u", "/*", "*/", "//", "\n", " ", "-", ".", "e"].freeze
  OPTIONS = [{}, {}, { symbolize_names: true }, { allow_nan: true }, { max_nesting: 2 }, { freeze: true },
             { allow_trailing_comma: true }].freeze

  def make = [pick([tokens(8), value(3), damage(value(3)), damage(value(2))]), pick(OPTIONS)]

  def use(text, options)
    parsed = JSON.parse(text, **options)
    [parsed, JSON.generate(parsed, allow_nan: true), JSON.pretty_generate(parsed, allow_nan: true)]
  end

  private

  def value(depth)
    case depth.zero? ? 0 : @random.rand(3)
    when 0 then pick(SCALARS).gsub("<n>") { pick(NUMBERS) }
    when 1 then "[#{some(3) { value(depth - 1) }.join(",")}]"
    else "{#{some(3) { "\"#{pick(%w[a b é json_class])}\": #{value(depth - 1)}" }.join(",")}}"
    end
  end
end

class MarshalFuzzer < ParserFuzzer
  REFUSALS = [StandardError, NotImplementedError].freeze
  CLASSES = %w[Object String Array Hash Regexp Range Time Rational Complex Integer Symbol Proc Class Module Set Random
               File Point Measure Struct Exception NameError MatchData Enumerator Kernel Comparable Encoding
               Thread::Queue File::Stat Process::Status Thread::Backtrace::Location StringIO Fiber Parfait::Type].freeze
  NAMES = CLASSES.map { |name| ":#{(name.size + 5).chr}#{name}" }.freeze
  TOKENS = ["0", "T", "i\x06", "i\x04\xFF\xFF\xFF\x7F", "[\x07", "[\x04\xFF\xFF\xFF\x3F", "{\x06", "}\x00", "@\x00",
            "@\x06", ";\x00", "I", "\"\x06a", "\"\xFA", "l+\x06", "f\x08nan", "/\x06(\x00", ":\x06E", ":\x0Dencoding",
            "\x00", "\x06", *%w[o u U S C e d].product(NAMES).map(&:join).each_slice(3).map(&:first)].map(&:b).freeze

  def make
    stream = Marshal.dump(seldom ? some(3) { pick(samples) } : pick(samples))
    head = "\x04\x08#{pick(%w[o u U S C e d Iu Io])}#{pick(NAMES)}".b
    return [head + pick([stream[2..], tokens(4), "\0"]).b] if seldom
    return [stream.sub(Regexp.union(NAMES)) { pick(NAMES) }] if seldom

    [seldom ? "\x04\x08".b + tokens(6) : damage(stream)]
  end

  # What comes out may be half made, so it is used too.
  def use(stream)
    loaded = Marshal.load(stream) # rubocop:disable Security/MarshalLoad
    [loaded.inspect.gsub(/0x\h+/, ""), loaded.hash.class, loaded == loaded.dup, Marshal.dump(loaded)]
  end

  private

  def samples
    @samples ||= [*VALUES, 1..2, /a/i, Complex(1, 2), Time.at(1, 5, :nsec, in: "+01:00"), Point.new(1, "a"), Set[1],
                  String, Measure.new(1, :m), KeyError.new("text"), Hash.new(5), { a: 1 }.compare_by_identity,
                  Random.new(1), [1].tap { |array| array << array }, "a".encode("UTF-16LE"),
                  Object.new.extend(Comparable)]
  end
end

class FormatFuzzer < ParserFuzzer
  REFUSALS = [ArgumentError, TypeError, KeyError, RangeError].freeze
  TOKENS = ["%", "#", " ", "+", "-", "0", "*", ".", "5", "12", ".3", ".0", "<n>", ".<n>", "1$", "<n>$", "*2$", "<name>",
            "{name}", "<", "é", "\n"].freeze

  def make
    template = some(2) { "%#{tokens(3) unless seldom}#{pick("diufeEgGaAsxXobBcp%".chars)}" }.join
    [seldom ? damage(template) : template, some(4) { pick(VALUES) }]
  end

  # A width of a billion takes CRuby seconds too.
  def endless?(text) = text.match?(/\d{7}/)
  def use(template, values) = format(template, *values).then { |text| text.bytesize > 999 ? text.bytesize : text }
end

class PackFuzzer < ParserFuzzer
  REFUSALS = [ArgumentError, TypeError, RangeError, NotImplementedError].freeze
  TOKENS = ["", "", "*", "*", "2", "5", "0", "<n>", "_", "!", "<", ">", " ", "#\n"].freeze

  def make
    template = some(3) { "#{pick("CcSsLlQqJjIinNvVUwaAZbBhHuMmdDfFeEgGxX@".chars)}#{tokens(2)}" }.join
    data = pick([@random.bytes(@random.rand(24)), "YWJj\nZA==\n", "#86)C\n", "a=C3=\n=", "é€😀"])
    [seldom ? damage(template) : template, seldom ? data : nil, some(5) { pick(VALUES) }, @random.rand(3)]
  end

  # A pointer is followed blindly by CRuby too, and a count of a billion takes it seconds.
  def endless?(text) = text.match?(/\d{7}/)

  def use(template, data, values, offset)
    return if template.b.match?(/p/i)

    packed = data || values.pack(template)
    return packed.bytesize if packed.bytesize > 999

    offset = 0 unless data
    [packed, endless?(template.b) ? packed.unpack1(template) : packed.unpack(template, offset:)]
  end
end
