# frozen_string_literal: true

module Parfait
  # Blocks that run once their object has been collected: at `GC.start`, when more are defined, or at the end.
  module Finalizers
    def self.define(object, callable)
      run_due if @by_number && @by_number._size >= @due_size
      start unless @by_number
      callables = (@by_number[Identity.number_of(object)] ||= [Weak.to(object), []])._at(1)
      known = callables.find { |other| other == callable }
      callables._push(callable) unless known
      known || callable
    end

    def self.start
      @by_number = {}
      @due_size = WeakTable::SMALLEST_PURGE
      @runner = proc { run_where { |weak| weak._gone? } }
      Exit.last = proc { run_where { true } until @by_number.empty? }
    end

    def self.undefine(object) = @by_number&.delete(Identity.number_of(object))

    # Through a Proc, so that a program with no finalizer holds none of their code.
    def self.run_due = @runner&.call

    def self.run_where
      @by_number.select { |_, entry| yield entry._at(0) }.each do |number, entry|
        entry._at(1).each { |callable| run(callable, number) } if @by_number.delete(number)
      end
      @due_size = (@by_number._size * 2) + WeakTable::SMALLEST_PURGE
    end

    def self.run(callable, number)
      error = Exit.attempt { callable.call(number) }
      return if error.nil? || $VERBOSE.nil?

      Errors.warning("Exception in finalizer #{Inspection.of(callable)}")
      Exit.report(error)
    end
  end
end
