# frozen_string_literal: true

class Encoding
  # A conversion of text that comes in pieces.
  class Converter
    INVALID_MASK = 0xf
    INVALID_REPLACE = 0x2
    UNDEF_MASK = 0xf0
    UNDEF_REPLACE = 0x20
    UNDEF_HEX_CHARREF = 0x30
    UNIVERSAL_NEWLINE_DECORATOR = 0x100
    CRLF_NEWLINE_DECORATOR = 0x1000
    CR_NEWLINE_DECORATOR = 0x2000
    LF_NEWLINE_DECORATOR = 0x4000
    XML_TEXT_DECORATOR = 0x8000
    XML_ATTR_CONTENT_DECORATOR = 0x10000
    PARTIAL_INPUT = 0x20000
    AFTER_OUTPUT = 0x40000
    XML_ATTR_QUOTE_DECORATOR = 0x100000

    # held_input is the start of a character, or else bytes to read again, as `rereads` says. Output that has not been
    # asked for yet is in the Transcoder. `stream_stage` is nil, :begun or :ended.
    slots :transcoder, :decorates_only, :held_input, :rereads, :reading_as, :stream_stage, :last_outcome, :last_failure

    def self.search_convpath(...) = Converter.new(...).convpath

    def self.asciicompat_encoding(encoding)
      encoding = Encoding._named(Convert.to_str(encoding)) unless Encoding === encoding
      UTF_8 if encoding && encoding._number >= Codec::UTF_16BE && encoding._number <= Codec::UTF_32
    end

    def initialize(source, destination = Risc.unset, flags = nil, **options)
      source, destination, flags = ConversionPaths.arguments(source) if Risc.unset?(destination)
      options = Hash === flags ? flags : ConversionPaths.options(Convert.to_int32(flags)) unless flags.nil?
      source, destination = [source, destination].map { |one| Encoding === one ? one : Convert.to_str(one) }
      @decorates_only = source == "" && destination == ""
      @transcoder = Transcoder.new(@decorates_only ? BINARY : destination, @decorates_only ? BINARY : source, options)
      @transcoder.check_path unless @decorates_only
      self.replacement = options[:replace] unless options[:replace].nil?
      @held_input = String._empty(Codec::BINARY)
      @last_outcome = :source_buffer_empty
      @transcoder.open_output(0)
    rescue UndefinedConversionError
      @transcoder.not_found(source, destination)
    end

    def source_encoding = @decorates_only ? nil : Encoding._numbered(_coder._from_number)
    def destination_encoding = @decorates_only ? nil : Encoding._numbered(_coder._to_number)
    def convpath = ConversionPaths.steps(_coder)
    def last_error = @last_failure
    def ==(other) = Converter === other ? _settings == other._settings : nil

    def inspect
      path = @decorates_only ? convpath.join(",") : "#{source_encoding} to #{destination_encoding}" if @transcoder
      "#<#{Objects.class_of(self)}: #{path || "uninitialized"}>"
    end

    def replacement
      return _coder._replacement._unfrozen_copy if _coder._replacement

      _coder.writes_unicode? ? +"\ufffd" : "?"._unfrozen_copy._relabel(Codec::US_ASCII)
    end

    def replacement=(text)
      text = Convert.to_str(text)
      raise ArgumentError, "replacement string is broken: #{text.dump} as #{text.encoding}" unless text._valid?

      _coder._replacement = text.encode(_coder.writes_unicode? ? UTF_8 : destination_encoding || BINARY)
    rescue UndefinedConversionError, ConverterNotFoundError
      raise UndefinedConversionError, "replacement character setup failed"
    end

    def convert(text)
      output = _checked_run(Convert.to_str(text)._unfrozen_copy, true)
      @last_outcome == :finished ? raise(ArgumentError, "converter already finished") : output
    end

    def finish = _checked_run(nil, false)

    def primitive_convert(source, output, offset = nil, limit = nil, flags = nil, **options)
      options = flags if Hash === flags
      flags = flags.nil? || Hash === flags ? 0 : Convert.to_int32(flags)
      limit &&= Convert.to_position(limit)
      offset &&= Convert.to_position(offset)
      Errors.check_frozen(output = Convert.to_str(output))
      raise ArgumentError, "negative output_byteoffset" if (offset ||= output._bytesize) < 0
      raise ArgumentError, "output_byteoffset too big" if offset > output._bytesize
      raise ArgumentError, "negative output_bytesize" if limit && limit < 0

      _run(source && Convert.to_str(source), output._truncate(offset), limit || Risc::SMALL_MAX,
           options[:partial_input] || flags & PARTIAL_INPUT != 0, options[:after_output] || flags & AFTER_OUTPUT != 0)
    end

    def primitive_errinfo
      error = @last_failure or return [@last_outcome, nil, nil, nil, nil]
      invalid = InvalidByteSequenceError === error
      bytes = invalid ? [error.error_bytes, error.readagain_bytes || ""] : [error.error_char, ""]
      [@last_outcome, error.source_encoding_name, error.destination_encoding_name, *bytes.map { |text| text.b }]
    end

    def insert_output(text)
      _coder.write_text(Convert.to_str(text))
      nil
    end

    def putback(most = nil)
      count = @rereads ? @held_input._bytesize : 0
      count = Convert.to_index(most).clamp(0, count) unless most.nil?
      kept = @held_input._bytesize - count
      @held_input._rest(kept)._relabel(_coder._from_number).tap { @held_input._truncate(kept) }
    end

    def _coder = @transcoder || raise(TypeError, "uninitialized encoding converter")
    def _settings = [convpath, replacement, _coder._replaces_invalid, _coder._replaces_undefined]

    def _checked_run(source, partial)
      output = String._empty(Codec::BINARY)
      _run(source, output, Risc::SMALL_MAX, partial, false)
      @last_failure ? raise(@last_failure) : output
    end

    def _run(source, output, limit, partial, stepwise)
      ready = _coder._converted
      @last_failure = nil
      wanted = stepwise ? 0 : limit
      @last_outcome = @stream_stage == :ended ? :finished : _consume(source, wanted, partial)
      @last_outcome = :destination_buffer_full if !@last_failure && ready._bytesize > limit
      @last_outcome ||= :after_output
      count = ready._bytesize < limit ? ready._bytesize : limit
      output._append_part(ready, 0, count)
      ready._take_text(ready._rest(count))
      output._relabel(_coder._to_number) unless @decorates_only
      @last_outcome
    end

    # Converts until there is more output than `limit`, in which case it answers nil.
    def _consume(source, limit, partial)
      input = @held_input._unfrozen_copy
      Errors.check_frozen(source) if source && source._bytesize > 0
      input._append_part(source, 0, source._bytesize) if source
      at = _convert_from(input, limit, partial)
      waits = !@last_failure && _coder._converted._bytesize <= limit
      @rereads = InvalidByteSequenceError === @last_failure && @last_failure.readagain_bytes
      again = @rereads ? @rereads._bytesize : 0
      taken = waits ? input._bytesize : [at + again, @held_input._bytesize].max
      source&._take_text(source._rest(taken - @held_input._bytesize)) unless source&.empty?
      @held_input = input._part(at, taken - at).b
      return _failure_outcome if @last_failure

      waits ? _end_of_input(partial) : nil
    end

    def _failure_outcome
      return :undefined_conversion if UndefinedConversionError === @last_failure

      @last_failure.incomplete_input? ? :incomplete_input : :invalid_byte_sequence
    end

    def _end_of_input(partial)
      return :source_buffer_empty if partial

      _coder.begin_text(false) unless @stream_stage
      _coder.end_text
      @stream_stage = :ended
      :finished
    end

    # Answers the offset of the first byte that it has not dealt with.
    def _convert_from(input, limit, partial)
      coder = _coder
      at = 0
      unless @stream_stage
        return 0 if input._bytesize == 0 || (partial && input._bytesize < coder.mark_bytes)

        @reading_as = coder.order_of(input._relabel(coder._from_number))
        at = coder.mark_bytes
        coder.begin_text(true)
        @stream_stage = :begun
      end
      input._relabel(@reading_as)
      while at < input._bytesize && coder._converted._bytesize <= limit
        break if partial && coder.needs_more?(input, at)

        at = coder.step(input, at)
      end
      at
    rescue InvalidByteSequenceError, UndefinedConversionError => e
      @last_failure = e
      at + (InvalidByteSequenceError === e ? e.error_bytes._bytesize : input._width(at))
    end
  end
end
