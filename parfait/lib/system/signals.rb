# frozen_string_literal: true

module Parfait
  # Signals and their handlers.
  #
  # The kernel only notes that a signal came. Its handler runs at the next `deliver`: when the program sleeps, waits,
  # reads or writes a file, reads a clock, sends a signal or polls. A signal that has no `trap` is an exception, as in
  # CRuby, in a program that polls and in `interruptibly`. Elsewhere it ends the program at once.
  module Signals
    HUP = 1
    INT = 2
    PIPE = 13
    TERM = 15
    CHLD = 17
    COUNT = 65
    SA_ONSTACK = 0x800_0000
    # The handler may be broken off, so that a second signal ends one that waits on a full pipe.
    SA_NODEFER = 0x4000_0000
    RAISING = 0b1101_0100_0000_1110

    # In order of number. Sixteen has no name.
    NAMES = ["EXIT", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE",
             "ALRM", "TERM", nil, "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM",
             "PROF", "WINCH", "IO", "PWR", "SYS"].freeze

    def self.names = NAMES
    def self.list = names.each_with_index.to_h.except(nil).merge!("IOT" => 6, "CLD" => CHLD, "POLL" => 29)

    # The signals that CRuby turns into exceptions. A library leaves them to its C program.
    def self.raises?(signal)
      Risc.small_below?(signal, TERM + 1) && (RAISING >> Risc.untag(signal)) & 1 == 1 && !Foreign.guest?
    end

    def self.untrapped?(signal) = raises?(signal) && !trapped?(signal)
    def self.trapped?(signal) = @commands && @commands.fetch(signal, "DEFAULT") != "DEFAULT"

    # Sets the action of each of those that has no `trap` and is not ignored.
    signature %i[word word value], :value, inline: false
    def self.take_over(handler, flags, table)
      return if Foreign.guest?

      prepare_stack
      signal = Risc.word(0)
      while (signal += 1) <= TERM
        next if (Risc.word(RAISING) >> signal) & 1 == 0 || trapped?(Risc.tag(signal))

        before = Linux.set_action(signal, handler, flags, Linux.pointer(table))
        Linux.set_action(signal, before, 0, 0) if before == Linux::SIG_IGN
      end
    end

    # A program that polls can take an exception anywhere.
    def self.raise_from_now_on
      @raising = true
      take_over(Risc.code(:Signals, :note), SA_ONSTACK, pending)
    end

    # One that does not is ended at once, but keeps its output.
    def self.guard_output
      return if @raising || @guarding

      @guarding = true
      take_over(Risc.code(:Signals, :end_now), SA_ONSTACK | SA_NODEFER, nil)
    end

    def self.prepare_stack = @prepare_stack ||= Linux.signal_stack(Start.signal_stack, Start::SIGNAL_STACK_BYTES)
    def self.pending = @pending ||= Bytes.make(COUNT)

    signature %i[word], :value, inline: false, allocates: false, checks_stack: false
    def self.end_now(signal)
      Linux.set_action(signal, Linux::SIG_DFL, 0, 0)
      Channel.drain_at_once
      Risc.syscall(:kill, Risc.syscall(:getpid), signal)
      nil
    end

    # `name` is a String or a Symbol, with or without "SIG".
    def self.number_of(name)
      text = Symbol === name ? name.name : Convert.try_str(name)
      raise ArgumentError, "bad signal type #{Objects.class_of(name)}" unless text
      raise ArgumentError, "negative signal name: #{text}" if text.start_with?("-")

      short = text.delete_prefix("SIG")
      list[short] || raise(ArgumentError, "unsupported signal 'SIG#{short}'")
    end

    # For `kill`, to which a minus sign means a whole process group.
    def self.signed_number(signal)
      return System.int(signal) if Integer === signal

      text = Symbol === signal ? signal.name : Convert.try_str(signal)
      text&.start_with?("-") ? -number_of(text[1..]) : number_of(text || signal)
    end

    def self.restore(signal, action) = Linux.handle_signal(signal, action, SA_ONSTACK | SA_NODEFER, @pending)

    # What the kernel calls, on a stack of its own. The first byte says that one of the others is set.
    signature %i[word], :value, inline: false, allocates: false, checks_stack: false
    def self.note(signal)
      Risc.store_u8(@pending, signal, 1)
      Risc.store_u8(@pending, 0, 1)
      nil
    end

    def self.catch(signal)
      prepare_stack
      Linux.handle_signal(signal, Integers.from_unsigned(Risc.code(:Signals, :note)), SA_ONSTACK, pending)
    end

    def self.deliver
      deliver_pending if @pending && Linux.u8(@pending, 0) != 0
    end

    # Handlers run in the main thread, which the scheduler wakes for that.
    def self.first_pending
      Risc.counting
      signal = 1
      signal += 1 while signal < COUNT && Linux.u8(@pending, signal) == 0
      signal if signal < COUNT
    end

    def self.deliver_pending
      return if Blocking.scheduler&.call(:signal)

      while (signal = first_pending)
        Risc.store_u8(@pending, signal, 0)
        handle(signal)
      end
      Risc.store_u8(@pending, 0, 0)
    end

    def self.commands = @commands ||= {}

    def self.handle(signal)
      commands = @commands or return raise_for(signal)

      case (command = commands.fetch(signal, "DEFAULT"))
      when "DEFAULT" then raise_for(signal)
      when "EXIT" then Kernel.exit
      else command.call(signal)
      end
    end

    def self.raise_for(signal)
      Exceptions.raise_made(Risc.same?(signal, INT) ? Interrupt.new("") : SignalException.new(signal))
    end

    # Makes a call that may wait for long, as `System.patiently` does.
    def self.interruptibly(signals = [HUP, INT, TERM], &)
      before = []
      signals._each_indexed { |signal, _| before._push(borrow(signal)) } unless @raising
      begin
        result = System.patiently(&)
      ensure
        before._each_indexed { |action, index| restore(signals._at(index), action) if action }
      end
      deliver
      result
    end

    # Catches a signal that is to be an exception, and gives what it did before.
    def self.borrow(signal)
      return unless untrapped?(signal)

      action = catch(signal)
      Linux.handle_signal(signal, action) if Risc.same?(action, Linux::SIG_IGN)
      action
    end

    def self.trap(signal, command)
      signal = Integer === signal ? signal : number_of(signal)
      raise ArgumentError, "invalid signal number (#{signal})" unless signal >= 0 && signal < COUNT
      raise ArgumentError, "can't trap reserved signal: SIG#{names[signal]}" if [4, 7, 8, 11, 26].include?(signal)

      command = plain_command(command)
      command = "SYSTEM_DEFAULT" if command == "DEFAULT" && !raises?(signal) && signal != 0 && signal != CHLD
      before = signal == 0 ? trap_exit : System.check(install(signal, command), "SIG#{names[signal]}")
      previous = commands.fetch(signal) { untrapped_command(signal, before) }
      commands[signal] = command
      signal == 0 && String === previous && previous != "EXIT" ? nil : previous
    end

    def self.plain_command(command)
      text = Symbol === command ? command.name : Convert.try_str(command)
      case text
      when nil then command
      when "", "SIG_IGN", "IGNORE" then "IGNORE"
      when "SIG_DFL", "DEFAULT" then "DEFAULT"
      when "SYSTEM_DEFAULT", "EXIT" then text.dup
      else Errors.code_in_string("trap")
      end
    end

    def self.install(signal, command)
      case command
      when nil, "IGNORE" then Linux.handle_signal(signal, Linux::SIG_IGN)
      when "SYSTEM_DEFAULT" then Linux.handle_signal(signal, Linux::SIG_DFL)
      when "DEFAULT" then @raising && raises?(signal) ? catch(signal) : Linux.handle_signal(signal, Linux::SIG_DFL)
      else catch(signal)
      end
    end

    def self.untrapped_command(signal, action)
      return "IGNORE" if action == Linux::SIG_IGN && signal != PIPE

      raises?(signal) || signal == 0 || signal == CHLD ? "DEFAULT" : "SYSTEM_DEFAULT"
    end

    def self.trap_exit
      Exit.first = proc { commands[0].call(0) unless commands[0].nil? || String === commands[0] }
      Linux::SIG_DFL
    end

    def self.fatal_signal(error)
      return error._signal_number if SignalException === error

      SystemCallError === error ? error._fatal_signal : nil
    end

    # Whether an uncaught exception goes unreported, since the signal that ends the program says it all.
    def self.silent?(error)
      SystemCallError === error ? error._fatal_signal : Risc.same?(Objects.class_of(error), SignalException)
    end

    # Ends the program by the signal that an uncaught exception stands for, if it stands for one.
    def self.end_by(error)
      signal = fatal_signal(error)
      return unless signal

      System.flush
      Linux.handle_signal(signal, Linux::SIG_DFL)
      Linux.kill(Linux.pid, signal)
    end
  end
end
