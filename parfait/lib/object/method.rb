# frozen_string_literal: true

# A method together with its receiver.
class Method
  # method_origin   the class in which it was looked up
  slots :method_entry, :method_origin, :method_receiver

  class << self
    undef new
    def _allocate = _refuse_allocation
  end

  def call(...) = Risc.call_entry(@method_entry, @method_receiver, ...)
  alias [] call
  alias === call

  def receiver = @method_receiver
  def name = @method_entry._entry_name
  def original_name = CoreSignatures.original_name(@method_entry)
  def owner = CoreSignatures.owner(@method_entry, @method_origin)
  def arity = MethodObjects.arity(@method_entry, @method_origin)
  def parameters = MethodObjects.parameters(@method_entry, @method_origin)
  def source_location = MethodObjects.place(@method_entry)
  def hash = Hashing.mix(Hashing.identity(@method_receiver), Hashing.identity(@method_entry._definition))
  def unbind = MethodObjects.make_unbound(@method_entry, @method_origin)
  def to_proc = MethodObjects.to_proc(self)
  def curry(count = nil) = Compositions.curry(to_proc, count)
  def >>(other) = Compositions.chain(self, Compositions.callable(other), true)
  def <<(other) = Compositions.chain(Compositions.callable(other), self, !(Proc === other) || other._strict)

  def ==(other)
    Method === other && Risc.same?(@method_receiver, other._method_receiver) &&
      MethodObjects.same?(@method_entry, other._method_entry)
  end
  alias eql? ==

  def super_method
    entry = MethodObjects.next_entry(@method_entry, @method_origin)
    entry && MethodObjects.make_bound(entry, @method_origin, @method_receiver)
  end

  def inspect = "#<Method: #{_holder}#{MethodObjects.text(@method_entry, @method_origin)}>"
  alias to_s inspect

  def _holder
    found = owner
    if found._singleton
      attached = found._attached_object
      inherited = "(#{attached.inspect})" unless Risc.same?(attached, @method_receiver)
      return "#{Inspection.of(@method_receiver)}#{inherited}."
    end
    home = MethodObjects.home(@method_entry, found)
    klass = _own_class? ? Classes.singleton_of(@method_receiver) : Objects.class_of(@method_receiver)
    Risc.same?(klass, home) ? "#{home.inspect}#" : "#{klass.inspect}(#{home.inspect})#"
  end

  # In CRuby a module has no singleton class until something is put there.
  def _own_class?
    return true if Class === @method_receiver

    Module === @method_receiver && @method_origin._singleton &&
      !(@method_origin._first_method.nil? && Ancestry.segment(@method_origin)._item_count == 1)
  end
end

# A method without a receiver.
class UnboundMethod
  slots :method_entry, :method_origin

  class << self
    undef new
    def _allocate = _refuse_allocation
  end

  def name = @method_entry._entry_name
  def original_name = CoreSignatures.original_name(@method_entry)
  def owner = CoreSignatures.owner(@method_entry, @method_origin)
  def arity = MethodObjects.arity(@method_entry, @method_origin)
  def parameters = MethodObjects.parameters(@method_entry, @method_origin)
  def source_location = MethodObjects.place(@method_entry)
  def hash = Hashing.identity(@method_entry._definition)
  def ==(other) = UnboundMethod === other && MethodObjects.same?(@method_entry, other._method_entry)
  alias eql? ==

  def inspect
    home = MethodObjects.home(@method_entry, owner)
    "#<UnboundMethod: #{home.inspect}##{MethodObjects.text(@method_entry, @method_origin)}>"
  end
  alias to_s inspect

  def super_method
    entry = MethodObjects.next_entry(@method_entry, @method_origin)
    entry && MethodObjects.make_unbound(entry, @method_origin)
  end

  def bind(receiver) = MethodObjects.make_bound(_entry_for(receiver), Objects.lookup_class(receiver), receiver)

  def bind_call(receiver, *arguments, **keywords, &block)
    Dispatch.call_spread(_entry_for(receiver), receiver, block, arguments, keywords)
  end

  def _entry_for(receiver)
    home = @method_entry._home
    return @method_entry if Objects.kind?(receiver, home)
    return Copies.lend_helpers(@method_entry) unless Class === home
    raise TypeError, "singleton method called for a different object" if home._singleton

    raise TypeError, "bind argument must be an instance of #{home}"
  end
end

module Parfait
  # What Method and UnboundMethod share.
  module MethodObjects
    def self.bound(receiver, name, include_private)
      origin = Objects.lookup_class(receiver)
      entry = Methods.lookup(origin, name)
      reached = entry && (include_private || entry._visibility == :public)
      if !reached && Sends.claims?(receiver, name, include_private)
        missing = Risc.native(:Dispatch, :call_method_missing, -1)
        entry = Methods.make(origin, name, missing, :public, :function)
      end
      Definitions.no_method(Module === receiver ? Classes.singleton_of(receiver) : origin, name) unless entry
      make_bound(visible(entry, origin, include_private), origin, receiver)
    end

    def self.unbound(mod, name, include_private)
      make_unbound(visible(Methods.lookup(mod, name) || Definitions.no_method(mod, name), mod, include_private), mod)
    end

    def self.visible(entry, mod, include_private)
      return entry if include_private || entry._visibility == :public

      name = entry._entry_name
      raise NameError.new("method '#{name}' for #{Descriptions.kind(mod)} '#{mod}' is #{entry._visibility}", name,
                          receiver: mod)
    end

    def self.make_bound(entry, origin, receiver)
      Matches.trace_method(entry)
      method = Risc.instantiate(Method)
      method._method_entry = entry
      method._method_origin = origin
      method._method_receiver = receiver
      method
    end

    def self.make_unbound(entry, origin)
      Matches.trace_method(entry)
      method = Risc.instantiate(UnboundMethod)
      method._method_entry = entry
      method._method_origin = origin
      method
    end

    def self.next_entry(entry, origin) = Methods.lookup(origin, entry._original_name, entry._home)

    # The Proc that `define_method` was given, or nil.
    def self.body(entry) = Proc === entry._payload ? entry._payload : nil

    # Where the method was written, which for an alias need not be its owner.
    def self.home(entry, owner) = Risc.same?(entry._home, entry._entry_owner) || owner._singleton ? owner : entry._home

    def self.arity(entry, origin) = CoreSignatures.arity(entry, origin) || written_arity(entry)
    def self.written_arity(entry) = body(entry)&.arity || Signatures.arity(entry._definition, true, true)

    def self.parameters(entry, origin)
      body(entry)&.parameters || CoreSignatures.parameters(entry, origin) ||
        Signatures.parameters(entry._definition, true)
    end

    def self.place(entry)
      return Signatures.place_of_call(entry._site_cache._declared_at) if VariableSite === entry._site_cache

      body(entry) ? body(entry).source_location : Signatures.place(entry._definition)
    end

    def self.same?(entry, other)
      return false unless Risc.same?(entry._definition, other._definition) && Risc.same?(entry._home, other._home)
      return Risc.same?(body(entry)._definition, body(other)._definition) if body(entry)

      Risc.same?(entry._payload,
                 other._payload) && (entry._payload != :function || entry._entry_name == other._entry_name)
    end

    def self.text(entry, origin)
      name = CoreSignatures.original_name(entry)
      original = "(#{name})" unless name == entry._entry_name
      where = place(entry)
      shown = Signatures.text(parameters(entry, origin))
      "#{entry._entry_name}#{original}(#{shown})#{" #{where.join(":")}" if where}"
    end

    def self.proc_definition = Risc.native(:MethodObjects, :call_as_proc, -1)

    def self.to_proc(method)
      block = Risc.instantiate(Proc)
      block._definition = proc_definition
      block._scope = Scope.make(Object, nil, false)
      block._block_self = method
      block._strict = true
      block
    end

    signature %i[value value value value value value value value], :value
    def self.call_as_proc(_receiver, callable, shape, block, first, second, third, fourth)
      entry = callable._block_self._method_entry
      receiver = callable._block_self._method_receiver
      code = Risc.bits(entry._definition._code)
      unless Matches.tracing? && Matches.matcher?(receiver) && entry._definition._in_library
        Risc.tail_call(code, receiver, entry, shape, block, first, second, third, fourth)
      end
      # As in CRuby, a match that is made through such a Proc sets nobody's `$~`.
      outer = Matches.divert(nil)
      begin
        Risc.call_code(code, receiver, entry, shape, block, first, second, third, fourth)
      ensure
        Matches.end_diversion(outer)
      end
    end
  end
end
