# frozen_string_literal: true

# A folder that is open for listing. `folder_entries` holds what the kernel last gave, up to `entries_stop`.
# `embedded_names` are those still to come from the executable, for `listed_path`.
class Dir
  include Enumerable

  LISTING_BYTES = 8192
  private_constant :LISTING_BYTES

  slots :folder_channel, :folder_path, :folder_encoding, :folder_entries, :entries_start, :entries_stop,
        :folder_position, :listed_path, :embedded_names

  class << self
    def open(path, encoding: nil, &)
      folder = allocate._open_folder(path, encoding)
      block_given? ? folder._then_close(&) : folder
    end

    def for_fd(descriptor)
      descriptor = System.int(descriptor)
      status = File::Stat._try("", Linux::AT_EMPTY_PATH, descriptor < 0 ? -1 : descriptor)
      if Integer === status || !status.directory?
        raise System.error(Integer === status ? -status : System::ENOTDIR, "fdopendir")
      end

      allocate._adopt_folder(descriptor, nil, Encoding._external)
    end

    def entries(path, encoding: nil) = Dir.open(path, encoding:) { |folder| folder._all_names }
    def children(path, encoding: nil) = Dir.open(path, encoding:) { |folder| folder.children }

    def foreach(path, **options, &)
      if block_given?
        Dir.open(path, **options) { |folder| folder._each_name(&) && nil }
      else
        to_enum(:foreach, path, **options)
      end
    end

    def each_child(path, **options, &)
      if block_given?
        Dir.open(path, **options) { |folder| folder.each_child(&) && nil }
      else
        to_enum(:each_child, path, **options)
      end
    end

    def exist?(path) = FileTest.directory?(path)

    def empty?(path)
      File::Stat._demand(path, "rb_dir_s_empty_p").directory? && Dir.open(path) { |folder| folder._childless? }
    end

    def home(user = nil)
      user.nil? || (user = Convert.to_str(user)).empty? ? Accounts.own_home : Accounts.home_of(user)
    end

    def mkdir(path, mode = 0o777)
      System.check(Linux.mkdir(path = System.path(path), System.unsigned(mode)), path, "dir_s_mkdir")
    end

    def chroot(path) = System.check(Linux.chroot(path = System.path(path)), path, "dir_s_chroot")

    def rmdir(path) = System.check(Linux.unlink(path = System.path(path), Linux::AT_REMOVEDIR), path, "dir_s_rmdir")
    alias delete rmdir
    alias unlink rmdir

    def pwd
      bytes = Bytes.make(Linux::PATH_BYTES)
      System.check(Linux.getcwd(bytes), "getcwd")
      Linux.string_in(bytes, 0)
    end
    alias getwd pwd

    def chdir(path = Risc.unset)
      if Risc.unset?(path)
        path = Environment.get("HOME") || Environment.get("LOGDIR") || raise(ArgumentError, "HOME/LOGDIR not set")
      end
      path = System.path(path)
      return _go_for_good { System.check(Linux.chdir(path), path, "chdir_path") } unless block_given?

      before = Dir.pwd
      _visit(-> { _enter(path) }, -> { _enter(before) }) { yield path }
    end

    def fchdir(descriptor, &)
      descriptor = System.int(descriptor)
      go = -> { System.check(Linux.fchdir(descriptor), "fchdir") }
      return _go_for_good(&go) unless block_given?

      Dir.open(".") { |before| _visit(go, -> { System.check(Linux.fchdir(before.fileno), "fchdir") }, &) }
    end
  end

  def self._go_for_good
    Errors.warning("conflicting chdir during another chdir block") if @visiting
    yield
  end

  def self._visit(go, back)
    outer = @visiting
    go.call
    begin
      @visiting = true
      yield
    ensure
      @visiting = outer
      back.call
    end
  end

  def self._enter(path) = System.check(Linux.chdir(path), path, "dir_chdir0")

  def self._try_open(path) = Orphans.making_room { Linux.open(path, Linux::O_DIRECTORY | File::NONBLOCK, 0) }

  def initialize(path, encoding: nil) = _open_folder(path, encoding)

  def path = _known_folder._folder_path&.dup
  alias to_path path

  def inspect = @folder_path ? "#<#{Objects.class_of(self)}:#{@folder_path}>" : Descriptions.plain(self)
  def fileno = _known_folder._folder_channel._descriptor || raise(IOError, "closed directory")
  def chdir(&) = Dir.fchdir(fileno, &)
  def read = _next_folder_entry { |name, _| System.internal(name) }
  def each(&) = block_given? ? rewind._each_name(&) : _enumerate(:each)
  def children = rewind._all_names.reject { |name| _dots?(name) }

  def each_child
    return _enumerate(:each_child) unless block_given?

    rewind._each_name { |name| yield name unless _dots?(name) }
  end

  def tell = fileno && @folder_position
  alias pos tell

  def seek(position)
    position = Convert.to_long(position)
    Linux.seek(fileno, position, IO::SEEK_SET)
    @entries_start = @entries_stop = 0
    @folder_position = position
    @embedded_names = nil
    self
  end

  def pos=(position)
    seek(position)
    position
  end

  def rewind = seek(0)

  def close
    System.check(@folder_channel._release(true, false), "closedir") if _known_folder._folder_channel._descriptor
    nil
  end

  def _known_folder = @folder_position ? self : raise(IOError, "closed directory")
  def _dots?(name) = name._same_bytes?(".") || name._same_bytes?("..")

  def _childless? = Array.new(3) { read }.all? { |name| name.nil? || _dots?(name) }

  def _open_folder(path, encoding)
    encoding = encoding.nil? ? Encoding._external : Encoding._index_of(encoding)
    path = System.path(path)
    _adopt_folder(System.check(Dir._try_open(path), path, "dir_initialize"), path.dup, encoding)
  end

  def _adopt_folder(descriptor, path, encoding, listed = path)
    @listed_path = listed
    Orphans.watch(self, @folder_channel = Channel.make(descriptor, path, false, false))
    @folder_path = path
    @folder_encoding = encoding
    @entries_start = @entries_stop = @folder_position = 0
    self
  end

  def _then_close
    yield self
  ensure
    close
  end

  # Yields the next entry's name and kind, unless there is none. The kind is the top of a mode, or zero if unknown.
  def _next_folder_entry
    descriptor = fileno
    if @entries_start == @entries_stop
      count = Linux.read_entries(descriptor, @folder_entries ||= Bytes.make(LISTING_BYTES))
      if Embedded.files && @listed_path && count <= 0
        name = (@embedded_names ||= Embedded.files._embedded_names(@listed_path))&.shift
        return name && yield(name.dup._relabel(@folder_encoding), 0) if @embedded_names
      end
      return nil if count == -System::ENOENT || System.check(count, @folder_path, "readdir") == 0

      @entries_start = 0
      @entries_stop = count
    end
    at = @entries_start
    @entries_start += Linux.entry_length(@folder_entries, at)
    @folder_position = Linux.entry_successor(@folder_entries, at)
    yield Linux.entry_name(@folder_entries, at)._relabel(@folder_encoding), Linux.entry_kind(@folder_entries, at)
  end

  def _each_name
    while (name = read)
      yield name
    end
    self
  end

  def _all_names
    names = []
    _each_name { |name| names._push(name) }
    names
  end
end
