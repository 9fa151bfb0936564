# frozen_string_literal: true

module Parfait
  # The kernel's calls on processes and their rights.
  module Linux
    MOST_GROUPS = 65_536
    USAGE_OF_SELF = 0
    USAGE_OF_CHILDREN = -1

    def self.fork = Risc.tag(Risc.syscall(:clone, Signals::CHLD, 0, 0, 0, 0))

    def self.execute(path, arguments, environment)
      words = string_list(arguments)
      Risc.tag(Risc.syscall(:execve, c_string(path), pointer(words), pointer(string_list(environment))))
    end

    # The addresses of C strings, a zero, and then the strings themselves, so that one object keeps them all alive.
    def self.string_list(strings)
      at = (strings.size + 1) * Risc::WORD_BYTES
      bytes = Bytes.make(strings.sum(at) { |string| string._bytesize + 1 })
      strings.each_with_index do |string, index|
        Risc.store_word(bytes, index, ByteRuns.at(bytes, at))
        Bytes.copy(bytes, at, string._bytes, 0, string._bytesize)
        at += string._bytesize + 1
      end
      bytes
    end

    def self.parent_pid = Risc.tag(Risc.syscall(:getppid))
    def self.group_of(pid) = Risc.tag(Risc.syscall(:getpgid, word(pid)))
    def self.join_group(pid, group) = Risc.tag(Risc.syscall(:setpgid, word(pid), word(group)))
    def self.session_of(pid) = Risc.tag(Risc.syscall(:getsid, word(pid)))
    def self.start_session = Risc.tag(Risc.syscall(:setsid))

    # Twenty less the niceness.
    def self.priority(kind, id) = Risc.tag(Risc.syscall(:getpriority, word(kind), word(id)))
    def self.set_priority(kind, id, nice) = Risc.tag(Risc.syscall(:setpriority, word(kind), word(id), word(nice)))

    def self.uid = Integers.from_unsigned(Risc.syscall(:getuid))
    def self.euid = Integers.from_unsigned(Risc.syscall(:geteuid))
    def self.gid = Integers.from_unsigned(Risc.syscall(:getgid))
    def self.egid = Integers.from_unsigned(Risc.syscall(:getegid))

    def self.set_uids(real, effective, saved)
      Risc.tag(Risc.syscall(:setresuid, word(real), word(effective), word(saved)))
    end

    def self.set_gids(real, effective, saved)
      Risc.tag(Risc.syscall(:setresgid, word(real), word(effective), word(saved)))
    end

    def self.groups
      count = Risc.tag(Risc.syscall(:getgroups, 0, 0))
      bytes = Bytes.make(count * 4)
      Risc.syscall(:getgroups, word(count), pointer(bytes))
      Array.new(count) { |index| u32(bytes, index * 4) }
    end

    def self.set_groups(groups)
      bytes = Bytes.make(groups.size * 4)
      groups.each_with_index { |group, index| put32(bytes, index * 4, group) }
      Risc.tag(Risc.syscall(:setgroups, word(groups.size), pointer(bytes)))
    end

    # Each is a soft and a hard limit of 64 bits, or nil.
    def self.limit(resource, wanted, previous)
      Risc.tag(Risc.syscall(:prlimit, 0, word(resource), pointer(wanted), pointer(previous)))
    end

    # The seconds spent in the program and in the kernel.
    def self.usage(who)
      bytes = Bytes.make(18 * Risc::WORD_BYTES)
      Risc.syscall(:getrusage, word(who), pointer(bytes))
      [0, 2].map { |index| long(bytes, index) + (long(bytes, index + 1) / 1e6) }
    end

    # The system, host, release, version and machine.
    def self.system_names
      bytes = Bytes.make(6 * 65)
      Risc.syscall(:uname, pointer(bytes))
      Array.new(5) { |index| string_in(bytes, index * 65) }
    end

    # Writes over the arguments, which is where `ps` looks. They have been copied by now.
    def self.retitle(title)
      @title_room ||= Array.new(argument_count) { |index| start_string(index)._bytesize + 1 }.sum
      start = Risc.peek_word(Start.initial_stack + Risc::WORD_BYTES)
      ByteRuns.fill(start, Risc.word(0), Risc.untag(@title_room))
      ByteRuns.move(start, Risc.address(title._bytes), Risc.untag([title._bytesize, @title_room - 1].min))
    end
  end
end
