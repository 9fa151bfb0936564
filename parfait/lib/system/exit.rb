# frozen_string_literal: true

module Parfait
  # The ways in which a program asks to end.
  module Exit
    def self.status_from(status)
      return 0 if Risc.same?(status, true)

      Risc.same?(status, false) ? 1 : System.int(status)
    end
  end
end

module Kernel
  module_function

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
