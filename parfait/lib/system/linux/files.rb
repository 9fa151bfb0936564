# frozen_string_literal: true

module Parfait
  # The kernel's calls on names and folders.
  module Linux
    STATX_BYTES = 256
    # The basic fields, and the time of birth.
    STATX_WANTED = 0xfff
    PATH_BYTES = 4096
    UTIME_NOW = 0x3fff_ffff

    def self.statx(folder, path, flags, status)
      result = Risc.tag(Risc.syscall(:statx, word(folder), c_string(path), word(flags), STATX_WANTED, pointer(status)))
      absent?(result) ? Embedded.files._embedded_status(path, status) : result
    end

    def self.access(path, how)
      result = Risc.tag(Risc.syscall(:faccessat, AT_FDCWD, c_string(path), word(how)))
      absent?(result) ? Embedded.files._embedded_access(path, how) : result
    end

    def self.on_disk?(path) = Risc.syscall(:faccessat, AT_FDCWD, c_string(path), 0) == 0
    def self.unlink(path, flags) = Risc.tag(Risc.syscall(:unlinkat, AT_FDCWD, c_string(path), word(flags)))
    def self.mkdir(path, mode) = Risc.tag(Risc.syscall(:mkdirat, AT_FDCWD, c_string(path), word(mode)))
    def self.mknod(path, mode) = Risc.tag(Risc.syscall(:mknodat, AT_FDCWD, c_string(path), word(mode), 0))
    def self.chmod(path, mode) = Risc.tag(Risc.syscall(:fchmodat, AT_FDCWD, c_string(path), word(mode)))
    def self.fchmod(file, mode) = Risc.tag(Risc.syscall(:fchmod, word(file), word(mode)))
    def self.umask(mask) = Risc.tag(Risc.syscall(:umask, word(mask)))
    def self.flock(file, how) = Risc.tag(Risc.syscall(:flock, word(file), word(how)))

    def self.truncate(file, length)
      return Risc.tag(Risc.syscall(:ftruncate, word(file), word(length))) if Risc::WORD_BITS == 64

      Risc.tag(Risc.syscall(:ftruncate, word(file), 0, word(length), word(length >> 32)))
    end

    def self.chdir(path) = Risc.tag(Risc.syscall(:chdir, c_string(path)))
    def self.fchdir(file) = Risc.tag(Risc.syscall(:fchdir, word(file)))
    def self.chroot(path) = Risc.tag(Risc.syscall(:chroot, c_string(path)))
    def self.getcwd(bytes) = Risc.tag(Risc.syscall(:getcwd, pointer(bytes), PATH_BYTES))

    def self.readlink(path, bytes)
      result = Risc.tag(Risc.syscall(:readlinkat, AT_FDCWD, c_string(path), pointer(bytes), PATH_BYTES))
      absent?(result) ? Embedded.files._embedded_link(path) : result
    end

    def self.rename(from, to) = Risc.tag(Risc.syscall(:renameat, AT_FDCWD, c_string(from), AT_FDCWD, c_string(to)))
    def self.link(from, to) = Risc.tag(Risc.syscall(:linkat, AT_FDCWD, c_string(from), AT_FDCWD, c_string(to), 0))
    def self.symlink(from, to) = Risc.tag(Risc.syscall(:symlinkat, c_string(from), AT_FDCWD, c_string(to)))

    def self.chown(folder, path, owner, group, flags)
      Risc.tag(Risc.syscall(:fchownat, word(folder), c_string(path), word(owner), word(group), word(flags)))
    end

    # Each time is seconds and nanoseconds.
    def self.utime(path, accessed, modified, flags)
      times = Bytes.make(32)
      (accessed + modified).each_with_index { |number, index| put64(times, index * 8, number) }
      Risc.tag(Risc.syscall(:utimensat, AT_FDCWD, c_string(path), pointer(times), word(flags)))
    end

    # Fills `bytes` with entries, which the four methods below take apart.
    def self.read_entries(file, bytes)
      Risc.tag(Risc.syscall(:getdents, word(file), pointer(bytes), Risc.untag(Risc.capacity(bytes))))
    end

    def self.entry_successor(bytes, at) = i64(bytes, at + 8)
    def self.entry_length(bytes, at) = u16(bytes, at + 16)
    def self.entry_kind(bytes, at) = u8(bytes, at + 18)
    def self.entry_name(bytes, at) = string_in(bytes, at + 19)
  end
end
