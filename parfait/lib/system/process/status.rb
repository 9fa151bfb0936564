# frozen_string_literal: true

module Process
  # How a child ended or stopped.
  class Status
    slots :status_pid, :status_bits, :wait_result

    class << self
      undef new
    end

    def self.wait(pid = -1, flags = 0) = Children.status_of(System.int(pid), System.int(flags || 0))

    def self._make(pid, bits, result)
      status = Risc.instantiate(Status)
      status._status_pid = pid
      status._status_bits = bits
      status._wait_result = result
      status
    end

    def pid = @status_pid
    def to_i = @status_bits
    def ==(other) = Risc.same?(self, other) || @status_bits == (Status === other ? other.to_i : other)
    def exited? = @status_bits & 0x7f == 0
    def stopped? = @status_bits & 0xff == 0x7f
    def signaled? = !exited? && @status_bits & 0x7f != 0x7f
    def coredump? = signaled? && @status_bits & 0x80 != 0
    def exitstatus = exited? ? (@status_bits >> 8) & 0xff : nil
    def stopsig = stopped? ? (@status_bits >> 8) & 0xff : nil
    def termsig = signaled? ? @status_bits & 0x7f : nil
    def success? = exited? ? exitstatus == 0 : nil
    def inspect = "#<#{Objects.class_of(self)}: #{self}>"
    def to_s = "pid #{@status_pid} #{_ending}"

    def _ending
      return "exit #{exitstatus}" if exited?

      signal = stopsig || termsig
      name = Signals.names[signal]
      cause = name ? "SIG#{name} (signal #{signal})" : "signal #{signal}"
      "#{"stopped " if stopped?}#{cause}#{" (core dumped)" if coredump?}"
    end
  end
end
