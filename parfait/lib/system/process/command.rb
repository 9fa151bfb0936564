# frozen_string_literal: true

module Parfait
  # A program to run, from the arguments of `spawn` and its kin: `[environment,] command... [, options]`.
  class Command
    SHELL = "/bin/sh"
    SHELL_SIGNS = "*?{}[]<>()~&|\\$;'`\"\n#"
    # Those of the shell's words that are not also programs.
    SHELL_WORDS = " ! . : alias bg break case cd command continue do done elif else esac eval exec exit export " \
                  "fc fg fi for getopts hash if in jobs read readonly return set shift then times trap type ulimit " \
                  "umask unalias unset until wait while "

    # `command_name` is what messages call it. `settings` has the options that are not `redirections`.
    slots :command_name, :program_name, :command_words, :variables, :settings, :redirections

    # `raising` says that `exception:` is an option.
    def self.parse(arguments, raising = false)
      Errors.arity(0, 1, nil) if arguments.empty?
      options = hash_in(arguments.last)
      arguments.pop if options
      variables = hash_in(arguments.first)
      arguments.shift if variables
      Errors.arity(0, 1, nil) if arguments.empty?
      Risc.instantiate(Command)._read_command(arguments)._read_settings(variables || {}, options || {}, raising)
    end

    def self.hash_in(object) = String === object || Array === object ? nil : Convert.try_hash(object)

    def _read_command(arguments)
      pair = Convert.try_ary(arguments.first)
      raise ArgumentError, "wrong first argument" if pair && pair.size != 2

      @command_name = @program_name = Paths.piece(pair ? pair.first : arguments.first)
      @command_words =
        [pair ? System.text(pair.last) : @program_name] + arguments.drop(1).map { |word| System.text(word) }
      _read_command_line(@command_name) if !pair && arguments.size == 1
      self
    end

    def _read_command_line(line)
      words = line.b.tr("\t", " ").split(" ")
      first = words.first || ""
      assigns = first.include?("=") && !first.partition("=").first.include?("/")
      if assigns || SHELL_WORDS.include?(" #{first} ") || line.each_byte.any? { |byte| SHELL_SIGNS._find_byte(byte, 0) }
        @program_name = SHELL
        @command_words = ["sh", "-c", line]
      else
        @command_name = @program_name = first.dup.force_encoding(line.encoding)
        @command_words = words
      end
    end

    def _read_settings(variables, options, raising)
      @settings = {}
      @redirections = Redirections.make
      options.each_pair { |key, value| _read_setting(key, value, raising) }
      @variables = @settings[:unsetenv_others] ? {} : Environment.table.dup
      variables.each_pair do |name, value|
        name = System.text(name)
        raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")

        value.nil? ? @variables.delete(name.b) : @variables[name.b] = System.text(value).b
      end
      self
    end

    def _read_setting(key, value, raising)
      case key
      when :unsetenv_others, :close_others then @settings[key] = _flag(key, value)
      when :exception
        @settings[key] = raising ? _flag(key, value) : raise(ArgumentError, "exception option is not allowed")
      when :chdir then @settings[key] = System.path(value)
      when :umask then @settings[key] = System.unsigned(value)
      when :uid, :gid then @settings[key] = Identities.id(key == :uid, value)
      when :pgroup then @settings[key] = value && _process_group(value)
      when :in, :out, :err, Integer, IO, Array then @redirections._redirect(key, value)
      when Symbol then _read_limit(key.name, value)
      else @redirections._redirect(IO.try_convert(key) || raise(ArgumentError, "wrong exec option"), value)
      end
    end

    def _flag(key, value) = System.boolean(value || false, key)

    def _process_group(value)
      group = Risc.same?(value, true) ? 0 : System.int(value)
      group < 0 ? raise(ArgumentError, "negative process group ID : #{group}") : group
    end

    def _read_limit(name, value)
      raise ArgumentError, "wrong exec option symbol: #{name}" unless name.start_with?("rlimit_")

      resource = Limits.constant("RLIMIT_", name[7..].upcase) or
        raise ArgumentError, "wrong exec rlimit option: #{name}"
      limits = Convert.try_ary(value) || [value]
      raise ArgumentError, "wrong exec rlimit option" unless limits.size == 1 || limits.size == 2

      (@settings[:limits] ||= {})[resource] = Limits.pair(Convert.to_int(limits.first), Convert.to_int(limits.last))
    end

    # The child's pid. It tells of a failure through a pipe, which a successful `exec` closes.
    def _spawn
      Forks.flush_standard
      @redirections._with_files do
        IO.pipe do |reader, writer|
          pid = System.check(Linux.fork, "fork failed")
          _run_as_child(writer.fileno) if pid == 0
          writer.close
          number, _, detail = reader.read.partition(" ")
          next pid if number.empty?

          Children.wait(pid, 0)
          raise System.error(number.to_i, detail)
        end
      end
    end

    def _run_as_child(pipe)
      pipe = @redirections._out_of_the_way(pipe)
      report = _become.join(" ")
      Linux.write(pipe, report._bytes, 0, report._bytesize)
    ensure
      Linux.exit(127)
    end

    def _replace_process
      program = _find_program
      @redirections._with_files do
        # What can be foreseen is reported before anything is changed.
        System.check(Linux.access(program, 1), @command_name) unless @settings[:chdir]
        raise System.error(System::EACCES, @command_name) if FileTest.directory?(program)

        raise System.error(*_become)
      end
    end

    # Returns only if it fails, with the error's number and what it concerns.
    def _become
      result, detail = _apply_settings
      return [-result, detail] if result

      program = _find_program
      environment = @variables.map { |name, value| "#{name}=#{value}" }
      ignored = Signals.commands[Signals::PIPE] == "IGNORE"
      before = ignored ? Linux::SIG_IGN : Linux.handle_signal(Signals::PIPE, Linux::SIG_DFL)
      result = Linux.execute(program, @command_words, environment)
      result = Linux.execute(SHELL, ["sh", program, *@command_words.drop(1)], environment) if result == -System::ENOEXEC
      Signals.restore(Signals::PIPE, before)
      [-result, @command_name]
    end

    # Gives the first failure, or nil.
    def _apply_settings
      group, mask, folder, gid, uid = @settings.values_at(:pgroup, :umask, :chdir, :gid, :uid)
      Linux.umask(mask) if mask
      results = [[@redirections._rearrange(@settings[:close_others]), @command_name]]
      results << [Linux.join_group(0, group), @command_name] if group
      @settings[:limits]&.each { |resource, pair| results << [Linux.limit(resource, pair, nil), "setrlimit"] }
      results << [Linux.chdir(folder), folder] if folder
      results << [Linux.set_gids(gid, gid, gid), "setgid"] if gid
      results << [Linux.set_uids(uid, uid, uid), "setuid"] if uid
      results.find { |result, _| result < 0 }
    end

    # A program that is on no path is the empty name, which the kernel does not find.
    def _find_program
      return @program_name if @program_name.empty? || @program_name.include?("/")

      folders = @variables["PATH"] || Environment.table["PATH"] || "/usr/local/bin:/usr/ucb:/usr/bin:/bin:."
      paths = folders.split(":", -1).map { |folder| "#{folder.empty? ? "." : folder}/#{@program_name.b}" }
      paths.find { |path| FileTest.file?(path) && FileTest.executable?(path) } || ""
    end
  end
end
