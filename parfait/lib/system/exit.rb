# frozen_string_literal: true

module Parfait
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
      e if Exception === e
    end

    def self.status_of(error)
      return 0 unless error

      SystemExit === error ? (error._exit_status || 0) & 0xff : 1
    end

    def self.report(error)
      return if error.nil? || SystemExit === error || Signals.silent?(error)

      Risc.cold
      text = "#{Objects.class_of(error)._module_name}"
      attempt { text = Reports.full(error, Exception.to_tty?, false, nil) }
      attempt do
        System.flush
        Printing.write($stderr, Printing.ends_line?(text) ? text : text._append_piece("\n"))
      end
    end

    def self.status_from(status)
      return 0 if Risc.same?(status, true)

      Risc.same?(status, false) ? 1 : System.int(status)
    end
  end
end

module Kernel
  module_function

  def at_exit(&block)
    raise ArgumentError, "called without a block" unless block

    Exit.add(block)
    block
  end

  def exit(status = true) = raise(SystemExit.new(Exit.status_from(status), "exit"))
  def exit!(status = false) = Linux.exit(Exit.status_from(status))

  def abort(message = Risc.unset)
    if Risc.unset?(message)
      Exit.report($!)
      raise SystemExit.new(1, "exit")
    end
    message = Convert.to_str(message)
    Printing.puts($stderr, [message])
    raise SystemExit.new(1, message)
  end
end

module Process
  def self.exit(status = true) = Kernel.exit(status)
  def self.exit!(status = false) = Kernel.exit!(status)
  def self.abort(...) = Kernel.abort(...)
end
