# frozen_string_literal: true

module Parfait
  # One `catch` in progress. The chain belongs to the running fiber, so a switch of fibers exchanges it.
  class Catch
    slots :catch_tag, :catch_exit, :outer_catch

    def self.innermost = @innermost

    def self.innermost=(entry)
      @innermost = entry
    end

    def self.enter(tag, &leave)
      entry = Risc.instantiate(Catch)
      entry._catch_tag = tag
      entry._catch_exit = leave
      entry._outer_catch = @innermost
      @innermost = entry
    end

    def self.find(tag)
      entry = @innermost
      entry = entry._outer_catch until entry.nil? || entry._catch_tag.equal?(tag)
      entry
    end
  end
end

# Leaving a computation early.
module Kernel
  module_function

  def catch(tag = Object.new)
    outer = Catch.innermost
    Catch.enter(tag) { |value| return value }
    yield tag
  ensure
    Catch.innermost = outer
  end

  def throw(tag, value = nil)
    entry = Catch.find(tag)
    raise UncaughtThrowError.new(tag, value, "uncaught throw %p") unless entry

    entry._catch_exit.call(value)
  end
end
