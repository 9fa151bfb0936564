# frozen_string_literal: true

module Parfait
  # The text that tells a person of an exception.
  module Reports
    BOLD = "\e[1m"
    UNDERLINED = "\e[1;4m"
    PLAIN = "\e[m"
    # How much of a stack that overflowed is shown.
    HEAD_LINES = 8
    TAIL_LINES = 4

    def self.highlight_option(value)
      return value if value.nil? || Risc.same?(value, true) || Risc.same?(value, false)

      raise ArgumentError, "expected true or false as highlight: #{Inspection.of(value)}"
    end

    # The message, with the class after its first line.
    def self.detailed(error, highlight)
      Risc.cold
      klass = Objects.class_of(error)
      message = Convert.try_str(error.message)
      if message.nil? || message.empty?
        return bare(message && Risc.same?(klass, RuntimeError) ? "unhandled exception" : klass.to_s, highlight)
      end

      stop = message._find_byte(10, 0) || message._bytesize
      name = klass._module_name unless Constants.temporary?(klass)
      text = String._buffer(message._bytesize, message._encoding)
      styled(text, highlight && BOLD)._append_part(message, 0, stop)
      if name
        styled(text._append_piece(" ("), highlight && UNDERLINED)._append_piece(name)
        styled(styled(text, highlight && PLAIN), highlight && BOLD)._append_piece(")")
      end
      styled(text, highlight && PLAIN)
      Risc.same?(stop, message._bytesize - 1) ? text : add_lines(text, message, stop, highlight)
    end

    def self.styled(text, style) = style ? text._append_piece(style) : text

    # Adds the lines of a message that follow the newline at `stop`.
    def self.add_lines(text, message, stop, highlight)
      Risc.counting
      while (start = stop + 1) <= message._bytesize
        stop = message._find_byte(10, start) || message._bytesize
        styled(text._append_piece("\n"), highlight && stop > start && BOLD)._append_part(message, start, stop - start)
        styled(text, highlight && stop > start && PLAIN)
      end
      text
    end

    def self.bare(name, highlight) = highlight ? "#{UNDERLINED}#{name}#{PLAIN}" : name._unfrozen_copy

    # `options` is a Hash or nil.
    def self.full(error, highlight, reversed, options)
      Risc.cold
      text = nil
      seen = []
      while Exception === error && !among?(seen, error)
        seen._push(error)
        part = section(error, highlight, reversed, options)
        text = text && !reversed ? text._append_piece(part) : "#{part}#{text}"
        error = error.__send__(:cause)
      end
      return text unless reversed

      "#{highlight ? "#{BOLD}Traceback#{PLAIN}" : "Traceback"} (most recent call last):\n#{text}"
    end

    def self.among?(errors, error)
      errors._each_indexed { |other, _| return true if Risc.same?(other, error) }
      false
    end

    def self.section(error, highlight, reversed, options)
      Risc.cold
      lines = error.backtrace
      lines = [] unless Array === lines
      place = line(lines, 0) || present_place
      head = "#{place}: #{headline(error, highlight, options)}"
      head._append_piece("\n") unless Printing.ends_line?(head)
      reversed ? numbered(lines.drop(1)) + head : add_callers(head, lines, SystemStackError === error)
    end

    # For an exception with no backtrace. CRuby leaves out the class of the running method.
    def self.present_place
      frame = Backtraces.places(Unwind.locations)._element(0)
      return Features.program_name unless Thread::Backtrace::Location === frame

      "#{frame.path}:#{frame._frame_line}:in '#{frame._frame_base_label}'"
    end

    def self.line(lines, index)
      line = lines._element(index)
      line if String === line
    end

    def self.headline(error, highlight, options)
      Risc.cold
      text = nil
      if Objects.stock?(error, :detailed_message)
        text = detailed(error, highlight)
      elsif Objects.responds?(error, :detailed_message)
        text = Convert.try_str(Sends.spread(error, :detailed_message, [], { highlight:, **options }))
      end
      text || bare(Objects.class_of(error).to_s, highlight)
    end

    # Adds all lines but the first.
    def self.add_callers(text, lines, shorten)
      Risc.counting
      hidden = shorten ? lines._size - 1 - HEAD_LINES - TAIL_LINES : 0
      index = 0
      while (index += 1) < lines._size
        if hidden <= 5 || index <= HEAD_LINES || index > hidden + HEAD_LINES
          text._append_piece("\tfrom #{line(lines, index)}\n")
        elsif Risc.same?(index, HEAD_LINES + 1)
          text._append_piece("\t ... #{hidden} levels...\n")
        end
      end
      text
    end

    def self.numbered(callers)
      width = (callers._size + 1).to_s.size + 4
      lines = []
      callers._each_indexed { |line, index| lines._unshift("\t#{(index + 1).to_s.rjust(width)}: from #{line}\n") }
      lines.join
    end
  end
end
