# frozen_string_literal: true

module Parfait
  # A name as one sort of call site sends it, with a cache of what it reached on each base Type.
  class Selector
    # style         :public, :function (private methods too), :bare (as :function, but fails with NameError),
    #               :library (the library's own method first) or :super
    # after_module  for :super, where lookup goes on from
    # cache_lines   a Storage of CacheLines, indexed by the Type's serial and `cache_mask`
    # stock_base    with `earlier_stock_base`, the last two base Types on which it reached the library's own method
    slots :selector_name, :selector_style, :after_module, :cache_lines, :cache_mask, :next_selector, :stock_base,
          :earlier_stock_base

    def self.find(name, style, after = nil)
      selector = name._selectors
      selector = selector._next_selector until selector.nil? || selector._looks_up?(style, after)
      return selector if selector

      selector = Risc.instantiate(Selector)
      selector._selector_name = name
      selector._selector_style = style
      selector._after_module = after
      selector._forget_lines
      selector._next_selector = name._selectors
      name._selectors = selector
    end

    # The compiler fills this variable: one line, which matches no Type.
    def self.no_lines = @no_lines

    def _looks_up?(style, after) = Risc.same?(@selector_style, style) && Risc.same?(@after_module, after)

    def _forget_lines
      @cache_lines = Selector.no_lines
      @cache_mask = 0
      @stock_base = @earlier_stock_base = nil
    end

    def _line_for(type)
      Risc.load_element(@cache_lines, Risc.untag(type._serial) & Risc.untag(@cache_mask))
    end

    # A collision doubles the cache, up to a limit, and leaves it to fill again.
    def _remember_line(line)
      Risc.counting
      base = line._line_key
      if @cache_mask == 0 || (@cache_mask < 255 && _line_for(base)._line_key)
        count = @cache_mask == 0 ? 4 : (@cache_mask + 1) * 2
        lines = Storage.make(count)
        lines._each_item { |_, index| lines._set_item(index, Selector.no_lines._item(0)) }
        @cache_lines = lines
        @cache_mask = count - 1
      end
      @cache_lines._set_item(base._serial & @cache_mask, line)
      line
    end
  end

  class CacheLine
    slots :line_key, :line_code, :line_entry
  end

  # Dynamic sends. Nothing on the way to a method may itself need one.
  module Dispatch
    signature %i[value value value value value value value value], :value, inline: false
    def self.dispatch(receiver, selector, shape, block, first, second, third, fourth)
      type = Risc.type_of(receiver)
      line = selector._line_for(type)
      if Risc.same?(line._line_key, type._base)
        Risc.tail_call(Risc.bits(line._line_code), receiver, line._line_entry, shape, block, first, second, third,
                       fourth)
      end
      Risc.tail_call(Risc.code(:Dispatch, :miss), receiver, selector, shape, block, first, second, third, fourth)
    end

    signature %i[value value value value value value value value], :value, inline: false
    def self.miss(receiver, selector, shape, block, first, second, third, fourth)
      line = resolve(Risc.type_of(receiver)._base, selector)
      Risc.tail_call(Risc.bits(line._line_code), receiver, line._line_entry, shape, block, first, second, third, fourth)
    end

    def self.line(receiver, selector)
      type = Risc.type_of(receiver)
      line = selector._line_for(type)
      Risc.same?(line._line_key, type._base) ? line : resolve(type._base, selector)
    end

    # The method of any visibility that a name reaches, or nil.
    def self.entry_for(receiver, name) = selected(receiver, Selector.find(name, :function))

    def self.selected(receiver, selector)
      entry = line(receiver, selector)._line_entry
      entry._entry_owner ? entry : nil
    end

    signature %i[value value], :value, inline: false
    def self.resolve(base, selector)
      entry = Methods.select(base._lookup_class, selector)
      if entry.nil?
        entry = stand_in(Risc.native(:Dispatch, :call_method_missing, -1), selector, selector._selector_style)
      elsif Risc.same?(selector._selector_style, :public) && Risc.same?(entry._visibility, :private)
        entry = stand_in(Risc.native(:Dispatch, :call_method_missing, -1), selector, :private)
      elsif Risc.same?(selector._selector_style, :public) && Risc.same?(entry._visibility, :protected)
        entry = stand_in(Risc.native(:Dispatch, :call_protected, -1), selector, entry)
      end
      line = Risc.instantiate(CacheLine)
      line._line_key = base
      line._line_code = entry._definition._code_for(base)
      line._line_entry = entry
      selector._remember_line(line)
    end

    def self.stand_in(definition, selector, payload)
      entry = Risc.instantiate(MethodEntry)
      entry._definition = definition
      entry._entry_name = selector._selector_name
      entry._payload = payload
      entry
    end

    # Why `method_missing` was last called: a Selector's style, :private or :protected.
    def self.missing_reason = @missing_reason

    def self.missing_reason=(reason)
      @missing_reason = reason
    end

    signature %i[value value value value value value value value], :value
    def self.call_method_missing(receiver, entry, shape, block, first, second, third, fourth)
      Risc.counting
      if RefinedReceiver === receiver && (refined = receiver._refined_entry)
        Risc.tail_call(Risc.bits(refined._definition._code), receiver._true_receiver, refined, shape, block, first,
                       second, third, fourth)
      end
      @missing_reason = Symbol === entry._payload ? entry._payload : :protected
      name = entry._entry_name
      raise NoMethodError, "undefined method 'method_missing'" if Risc.same?(name, :method_missing)

      selector = Risc.once { Selector.find(:method_missing, :function) }
      if Objects.reaches_stock?(receiver, selector) && Risc.same?(selected(receiver, selector)._home, BasicObject)
        count = Risc.tag(Risc.untag(shape) >> 1)
        given = Arguments.collect(shape, count > 0 ? first : nil, count > 1 ? second : nil, count > 2 ? third : nil,
                                  count > 3 ? fourth : nil)
        Exceptions.raise_made(Sends.missing_error(receiver, name, given))
      end
      return dispatch(receiver, selector, shape + 2, block, name, first, second, third) if shape < 8

      given = Arguments.collect(shape, first, second, third, fourth)
      dispatch(receiver, selector, shape + 2, block, given.unshift(name), nil, nil, nil)
    end

    # A site that may reach a protected method notes its self just before it sends.
    def self.note_sender(sender) = @sender = sender

    signature %i[value value value value value value value value], :value
    def self.call_protected(receiver, entry, shape, block, first, second, third, fourth)
      target = entry._payload
      sender = @sender
      @sender = nil
      owner = target._home._singleton ? Objects.class_of(target._home._attached_object) : target._home
      if sender.nil? || !Objects.kind?(sender, owner)
        Risc.tail_call(Risc.code(:Dispatch, :call_method_missing), receiver, entry, shape, block, first, second, third,
                       fourth)
      end
      code = target._definition._code_for(Risc.type_of(receiver)._base)
      Risc.tail_call(Risc.bits(code), receiver, target, shape, block, first, second, third, fourth)
    end

    # Sends with a new Array of arguments, and a new Hash of keywords or false. With nil, the Array may end in them.
    signature %i[value value value value value], :value, inline: false
    def self.send_spread(receiver, selector, block, arguments, keywords)
      enter(Risc.from_bits(Risc.code(:Dispatch, :dispatch)), receiver, selector, block, arguments, keywords)
    end

    # As `send_spread`, but calls a MethodEntry or a Proc.
    def self.call_spread(callable, receiver, block, arguments, keywords)
      enter(callable._definition._code, receiver, callable, block, arguments, keywords)
    end

    signature %i[value value value value value value], :value, inline: false
    def self.enter(code, receiver, callable, block, arguments, keywords)
      keywords = Arguments.marked_keywords(arguments) if keywords.nil?
      passed = keywords && (!keywords._empty? || (arguments._lone? && minds_empty_keywords?(callable, receiver)))
      last = passed ? keywords : nil
      flag = passed ? Risc.word(1) : Risc.word(0)
      count = Risc.untag(arguments._size) + flag
      arguments._push(last) if passed && count > Arguments::IN_REGISTERS
      first = count > Arguments::IN_REGISTERS ? arguments : arguments._element_or(0, last)
      Risc.tail_call(Risc.bits(code), receiver, callable, Risc.tag((count << 1) + flag), block, first,
                     arguments._element_or(1, last), arguments._element_or(2, last), arguments._element_or(3, last))
    end

    # A block that takes keywords leaves its lone argument whole after an empty `**`.
    def self.minds_empty_keywords?(callable, receiver)
      return callable._definition._takes_keywords? if Proc === callable
      return false unless Selector === callable && Proc === receiver && receiver._definition._takes_keywords?

      entry = selected(receiver, callable)
      !entry.nil? && entry._definition._in_library && Risc.same?(entry._definition._body_name, :call)
    end

    def self.super_selector(scope)
      entry = scope&._running_entry
      raise "super called outside of method" unless entry

      selector = entry._super_selector
      return selector if selector && !Risc.same?(selector._next_selector, false)

      entry._super_selector = Selector.find(entry._original_name, :super, entry._home)
    end

    # Whether an object has no such method, and no hook that could say otherwise. Conversions ask this very often.
    def self.lacks?(object, name)
      return true if lacked?(object, name)
      return false if Objects.responds?(object, name) || RefinedReceiver === object
      return false unless Objects.stock?(object, :respond_to?) && Objects.stock?(object, :respond_to_missing?) &&
                          Objects.stock?(object, :method_missing)

      name._lacking_type = Risc.type_of(object)._base
      name._lacking_since = @changes
      true
    end

    # Differs after any change to what a name reaches.
    def self.changes = @changes

    # Whether `lacks?` has just said so.
    signature %i[value value], :value, inline: true
    def self.lacked?(object, name)
      Risc.same?(name._lacking_type, Risc.type_of(object)._base) && Risc.same?(name._lacking_since, @changes)
    end

    # Called whenever what a name reaches may have changed. A Selector for `super` in a module that was made at run time
    # would keep that alive, so it is dropped, with `false` for its link, and made again if it is still wanted.
    def self.forget(name)
      kept = nil
      @changes = Risc.tag((Risc.untag(@changes || 0) + 1) & Risc::SMALL_MAX)
      selector = name._selectors
      while selector
        following = selector._next_selector
        selector._forget_lines
        if selector._after_module && Heap.collected?(selector._after_module)
          kept ? kept._next_selector = following : name._selectors = following
          selector._next_selector = false
        else
          kept = selector
        end
        selector = following
      end
    end
  end
end
