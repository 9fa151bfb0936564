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
      klass = Objects.class_of(error)
      message = Convert.try_str(error.message)
      if message.nil? || message.empty?
        return bare(message && Risc.same?(klass, RuntimeError) ? "unhandled exception" : klass.to_s, highlight)
      end

      first, newline, rest = message.partition("\n")
      name = klass._module_name unless Constants.temporary?(klass)
      return "#{first}#{" (#{name})" if name}#{newline}#{rest}" unless highlight

      head = name ? "#{BOLD}#{first} (#{UNDERLINED}#{name}#{PLAIN}#{BOLD})#{PLAIN}" : "#{BOLD}#{first}#{PLAIN}"
      head + newline + emboldened(rest)
    end

    def self.emboldened(lines)
      text = +""
      start = 0
      while start < lines._bytesize
        stop = lines._find_byte(10, start) || lines._bytesize
        text._append("#{BOLD}#{lines._part(start, stop - start)}#{PLAIN}") if stop > start
        text._append("\n") if stop < lines._bytesize
        start = stop + 1
      end
      text
    end

    def self.bare(name, highlight) = highlight ? "#{UNDERLINED}#{name}#{PLAIN}" : name.dup

    def self.full(error, highlight, reversed, options)
      chain = [error]
      while Exception === (cause = chain.last.__send__(:cause))
        break if chain.any? { |seen| Risc.same?(seen, cause) }

        chain._push(cause)
      end
      parts = chain.map { |link| section(link, highlight, reversed, options) }
      return parts.join unless reversed

      "#{highlight ? "#{BOLD}Traceback#{PLAIN}" : "Traceback"} (most recent call last):\n#{parts.reverse.join}"
    end

    def self.section(error, highlight, reversed, options)
      lines = error.backtrace
      lines = [] unless Array === lines
      place = lines.first || Kernel.caller(0, 1)&.first || Features.program_name
      head = "#{place}: #{headline(error, highlight, options)}"
      head._append("\n") unless Printing.ends_line?(head)
      callers = lines.drop(1)
      reversed ? numbered(callers) + head : head + listed(callers, SystemStackError === error)
    end

    def self.headline(error, highlight, options)
      text = nil
      if Objects.stock?(error, :detailed_message)
        text = detailed(error, highlight)
      elsif Objects.responds?(error, :detailed_message)
        text = Convert.try_str(Sends.spread(error, :detailed_message, [], { highlight:, **options }))
      end
      text || bare(Objects.class_of(error).to_s, highlight)
    end

    def self.listed(callers, shorten)
      hidden = shorten ? Risc.tag(Risc.untag(callers._size) - (HEAD_LINES + TAIL_LINES)) : 0
      text = +""
      callers._each_indexed do |line, index|
        if hidden <= 5 || index < HEAD_LINES || Risc.untag(index) >= Risc.untag(hidden) + HEAD_LINES
          text._append("\tfrom #{line}\n")
        elsif index == HEAD_LINES
          text._append("\t ... #{hidden} levels...\n")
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

  # The end of a program: its `at_exit` blocks, the report of an uncaught exception, and the status.
  module Exit
    def self.add(block) = (@handlers ||= [])._push(block)

    # The handler of `trap("EXIT")`, which runs before the others.
    def self.first=(block)
      @first = block
    end

    # What runs after them all, and after the report.
    def self.last=(block)
      @last = block
    end

    def self.run(&)
      failure = attempt(&)
      status = status_of(failure)
      Exceptions.current = failure
      add(@first) if @first
      while @handlers && (handler = @handlers.pop)
        later = attempt { handler.call }
        next unless later

        report(later)
        status = status_of(later)
        Exceptions.current = later
      end
      Blocking.scheduler&.call(:exit)
      report(failure)
      @last&.call
      Signals.end_by(failure) if status == 1
      status
    end

    def self.attempt
      yield
      nil
    rescue Exception => e
      e
    end

    def self.status_of(error)
      return 0 unless error

      SystemExit === error ? (error._exit_status || 0) & 0xff : 1
    end

    def self.report(error)
      return if error.nil? || SystemExit === error || Signals.silent?(error)

      text = "#{Objects.class_of(error)._module_name}"
      attempt { text = Reports.full(error, Exception.to_tty?, false, {}) }
      attempt do
        System.flush
        $stderr.write(Printing.ends_line?(text) ? text : "#{text}\n")
      end
    end
  end
end

# Work for the end of the program.
module Kernel
  module_function

  def at_exit(&block)
    raise ArgumentError, "called without a block" unless block

    Exit.add(block)
    block
  end
end
