# frozen_string_literal: true

# Opening a file by its name, and changing what the kernel knows of it.
class File < IO
  class << self
    def stat(path) = Stat._demand(path, "rb_file_s_stat")
    def lstat(path) = Stat._demand(path, "rb_file_s_lstat", Linux::AT_SYMLINK_NOFOLLOW)
    def ftype(path) = Stat._demand(path, "rb_file_s_ftype", Linux::AT_SYMLINK_NOFOLLOW).ftype
    def atime(file) = Stat._of(file, "rb_file_s_atime").atime
    def mtime(file) = Stat._of(file, "rb_file_s_mtime").mtime
    def ctime(file) = Stat._of(file, "rb_file_s_ctime").ctime
    def birthtime(file) = Stat._of(file, "rb_file_s_birthtime").birthtime

    def delete(*paths) = _for_each_path(paths) { |path| Linux.unlink(path, 0) }
    alias unlink delete

    def chmod(mode, *paths)
      mode = System.unsigned(mode)
      _for_each_path(paths) { |path| Linux.chmod(path, mode) }
    end

    # Linux keeps no mode for a link.
    def lchmod(mode, *paths)
      mode = System.unsigned(mode)
      _for_each_path(paths) { |path| symlink?(path) ? -Errno::EOPNOTSUPP::Errno : Linux.chmod(path, mode) }
    end

    def chown(owner, group, *paths) = _change_owner(owner, group, paths, 0)
    def lchown(owner, group, *paths) = _change_owner(owner, group, paths, Linux::AT_SYMLINK_NOFOLLOW)
    def utime(accessed, modified, *paths) = _change_times(accessed, modified, paths, 0)
    def lutime(accessed, modified, *paths) = _change_times(accessed, modified, paths, Linux::AT_SYMLINK_NOFOLLOW)

    def rename(from, to) = _with_two_paths(from, to, "rb_file_s_rename") { |old, new| Linux.rename(old, new) }
    def link(from, to) = _with_two_paths(from, to, "rb_file_s_link") { |old, new| Linux.link(old, new) }
    def symlink(from, to) = _with_two_paths(from, to, "rb_file_s_symlink") { |old, new| Linux.symlink(old, new) }

    def readlink(path) = System.link_target(System.path(path))

    def mkfifo(path, mode = 0o666)
      System.check(Linux.mknod(path = System.path(path), 0o10000 | System.unsigned(mode)), path, "rb_file_s_mkfifo")
    end

    def truncate(path, length)
      length = Convert.to_long(length)
      file = System.check(Linux.open(path = System.path(path), WRONLY | NONBLOCK, 0), path, "rb_file_s_truncate")
      result = Linux.truncate(file, length)
      Linux.close(file)
      System.check(result, path, "rb_file_s_truncate")
    end

    def umask(mask = Risc.unset)
      return Linux.umask(System.unsigned(mask)) unless Risc.unset?(mask)

      Linux.umask(mask = Linux.umask(0o777))
      mask
    end
  end

  def self._for_each_path(paths)
    paths.map { |path| System.path(path) }.each { |path| System.check(yield(path), path, "apply2files") }.size
  end

  def self._with_two_paths(from, to, function)
    result = yield(from = System.path(from), to = System.path(to))
    if result == -System::EEXIST
      System.check(result, to, "syserr_fail2_in")
    else
      System.check(result, "(#{from}, #{to})", function)
    end
  end

  def self._owner_id(id) = id.nil? ? -1 : System.unsigned(id)

  def self._change_owner(owner, group, paths, flags)
    owner = _owner_id(owner)
    group = _owner_id(group)
    _for_each_path(paths) { |path| Linux.chown(Linux::AT_FDCWD, path, owner, group, flags) }
  end

  def self._change_times(accessed, modified, paths, flags)
    accessed, modified = [accessed, modified].map do |time|
      next [0, Linux::UTIME_NOW] if accessed.nil? && modified.nil?
      raise TypeError, "can't convert #{Objects.class_of(time)} into time" unless Time === time || Numeric === time

      time = Float === time ? Time.at(time).round(9) : Time.at(time)
      [Convert.to_long(time.to_i), time.nsec]
    end
    _for_each_path(paths) { |path| Linux.utime(path, accessed, modified, flags) }
  end

  def initialize(path, mode = nil, permissions = Risc.unset, **options)
    raise "reinitializing File" if @channel

    descriptor = String === path || !Risc.unset?(permissions) ? nil : Convert.try_int(path)
    return _open_descriptor(descriptor, mode, **options) if descriptor

    _open_file(System.path(path), OpenMode.parse(mode, Risc.unset?(permissions) ? nil : permissions, options))
  end

  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def birthtime = stat.birthtime
  def lstat = _open_channel._channel_path && Stat._demand(path, "rb_file_lstat", Linux::AT_SYMLINK_NOFOLLOW)

  def size
    _open_channel._drain
    stat.size
  end

  def chmod(mode) = _open_channel._checked(Linux.fchmod(fileno, System.unsigned(mode)), "rb_file_chmod")

  def chown(owner, group)
    result = Linux.chown(fileno, "", File._owner_id(owner), File._owner_id(group), Linux::AT_EMPTY_PATH)
    @channel._checked(result, "rb_file_chown")
  end

  def truncate(length)
    length = Convert.to_long(length)
    _writer._drain
    @outlet._checked(Linux.truncate(fileno, length), "rb_file_truncate")
  end

  def flock(operation)
    operation = System.int(operation)
    _open_channel._drain
    result = Blocking.repeat(operation & LOCK_NB == 0 && -System::EAGAIN) do |hurried|
      Linux.flock(fileno, hurried ? operation | LOCK_NB : operation)
    end
    result == -System::EAGAIN ? false : @channel._checked(result, "rb_file_flock")
  end
end

module Kernel
  module_function

  def open(target, *arguments, **options, &)
    return File.open(System.path(target), *arguments, **options, &) unless Convert.responds?(target, :to_open)

    io = Sends.spread(target, :to_open, arguments._copy, options._copy)
    block_given? ? IO._closing(io, &) : io
  end
end
