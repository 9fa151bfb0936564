# frozen_string_literal: true

# The way in to a Chain.
module Enumerable
  def chain(*others) = Enumerator::Chain.new(self, *others)
end

class Enumerator
  # Several collections, one after another. @reached is how many of them `each` has come to.
  class Chain < Enumerator
    slots :sources, :reached
    undef next, next_values, peek, peek_values, feed

    def initialize(*sources)
      Errors.check_frozen(self)
      @sources = sources
      @reached = 0
      self
    end

    def _copy_state(other)
      @sources = other._checked_sources
      @reached = other._reached
    end

    def _checked_sources = @sources || raise(ArgumentError, "uninitialized chain")

    def each(*arguments, &)
      return arguments.empty? ? _sized(:each) : _enumerate(:each, *arguments) unless block_given?

      _checked_sources._each_indexed do |source, index|
        @reached = index + 1
        source.each(*arguments, &)
      end
      self
    end

    def _run(&) = each(&)

    def size
      _checked_sources.sum do |source|
        size = Enumerator._size_of(source)
        return size unless Integer === size

        size
      end
    end

    def rewind
      Enumerator._rewind(@sources._at(@reached -= 1)) while @reached > 0
      @cursor = nil
      self
    end

    def inspect = _inspect_sources(@sources)
  end

  def self._size_of(source)
    size = Convert.attempt(source, :size) { source.__send__(:size) }
    Risc.unset?(size) ? nil : size
  end

  def _inspect_sources(sources)
    return _framed("uninitialized") unless sources

    Recursion.guard(:inspect, self) { |recursive| _framed(recursive ? "..." : sources.inspect) }
  end
end
