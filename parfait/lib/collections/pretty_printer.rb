# frozen_string_literal: true

module Parfait
  # What a program's `pretty_print` may ask of a printer, beyond text, breaks and groups. `PP` has these too.
  module PrettyMethods
    def pp(object)
      object = object.__send__(:__getobj__) if !(Kernel === object) && Objects.responds?(object, :__getobj__)
      _guard_cycles(object) do |seen|
        group { seen ? PrettyForms.ask_cycle(self, object) : PrettyForms.ask(self, object) }
      end
    end

    def _guard_cycles(object, &)
      return Recursion.guard(:pp, object, &) unless (shown = PrettyForms.shared_objects(self))

      seen = shown.key?(object)
      shown[object] = true
      yield seen
    end

    def comma_breakable
      text(",")
      breakable
    end

    def seplist(list, separator = nil, walk = :each)
      started = false
      list.__send__(walk) do |*values|
        (separator ? separator.call : comma_breakable) if started
        started = true
        yield(*values)
      end
    end

    def object_group(object, &) = group(1, "#<#{Objects.class_of(object).name}", ">", &)
    def object_address_group(object, &) = group(1, Descriptions.plain(object).chomp(">"), ">", &)

    def pp_object(object)
      chosen = Objects.responds?(object, :pretty_print_instance_variables)
      names = chosen ? object.__send__(:pretty_print_instance_variables) : PrettyForms.variables(object)
      object_address_group(object) do
        PrettyForms.fields(self, names) { |name| Variables.get(object, Convert.to_name(name)) }
      end
    end

    def pp_hash(hash)
      group(1, "{", "}") do
        PrettyForms.list(self, hash.to_a) { |key, value| group { __send__(:pp_hash_pair, key, value) } }
      end
    end

    def pp_hash_pair(key, value)
      __send__(:pp, key) unless Symbol === key
      text(Symbol === key ? "#{Hash._label(key)}:" : " =>")
      PrettyForms.indented(self, " ", value)
    end
  end

  # The printer of `pp`, in a program that does not name `PP`.
  class PrettyPrinter < LineBreaker
    include PrettyMethods

    DEFAULT_COLUMNS = 80

    def self.render(object, out)
      printer = Risc.instantiate(PrettyPrinter)._open_lines(width_for(out))
      printer.pp(object)
      printer._finish << "\n"
    end

    # The last column stays empty.
    def self.width_for(out)
      columns = IO === out ? Linux.terminal_columns(out.fileno) : 0
      columns = ENV["COLUMNS"].to_i if columns == 0
      (columns == 0 ? DEFAULT_COLUMNS : columns) - 1
    end

    def self.shared_methods = PrettyMethods
  end
end

# Printing that is wrapped to the width of the screen.
module Kernel
  def pretty_inspect = PrettyPrinter.render(self, nil)

  module_function

  def pp(*objects)
    objects._each_own { |object| $stdout.write(PrettyPrinter.render(object, $stdout)) }
    objects._packed
  end
end
