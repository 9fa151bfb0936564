# frozen_string_literal: true

module Parfait
  # A string of code, and the block that the compiler made of it.
  class CodeOffer
    # doubtful_locals   nil unless the block's parameter is the Binding that holds its variables, which must lack these
    # needed_locals     nil, or those that the Binding must have
    # offered_place     the file's name and the line that it was compiled for, if it is kept
    slots :offered_text, :doubtful_locals, :needed_locals, :offered_place, :offered_code, :next_offer

    def keep(&code) = @offered_code = code

    def _fits?(binding)
      return true unless @doubtful_locals && binding

      @doubtful_locals.none? { |name| binding._local?(name) } &&
        (@needed_locals.nil? || @needed_locals.all? { |name| binding._local?(name) })
    end

    def _written_at?(file, line)
      name = @offered_place._at(0)
      @offered_place._at(1) == line && (file ? Features.file_of(name) == file : name.start_with?("(eval at "))
    end
  end

  # Runs strings of code. The compiler makes a block of each string that it can see, and the program offers
  # those blocks just before the call that is given a string.
  module Evaluator
    def self.withdraw = @offers = @around = nil

    # The Binding of the call, for a string that was not foreseen there.
    def self.offer_binding(binding) = @around = binding

    def self.new_offer(text, doubtful)
      offer = Risc.instantiate(CodeOffer)
      offer._offered_text = text
      offer._doubtful_locals = doubtful
      offer
    end

    def self.offer(text, doubtful)
      offer = new_offer(text, doubtful)
      offer._next_offer = @offers
      @offers = offer
    end

    def self.take(source, binding, file, line)
      offer = @offers
      withdraw
      text = Convert.to_str(source)
      file = Convert.to_str(file) unless file.nil?
      line = line.nil? ? 1 : Convert.to_int(line)
      offer = offer._next_offer until offer.nil? || (offer._offered_text._same_bytes?(text) && offer._fits?(binding))
      offer ||= binding && KeptCode.find(text, binding, file, line)
      return offer if offer

      raise NotImplementedError, "this code was not known when the program was compiled, so it cannot be evaluated"
    end

    def self.run(source, given, receiver, file, line)
      binding = given || @around
      offer = take(source, binding, file, line)
      code = offer._offered_code
      unless offer._doubtful_locals
        object = given ? given._binding_self : receiver
        return Dispatch.call_spread(Procs.rescoped(code, apart(code._scope)), object, nil, [], nil)
      end
      raise NotImplementedError, "this call of eval needs a Binding" unless binding

      run_bound(code, binding, apart(binding._binding_scope))
    end

    def self.run_bound(code, binding, scope)
      Dispatch.call_spread(Procs.rescoped(code, scope), binding._binding_self, nil, [binding], nil)
    end

    # `private` and `using` in a string end with it.
    def self.apart(scope) = scope && Objects.copy_cell(scope)

    def self.bare_binding(object, *place) = Runtime.make_binding(object, Scope.top, [], nil, nil, place._push([]))
    def self.keep_bindings = @keeps_bindings = true

    def self.binding_wanted?
      wanted = @binding_wanted
      @binding_wanted = false
      wanted
    end

    # In a program that may ask for this, each block starts by testing whether it is to give its Binding instead.
    def self.binding_of(block)
      return bare_binding(block._method.receiver, "(binding)", 1) if block._method
      raise ArgumentError, "Can't create Binding from C level Proc" if block._definition._in_library
      raise NotImplementedError, "the compiler did not see this call of Proc#binding" unless @keeps_bindings

      lenient = Procs.rescoped(block, block._scope)
      lenient._strict = false
      keywords = block._definition._keyword_names._item_array.to_h { |name| [name, nil] }
      @binding_wanted = true
      Dispatch.call_spread(lenient, block._block_self, nil, [], keywords)
    end

    # `instance_eval` if `definee` is nil, else `class_eval`. Unlike a block, a string sees the module's constants.
    def self.run_in(definee, object, source, block)
      Errors.arity(source._size, 0, 0) if block && source._size > 0
      return Sends.evaluate(block, definee, object, [object], false) if block

      Errors.arity(source._size, 1, 3) if source._size == 0 || source._size > 3
      binding = @around
      offer = take(source._at(0), binding, source._element(1), source._element(2))
      code = offer._offered_code
      definee ||= Classes.singleton_of(object) unless Copies.unique?(object)
      scope = Scope.evaluating(offer._doubtful_locals ? binding._binding_scope : code._scope, definee, object)
      scope._lexical = !definee.nil?
      return Dispatch.call_spread(Procs.rescoped(code, scope), object, nil, [], nil) unless offer._doubtful_locals

      binding._binding_self = object
      run_bound(code, binding, binding._binding_scope = scope)
    end
  end

  # `eval` and `binding`.
  module Runtime
    def self.withdraw_code = Evaluator.withdraw
    def self.offer_code(text, doubtful) = Evaluator.offer(text, doubtful)
    def self.offer_binding(binding) = Evaluator.offer_binding(binding)
    def self.evaluated_directory(name) = name.start_with?("(eval at ") ? nil : File.dirname(Features.path_of(name))
    def self.keep_bindings = Evaluator.keep_bindings
    def self.binding_wanted? = Evaluator.binding_wanted?
    def self.copy_binding(binding) = Risc.instantiate(Binding)._bind_like(binding)
    def self.remark(text) = Errors.warning(text)
    def self.bound_local(binding, name) = binding._local(name)
    def self.bound_local?(binding, name) = binding._local?(name)
    def self.set_bound_local(binding, name, value) = binding._set_local(name, value)
    def self.bound_special(binding, index) = binding._special(index)
    def self.set_bound_special(binding, index, value) = binding._set_special(index, value)
    def self.declare_local(binding, name) = binding._local?(name) || binding._set_local(name, nil)

    def self.bound_block(binding) = binding._binding_place._element(3)

    def self.demand_block(block)
      block || raise(Unwind.explain(LocalJumpError.new("no block given (yield)"), :noreason, nil))
    end

    def self.make_binding(object, scope, names, reader, writer, place)
      Risc.instantiate(Binding)._bind(object, scope, names, reader, writer, place)
    end

    def self.adopt_top_binding(binding) = TOPLEVEL_BINDING._bind_like(binding)

    def self.evaluated_regexp(source, options)
      regexp(source, options)
    rescue RegexpError => e
      place = Unwind.innermost_call
      refuse_syntax(place._location_body._source_path, place._location_line, e.message)
    end

    def self.refuse_syntax(file, line, reason)
      file = Features.shown(file)
      error = SyntaxError.new("#{file}:#{line}: syntax error found: #{reason}")
      Variables.set(error, :@path, file)
      raise error
    end
  end
end

# The compiler answers these where they are written plainly. Called in any other way, they cannot see their caller.
module Kernel
  module_function

  def eval(source, binding = nil, file = nil, line = nil)
    unless binding.nil? || Binding === binding
      raise TypeError, "wrong argument type #{Convert.describe(binding)} (expected binding)"
    end

    Evaluator.run(source, binding, self, file, line)
  end

  def binding = Sends.refuse_indirect(:binding)
  def local_variables = Sends.refuse_indirect(:local_variables)
  def block_given? = Sends.refuse_indirect(:block_given?)
  def iterator? = Sends.refuse_indirect(:iterator?)
  def __method__ = Sends.refuse_indirect(:__method__)
  def __callee__ = Sends.refuse_indirect(:__callee__)
  def __dir__ = Sends.refuse_indirect(:__dir__)
end
