# frozen_string_literal: true

module Parfait
  # How a library method sets its caller's `$~`.
  #
  # It calls `Matches.record(match)`, with nil for a failure, before each yield and before it returns. A method
  # that reads `$~` keeps it in a hidden local. It clears this register just before any send that has the name of
  # a matching method, and copies what it finds there after the send and at the start of the send's block. The
  # names are listed in `compiler/sol/src/translate/specials.rs`.
  #
  # A Method, an alias, an Enumerator or `super` matches under another name. Once a program has made one that could,
  # matches are *traced*: each is also left for the program's innermost method, which is found on the stack. That
  # method claims it when it next reads `$~`.
  module Matches
    def self.record(match)
      @fresh = true
      leave(match) if @tracing
      @last = match
    end

    # The newest match of any method.
    def self.last = @last
    def self.forget = @fresh = false

    # For other code that runs between a match and its taking.
    def self.preserving
      fresh = @fresh
      last = @last
      left = @left
      @left = nil
      yield
      @fresh = fresh
      @last = last
      @left = left
    end

    def self.take(earlier)
      return earlier unless @fresh

      @fresh = false
      claim(nil)
      @last
    end

    def self.trace = @tracing = true
    def self.matcher?(object) = String === object || Regexp === object || Symbol === object

    # For a method that can be called by another name from now on.
    def self.trace_method(entry)
      home = entry._home
      textual = Risc.same?(home, String) || Risc.same?(home, Regexp) || Risc.same?(home, Symbol)
      tests_elements = Risc.same?(home, Array) && entry._entry_name._string._find_byte(63, 0)
      trace if (textual || tests_elements || Risc.same?(home, Enumerable)) && entry._definition&._in_library
    end

    # From now on, the matches of the program's innermost method go to another method, or to none.
    def self.divert(heir)
      outer = @diversion
      @diversion = [innermost_method, heir]
      outer
    end

    def self.end_diversion(outer) = @diversion = outer
    def self.tracing? = @tracing
    def self.claim(earlier) = @left ? claim_left(earlier) : earlier

    # `@left` is a Storage of methods' Definitions, each followed by its match.
    signature %i[value], :value, inline: false
    def self.leave(match)
      owner = innermost_method
      owner = @diversion._at(1) if @diversion && Risc.same?(owner, @diversion._at(0))
      return nil unless owner

      index = @left&._item_index(owner)
      index ? @left._set_item(index + 1, match) : @left = (@left || Storage.make(0))._with_item(owner)._with_item(match)
      nil
    end

    signature %i[value], :value, inline: false
    def self.claim_left(earlier)
      index = @left._item_index(innermost_method || self) or return earlier
      match = @left._item(index + 1)
      @left = @left._item_count == 2 ? nil : @left._without_item(index)._without_item(index)
      match
    end

    def self.innermost_method
      body = Unwind.innermost_call&._location_body or return nil
      body = body._enclosing while Risc.same?(body._body_kind, :block)
      body
    end
  end

  # `$~` and its parts.
  module Runtime
    def self.forget_match = Matches.forget
    def self.take_match(earlier) = Matches.take(earlier)
    def self.claim_match(earlier) = Matches.claim(earlier)
    def self.matches_itself?(witness) = Matches.matcher?(witness)
    def self.trace_matches(receiver) = (Matches.trace if Matches.matcher?(receiver))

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
      Matches.claim(nil)
      return value if value.nil? || MatchData === value

      raise TypeError, "wrong argument type #{Convert.describe(value)} (expected MatchData)"
    end
  end
end
