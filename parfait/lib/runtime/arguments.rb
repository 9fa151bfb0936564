# frozen_string_literal: true

module Parfait
  # How a generic call passes its arguments, and how they are bound to parameters.
  #
  # The *shape* is twice the number of arguments, plus one if the last is a Hash of keywords. Up to
  # four arguments come in registers. With more, the first register holds an Array of them all.
  # That Array and that Hash are the callee's to keep.
  module Arguments
    IN_REGISTERS = 4

    def self.collect(shape, first, second, third, fourth)
      Risc.counting
      count = shape >> 1
      return first if count > IN_REGISTERS

      all = [first, second, third, fourth]
      index = count
      while index < IN_REGISTERS
        all._put(index, nil)
        index += 1
      end
      all._size = count
      all
    end

    # The arguments after the first `skipped`. There is at least one, and they start in `first`.
    signature %i[value value value value value value], :value, inline: false
    def self.rest(shape, skipped, first, second, third, fourth)
      count = (Risc.untag(shape) >> 1) - Risc.untag(skipped)
      return [first] if count == 1
      return [first, second] if count == 2

      count == 3 ? [first, second, third] : [first, second, third, fourth]
    end

    # A Hash from a list of names and values.
    def self.keywords(pairs)
      keywords = {}
      index = Risc.word(0)
      while index < Risc.untag(pairs._size)
        keywords._store(pairs._at(Risc.tag(index)), pairs._at(Risc.tag(index + 1)))
        index += 2
      end
      keywords
    end

    def self.no_keywords = {}

    # The steps by which optimised code binds keywords. The arguments are in registers.
    signature %i[value value value value value], :value, inline: true
    def self.last(shape, first, second, third, fourth)
      return Risc.small_less?(shape, 4) ? first : second if Risc.small_less?(shape, 6)

      Risc.small_less?(shape, 8) ? third : fourth
    end

    signature %i[value value], :value, inline: false
    def self.keyword(keywords, name)
      entry = Table.identical_entry(keywords, name)
      entry ? keywords._value_at(entry) : Risc.unset
    end

    signature %i[value value], :value, inline: true
    def self.count_given(count, value) = Risc.unset?(value) ? count : Risc.tag(Risc.untag(count) + 1)

    signature %i[value], :value, inline: true
    def self.without_keywords(shape) = Risc.tag(Risc.untag(shape) - 3)

    # Gives a Storage with a value for each parameter but the block, in order, unset where a default
    # applies. Unless `strict`, a wrong number of arguments is put up with, as a block does.
    signature %i[value value value value value value value], :value, inline: false
    def self.bind(definition, strict, shape, first, second, third, fourth)
      Risc.counting
      # Registers beyond the count hold anything, which must not get into an object.
      count = shape >> 1
      given = collect(shape, count > 0 ? first : nil, count > 1 ? second : nil, count > 2 ? third : nil,
                      count > 3 ? fourth : nil)
      raise ArgumentError, "no keywords accepted" if Risc.untag(shape) & 1 == 1 && definition._refuses_keywords

      keywords = given._pop if Risc.untag(shape) & 1 == 1 && definition._takes_keywords?
      keywords = nil unless Hash === keywords
      given._at(given._size - 1)._keywords = true if Risc.untag(shape) & 1 == 1 && definition._marks_keywords
      if strict
        check_count(definition, given._size)
      elsif definition._spreads && given._size == 1 && Risc.untag(shape) & 1 == 0
        given = Convert.try_ary(given._at(0)) || given
      end
      positional = definition._required_count + definition._optional_count + definition._post_count
      positional += 1 if definition._takes_rest
      bound = Storage.make(positional + definition._keyword_names._item_count + 1)
      bind_positional(definition, given, bound)
      bind_keywords(definition, keywords, bound, positional) if definition._takes_keywords?
      bound
    end

    # `ruby2_keywords`. `what` is how a warning speaks of the method or Proc.
    def self.mark_keywords(definition, what, sort)
      if !definition._takes_rest || definition._takes_keywords? || definition._post_count > 0
        return Errors.warning("Skipping set of ruby2_keywords flag for #{what} (#{sort} accepts keywords or post " \
                              "arguments or #{sort} does not accept argument splat)")
      end
      definition._generic._marks_keywords = true
      nil
    end

    # Takes the keywords from the end of a splat, if a Hash there is marked as such.
    def self.marked_keywords(arguments)
      last = arguments._size > 0 ? arguments._at(arguments._size - 1) : nil
      return nil unless marked?(last)

      Risc.out_of_line
      keywords = {}
      Runtime.add_pairs(keywords, arguments._pop)
      keywords
    end

    def self.marked?(argument) = Hash === argument && argument._keywords

    def self.wrong_count(definition, shape) = check_count(definition, shape >> 1)

    def self.check_count(definition, count)
      Risc.counting
      least = definition._required_count + definition._post_count
      most = least + definition._optional_count
      return if count >= least && (count <= most || definition._takes_rest)

      Risc.cold
      expected = most == least ? least.to_s : "#{least}..#{most}"
      expected = "#{least}+" if definition._takes_rest
      needed = []
      definition._keyword_names._each_item do |name, index|
        needed << name if definition._keywords_required._item(index)
      end
      note = needed.empty? ? "" : "; required keyword#{"s" if needed.size > 1}: #{needed.join(", ")}"
      raise ArgumentError, "wrong number of arguments (given #{count}, expected #{expected}#{note})"
    end

    def self.bind_positional(definition, given, bound)
      Risc.counting
      count = given._size
      required = definition._required_count
      before_post = count - definition._post_count
      slot = 0
      while slot < required
        bound._set_item(slot, given._at(slot)) if slot < count
        slot += 1
      end
      taken = required
      while slot < required + definition._optional_count
        if taken < before_post
          bound._set_item(slot, given._at(taken))
          taken += 1
        else
          bound._set_item(slot, Risc.unset)
        end
        slot += 1
      end
      if definition._takes_rest
        rest = taken < before_post ? given._part(taken, before_post - taken) : []
        bound._set_item(slot, rest)
        taken += rest._size
        slot += 1
      end
      last = slot + definition._post_count
      while slot < last && taken < count
        bound._set_item(slot, given._at(taken))
        taken += 1
        slot += 1
      end
    end

    def self.bind_keywords(definition, keywords, bound, first_slot)
      Risc.counting
      missing = nil
      names = definition._keyword_names
      names._each_item do |name, index|
        if (entry = keywords&._entry(name))
          bound._set_item(first_slot + index, keywords._remove(entry))
        else
          (missing ||= []) << name if definition._keywords_required._item(index)
          bound._set_item(first_slot + index, Risc.unset)
        end
      end
      wrong_keywords("missing", missing) if missing
      if definition._takes_keyword_rest
        bound._set_item(first_slot + names._item_count, keywords || {})
      elsif keywords && !keywords._empty?
        wrong_keywords("unknown", keywords.keys)
      end
    end

    def self.wrong_keywords(fault, names)
      raise ArgumentError, "#{fault} keyword#{"s" if names.size > 1}: #{names.map { |name| name.inspect }.join(", ")}"
    end

    # The Array whose elements a block takes in place of its lone argument.
    def self.spread(value) = Convert.try_ary(value) || [value]
  end
end

class Array
  def _element_or(index, default) = Risc.small_less?(index, @size) ? _at(index) : default
end
