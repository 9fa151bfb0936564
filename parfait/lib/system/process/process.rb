# frozen_string_literal: true

module Parfait
  # Copies of this process.
  module Forks
    # As in CRuby, only the standard streams are flushed first.
    def self.flush_standard = [$stdout, $stderr].each { |io| io.flush if IO === io && !io.closed? }

    def self.split
      flush_standard
      pid = System.check(Linux.fork, "fork(2)")
      return pid unless pid == 0

      Random._forget_default
      Children.last_status = nil
      Blocking.scheduler&.call(:fork)
      0
    end

    def self.fork(&)
      pid = Convert.to_index(Process.__send__(:_fork))
      return pid unless pid == 0
      return nil unless block_given?

      status = Exit.run(&)
      System.flush
      Linux.exit(status)
    end
  end

  # What the kernel lets a process use.
  module Limits
    def self.named(object, prefix, role)
      name = Symbol === object ? object.name : Convert.try_str(object)
      return Convert.to_int(object) unless name

      constant(prefix, name) or raise ArgumentError, "invalid resource #{role}: #{name}"
    end

    # The linker keeps a constant only if its name is written somewhere.
    def self.constant(prefix, name)
      names = %i[RLIMIT_CPU RLIMIT_FSIZE RLIMIT_DATA RLIMIT_STACK RLIMIT_CORE RLIMIT_RSS RLIMIT_NPROC RLIMIT_NOFILE
                 RLIMIT_MEMLOCK RLIMIT_AS RLIMIT_SIGPENDING RLIMIT_MSGQUEUE RLIMIT_NICE RLIMIT_RTPRIO RLIMIT_RTTIME
                 RLIM_INFINITY RLIM_SAVED_CUR RLIM_SAVED_MAX]
      found = names.find { |known| known.name == "#{prefix}#{name}" }
      found && Process.const_get(found)
    end

    def self.resource(object) = System.int(named(object, "RLIMIT_", "name"))
    def self.pair(soft, hard) = Linux.timespec(named(soft, "RLIM_", "value"), named(hard, "RLIM_", "value"))
  end
end

module Process
  PRIO_PROCESS = 0
  PRIO_PGRP = 1
  PRIO_USER = 2
  RLIMIT_CPU = 0
  RLIMIT_FSIZE = 1
  RLIMIT_DATA = 2
  RLIMIT_STACK = 3
  RLIMIT_CORE = 4
  RLIMIT_RSS = 5
  RLIMIT_NPROC = 6
  RLIMIT_NOFILE = 7
  RLIMIT_MEMLOCK = 8
  RLIMIT_AS = 9
  RLIMIT_SIGPENDING = 11
  RLIMIT_MSGQUEUE = 12
  RLIMIT_NICE = 13
  RLIMIT_RTPRIO = 14
  RLIMIT_RTTIME = 15
  RLIM_INFINITY = 0xffff_ffff_ffff_ffff
  RLIM_SAVED_CUR = RLIM_INFINITY
  RLIM_SAVED_MAX = RLIM_INFINITY

  Tms = Struct.new(:utime, :stime, :cutime, :cstime).tap { |made| Constants.christen(made, self, :Tms) }

  def self._fork = Forks.split
  def self.fork(&) = Forks.fork(&)

  module_function

  def pid = Linux.pid
  def ppid = Linux.parent_pid
  def argv0 = Features.first_name
  def getpgrp = Linux.group_of(0)
  def getpgid(pid) = System.check(Linux.group_of(System.int(pid)))
  def setpgrp = System.check(Linux.join_group(0, 0))
  def setpgid(pid, group) = System.check(Linux.join_group(System.int(pid), System.int(group)))
  def getsid(pid = nil) = System.check(Linux.session_of(System.int(pid || 0)))
  def setsid = System.check(Linux.start_session)
  def getpriority(kind, id) = 20 - System.check(Linux.priority(System.int(kind), System.int(id)))

  def setpriority(kind, id, nice)
    System.check(Linux.set_priority(System.int(kind), System.int(id), System.int(nice)))
  end

  def times = Tms.new(*Linux.usage(Linux::USAGE_OF_SELF), *Linux.usage(Linux::USAGE_OF_CHILDREN))

  # The program is compiled already, so there is nothing to warm.
  def warmup = true

  def setproctitle(title)
    Linux.retitle(System.text(title))
    title
  end

  def getrlimit(resource)
    limits = Bytes.make(16)
    System.check(Linux.limit(Limits.resource(resource), nil, limits), "getrlimit")
    [Linux.u64(limits, 0), Linux.u64(limits, 8)]
  end

  def setrlimit(resource, soft, hard = soft)
    System.check(Linux.limit(Limits.resource(resource), Limits.pair(soft, hard), nil), "setrlimit") && nil
  end

  def kill(signal, pid, *others)
    number = Signals.signed_number(signal)
    others.unshift(pid).each do |target|
      target = System.int(target)
      System.check(Signals.interruptibly([number.abs]) { Linux.kill(number < 0 ? -target : target, number.abs) })
    end
    others.size
  end

  def daemon(keep_folder = nil, keep_streams = nil)
    System.boolean(keep_folder || false, "nochdir")
    System.boolean(keep_streams || false, "noclose")
    Linux.exit(0) unless Forks.split == 0
    Linux.start_session
    # A process that does not lead its session can never gain a terminal.
    Linux.exit(0) unless Forks.split == 0
    Linux.chdir("/") unless keep_folder
    File.open(File::NULL, "r+") { |null| 3.times { |stream| Linux.dup3(null.fileno, stream, 0) } } unless keep_streams
    0
  end
end

module Kernel
  module_function

  def fork(&) = Forks.fork(&)
end
