# frozen_string_literal: true

module Parfait
  # The class of ARGF, which reads the files that ARGV names as one stream, or else standard input.
  class ArgumentFiles
    include Enumerable

    # `phase` is nil before anything is read, :input for standard input, :file while `current_file` has more to give,
    # and :between after that.
    slots :file_names, :current_file, :current_name, :phase, :total_lines, :reads_binary, :chosen_encodings,
          :backup_suffix, :edited_file

    def initialize(*names) = _name_files(names)

    def _name_files(names)
      @file_names = names
      @total_lines = 0
      self
    end

    def argv = @file_names
    def to_s = +"ARGF"
    alias inspect to_s

    def file = _current
    def to_io = _current.to_io
    def filename = _current && @current_name
    alias path filename

    def lineno = @total_lines

    def lineno=(number)
      $. = @total_lines = System.int(number)
      number
    end

    def gets(*arguments, chomp: false)
      line = _from_any_file { |file| file.gets(*arguments, chomp: chomp) }
      $. = @total_lines += 1 if line
      $_ = line
    end

    def readline(...) = gets(...) || _exhausted

    def each_line(*arguments, chomp: false)
      return to_enum(:each_line, *arguments, chomp: chomp) unless block_given?

      while (line = gets(*arguments, chomp: chomp))
        yield line
      end
      self
    end
    alias each each_line

    def readlines(*arguments, chomp: false)
      lines = []
      each_line(*arguments, chomp: chomp) { |line| lines._push(line) }
      lines
    end
    alias to_a readlines

    def read(length = nil, buffer = nil)
      length = Convert.to_long(length) unless length.nil?
      text = buffer.nil? ? nil : Convert.to_str(buffer).clear
      _from_any_file do |file|
        part = file.read(length)
        text = text ? text << part : part if part
        length && part && (length -= part.bytesize) == 0
      end
      text
    end

    def readpartial(length, buffer = nil) = _partly(buffer, true) { |file| file.readpartial(length, buffer) }

    def read_nonblock(length, buffer = nil, exception: true)
      _partly(buffer, exception) { |file| file.read_nonblock(length, buffer, exception: exception) }
    end

    def getc = _from_any_file { |file| file.getc }
    def getbyte = _from_any_file { |file| file.getbyte }
    def readchar = getc || _exhausted
    def readbyte = getbyte || _exhausted
    def each_char(&) = block_given? ? _each_of(-> { getc }, &) : _enumerate(:each_char)
    def each_byte(&) = block_given? ? _each_of(-> { getbyte }, &) : _enumerate(:each_byte)
    def each_codepoint(&) = block_given? ? _each_of(-> { getc&.ord }, &) : _enumerate(:each_codepoint)

    def eof? = _current.eof?
    alias eof eof?

    def pos = _stream("no stream to tell").pos
    alias tell pos

    def pos=(offset)
      _stream("no stream to set position").pos = offset
    end

    def seek(...) = _stream("no stream to seek").seek(...)

    def rewind
      file = _stream("no stream to rewind")
      self.lineno -= file.lineno
      file.rewind
    end

    def fileno = _stream("no stream").fileno
    alias to_i fileno

    def skip
      _finish_file if @phase == :file
      self
    end

    def close
      _reach_file
      skip
      @total_lines = 0 if @file_names.empty?
      self
    end

    def closed? = _current.closed?
    def binmode? = @reads_binary ? true : false

    def binmode
      @reads_binary = true
      self
    end

    def external_encoding = @current_file&.external_encoding || Encoding.default_external
    def internal_encoding = @current_file ? @current_file.internal_encoding : Encoding.default_external

    def set_encoding(...)
      file = _stream("no stream to set encoding").set_encoding(...)
      @chosen_encodings = [file.external_encoding, file.internal_encoding]
      self
    end

    # Says whether there is a file to read, after opening the next one if need be.
    def _reach_file
      @phase = @file_names.empty? ? :input : :between if @phase.nil? || @phase == :input
      if @phase == :input
        @current_name = +"-"
        @current_file = $stdin
      elsif @phase == :between
        return false if @file_names.empty?

        @current_name = System.path(@file_names.shift)
        @current_file = @current_name == "-" ? $stdin : File.new(@current_name)
        @current_file.set_encoding(*@chosen_encodings) if @chosen_encodings
        _begin_editing if @backup_suffix && @current_name != "-"
        @phase = :file
      end
      @current_file.binmode if @reads_binary
      true
    end

    def _finish_file
      @current_file.close unless Risc.same?(@current_file, $stdin)
      @phase = :between
    end

    # What the block first answers that is true, as it goes from file to file.
    def _from_any_file
      while _reach_file
        result = yield @current_file
        return result if result
        return nil if @phase == :input

        _finish_file
      end
      nil
    end

    # The end of a file that is not the last gives an empty String.
    def _partly(buffer, raises)
      Convert.to_str(buffer).clear unless buffer.nil?
      part = begin
        _reach_file && yield(@current_file)
      rescue EOFError
        nil
      end
      return part if part
      return skip && (buffer || +"") unless @file_names.empty?

      skip
      _exhausted if raises
    end

    def _each_of(source)
      while (item = source.call)
        yield item
      end
      self
    end

    def _current
      _reach_file
      @current_file
    end

    def _stream(complaint) = _reach_file ? @current_file : raise(ArgumentError, complaint)
    def _exhausted = raise(EOFError, "end of file reached")
  end

  ArgumentFiles._module_name = "ARGF.class"
  Globals.define_fixed(:$*, ARGV)
  Globals.define_fixed(:$<, ARGF)
  Globals.define_computed(:$FILENAME) { ARGF.filename }
end

ARGF = Risc.instantiate(ArgumentFiles)._name_files(ARGV)

module Kernel
  module_function

  def gets(...) = ARGF.gets(...)
  def readline(...) = ARGF.readline(...)
  def readlines(...) = ARGF.readlines(...)
end
