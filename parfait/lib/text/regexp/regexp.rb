# frozen_string_literal: true

class Regexp
  IGNORECASE = 1
  EXTENDED = 2
  MULTILINE = 4
  FIXEDENCODING = 16
  NOENCODING = 32

  class TimeoutError < RegexpError; end

  # The pattern is compiled when it first meets text: main_program for ASCII text, or for all if the encoding is fixed,
  # and other_program for the encoding of the latest text that was not ASCII.
  slots :regexp_source, :regexp_options, :regexp_parser, :main_program, :other_program, :time_limit

  class << self
    def compile(...) = new(...)

    def try_convert(object)
      Regexp === object ? object : Convert.request(object, :to_regexp, Regexp) { object.__send__(:to_regexp) }
    end

    def escape(text) = RegexpText.quote(Regexp._text_of(text))
    alias quote escape

    def union(*patterns)
      list = patterns.size == 1 ? Convert.try_ary(patterns._at(0)) || patterns : patterns
      return Regexp.new("(?!)") if list.empty?
      return try_convert(list._at(0)) || Regexp.new(escape(list._at(0))) if list.size == 1

      RegexpText.union(list.map { |pattern| try_convert(pattern) || Regexp._text_of(pattern) })
    end

    def linear_time?(pattern, options = 0, timeout: nil)
      regexp = Regexp === pattern ? pattern : Regexp.new(pattern, options, timeout:)
      tree = regexp._parser.tree
      Pattern::Compiler.rememberable?(tree) &&
        !tree.contains? { |node| Pattern::Lookaround === node && node.contains? { |part| Pattern::Group === part } }
    end

    # A call written out as `Regexp.last_match` is compiled as `$~`. Any other cannot know its caller's.
    def last_match(_group = nil)
      raise NotImplementedError, "solder needs Regexp.last_match to be called directly, by that name"
    end
  end

  def self.timeout = @timeout

  def self.timeout=(seconds)
    @timeout = _check_timeout(seconds)
  end

  def self._check_timeout(seconds)
    return nil if seconds.nil?

    limit = Convert.to_float(seconds)
    raise ArgumentError, "invalid timeout: #{seconds}" unless limit > 0

    limit < 18_446_744_073.709553 ? limit : 18_446_744_073.709553
  end

  def self._text_of(object) = Symbol === object ? object._string : Convert.to_str(object)

  # Above the options is the letter of a literal that fixes its encoding.
  def self._literal(source, options)
    encoding = case options >> 8
               when 117 then Codec::UTF_8
               when 101 then Codec::EUC_JP
               when 115 then Codec::WINDOWS_31J
               else options & NOENCODING == 0 ? source._encoding : Codec::BINARY
               end
    source = source._unfrozen_copy._relabel(encoding) unless encoding == source._encoding
    Objects.freeze(Risc.instantiate(Regexp)._compile(source, options & 0xff))
  end

  def initialize(pattern, options = nil, timeout: nil)
    Errors.check_frozen(self)
    raise TypeError, "already initialized regexp" if @regexp_source

    @time_limit = Regexp._check_timeout(timeout)
    return _compile(Convert.to_str(pattern), RegexpText.options_from(options)) unless Regexp === pattern

    warn("warning: flags ignored") if !options.nil? && !$VERBOSE.nil?
    _compile(pattern.source, pattern.options)
  end

  def initialize_copy(other)
    return self if Risc.same?(self, other)

    Errors.check_frozen(self)
    raise TypeError, "initialize_copy should take same class object" unless Regexp === other

    _compile(other.source, other.options)
  end

  def source = @regexp_source || raise(TypeError, "uninitialized Regexp")
  def options = source && @regexp_options
  def encoding = @regexp_source ? @regexp_source.encoding : Encoding::BINARY
  def casefold? = options & IGNORECASE != 0
  def fixed_encoding? = !@regexp_options.nil? && @regexp_options & FIXEDENCODING != 0
  def timeout = @time_limit
  def names = _parser._group_names.keys.map(&:dup)
  def named_captures = _parser._group_names.transform_values(&:dup)
  def hash = Hashing.mix(Hashing.of(source), @regexp_options & (IGNORECASE | EXTENDED | MULTILINE))
  def inspect = @regexp_source ? RegexpText.literal(@regexp_source, @regexp_options) : super
  def to_s = RegexpText.embedded(source, @regexp_options)

  def ==(other)
    Regexp === other && (options ^ other.options) & ~NOENCODING == 0 &&
      source._encoding == other.source._encoding && source._equal?(other.source)
  end
  alias eql? ==

  def =~(other)
    match = Matches.record(other.nil? ? nil : _search(Regexp._text_of(other), 0))
    match&._character_offset(match._begin_byte(0))
  end

  def ===(other)
    text = Symbol === other ? other._string : Convert.try_str(other)
    !Matches.record(text && _search(text, 0)).nil?
  end

  def ~ = String === $_ ? self =~ $_ : Matches.record(nil)

  def match(text, position = 0)
    source
    return Matches.record(nil) if text.nil?

    position = Convert.to_position(position)
    text = Regexp._text_of(text)
    at = position < 0 ? text._offset_of(position) : text._advance(0, position)
    match = Matches.record(at && _search(text, at))
    match && block_given? ? yield(match) : match
  end

  def match?(text, position = 0)
    return false if text.nil?

    text = Regexp._text_of(text)
    at = Risc.same?(position, 0) ? 0 : text._offset_of(Convert.to_position(position))
    return false unless at
    return !_search(text, at).nil? if _needs_shadow?(text)

    _program_for(text).matches?(text, 0, at, at, true, @time_limit || Regexp.timeout)
  end

  def _parser = source && @regexp_parser

  def _compile(source, options)
    raise RegexpError, "can't make regexp with dummy encoding: /#{source.b}/" if Codec.dummy?(source._encoding)

    if options & NOENCODING != 0 && source._encoding != Codec::BINARY
      unless source._ascii?
        raise RegexpError, "/.../n has a non escaped non ASCII character in non ASCII-8BIT script: /#{source}/"
      end

      source = source.b
    end
    parser = Pattern::Parser.parse(source, options, Codec::US_ASCII)
    encoding = _fixed_encoding(parser, source, options)
    @regexp_parser = encoding ? Pattern::Parser.parse(source, options, encoding) : parser
    @regexp_options = (options & (IGNORECASE | EXTENDED | MULTILINE | NOENCODING)) | (encoding ? FIXEDENCODING : 0)
    @regexp_source = Objects.freeze(source._unfrozen_copy._relabel(encoding || Codec::US_ASCII))
    @main_program = @other_program = nil
    self
  end

  # The one encoding of text that the pattern can match, or nil if it can match any.
  def _fixed_encoding(parser, source, options)
    required = parser._required_encoding
    if required && required != source._encoding && options & (FIXEDENCODING | NOENCODING) != 0
      parser.reject("incompatible character encoding")
    end
    own = options & FIXEDENCODING != 0 || (parser._uses_property && source._encoding != Codec::US_ASCII)
    required || (own ? source._encoding : nil)
  end

  def _program_for(text)
    return @main_program if text._ascii && @main_program

    _choose_program(text)
  end

  def _choose_program(text)
    encoding = source._encoding
    text._check_valid
    if text._encoding == encoding || (text._ascii? && Codec.ascii_compatible?(encoding))
      return Pattern::Program.new(@regexp_parser, encoding, false) if Codec.wide?(encoding)

      return @main_program ||= Pattern::Program.new(@regexp_parser, encoding, false)
    end
    if fixed_encoding? || !Codec.ascii_compatible?(text._encoding)
      raise Encoding::CompatibilityError,
            "incompatible encoding regexp match (#{Codec.label_of(encoding)} regexp " \
            "with #{Codec.label_of(text._encoding)} string)"
    end

    encoding = text._encoding
    return @other_program if @other_program && @other_program._program_encoding == encoding

    @other_program = Pattern::Program.new(Pattern::Parser.parse(source, @regexp_options, encoding), encoding, false)
  end

  # These give a MatchData or nil, and leave `$~` alone. Their positions are byte offsets.

  def _search(text, at) = _run(text, 0, at, at, true)
  def _match_at(text, at) = _run(text, 0, at, at, false)

  def _search_backward(text, origin)
    at = origin
    until (match = _run(text, 0, origin, at, false)) || at == 0
      at = text._head(at - 1)
    end
    match
  end

  # `\A` matches at `start`, before which nothing is seen, and `\G` at `origin`.
  def _run(text, start, origin, at, searching)
    program = _program_for(text)
    return _run_on_shadow(program, text, [start, origin, at], searching) if _needs_shadow?(text)
    return nil unless program.matches?(text, start, origin, at, searching, @time_limit || Regexp.timeout)

    Risc.instantiate(MatchData)._hold(self, text._snapshot, program.offsets(text))
  end

  # The matcher reads single bytes and UTF-8. Other text is matched through a copy with its codes laid out as UTF-8's.
  def _needs_shadow?(text) = text._encoding > Codec::US_ASCII && !text._single_bytes?

  def _run_on_shadow(program, text, positions, searching)
    shadow = String._buffer(text._bytesize, Codec::BINARY)
    forward = {}
    text._each_width do |at, _|
      forward[at] = shadow._bytesize
      shadow._append_utf8(text._code_at(at))
    end
    forward[text._bytesize] = shadow._bytesize
    start, origin, at = forward.values_at(*positions)
    return nil unless program.matches?(shadow, start, origin, at, searching, @time_limit || Regexp.timeout)

    Risc.instantiate(MatchData)._hold(self, text._snapshot, program.offsets(shadow))._move_offsets(forward.invert)
  end
end
