# frozen_string_literal: true

module Parfait
  # What sets a global variable apart from a plain one. Its aliases share this.
  class GlobalRules
    # ruled_global   the Global that holds the value
    # global_reader  a Proc that computes the value, or nil
    # global_guard   a Proc that is given a new value and the name, and answers what to store, or nil
    # global_traces  what `trace_var` added, or nil
    slots :ruled_global, :global_reader, :global_guard, :global_traces

    def _read_global = @global_reader ? @global_reader.call : @ruled_global._global_value

    def _write_global(value, name)
      @ruled_global._global_value = @global_guard ? @global_guard.call(value, name) : value
      @ruled_global._global_assigned = true
      @global_traces&.reverse&.each { |trace| trace.call(value) }
      value
    end
  end

  # The global variables that Ruby itself defines. Those of IO get their values where IO is defined.
  module Globals
    def self.rules(name)
      cell = Global.named(name)
      return cell._global_rules if cell._global_rules

      rules = Risc.instantiate(GlobalRules)
      rules._ruled_global = cell
      cell._global_rules = rules
    end

    def self.define(name, value = nil, &guard)
      cell = Global.named(name)
      cell._global_value = value unless value.nil?
      cell._global_assigned = true
      rules(name)._global_guard = guard if guard
    end

    def self.define_fixed(name, value = nil) = define(name, value) { |_, used| Runtime.refuse_assignment(used) }

    def self.define_computed(name, &reader)
      define_fixed(name)
      rules(name)._global_reader = reader
    end

    def self.add_alias(new_name, old_name) = Global.named(new_name)._global_rules = rules(old_name)

    def self.define_separator(name, value = nil)
      define(name, value) do |separator, used|
        raise TypeError, "value of #{used} must be String" unless separator.nil? || String === separator

        Warnings.deprecated("non-nil '#{used}' is deprecated") if separator
        name == :$/ && separator && !Risc.frozen?(separator) ? Objects.freeze(separator._unfrozen_copy) : separator
      end
    end

    def self.define_output(name)
      define(name) do |output, used|
        next output if Convert.responds?(output, :write)

        raise TypeError, "#{used} must have write method, #{Objects.class_of(output)} given"
      end
    end
  end

  # `$name`
  module Runtime
    def self.global(cell)
      rules = cell._global_rules
      rules ? rules._read_global : cell._global_value
    end

    def self.set_global(cell, value)
      return cell._global_rules._write_global(value, cell._global_name) if cell._global_rules

      cell._global_assigned = true
      cell._global_value = value
    end

    def self.global_defined?(name)
      cell = name._global_cell
      cell && (cell._global_rules ? cell._global_rules._ruled_global : cell)._global_assigned
    end

    def self.alias_global(new_name, old_name)
      Globals.add_alias(new_name, old_name)
      nil
    end

    def self.refuse_assignment(name) = raise(NameError.new("#{name} is a read-only variable", name))
  end

  Globals.define(:$VERBOSE, false) { |level, _| level && true }
  Globals.define(:$DEBUG, false)
  Globals.define(:$., 0) { |number, _| Convert.to_int(number) }
  Globals.define_computed(:$-W) { $VERBOSE.nil? ? 0 : ($VERBOSE && 2) || 1 }
  Globals.define_fixed(:$-a, false)
  Globals.define_fixed(:$-l, false)
  Globals.define_fixed(:$-p, false)
  Globals.define_output(:$stdout)
  Globals.define_output(:$stderr)
  Globals.define_separator(:$/, "\n")
  Globals.define_separator(:$\)
  Globals.define_separator(:$,)
  Globals.define(:$;) do |separator, name|
    next if separator.nil?

    Warnings.deprecated("non-nil '#{name}' is deprecated")
    (Regexp === separator ? separator : Convert.try_str(separator)) or
      raise TypeError, "value of #{name} must be String or Regexp"
  end
  Globals.add_alias(:$>, :$stdout)
  Globals.add_alias(:$-v, :$VERBOSE)
  Globals.add_alias(:$-w, :$VERBOSE)
  Globals.add_alias(:$-d, :$DEBUG)
  Globals.add_alias(:$-0, :$/)
  Globals.add_alias(:$-F, :$;)
end

# Listing and tracing global variables.
module Kernel
  module_function

  def global_variables
    names = %i[$~ $& $` $' $+ $! $@ $1 $2 $3 $4 $5 $6 $7 $8 $9 $_]
    Symbols.each_symbol { |symbol| names._push(symbol) if symbol._global_cell }
    names.uniq
  end

  def trace_var(name, command = Risc.unset, &block)
    command = block || raise(ArgumentError, "tried to create Proc object without a block") if Risc.unset?(command)
    return untrace_var(name) if command.nil?

    Errors.code_in_string("trace_var") if String === command

    (Globals.rules(Convert.to_name(name))._global_traces ||= [])._push(command)
    nil
  end

  def untrace_var(name, command = nil)
    name = Convert.to_name(name)
    raise NameError.new("undefined global variable #{name}", name) unless name._global_cell

    rules = Globals.rules(name)
    traces = rules._global_traces || []
    return traces.delete(command) && [command] if command

    rules._global_traces = nil
    traces.reverse
  end
end
