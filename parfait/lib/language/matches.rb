# frozen_string_literal: true

module Parfait
  # How a library method sets its caller's `$~`.
  #
  # It calls `Matches.record(match)`, with nil for a failure, before each yield and before it returns. A method
  # that reads `$~` keeps it in a hidden local. It clears this register just before any send that has the name of
  # a matching method, and copies what it finds there after the send and at the start of the send's block. The
  # names are listed in `compiler/sol/src/translate/specials.rs`.
  module Matches
    def self.record(match)
      @fresh = true
      @last = match
    end

    # The newest match of any method.
    def self.last = @last
    def self.forget = @fresh = false

    # For other code that runs between a match and its taking.
    def self.preserving
      fresh = @fresh
      last = @last
      yield
      @fresh = fresh
      @last = last
    end

    def self.take(earlier)
      return earlier unless @fresh

      @fresh = false
      @last
    end
  end

  # `$~` and its parts.
  module Runtime
    def self.forget_match = Matches.forget
    def self.take_match(earlier) = Matches.take(earlier)
    def self.matches_itself?(witness) = String === witness || Regexp === witness || Symbol === witness

    # The block for a matching send that is passed one. `copy` sets the sender's `$~`, which the block may share.
    def self.block_after(witness, copy, block)
      return block unless Proc === block && matches_itself?(witness)

      proc do |*arguments|
        copy.call
        block.call(*arguments)
      end
    end

    def self.match_group(match, group) = match&._group_at(group)
    def self.before_match(match) = match&.pre_match
    def self.after_match(match) = match&.post_match
    def self.last_match_group(match) = match&.captures&.compact&.last

    def self.checked_match(value)
      return value if value.nil? || MatchData === value

      raise TypeError, "wrong argument type #{Convert.describe(value)} (expected MatchData)"
    end
  end
end
