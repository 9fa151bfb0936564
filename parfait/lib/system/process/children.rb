# frozen_string_literal: true

module Parfait
  # The processes that this one started.
  module Children
    def self.last_status = @last_status

    def self.last_status=(status)
      @last_status = status
    end

    # A Process::Status, or nil if the child runs on and `flags` say not to wait for it.
    def self.status_of(pid, flags)
      bits = Bytes.make(4)
      found = Blocking.repeat(flags & Process::WNOHANG == 0 && 0) do |hurried|
        Linux.wait(pid, bits, hurried ? flags | Process::WNOHANG : flags)
      end
      found == 0 ? nil : Process::Status._make([found, -1].max, Linux.u32(bits, 0), found)
    end

    # The same, and it sets `$?`.
    def self.wait(pid, flags)
      status = status_of(pid, flags)
      System.check(status._wait_result) if status
      @last_status = status
    end
  end

  Globals.define_computed(:$?) { Children.last_status }
  Globals.define_computed(:$$) { Linux.pid }
end

module Process
  WNOHANG = 1
  WUNTRACED = 2

  # A thread that waits for a child, so that the program need not.
  class Waiter < Thread
    class << self
      undef new
    end

    def pid = self[:pid]
  end

  def self.last_status = Children.last_status

  module_function

  def detach(pid)
    pid = System.int(pid)
    waiter = Waiter.start do
      Children.last_status = Children.status_of(pid, 0).tap { |status| status._status_pid = pid }
    end
    waiter[:pid] = pid
    waiter
  end

  def wait(pid = -1, flags = 0) = Children.wait(System.int(pid), System.int(flags || 0))&.pid
  def wait2(pid = -1, flags = 0) = (pid = Process.wait(pid, flags)) && [pid, Children.last_status]
  alias waitpid wait
  alias waitpid2 wait2
  module_function :waitpid, :waitpid2

  def waitall
    ended = []
    while (status = Children.status_of(-1, 0)).pid > 0
      ended << [status.pid, Children.last_status = status]
    end
    ended
  end
end
