# frozen_string_literal: true

# An IO that leads to another process.
class IO
  MODE_OPTIONS = %i[mode flags perm binmode textmode encoding external_encoding internal_encoding autoclose path invalid
                    undef replace fallback xml newline universal_newline crlf_newline cr_newline lf_newline].freeze
  private_constant :MODE_OPTIONS

  def self.popen(*arguments, &)
    options = (arguments.size > 1 && Command.hash_in(arguments.last) && Command.hash_in(arguments.pop)) || {}
    variables = arguments.size > 1 && Command.hash_in(arguments.first) ? Command.hash_in(arguments.shift) : {}
    Errors.arity(arguments.size, 1, 2) if arguments.empty? || arguments.size > 2
    command = _command_to_pipe(arguments.first, variables, options.except(*MODE_OPTIONS))
    io = _piped(command, OpenMode.parse(arguments[1], nil, options))
    return io unless block_given?
    return io._closing(&) if io

    yield nil
    Forks.flush_standard
    Linux.exit(0)
  end

  # Nil for "-", which stands for a copy of this process.
  def self._command_to_pipe(command, variables, options)
    words = Convert.try_ary(command)&.dup
    return (line = Convert.to_str(command)) == "-" ? nil : Command.parse([variables, line, options]) unless words

    options = Command.hash_in(words.pop).merge(options) if Command.hash_in(words.last)
    variables = variables.merge(Command.hash_in(words.shift)) if Command.hash_in(words.first)
    words[0] = [words.first, words.first] unless words.empty? || Convert.try_ary(words.first)
    Command.parse([variables, *words, options])
  end

  def self._piped(command, mode)
    from_child, output = IO.pipe if mode._reads?
    input, to_child = IO.pipe if mode._writes?
    pid = _start_child(command, { 0 => input, 1 => output }.compact)
    return nil if pid == 0

    io = allocate._use_channel((from_child || to_child)._channel)
    io._use_outlet((to_child || from_child)._channel)
    io._outlet._synchronous = true
    io._child_pid = pid
    io._configure(mode)
  ensure
    [input, output].each { |far| far&.close }
    [from_child, to_child].each { |near| near&.close } unless io
  end

  def self._start_child(command, streams)
    if command
      streams.each { |target, io| command._redirections._redirect(target, io) }
      return command._spawn
    end

    pid = Forks.fork
    return pid if pid

    streams.each { |target, io| Linux.dup3(io.fileno, target, 0) }
    STDOUT.sync = true
    0
  end
end
