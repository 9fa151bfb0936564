# frozen_string_literal: true

class File < IO
  # What the kernel knows of a file: a `struct statx`.
  class Stat
    include Comparable

    slots :file_status

    # A Stat, or minus the number of an error.
    def self._try(path, flags = 0, folder = Linux::AT_FDCWD)
      bytes = Bytes.make(Linux::STATX_BYTES)
      result = Linux.statx(folder, path, flags, bytes)
      return result if result < 0

      status = Risc.instantiate(Stat)
      status._file_status = bytes
      status
    end

    def self._demand(path, function, flags = 0)
      status = _try(path = System.path(path), flags)
      Integer === status ? raise(System.error(-status, path, function)) : status
    end

    # Of a path or an IO, or nil if there is no such file.
    def self._find(file)
      io = String === file ? nil : IO.try_convert(file)
      status = io ? io.stat : _try(System.path(file))
      Integer === status ? nil : status
    end

    def self._find_link(path)
      Integer === (status = _try(System.path(path), Linux::AT_SYMLINK_NOFOLLOW)) ? nil : status
    end

    def self._of(file, function) = String === file || !(io = IO.try_convert(file)) ? _demand(file, function) : io.stat

    def initialize(path)
      @file_status = Stat._demand(path, "rb_stat_init")._file_status
    end

    def blksize = Linux.u32(_statx, 4)
    def nlink = Linux.u32(_statx, 16)
    def uid = Linux.u32(_statx, 20)
    def gid = Linux.u32(_statx, 24)
    def mode = Linux.u16(_statx, 28)
    def ino = Linux.u64(_statx, 32)
    def size = Linux.u64(_statx, 40)
    def blocks = Linux.u64(_statx, 48)
    def atime = Time._from_timespec(_statx, 64)
    def ctime = Time._from_timespec(_statx, 96)
    def mtime = Time._from_timespec(_statx, 112)
    def rdev_major = Linux.u32(_statx, 128)
    def rdev_minor = Linux.u32(_statx, 132)
    def dev_major = Linux.u32(_statx, 136)
    def dev_minor = Linux.u32(_statx, 140)
    def dev = _device_number(dev_major, dev_minor)
    def rdev = _device_number(rdev_major, rdev_minor)

    def birthtime
      raise NotImplementedError, "birthtime is unimplemented on this filesystem" if Linux.u32(_statx, 0) & 0x800 == 0

      Time._from_timespec(_statx, 80)
    end

    def pipe? = mode >> 12 == 1
    def chardev? = mode >> 12 == 2
    def directory? = mode >> 12 == 4
    def blockdev? = mode >> 12 == 6
    def file? = mode >> 12 == 8
    def symlink? = mode >> 12 == 10
    def socket? = mode >> 12 == 12

    def ftype
      names = %w[unknown characterSpecial directory blockSpecial file link socket unknown]
      (pipe? ? "fifo" : names[mode >> 13]).dup._relabel(Codec::US_ASCII)
    end

    def setuid? = mode & 0o4000 != 0
    def setgid? = mode & 0o2000 != 0
    def sticky? = mode & 0o1000 != 0
    def zero? = size == 0
    def size? = zero? ? nil : size
    def owned? = uid == Linux.euid
    def grpowned? = Accounts.in_group?(gid)
    def readable? = _permits?(4, Linux.euid)
    def writable? = _permits?(2, Linux.euid)
    def executable? = _permits?(1, Linux.euid)
    def readable_real? = _permits?(4, Linux.uid)
    def writable_real? = _permits?(2, Linux.uid)
    def executable_real? = _permits?(1, Linux.uid)
    def world_readable? = mode & 4 == 0 ? nil : mode & 0o777
    def world_writable? = mode & 2 == 0 ? nil : mode & 0o777
    def <=>(other) = Stat === other ? mtime <=> other.mtime : nil

    def inspect
      return "#<#{Objects.class_of(self)}: uninitialized>" unless @file_status

      "#<#{Objects.class_of(self)} dev=0x#{dev.to_s(16)}, ino=#{ino}, mode=0#{mode.to_s(8)}, nlink=#{nlink}, " \
        "uid=#{uid}, gid=#{gid}, rdev=0x#{rdev.to_s(16)}, size=#{size}, blksize=#{blksize}, blocks=#{blocks}, " \
        "atime=#{atime.inspect}, mtime=#{mtime.inspect}, ctime=#{ctime.inspect}>"
    end

    def _statx = @file_status || raise(TypeError, "uninitialized File::Stat")
    def _same_file?(other) = dev == other.dev && ino == other.ino

    # As the C library packs them.
    def _device_number(major, minor)
      ((major >> 12) << 44) | ((minor >> 8) << 20) | ((major & 0xfff) << 8) | (minor & 0xff)
    end

    def _permits?(bit, user)
      return bit != 1 || mode & 0o111 != 0 if user == 0
      return mode & (bit << 6) != 0 if user == uid

      mode & (grpowned? ? bit << 3 : bit) != 0
    end
  end
end

class IO
  def stat
    status = File::Stat._try("", Linux::AT_EMPTY_PATH, fileno)
    Integer === status ? @channel._checked(status, "rb_io_stat") : status
  end
end
