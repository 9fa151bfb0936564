# frozen_string_literal: true

module Parfait
  # Notices when an operation such as `inspect` or `==` meets an object that it is already working on.
  module Recursion
    # One operation in progress. A long chain of them is entered in a table by object, so that depth costs linear time.
    class Visit
      LONGEST_SEARCH = 32
      BUCKETS = 4096

      # `purpose` is nil once it has ended.
      slots :purpose, :object, :other, :outer, :visit_table, :next_in_bucket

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
        searched = 0
        while visit && !visit._visit_table
          return true if visit._same_task?(purpose, object, other)

          visit = visit._outer
          searched += 1
        end
        _enter_all(visit) if searched > LONGEST_SEARCH
        visit ? visit._in_table?(purpose, object, other) : false
      end

      def self.bucket(object) = Risc.tag(Risc.shift_right(Risc.bits(object), Page::GRANULE_SHIFT) & (BUCKETS - 1))

      def _enter_all(entered)
        table = entered ? entered._visit_table : Storage.make(BUCKETS)
        visit = self
        until Risc.same?(visit, entered)
          visit._visit_table = table
          visit._next_in_bucket = Visit.going_on(table._item(Visit.bucket(visit._object)))
          table._set_item(Visit.bucket(visit._object), visit)
          visit = visit._outer
        end
      end

      def self.going_on(visit)
        visit = visit._next_in_bucket while visit && !visit._purpose
        visit
      end

      def _in_table?(purpose, object, other)
        visit = @visit_table._item(Visit.bucket(object))
        until visit.nil? || visit._same_task?(purpose, object, other)
          visit = visit._next_in_bucket = Visit.going_on(visit._next_in_bucket)
        end
        visit ? true : false
      end

      def _same_task?(purpose, object, other)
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
      visit = @innermost = Visit.make(purpose, object, other, outer)
      begin
        yield recursive
      ensure
        visit._purpose = nil
        @innermost = outer
      end
    end
  end
end
