# frozen_string_literal: true

module Parfait
  # How `pp` divides each sort of object into groups and breaks. The printer is a PrettyPrinter or a `PP`.
  module PrettyForms
    def self.ask(printer, object)
      Objects.responds?(object, :pretty_print) ? object.__send__(:pretty_print, printer) : describe(printer, object)
    end

    def self.ask_cycle(printer, object)
      return cycle(printer, object) unless Objects.responds?(object, :pretty_print_cycle)

      object.__send__(:pretty_print_cycle, printer)
    end

    # With `PP.sharing_detection`, a printer has a Hash of all that it has shown.
    def self.shared_objects(printer) = Variables.get(printer, :@shared_objects)

    def self.describe(printer, object)
      case object
      when Array then printer.group(1, "[", "]") { elements(printer, object) }
      when Hash then printer.pp_hash(object)
      when Set then printer.group(1, opening_of_set(object), closing_of_set(object)) { elements(printer, object.to_a) }
      when Struct, Data then record(printer, object)
      when Range then range(printer, object)
      when String then string(printer, object)
      when MatchData then match(printer, object)
      else other(printer, object)
      end
    end

    # Whether an object has more than the form that all objects have.
    def self.has_form?(object)
      case object
      when Array, Hash, Set, Struct, Data, Range, String, MatchData, Numeric, Module, true, false then true
      else !Risc.same?(Dispatch.entry_for(object, :pretty_print), Methods.lookup(Object, :pretty_print))
      end
    end

    def self.other(printer, object)
      return printer.pp_hash(ENV.to_h.sort.to_h) if Risc.same?(object, ENV)

      entry = Dispatch.entry_for(object, :inspect)
      plain = entry ? Risc.same?(entry._entry_owner, Kernel) : !Convert.responds?(object, :inspect)
      plain ? printer.pp_object(object) : printer.text(Inspection.of(object))
    end

    def self.cycle(printer, object)
      case object
      when Array then printer.text(object.empty? ? "[]" : "[...]")
      when Hash then printer.text(object.empty? ? "{}" : "{...}")
      when Set then printer.text("#{opening_of_set(object)}#{"..." unless object.empty?}#{closing_of_set(object)}")
      when Struct, Data then printer.text("#{opening_of_record(object)}:...>")
      when Numeric, Symbol, Module, nil, true, false then printer.text(Inspection.of(object))
      else
        printer.object_address_group(object) do
          printer.breakable
          printer.text("...")
        end
      end
    end

    def self.variables(object)
      chooses = Convert.responds?(object, :instance_variables_to_inspect)
      ((object.__send__(:instance_variables_to_inspect) if chooses) || Variables.names(object)).sort
    end

    def self.opening_of_set(set) = Risc.same?(Objects.class_of(set), Set) ? "Set[" : "#<#{Objects.class_of(set)}: {"
    def self.closing_of_set(set) = Risc.same?(Objects.class_of(set), Set) ? "]" : "}>"

    def self.opening_of_record(record)
      name = Objects.class_of(record).name
      Struct === record ? "#<struct #{name}" : "#<data#{" " if name}#{name}"
    end

    def self.record(printer, record)
      printer.group(1, opening_of_record(record), ">") do
        fields(printer, Records.members(record)) { |member| Records.at(record, Records.index(record, member)) }
      end
    end

    def self.range(printer, range)
      printer.pp(range._begin) unless range._begin.nil? && !range._end.nil?
      printer.breakable("")
      printer.text(range._dots)
      printer.breakable("")
      printer.pp(range._end) unless range._end.nil? && !range._begin.nil?
    end

    def self.string(printer, string)
      lines = string.lines
      return printer.text(Inspection.of(string)) if lines._size <= 1

      lines._each_indexed do |line, index|
        if index > 0
          printer.text(" +")
          printer.breakable
        end
        printer.pp(line)
      end
    end

    def self.match(printer, match)
      printer.object_group(match) do
        match._labels._each_indexed do |label, number|
          printer.breakable
          printer.text("#{label}:") if number > 0
          printer.pp(match._group(number))
        end
      end
    end

    def self.elements(printer, array) = list(printer, array) { |element| printer.pp(element) }

    def self.list(printer, items)
      items._each_indexed do |item, index|
        printer.comma_breakable if index > 0
        yield item
      end
    end

    # The block gives the value for a name.
    def self.fields(printer, names)
      Convert.to_ary(names)._each_indexed do |name, index|
        printer.text(",") if index > 0
        printer.breakable
        printer.text("#{name}=")
        indented(printer, "", yield(name))
      end
    end

    def self.indented(printer, separator, value)
      printer.group(1) do
        printer.breakable(separator)
        printer.pp(value)
      end
    end
  end
end
