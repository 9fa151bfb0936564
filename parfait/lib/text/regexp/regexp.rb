# frozen_string_literal: true

class Regexp
  IGNORECASE = 1
  EXTENDED = 2
  MULTILINE = 4
  FIXEDENCODING = 16
  NOENCODING = 32

  class TimeoutError < RegexpError; end

  slots :compiled, :time_limit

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

      RegexpText.union(list.map { |pattern| try_convert(pattern) || Convert.to_str(pattern) })
    end

    def linear_time?(pattern, options = nil, timeout: nil)
      regexp = Regexp.new(pattern, options, timeout:)
      parser = regexp._pattern._parse(regexp._source._encoding)
      parser.rememberable? && !parser.tree.contains? { |node| node.hides_captures? }
    end

    # A call written out as `Regexp.last_match` is compiled as `$~`. Any other cannot know its caller's.
    def last_match(_group = nil)
      raise NotImplementedError, "solder needs Regexp.last_match to be called directly, by that name"
    end
  end

  def self.timeout = @timeout

  def self.timeout=(seconds)
    @timeout = _check_timeout(seconds)
    seconds
  end

  def self._check_timeout(seconds)
    return nil if seconds.nil?

    limit = Convert.to_float(seconds)
    raise ArgumentError, "invalid timeout: #{seconds}" unless limit > 0

    limit < 18_446_744_073.709553 ? limit : 18_446_744_073.709553
  end

  def self._text_of(object) = Symbol === object ? object._string : Convert.to_str(object)

  # Above the options is the letter of a literal that fixes its encoding. `foreseen` is what the compiler has made
  # of the source that it expected, or nil.
  def self._literal(written, options, foreseen)
    encoding = case options >> 8
               when 117 then Codec::UTF_8
               when 101 then Codec::EUC_JP
               when 115 then Codec::WINDOWS_31J
               else options & NOENCODING == 0 ? written._encoding : Codec::BINARY
               end
    source = encoding == written._encoding ? written : written._unfrozen_copy._relabel(encoding)
    options &= 0xff
    regexp = Risc.instantiate(Regexp)
    regexp._compiled = foreseen&._given?(source, options) ? foreseen : Pattern::Compiled.of(source, options)
    Objects.freeze(regexp)
  rescue RegexpError => e
    # Only interpolation makes a source that is not frozen. CRuby reads the others with the program.
    raise Risc.frozen?(written) ? SyntaxError.new(e.message) : e
  end

  def initialize(pattern, options = nil, timeout: nil)
    Errors.check_frozen(self)
    raise TypeError, "already initialized regexp" if @compiled

    @time_limit = Regexp._check_timeout(timeout)
    Errors.warning("flags ignored") if Regexp === pattern && !options.nil?
    return @compiled = pattern._pattern if Regexp === pattern

    @compiled = Pattern::Compiled.of(Convert.to_str(pattern), RegexpText.options_from(options))
  end

  def initialize_copy(other)
    return self if Risc.same?(self, other)

    Errors.check_frozen(self)
    raise TypeError, "initialize_copy should take same class object" unless Regexp === other

    @compiled = other._pattern
    self
  end

  def source = _source
  def options = _pattern._final_options
  def encoding = @compiled ? _source.encoding : Encoding::BINARY
  def casefold? = options & IGNORECASE != 0
  def fixed_encoding? = !@compiled.nil? && options & FIXEDENCODING != 0
  def timeout = @time_limit
  def names = _pattern._name_list.map { |group| group._name_text._unfrozen_copy }
  def named_captures = _pattern._name_list.to_h { |group| [group._name_text, group._named_numbers.dup] }
  def hash = Hashing.mix(Hashing.of(_source), options & (IGNORECASE | EXTENDED | MULTILINE))
  def inspect = @compiled ? RegexpText.literal(_source, options) : super
  def to_s = RegexpText.embedded(_source, options)

  def ==(other)
    Regexp === other && (options ^ other.options) & ~NOENCODING == 0 &&
      _source._encoding == other._source._encoding && _source._equal?(other._source)
  end
  alias eql? ==

  def =~(other) = other.nil? ? Matches.record(nil) : _position_in(Regexp._text_of(other))

  def ===(other)
    text = String === other ? other : _text_like(other)
    Matches.record(text && _search(text, 0)) ? true : false
  end

  def ~ = String === $_ ? self =~ $_ : Matches.record(nil)

  def match(text, position = Risc.unset)
    match = Matches.record(String === text && Risc.unset?(position) ? _search(text, 0) : _match_in(text, position))
    match && block_given? ? yield(match) : match
  end

  def match?(text, position = Risc.unset)
    return _found_in?(text, 0) if String === text && Risc.unset?(position)

    Risc.out_of_line
    return false if text.nil?

    text = Regexp._text_of(text)
    at = Risc.unset?(position) ? 0 : text._offset_of(Convert.to_position(position))
    at ? _found_in?(text, at) : false
  end

  def _pattern = @compiled || raise(TypeError, "uninitialized Regexp")
  def _source = _pattern._final_source
  def _text_like(other) = Symbol === other ? other._string : Convert.try_str(other)

  def _position_in(text)
    match = Matches.record(_search(text, 0)) or return nil
    start = @compiled._has_keep ? _first_attempt(text) : match._start
    text._ascii ? start : text._count_between(0, start)
  end

  # Where a match began before `\K` moved its start.
  def _first_attempt(text)
    at = 0
    at += text._width(at) until _run(text, 0, 0, at, false)
    at
  end

  # These leave `$~` alone, and give a MatchData or nil.

  def _match_in(text, position)
    _pattern
    return nil if text.nil?

    position = Risc.unset?(position) ? 0 : Convert.to_position(position)
    text = Regexp._text_of(text)
    at = position < 0 ? text._offset_of(position) : text._advance(0, position)
    at && _search(text, at)
  end

  # From here on, positions are byte offsets.

  def _search(text, at) = _run(text, 0, at, at, true)
  def _match_at(text, at) = _run(text, 0, at, at, false)

  def _search_backward(text, origin)
    at = origin
    until (match = _run(text, 0, origin, at, false)) || at == 0
      program = Regexp._quick_program(self, text)
      at = text._head(program ? Pattern::Search.earlier_start(program, text, at) : at - 1)
    end
    match
  end

  # `\A` matches at `start`, before which nothing is seen, and `\G` at `origin`.
  def _run(text, start, origin, at, searching)
    program = Regexp._quick_program(self, text) or return _run_on_shadow(text, [start, origin, at], searching)
    return nil unless Pattern::Search.matches?(self, program, text, start, origin, at, searching)

    offsets = Pattern::Search.offsets(program, text)
    MatchData._of(self, Texts.snapshot(text), offsets)
  end

  def _found_in?(text, at)
    program = Regexp._quick_program(self, text) or return !_search(text, at).nil?
    Pattern::Search.matches?(self, program, text, 0, at, at, true)
  end

  # Nil if the text needs a shadow.
  signature %i[value value], :value, inline: true
  def self._quick_program(regexp, text)
    if (compiled = regexp._compiled)
      program = text._ascii ? compiled._main_program : Texts.known_utf8?(text) && compiled._utf8_program
      return program if program
    end
    Risc.cold
    regexp._choose_program(text)
  end

  def _choose_program(text)
    program = (text._ascii? && _pattern._main_program) || _pattern._program_for(text)
    text._encoding > Codec::US_ASCII && !text._single_bytes? ? nil : program
  end

  # The matcher reads single bytes and UTF-8. Other text is matched through a copy with its codes laid out as UTF-8's.
  def _run_on_shadow(text, positions, searching)
    program = @compiled._program_for(text)
    shadow = String._buffer(text._bytesize, Codec::BINARY)
    forward = {}
    text._each_width do |at, _|
      forward[at] = shadow._bytesize
      shadow._append_utf8(text._code_at(at))
    end
    forward[text._bytesize] = shadow._bytesize
    start, origin, at = forward.values_at(*positions)
    return nil unless Pattern::Search.matches?(self, program, shadow, start, origin, at, searching)

    MatchData._of(self, text._snapshot, Pattern::Search.offsets(program, shadow))._move_offsets(forward.invert)
  end
end
