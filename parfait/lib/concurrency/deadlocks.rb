# frozen_string_literal: true

module Parfait
  # What happens when every thread waits for another.
  module Deadlocks
    def self.ignored = @ignored

    def self.ignored=(ignored)
      @ignored = ignored
    end

    def self.report
      threads = Threads.all
      main = Scheduler.main
      text = "No live threads left. Deadlock?\n#{threads._size} threads, #{threads._size} sleeps " \
             "current:#{Descriptions.address(Scheduler.current)} main thread:#{Descriptions.address(main)}\n"
      threads._each_own do |thread|
        text << "* #{thread._thread_description}\n"
        Threads.places(thread).each { |place| text << "   #{place}\n" }
      end
      Interrupts.add(main, Exceptions.fatal.new(text))
    end
  end

  # The class of that error.
  module Exceptions
    def self.fatal
      @fatal ||= Classes.make_class(Exception).tap { |klass| klass._module_name = "fatal" }
    end
  end
end
