# frozen_string_literal: true

module Parfait
  # How a file is to be opened: a mode such as "r+b:utf-8" or an Integer, and the options beside it.
  class OpenMode
    ACCESS = 3

    # `open_flags` is nil if no mode was given. `inner_wanted` is false for "no conversion, whatever the default".
    slots :open_flags, :wants_binary, :wants_text, :outer_wanted, :inner_wanted, :wants_mark, :conversion_options,
          :permissions

    def self.parse(mode, permissions, options)
      mode = once(mode, options[:mode], "mode")
      Risc.instantiate(OpenMode)._read_mode(mode, once(permissions, options[:perm], "perm"), options)
    end

    def self.once(given, option, name)
      raise ArgumentError, "#{name} specified twice" unless given.nil? || option.nil?

      given.nil? ? option : given
    end

    def _read_mode(mode, permissions, options)
      @permissions = permissions.nil? ? 0o666 : Convert.to_long(permissions)
      @open_flags = Convert.try_int(mode) unless mode.nil? || String === mode
      _read_mode_string(System.text(mode)) unless mode.nil? || @open_flags
      @open_flags = (@open_flags || 0) | System.int(options[:flags]) unless options[:flags].nil?
      _read_binary_options(options[:binmode], options[:textmode])
      _read_encoding_options(options)
      _read_conversion_options(options)
      @outer_wanted = Codec::BINARY if @wants_binary && @outer_wanted.nil? && @inner_wanted.nil?
      if _reads? && !@wants_binary && !@inner_wanted && @outer_wanted && !Codec.ascii_compatible?(@outer_wanted)
        raise ArgumentError, "ASCII incompatible encoding needs binmode"
      end

      self
    end

    def _reads? = (@open_flags || 0) & ACCESS != File::WRONLY
    def _writes? = (@open_flags || 0) & ACCESS != File::RDONLY

    def _read_mode_string(mode)
      letters, colon, encodings = mode.partition(":")
      @open_flags = case letters[0]
                    when "r" then File::RDONLY
                    when "w" then File::WRONLY | File::CREAT | File::TRUNC
                    when "a" then File::WRONLY | File::CREAT | File::APPEND
                    end
      @wants_binary = letters.include?("b")
      @wants_text = letters.include?("t")
      known = @open_flags && letters[1..].delete(letters[0] == "w" ? "+btx" : "+bt").empty?
      raise ArgumentError, "invalid access mode #{mode}" if !known || (@wants_binary && @wants_text)

      @open_flags = (@open_flags & ~ACCESS) | File::RDWR if letters.include?("+")
      @open_flags |= File::EXCL if letters.include?("x")
      _read_encodings(encodings) unless colon.empty?
    end

    def _read_binary_options(binary, text)
      unless text.nil?
        raise ArgumentError, "textmode specified twice" if @wants_text
        raise ArgumentError, "both textmode and binmode specified" if @wants_binary
      end
      unless binary.nil?
        raise ArgumentError, "binmode specified twice" if @wants_binary
        raise ArgumentError, "both textmode and binmode specified" if @wants_text || (binary && text)
      end
      @wants_binary = true if binary
      @wants_text = true if text
    end

    # "outer", "outer:inner", "outer:-" or "bom|utf-8".
    def _read_encodings(names)
      outer, colon, inner = names.partition(":")
      @wants_mark = outer[0, 4].casecmp("bom|") == 0
      outer = outer[4..] if @wants_mark
      @outer_wanted = _supported(outer)
      @inner_wanted = inner == "-" ? false : _supported(inner) unless colon.empty?
      return unless @wants_mark && outer[0, 3].casecmp("utf") != 0

      Errors.warning("BOM with non-UTF encoding #{outer} is nonsense")
      @wants_mark = false
    end

    def _supported(name)
      encoding = Encoding._named(name)
      Errors.warning("Unsupported encoding #{name} ignored") unless encoding
      encoding&._number
    end

    def _read_encoding_options(options)
      outer = options[:external_encoding]
      both = options[:encoding]
      separate = !outer.nil? || options.key?(:internal_encoding)
      return if both.nil? && !separate
      raise ArgumentError, "encoding specified twice" unless @outer_wanted.nil? && @inner_wanted.nil?
      return _read_encoding_pair(both, nil) unless separate

      if both
        Errors.warning("Ignoring encoding parameter '#{both}': #{outer ? "external" : "internal"}_encoding is used")
      end
      @outer_wanted = Encoding._index_of(outer) unless outer.nil?
      return unless options.key?(:internal_encoding)

      inner = options[:internal_encoding]
      @inner_wanted = inner.nil? || inner == "-" ? false : Encoding._index_of(inner)
    end

    def _read_encoding_pair(outer, inner)
      names = inner.nil? && !(Encoding === outer) && Convert.try_str(outer)
      return _read_encodings(names) if names

      @outer_wanted = Encoding._index_of(outer) unless outer.nil? && inner.nil?
      @inner_wanted = inner == "-" ? false : Encoding._index_of(inner) unless inner.nil?
    end

    def _read_conversion_options(options)
      newlines =
        options.slice(:newline, :universal_newline, :crlf_newline, :cr_newline, :lf_newline).select { |_, on| on }
      raise ArgumentError, "newline decorator with binary mode" if @wants_binary && !newlines.empty?

      newlines[:universal_newline] = true if @wants_text && newlines.empty? && _reads?
      wanted = newlines.merge(options.slice(:invalid, :undef, :replace, :fallback, :xml))
      return if wanted.empty?

      Transcoder.new(Encoding::UTF_8, Encoding::UTF_8, wanted)
      @conversion_options = wanted
    end
  end
end
