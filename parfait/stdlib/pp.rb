# frozen_string_literal: true

# An installation's own `pp.rb` would show Hashes, Sets and Data as that version of Ruby did.
require "prettyprint"

# The pretty printer as a class. Only a program that names it or PrettyPrint loads this file.
class PP < PrettyPrint
  VERSION = "0.6.3"

  # What `pretty_print` may call.
  module PPMethods
    include Parfait::PrettyPrinter.shared_methods

    def guard_inspect_key
      @shared_objects = {}.compare_by_identity if PP.sharing_detection
      yield
    ensure
      @shared_objects = nil
    end
  end
  include PPMethods

  # A printer that never breaks a line.
  class SingleLine < PrettyPrint::SingleLine
    include PPMethods
  end

  # How every object describes itself, unless its class has a way of its own.
  module ObjectMixin
    def pretty_print(printer) = Parfait::PrettyForms.describe(printer, self)
    def pretty_print_cycle(printer) = Parfait::PrettyForms.cycle(printer, self)
    def pretty_print_instance_variables = Parfait::PrettyForms.variables(self)

    def pretty_print_inspect
      unless Parfait::PrettyForms.has_form?(self)
        raise "pretty_print is not overridden for #{Parfait::Objects.class_of(self)}"
      end

      PP.singleline_pp(self, +"")
    end
  end

  class << self
    attr_accessor :sharing_detection

    def width_for(out) = Parfait::PrettyPrinter.width_for(out)
    def pp(object, out = $stdout, width = width_for(out)) = show(object, PP.new(out, width), out) << "\n"
    def singleline_pp(object, out = $stdout) = show(object, SingleLine.new(out), out)

    private

    def show(object, printer, out)
      printer.guard_inspect_key { printer.pp(object) }
      printer.flush
      out
    end
  end
  self.sharing_detection = false
end

class Object
  include PP::ObjectMixin
end

# These now heed what the program does to PP.
module Kernel
  def pretty_inspect = PP.pp(self, +"")

  module_function

  def pp(*objects)
    objects.each { |object| PP.pp(object) }
    objects.size <= 1 ? objects.first : objects
  end
end
