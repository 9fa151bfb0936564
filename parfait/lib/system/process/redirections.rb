# frozen_string_literal: true

module Parfait
  # What a child's descriptors are to be.
  class Redirections
    # For each descriptor of the child: one of the parent's, :close, `[:child, descriptor]`, or `[path, flags, mode]`,
    # of which several may share one.
    slots :descriptor_sources

    def self.make
      redirections = Risc.instantiate(Redirections)
      redirections._descriptor_sources = {}
      redirections
    end

    def self.descriptor(object)
      number = Integer === object ? System.int(object) : %i[in out err].index(object)
      number ||= IO.try_convert(object)&.then { |io| Risc.same?(io._outlet, io._open_channel) ? io.fileno : duplex }
      raise ArgumentError, "wrong exec redirect" unless number

      number < 0 ? raise(ArgumentError, "negative file descriptor") : number
    end

    def self.duplex = raise(ArgumentError, "duplex IO doesn't correspond to a fd")

    def _redirect(key, value)
      targets = (Array === key ? key : [key]).map { |object| Redirections.descriptor(object) }
      source = _source_from(value, targets.all? { |target| target == 1 || target == 2 })
      targets.each do |target|
        raise ArgumentError, "fd #{target} specified twice" if @descriptor_sources.key?(target)

        @descriptor_sources[target] = source
      end
    end

    def _source_from(value, output)
      case value
      when :close then value
      when :in, :out, :err, Integer then Redirections.descriptor(value)
      when Symbol then raise ArgumentError, "wrong exec redirect symbol: #{value}"
      when String then [System.path(value), output ? File::WRONLY | File::CREAT | File::TRUNC : File::RDONLY, 0o644]
      when Array then _listed_source(value)
      else Redirections.descriptor(IO.try_convert(value)&.flush || raise(ArgumentError, "wrong exec redirect action"))
      end
    end

    def _listed_source(list)
      unless list.first == :child
        flags = OpenMode.parse(list[1], nil, {})._open_flags || File::RDONLY
        return [System.path(list.first), flags, System.unsigned(list[2] || 0o644)]
      end
      raise ArgumentError, "[:child, fd] expected" unless list.size == 2

      [:child, Redirections.descriptor(list.last)]
    end

    def _shares?(source) = Array === source && source.first == :child

    # Makes each `[:child, descriptor]` the source that it leads to.
    def _resolve_sharing
      @descriptor_sources = @descriptor_sources.to_h do |target, source|
        steps = 0
        while _shares?(source)
          raise ArgumentError, "cyclic child fd redirection from #{target}" if (steps += 1) > @descriptor_sources.size

          other = source.last
          source = @descriptor_sources.fetch(other, :close)
          raise ArgumentError, "child fd #{other} is not redirected" if source == :close
        end
        [target, source]
      end
    end

    # Opens the files for as long as the block runs.
    def _with_files
      opened = {}.compare_by_identity
      _resolve_sharing
      @descriptor_sources.transform_values! do |source|
        next source unless Array === source

        opened[source] ||= System.check(System.patiently { Linux.open(*source) }, source.first)
      end
      yield
    ensure
      opened.each_value { |descriptor| Linux.close(descriptor) }
    end

    # A copy that no redirection will overwrite, and that the new program will not see.
    def _out_of_the_way(descriptor)
      Linux.fcntl(descriptor, Linux::F_DUPFD_CLOEXEC, [2, *@descriptor_sources.keys].max + 1)
    end

    # All the sources are copied first, since one may be another's target. Gives zero or an error.
    def _rearrange(close_others)
      copies = @descriptor_sources.transform_values { |source| source == :close ? nil : _out_of_the_way(source) }
      failure = copies.values.find { |copy| copy && copy < 0 }
      return failure if failure

      if close_others
        Dir.each_child("/proc/self/fd") { |name| Linux.fcntl(name.to_i, Linux::F_SETFD, 1) if name.to_i > 2 }
      end
      copies.each { |target, copy| copy ? Linux.dup3(copy, target, 0) : Linux.close(target) }
      # Few programs expect a standard stream that does not block.
      copies.each_key do |target|
        Linux.fcntl(target, Linux::F_SETFL, Linux.fcntl(target, Linux::F_GETFL, 0) & ~File::NONBLOCK) if target <= 2
      end
      0
    end
  end
end
