# frozen_string_literal: true

# Users and groups, as the files in /etc list them, and facts about the machine.
module Etc
  VERSION = "1.4.6"
  SC_ARG_MAX = 0
  SC_CHILD_MAX = 1
  SC_CLK_TCK = 2
  SC_NGROUPS_MAX = 3
  SC_OPEN_MAX = 4
  SC_PAGESIZE = SC_PAGE_SIZE = 30
  SC_NPROCESSORS_CONF = 83
  SC_NPROCESSORS_ONLN = 84
  CS_PATH = 0

  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  # One of the two files, and how far a program has read in it.
  class Table
    def initialize(name, &maker)
      @name = name
      @maker = maker
    end

    def entries
      rows = File.readlines("/etc/#{@name}", chomp: true).map { |line| line.split(":", -1) }
      rows.select { |fields| fields.size >= 4 && !fields.first.start_with?("#") }.map(&@maker)
    rescue Errno::ENOENT
      []
    end

    def find(member, wanted, kind)
      entries.find { |entry| entry[member] == wanted } or raise ArgumentError, "can't find #{kind} for #{wanted}"
    end

    def next = (@unread ||= entries).shift
    def rewind = @unread = nil

    def each(&)
      raise "parallel #{@name} iteration" if @walking

      begin
        @walking = true
        entries.each(&)
      ensure
        @walking = false
      end
      nil
    end
  end

  USERS = Table.new("passwd") do |name, word, uid, gid, *rest|
    Passwd.new(name, word, uid.to_i, gid.to_i, *rest.first(3))
  end
  GROUPS = Table.new("group") { |name, word, gid, members| Group.new(name, word, gid.to_i, members.split(",")) }
  private_constant :Table, :USERS, :GROUPS

  class << Passwd
    include Enumerable
    def each(&block) = block ? Etc.passwd(&block) || self : to_enum
  end

  class << Group
    include Enumerable
    def each(&block) = block ? Etc.group(&block) || self : to_enum
  end

  class << self
    def getpwuid(uid = Process.uid) = USERS.find(:uid, Parfait::Convert.to_long(uid), "user")
    def getpwnam(name) = USERS.find(:name, Parfait::Convert.to_str(name), "user")
    def getgrgid(gid = Process.gid) = GROUPS.find(:gid, Parfait::Convert.to_long(gid), "group")
    def getgrnam(name) = GROUPS.find(:name, Parfait::Convert.to_str(name), "group")
    def getpwent = USERS.next
    def getgrent = GROUPS.next
    def setpwent = USERS.rewind
    def endpwent = USERS.rewind
    def setgrent = GROUPS.rewind
    def endgrent = GROUPS.rewind
    def passwd(&block) = block ? USERS.each(&block) : getpwent
    def group(&block) = block ? GROUPS.each(&block) : getgrent
    def sysconfdir = +"/etc"
    def systmpdir = +"/tmp"

    def getlogin
      uid = File.exist?("/proc/self/loginuid") && File.read("/proc/self/loginuid").to_i
      USERS.entries.find { |user| user.uid == uid }&.name || ENV.fetch("USER", nil)
    end

    def uname = %i[sysname nodename release version machine].zip(Parfait::Linux.system_names).to_h

    # Those that this process may run on.
    def nprocessors
      mask = File.foreach("/proc/self/status").find { |line| line.start_with?("Cpus_allowed:") }.split.last
      [mask.delete(",").hex.to_s(2).count("1"), processors("online")].min
    rescue Errno::ENOENT
      1
    end

    def confstr(name) = Parfait::Convert.to_long(name) == CS_PATH ? +"/bin:/usr/bin" : raise(Errno::EINVAL, "confstr")

    def sysconf(name)
      case Parfait::Convert.to_long(name)
      when SC_ARG_MAX then (Process.getrlimit(:STACK).first / 4).clamp(0x20000, 0x600000)
      when SC_CHILD_MAX then Process.getrlimit(:NPROC).first.then { |most| most unless most == Process::RLIM_INFINITY }
      when SC_CLK_TCK then 100
      when SC_NGROUPS_MAX then 65_536
      when SC_OPEN_MAX then Process.getrlimit(:NOFILE).first
      when SC_PAGESIZE then File.binread("/proc/self/auxv").unpack("J*").each_slice(2).to_h.fetch(6)
      when SC_NPROCESSORS_CONF then processors("possible")
      when SC_NPROCESSORS_ONLN then processors("online")
      else raise Errno::EINVAL, "sysconf"
      end
    end

    private

    def processors(kind)
      ranges = File.read("/sys/devices/system/cpu/#{kind}").split(",").map { |range| range.split("-").map(&:to_i) }
      ranges.sum { |ends| ends.last - ends.first + 1 }
    end
  end
end
