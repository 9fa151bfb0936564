# frozen_string_literal: true

module Parfait
  # Paths as text. Places are counted in bytes.
  module Paths
    SLASH = 47
    DOT = 46

    def self.absolute?(path) = path._peek_byte(0) == SLASH

    # Where the slashes that end at `stop` begin.
    def self.before_slashes(path, stop)
      stop -= 1 while stop > 0 && path._byte(stop - 1) == SLASH
      stop
    end

    # Where the name that ends at `stop` begins.
    def self.before_name(path, stop)
      stop -= 1 while stop > 0 && path._byte(stop - 1) != SLASH
      stop
    end

    def self.after(path, byte)
      at = 0
      at += 1 while path._peek_byte(at) == byte
      at
    end

    def self.last_name(path)
      stop = before_slashes(path, path._bytesize)
      return path._part(0, path.empty? ? 0 : 1) if stop == 0

      start = before_name(path, stop)
      path._part(start, stop - start)
    end

    # Where a name's extension begins, or its end. Dots at its start begin none.
    def self.extension_at(name)
      first = after(name, DOT)
      at = name._bytesize - 1
      at -= 1 while at >= first && name._byte(at) != DOT
      at < first ? name._bytesize : at
    end

    def self.parent(path, levels)
      root = absolute?(path) ? after(path, SLASH) - 1 : 0
      stop = path._bytesize
      while levels > 0 && stop > 0
        stop = before_slashes(path, before_name(path, before_slashes(path, stop)))
        levels -= 1
      end
      return path._part(root, stop - root) if stop > root

      String._from_byte(absolute?(path) ? SLASH : DOT, path._encoding)
    end

    def self.join(parts)
      joined = nil
      parts._each_own do |part|
        text = Array === part ? join_inner(part) : piece(part)
        next joined = text._unfrozen_copy unless joined

        if absolute?(text) then joined._truncate(before_slashes(joined, joined._bytesize))
        elsif !joined._ascii_before(SLASH, joined._bytesize) then joined._append_byte(SLASH)
        end
        joined._append(text)
      end
      joined || String._empty(Codec::US_ASCII)
    end

    def self.piece(part) = System.path(String === part ? System.text(part) : part)

    def self.join_inner(parts)
      Recursion.guard(:join, parts) { |recursive| recursive ? raise(ArgumentError, "recursive array") : join(parts) }
    end

    def self.expand(path, folder, tilde)
      path = System.path(path)
      return tidy(with_home(path)) if tilde && path._peek_byte(0) == 126
      return tidy(path) if absolute?(path)

      folder = folder.nil? ? Dir.pwd : expand(folder, nil, tilde)
      encoding = folder._ascii? && path._encoding != Codec::US_ASCII ? path._encoding : folder._encoding_with(path)
      folder._append_byte(SLASH) unless folder._ascii_before(SLASH, folder._bytesize)
      tidy(folder._append_part(path, 0, path._bytesize)._relabel(encoding))
    end

    def self.with_home(path)
      stop = path._find_byte(SLASH, 0) || path._bytesize
      home = stop == 1 ? Accounts.own_home : Accounts.home_of(path._part(1, stop - 1))
      raise ArgumentError, "non-absolute home#{" of #{path._part(1, stop - 1)}" if stop > 1}" unless absolute?(home)

      home + path._rest(stop)
    end

    # An absolute path without ".", ".." or needless slashes. Those at the start stay, since POSIX may give them
    # meaning.
    def self.tidy(path)
      root = at = after(path, SLASH)
      result = String._buffer(path._bytesize, path._encoding)._append_bytes(SLASH, root)
      while at < path._bytesize
        length = (path._find_byte(SLASH, at) || path._bytesize) - at
        dots = length > 0 && length <= 2 && path._byte(at) == DOT && path._byte(at + length - 1) == DOT
        if dots && length == 2
          result._truncate([before_name(result, result._bytesize) - 1, root].max)
        elsif length > 0 && !dots
          result._append_byte(SLASH) if result._bytesize > root
          result._append_part(path, at, length)
        end
        at += length + 1
      end
      result
    end

    # Follows every link. With `strict`, the last name must exist too.
    def self.real(path, folder, strict)
      path = System.path(path)
      whole = folder.nil? || absolute?(path) ? path : join([folder, path])
      reached = strict ? Linux.access(whole, 0) : 0
      System.check(reached, whole, "rb_check_realpath_internal") unless reached == -System::ENOTDIR
      resolved = follow(absolute?(whole) ? [] : names_in(Dir.pwd), names_in(whole))
      text = "/#{resolved.join("/")}".force_encoding(path.encoding)
      text._valid? ? text : text._relabel(Codec::BINARY)
    end

    def self.names_in(path) = path.b.split("/").reject { |name| name.empty? || name == "." }

    def self.follow(done, names)
      links = 0
      while (name = names.shift)
        next done.pop if name == ".."

        path = String._with_capacity(64)
        done.push(name)._each_own { |part| path._append_byte(SLASH)._append_part(part, 0, part._bytesize) }
        result = Linux.readlink(path, @link_text ||= Bytes.make(Linux::PATH_BYTES))
        next if result == -System::EINVAL || (result == -System::ENOENT && names.empty?)
        raise System.error(-result, path, "realpath_rec") if result < 0
        raise System.error(System::ELOOP, path, "realpath_rec") if (links += 1) > 40

        target = String._from_bytes(@link_text, result, Codec::BINARY)._unfrozen_copy
        absolute?(target) ? done.clear : done.pop
        names = names_in(target) + names
      end
      done
    end
  end
end

# The methods of File that take paths apart and put them together.
class File < IO
  SEPARATOR = "/"
  Separator = SEPARATOR
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":"

  class << self
    def path(path) = System.path(path)._unfrozen_copy
    def join(*parts) = Paths.join(parts)
    def split(path) = [dirname(path = System.path(path)), basename(path)]
    def extname(path) = (name = Paths.last_name(System.path(path)))._rest(Paths.extension_at(name))
    def expand_path(path, folder = nil) = Paths.expand(path, folder, true)
    def absolute_path(path, folder = nil) = Paths.expand(path, folder, false)
    def absolute_path?(path) = Paths.absolute?(System.path(path))
    def realpath(path, folder = nil) = Paths.real(path, folder, true)
    def realdirpath(path, folder = nil) = Paths.real(path, folder, false)

    def basename(path, suffix = Risc.unset)
      name = Paths.last_name(System.path(path))
      return name if Risc.unset?(suffix)

      suffix = Convert.to_str(suffix)
      return name._part(0, Paths.extension_at(name)) if suffix == ".*"

      name._bytesize > suffix._bytesize && name._joint_encoding(suffix) ? name.delete_suffix(suffix) : name
    end

    def dirname(path, levels = 1)
      levels = System.int(levels)
      raise ArgumentError, "negative level: #{levels}" if levels < 0

      Paths.parent(System.path(path), levels)
    end

    def fnmatch(pattern, path, flags = 0)
      flags = System.int(flags)
      pattern = System.text(pattern)
      path = System.path(path)
      patterns = flags & FNM_EXTGLOB == 0 ? [pattern] : Wildcards.alternatives(pattern, flags)
      patterns.any? { |one| one._joint_encoding(path) && Wildcards.path?(one, path, flags) }
    end
    alias fnmatch? fnmatch
  end
end
