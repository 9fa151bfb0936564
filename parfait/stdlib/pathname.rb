# frozen_string_literal: true

# A path, with the methods of File and Dir.
class Pathname
  VERSION = "0.4.0"
  SEPARATOR_PAT = %r{/}

  class << self
    def pwd = new(Dir.pwd)
    alias getwd pwd

    def glob(*arguments, **options, &block)
      paths = Dir.glob(*arguments, **options).map { |path| new(path) }
      block ? paths.each(&block) && nil : paths
    end

    def mktmpdir
      folder =
        new(ENV.fetch("TMPDIR", "/tmp")) / "d#{Time.now.strftime("%Y%m%d")}-#{$$}-#{Random.urandom(6).unpack1("H*")}"
      folder.mkdir(0o700)
      return folder unless block_given?

      begin
        yield folder
      ensure
        folder.rmtree
      end
    end
  end

  def initialize(path)
    path = path.to_path if path.respond_to?(:to_path)
    @path = String.try_convert(path)&.dup
    raise TypeError, "Pathname.new requires a String, #to_path or #to_str" unless @path
    raise ArgumentError, "pathname contains null byte" if @path.include?("\0")
  end

  def to_s = @path.dup
  alias to_path to_s

  def freeze = @path.freeze && super
  def inspect = "#<Pathname:#{@path}>"
  def hash = @path.hash
  def <=>(other) = other.is_a?(Pathname) ? @path.tr("/", "\0") <=> other.path.tr("/", "\0") : nil
  def ==(other) = other.is_a?(Pathname) && @path == other.path
  alias === ==
  alias eql? ==

  def absolute? = @path.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && @path.count("^/").zero?
  def parent = self + ".." # rubocop:disable Style/StringConcatenation
  def sub(...) = self.class.new(@path.sub(...))
  def sub_ext(extension) = self.class.new(@path.delete_suffix(extname) + extension)
  def each_filename(&block) = block ? names.each(&block) && nil : to_enum(:each_filename)
  def descend(&block) = block ? ascend.reverse_each(&block) && nil : to_enum(:descend)

  def ascend
    return to_enum(:ascend) unless block_given?

    yield self
    rest = without_last(@path)
    until rest.nil? || rest.empty?
      yield self.class.new(trimmed(rest).sub(%r{\A/+\z}, "/"))
      rest = without_last(rest)
    end
  end

  def +(other)
    other = Pathname.new(other).path
    return Pathname.new(other) if other.start_with?("/")

    left, right = cancelled(@path, other)
    left = trimmed(left)
    return Pathname.new(left.empty? && right.empty? ? "." : left + right) if left.empty? || right.empty?

    Pathname.new(left.end_with?("/") ? left + right : "#{left}/#{right}")
  end
  alias / +

  def join(*others)
    if others.empty?
      self
    else
      self + others.reverse.map { |other| Pathname.new(other) }.inject { |right, left| left + right }
    end
  end

  # With `consider_symlink`, ".." stays, since the name before it may be a link.
  def cleanpath(consider_symlink = false)
    kept = []
    names.each do |name|
      next if name == "." || (name == ".." && absolute? && kept.empty?)

      name == ".." && !consider_symlink && !kept.empty? && kept.last != ".." ? kept.pop : kept << name
    end
    return self.class.new(absolute? ? "/" : ".") if kept.empty?

    ending = ("/." if names.last == ".") || ("/" if @path.end_with?("/")) if consider_symlink && kept.last != ".."
    self.class.new("#{"/" if absolute?}#{kept.join("/")}#{ending}")
  end

  def relative_path_from(base)
    base = Pathname.new(base).cleanpath
    unless absolute? == base.absolute?
      raise ArgumentError, "different prefix: #{(absolute? ? "/" : "").inspect} and #{base.path.inspect}"
    end

    own, others = [cleanpath, base].map { |path| path.names - ["."] }
    shared = own.zip(others).take_while { |one, other| one == other }.size
    raise ArgumentError, "base_directory has ..: #{base.path.inspect}" if others.drop(shared).include?("..")

    steps = ([".."] * (others.size - shared)) + own.drop(shared)
    Pathname.new(steps.empty? ? "." : steps.join("/"))
  end

  def mountpoint?
    own = lstat
    outer = parent.lstat
    own.dev != outer.dev || own.ino == outer.ino
  rescue Errno::ENOENT
    false
  end

  def children(with_directory = true)
    Dir.children(@path).map { |name| self.class.new(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def each_child(with_directory = true, &) = children(with_directory).each(&)
  def entries = Dir.entries(@path).map { |name| self.class.new(name) }
  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)

  def glob(*arguments, &block)
    paths = Dir.glob(*arguments, base: @path).map { |name| self + name }
    block ? paths.each(&block) && nil : paths
  end

  def find(ignore_error: true, &block)
    return to_enum(:find, ignore_error:) unless block

    catch(:prune) do
      yield self
      children.sort.each { |child| child.find(ignore_error:, &block) } if directory? && !symlink?
    end
    nil
  rescue Errno::EACCES
    raise unless ignore_error
  end

  def mkpath(mode: nil)
    descend do |folder|
      next if folder.directory?

      folder.mkdir(mode || 0o777)
      folder.chmod(mode) if mode
    rescue Errno::EEXIST
      raise unless folder.directory?
    end
    self
  end

  def rmtree(noop: nil, **)
    return self if noop

    children.each(&:rmtree) if directory? && !symlink?
    unlink
    self
  rescue SystemCallError
    self
  end

  def unlink = directory? && !symlink? ? Dir.unlink(@path) : File.unlink(@path)
  alias delete unlink

  def empty? = directory? ? Dir.empty?(@path) : File.empty?(@path)
  def split = File.split(@path).map { |part| self.class.new(part) }
  def each_line(...) = File.foreach(@path, ...)
  def opendir(&) = Dir.open(@path, &)
  def mkdir(...) = Dir.mkdir(@path, ...)
  def rmdir = Dir.rmdir(@path)
  def make_link(old) = File.link(old, @path)
  def make_symlink(old) = File.symlink(old, @path)
  def chmod(mode) = File.chmod(mode, @path)
  def lchmod(mode) = File.lchmod(mode, @path)
  def chown(owner, group) = File.chown(owner, group, @path)
  def lchown(owner, group) = File.lchown(owner, group, @path)
  def utime(accessed, modified) = File.utime(accessed, modified, @path)
  def lutime(accessed, modified) = File.lutime(accessed, modified, @path)
  def fnmatch(pattern, *flags) = File.fnmatch(pattern, @path, *flags)
  def fnmatch?(pattern, *flags) = File.fnmatch?(pattern, @path, *flags)
  def basename(...) = self.class.new(File.basename(@path, ...))
  def dirname(...) = self.class.new(File.dirname(@path, ...))
  def expand_path(...) = self.class.new(File.expand_path(@path, ...))
  def realpath(...) = self.class.new(File.realpath(@path, ...))
  def realdirpath(...) = self.class.new(File.realdirpath(@path, ...))
  def readlink(...) = self.class.new(File.readlink(@path, ...))
  def open(...) = File.open(@path, ...)
  def sysopen(...) = File.sysopen(@path, ...)
  def read(...) = File.read(@path, ...)
  def binread(...) = File.binread(@path, ...)
  def readlines(...) = File.readlines(@path, ...)
  def write(...) = File.write(@path, ...)
  def binwrite(...) = File.binwrite(@path, ...)
  def rename(...) = File.rename(@path, ...)
  def truncate(...) = File.truncate(@path, ...)
  def extname = File.extname(@path)
  def stat = File.stat(@path)
  def lstat = File.lstat(@path)
  def ftype = File.ftype(@path)
  def atime = File.atime(@path)
  def mtime = File.mtime(@path)
  def ctime = File.ctime(@path)
  def birthtime = File.birthtime(@path)
  def size = File.size(@path)
  def size? = File.size?(@path)
  def zero? = File.zero?(@path)
  def exist? = File.exist?(@path)
  def file? = File.file?(@path)
  def directory? = File.directory?(@path)
  def symlink? = File.symlink?(@path)
  def pipe? = File.pipe?(@path)
  def socket? = File.socket?(@path)
  def blockdev? = File.blockdev?(@path)
  def chardev? = File.chardev?(@path)
  def setuid? = File.setuid?(@path)
  def setgid? = File.setgid?(@path)
  def sticky? = File.sticky?(@path)
  def owned? = File.owned?(@path)
  def grpowned? = File.grpowned?(@path)
  def readable? = File.readable?(@path)
  def writable? = File.writable?(@path)
  def executable? = File.executable?(@path)
  def readable_real? = File.readable_real?(@path)
  def writable_real? = File.writable_real?(@path)
  def executable_real? = File.executable_real?(@path)
  def world_readable? = File.world_readable?(@path)
  def world_writable? = File.world_writable?(@path)

  protected

  attr_reader :path

  def names = @path.b.split("/").reject(&:empty?).each { |name| name.force_encoding(@path.encoding) }

  private

  def trimmed(path)
    path = path.chop while path.end_with?("/") && path.count("^/").positive?
    path
  end

  # What comes before the last name, with its slashes, or nil if there is no name.
  def without_last(path)
    path = trimmed(path)
    path.empty? || path.end_with?("/") ? nil : path[0, (path.rindex("/") || -1) + 1]
  end

  # Takes away each ".." at the start of the right path, with a name at the end of the left one.
  def cancelled(left, right)
    loop do
      first, _, rest = right.partition("/")
      rest = rest.delete_prefix("/") while rest.start_with?("/")
      before = without_last(left)
      last = before && File.basename(left)
      if first == "." || (first == ".." && !before && !left.empty?) then right = rest
      elsif last == "." then left = before
      elsif first == ".." && before && last != ".."
        left, right = before, rest # rubocop:disable Style/ParallelAssignment
      else return [left, right]
      end
    end
  end
end

module Kernel
  module_function

  def Pathname(path) = path.is_a?(Pathname) ? path : Pathname.new(path)
end
