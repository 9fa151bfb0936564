# frozen_string_literal: true

module Parfait
  # `pp`: how each sort of object is divided into groups and breaks.
  class PrettyPrinter < LineBreaker
    DEFAULT_COLUMNS = 80

    def self.render(object, columns)
      printer = Risc.instantiate(PrettyPrinter)._open_lines(columns - 1)
      printer.pp(object)
      printer._finish << "\n"
    end

    def self.columns
      columns = ENV["COLUMNS"].to_i
      columns == 0 ? DEFAULT_COLUMNS : columns
    end

    def pp(object)
      Recursion.guard(:pp, object) { |recursive| group { recursive ? _cycle(object) : _describe(object) } }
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
    def object_address_group(object, &) = group(1, _address_text(object).chomp(">"), ">", &)

    def pp_object(object)
      chosen = Objects.responds?(object, :pretty_print_instance_variables)
      names = chosen ? object.__send__(:pretty_print_instance_variables) : object.instance_variables.sort
      object_address_group(object) { _fields(names) { |name| object.instance_variable_get(name) } }
    end

    def pp_hash(hash)
      group(1, "{", "}") { _list(hash.to_a) { |key, value| group { pp_hash_pair(key, value) } } }
    end

    def pp_hash_pair(key, value)
      pp(key) unless Symbol === key
      text(Symbol === key ? "#{Hash._label(key)}:" : " =>")
      _indented(" ", value)
    end

    def _address_text(object) = Kernel.instance_method(:to_s).bind_call(object)

    def _describe(object)
      return object.__send__(:pretty_print, self) if Objects.responds?(object, :pretty_print)

      case object
      when Array then group(1, "[", "]") { _list(object) { |element| pp(element) } }
      when Hash then pp_hash(object)
      when Set then group(1, _set_opening(object), _set_closing(object)) { _list(object.to_a) { |member| pp(member) } }
      when Struct, Data then _record(object)
      when Range then _range(object)
      when String then _show_string(object)
      else _flat?(object) ? pp_object(object) : text(Inspection.of(object))
      end
    end

    def _flat?(object) = Risc.same?(Dispatch.entry_for(object, :inspect)&._entry_owner, Kernel)

    def _cycle(object)
      return object.__send__(:pretty_print_cycle, self) if Objects.responds?(object, :pretty_print_cycle)

      case object
      when Array then text("[...]")
      when Hash then text("{...}")
      when Set then text("#{_set_opening(object)}...#{_set_closing(object)}")
      when Struct, Data then text("#{_record_opening(object)}:...>")
      else
        object_address_group(object) do
          breakable
          text("...")
        end
      end
    end

    def _set_opening(set) = Risc.same?(Objects.class_of(set), Set) ? "Set[" : "#<#{Objects.class_of(set)}: {"
    def _set_closing(set) = Risc.same?(Objects.class_of(set), Set) ? "]" : "}>"

    def _record_opening(record)
      name = Objects.class_of(record).name
      Struct === record ? "#<struct #{name}" : "#<data#{" " if name}#{name}"
    end

    def _record(record)
      group(1, _record_opening(record), ">") do
        _fields(Records.members(record)) { |member| Records.at(record, Records.index(record, member)) }
      end
    end

    def _range(range)
      pp(range._begin) unless range._begin.nil? && !range._end.nil?
      breakable("")
      text(range._dots)
      breakable("")
      pp(range._end) unless range._end.nil? && !range._begin.nil?
    end

    def _show_string(string)
      lines = string.lines
      return text(Inspection.of(string)) if lines._size <= 1

      lines._each_indexed do |line, index|
        if index > 0
          text(" +")
          breakable
        end
        pp(line)
      end
    end

    def _list(items)
      items._each_indexed do |item, index|
        comma_breakable if index > 0
        yield item
      end
    end

    # The block gives the value for a name.
    def _fields(names)
      names._each_indexed do |name, index|
        text(",") if index > 0
        breakable
        text("#{name}=")
        _indented("", yield(name))
      end
    end

    def _indented(separator, value)
      group(1) do
        breakable(separator)
        pp(value)
      end
    end
  end
end

# Printing that is wrapped to the width of the screen.
module Kernel
  def pretty_inspect = PrettyPrinter.render(self, PrettyPrinter.columns)

  module_function

  def pp(*objects)
    objects._each_own { |object| $stdout.write(PrettyPrinter.render(object, PrettyPrinter.columns)) }
    objects._packed
  end
end
