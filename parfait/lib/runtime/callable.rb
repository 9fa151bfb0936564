# frozen_string_literal: true

module Parfait
  # What the compiler knows of one method, block, class body or file.
  class Definition
    # code          the entry: `(receiver, callable, shape, block, a, b, c, d)`; see Arguments
    # variants      pairs of a base Type and the entry that was compiled for it, or nil
    # body_kind     :method, :block, :class, :module, :singleton_class or :file
    # enclosing     for a block, the Definition that it is written in
    # latest_scope  the Scope in which it was last defined or run
    # library_prefix  for a library method, which has no Scope, what a backtrace puts before its name
    # generic_definition  for a copy of a block that was compiled for some Types, the Definition of the block itself
    # marks_keywords  whether `ruby2_keywords` applies to it
    # parameter_list  pairs of kind (:req, :opt, :rest, :keyreq, :key, :keyrest, :nokey, :block) and name or nil
    # outer_variables  for a block of a program that has Ractors: pairs of the name of a variable from around it, and
    #               the word of the Proc that holds it, or nil if it is in a Frame
    # keyword_names, keywords_required   one item for each keyword, in order
    slots :code, :variants, :body_kind, :body_name, :enclosing, :source_path, :source_line, :in_library, :latest_scope,
          :parameter_list, :required_count, :optional_count, :takes_rest, :post_count, :keyword_names,
          :keywords_required, :takes_keyword_rest, :refuses_keywords, :spreads, :library_prefix,
          :generic_definition, :marks_keywords, :outer_variables

    def _code_for(base)
      @variants&._each_item { |item, index| return @variants._item(index + 1) if Risc.same?(item, base) }
      @code
    end

    def _generic = @generic_definition || self
    def _takes_keywords? = @takes_keyword_rest || @keyword_names._item_count > 0
  end

  # Where code stands. `def` adds to the innermost module; constants look through the lexical ones.
  class Scope
    # definee             a module; or nil under instance_eval, for the singleton class of `evaluated_on`
    # default_visibility  :public, :protected, :private or :module_function
    # running_entry       the MethodEntry that the code belongs to, or nil
    # used_modules        an Array of the active refinements, newest first, or nil.
    #                     In `refine`, its module stands for all of its own
    slots :definee, :outer_scope, :lexical, :default_visibility, :running_entry, :evaluated_on, :used_modules

    def self.make(definee, outer, lexical)
      scope = Risc.instantiate(Scope)
      scope._definee = definee
      scope._outer_scope = outer
      scope._lexical = lexical
      scope._used_modules = outer&._used_modules
      scope._default_visibility = :public
      scope
    end

    def self.top
      scope = make(Object, nil, false)
      scope._default_visibility = :private
      scope
    end

    # For a file that `load` runs inside a module. Its constants may have meant others before.
    def self.wrapped(mod)
      Symbols.each_symbol { |symbol| Constants.forget(symbol) }
      scope = make(mod, top, true)
      scope._default_visibility = :private
      scope
    end

    # For a block run by class_eval, or by instance_eval when `definee` is nil.
    def self.evaluating(outer, definee, object)
      scope = make(definee, outer, false)
      scope._evaluated_on = object
      scope._running_entry = outer&._running_entry
      scope
    end

    def self.of_method(outer, entry)
      scope = evaluating(outer, outer&._definee, outer&._evaluated_on)
      scope._running_entry = entry
      scope
    end

    def _target = @definee || Classes.singleton_of(@evaluated_on)
  end

  # A method in the table of a class. A `definition` of nil marks a name as removed or undefined.
  class MethodEntry
    # home      the module after which `super` goes on; an alias keeps its original's
    # borrowed  it only gives another visibility to an inherited method, whichever that is by now
    # duplicated  it was made from another entry, for a new name, owner or visibility
    # payload   what a native definition works with: a variable's name, a word index or a Proc
    # confinement  the Ractor that alone may call that Proc: nil for the main one, and true for any
    slots :definition, :scope, :entry_name, :original_name, :entry_owner, :home, :visibility, :payload, :site_cache,
          :next_entry, :super_selector, :borrowed, :confinement, :duplicated
  end

  # Makes Procs that do not come from a block.
  module Procs
    # A copy that runs in another Scope, as for class_eval.
    def self.rescoped(block, scope)
      copy = Objects.copy_cell(block)
      copy._scope = scope
      copy
    end

    def self.from_symbol(name)
      block = Risc.instantiate(Proc)
      block._definition = Risc.native(:Procs, :send_to_first, -2)
      block._scope = Scope.make(Object, nil, false)
      block._block_self = Selector.find(name, :public)
      block._strict = true
      block
    end

    signature %i[value value value value value value value value], :value
    def self.send_to_first(_receiver, callable, shape, block, first, second, third, fourth)
      selector = callable._block_self
      raise ArgumentError, "no receiver given" if shape < 2

      if shape < 10
        return Dispatch.dispatch(first, selector, shape == 3 ? 0 : shape - 2, block, second, third, fourth, nil)
      end

      keywords = first.pop if shape & 1 == 1
      Dispatch.send_spread(first.shift, selector, block, first, keywords)
    end

    # What `&value` passes.
    def self.block_from(value)
      return value if value.nil? || Proc === value

      Risc.out_of_line
      block = Convert.attempt(value, :to_proc) { value.to_proc }
      raise TypeError, "no implicit conversion of #{Convert.describe(value)} into Proc" if Risc.unset?(block)
      return block if Proc === block

      kind = Objects.class_of(value)
      raise TypeError, "can't convert #{kind} to Proc (#{kind}#to_proc gives #{Objects.class_of(block)})"
    end

    # Calls a lambda with one Array, which is spread, padded or cut short as for a proc.
    def self.call_leniently(block, list)
      definition = block._definition
      return Risc.call_block(block, list) if definition._in_library

      least = definition._required_count + definition._post_count
      most = least + definition._optional_count
      arguments = most > 1 || (most > 0 && definition._takes_rest) ? list._copy : [list]
      arguments._push(nil) while arguments._size < least
      block.call(*(definition._takes_rest ? arguments : arguments.first(most)))
    end

    def self.no_block
      error = LocalJumpError.new("no block given (yield)")
      raise Unwind.explain(error, :noreason, nil)
    end
  end
end

# The variables that the block captures follow these slots. A Proc starts as a MethodEntry does, so
# `Risc.call_entry(callable, receiver, arguments…)` calls either; `Risc.call_block(proc, arguments…)`
# calls a Proc with its own self.
class Proc
  # strict   whether it is a lambda
  slots :definition, :scope, :block_self, :strict
end
