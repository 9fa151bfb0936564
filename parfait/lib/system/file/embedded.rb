# frozen_string_literal: true

module Parfait
  # The files inside the executable. They can be read wherever the disk has nothing of their name.
  #
  # A program that has none never makes one of these, so that none of this is linked.
  class Embedded
    # embedded_lists   names between null bytes, and their contents or nil, until they are first needed
    # embedded_nodes   for each path a String, `false` for a file without its contents, or a Hash of a folder's names
    slots :embedded_lists, :embedded_nodes

    def self.files = @files

    def self.add(names, contents)
      @files ||= Risc.instantiate(Embedded)
      (@files._embedded_lists ||= [])._push([names, contents])
    end

    # Each of these four gives what the kernel's call would.
    def _open_embedded(path, flags)
      node = _embedded_node(path)
      return -System::ENOENT if node.nil? || flags & 3 != File::RDONLY
      return -System::ENOTDIR if flags & Linux::O_DIRECTORY != 0 && !(Hash === node)
      return -System::EISDIR if flags & Linux::O_DIRECTORY == 0 && Hash === node
      raise NotImplementedError, "#{path} was not put into this program; build it with --embed" unless node

      file = Linux.memory_file
      done = 0
      while file >= 0 && String === node && done < node._bytesize
        done += System.check(Linux.write(file, node._bytes, done, node._bytesize - done), path)
      end
      Linux.seek(file, 0, IO::SEEK_SET)
      file
    end

    def _embedded_status(path, status)
      node = _embedded_node(path)
      return -System::ENOENT if node.nil?

      Linux.put32(Linux.put32(status, 16, 1), 28, Hash === node ? 0o40555 : 0o100444)
      Linux.put64(Linux.put64(status, 32, path.hash.abs), 40, String === node ? node._bytesize : 0)
      0
    end

    def _embedded_access(path, how)
      node = _embedded_node(path)
      return -System::ENOENT if node.nil?

      refused = Hash === node ? 2 : 3
      how & refused == 0 ? 0 : -System::EACCES
    end

    def _embedded_link(path) = _embedded_node(path).nil? ? -System::ENOENT : -System::EINVAL

    # The names that a listing of a folder must add to the disk's.
    def _embedded_names(path)
      node = _embedded_node(path)
      return nil unless Hash === node

      [".", "..", *node.keys].reject { |name| Linux.on_disk?("#{path.b}/#{name}") }
    end

    # A relative path also finds what had that path when the program was built.
    def _embedded_node(path)
      return nil if path.empty?

      nodes = @embedded_nodes || _index_embedded
      node = nodes[File.absolute_path(path).b]
      node.nil? && !path.start_with?("/") ? nodes[File.absolute_path(path, "/solder/current").b] : node
    end

    def _index_embedded
      @embedded_nodes = {}
      @embedded_lists.each do |names, contents|
        names.split("\0").each do |name|
          path = name.start_with?("./") ? "/solder/current/#{name}" : Features.path_of(name)
          _enter_embedded(File.absolute_path(path).b, name.end_with?("/") ? {} : contents || false)
        end
      end
      @embedded_nodes
    end

    def _enter_embedded(path, node)
      known = @embedded_nodes[path]
      @embedded_nodes[path] = node unless known
      return unless known.nil? && path._bytesize > 1

      _enter_embedded(File.dirname(path), {})
      @embedded_nodes[File.dirname(path)][File.basename(path)] = true
    end
  end

  module Runtime
    def self.embed_file(names, contents) = Embedded.add(names, contents)
  end
end
