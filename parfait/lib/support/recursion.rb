# frozen_string_literal: true

module Parfait
  # Notices when an operation such as `inspect` or `==` meets an object that it is already working on.
  module Recursion
    # One operation in progress.
    class Visit
      slots :purpose, :object, :other, :outer

      def self.make(purpose, object, other, outer)
        visit = Risc.instantiate(Visit)
        visit._purpose = purpose
        visit._object = object
        visit._other = other
        visit._outer = outer
        visit
      end

      def _within?(purpose, object, other)
        visit = self
        while visit
          return true if visit._matches?(purpose, object, other)

          visit = visit._outer
        end
        false
      end

      def _matches?(purpose, object, other)
        Risc.same?(@object, object) && Risc.same?(@other, other) && Risc.same?(@purpose, purpose)
      end
    end

    # The chain of Visits belongs to the running fiber, so a switch of fibers exchanges it.
    def self.innermost = @innermost

    def self.innermost=(visit)
      @innermost = visit
    end

    # Yields whether the same `purpose` is already under way for `object` and `other`.
    def self.guard(purpose, object, other = nil)
      outer = @innermost
      recursive = outer ? outer._within?(purpose, object, other) : false
      @innermost = Visit.make(purpose, object, other, outer)
      begin
        yield recursive
      ensure
        @innermost = outer
      end
    end
  end
end
