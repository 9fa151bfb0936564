# frozen_string_literal: true

module Parfait
  # Takes a receiver's place in a send that a refinement answers. It has no methods, so each reaches it.
  class RefinedReceiver < BasicObject
    slots :true_receiver, :refined_entry, :refining_scope

    undef ==, !=, !, equal?, __id__, __send__, instance_eval, instance_exec, initialize

    # The dispatcher calls the entry. Without one, the send is one that names a method, such as `respond_to?`.
    def method_missing(name, *arguments, **keywords, &block)
      Refinements.reflect(@refining_scope, @true_receiver, name, arguments, keywords, block)
    end
  end

  # What one send found when it was last made.
  class RefinedSite
    slots :refined_name, :refined_base, :refined_in, :refined_since, :found_entry

    def _entry_for(scope, receiver)
      base = Risc.type_of(receiver)._base
      unless Risc.same?(@refined_base, base) && Risc.same?(@refined_in, scope._used_modules) &&
             Risc.same?(@refined_since, Dispatch.changes)
        Risc.cold
        @found_entry = Refinements.entry_for(scope, base._lookup_class, @refined_name)
        @refined_base = base
        @refined_in = scope._used_modules
        @refined_since = Dispatch.changes
      end
      @found_entry
    end
  end

  # Finds refined methods. Only sends that are written after a `using` or inside a `refine` ask.
  module Refinements
    # The refinements of one module that are active in a Scope, the strongest first.
    def self.each_active(scope, target)
      scope._used_modules.each do |mod|
        refinements = mod._refined_module ? [mod] : mod._own_refinements
        refinements&.each { |refinement| yield refinement if Risc.same?(refinement._refined_module, target) }
      end
    end

    # The refined method that a send to an instance of `klass` reaches, or nil if it reaches an ordinary one or none.
    def self.entry_for(scope, klass, name)
      Ancestry.each_ancestor(klass) do |ancestor|
        each_active(scope, ancestor) do |refinement|
          entry = Methods.lookup(refinement, name)
          return entry if entry
        end
        return nil if Methods.own(ancestor, name)
      end
      nil
    end

    def self.reflective?(receiver, name)
      case name
      when :send, :__send__, :public_send, :method, :public_method, :instance_method, :respond_to?
        Objects.stock?(receiver, name)
      end
    end

    def self.reflect(scope, receiver, name, arguments, keywords, block)
      klass = name == :instance_method ? receiver : Objects.lookup_class(receiver)
      entry = entry_for(scope, klass, Convert.to_name(arguments._at(0))) unless arguments.empty?
      return Sends.by_name(receiver, name, :function, arguments, keywords, block) unless entry

      case name
      when :respond_to? then true
      when :instance_method then MethodObjects.make_unbound(entry, klass)
      when :method, :public_method then MethodObjects.make_bound(entry, klass, receiver)
      else Dispatch.call_spread(entry, receiver, block, arguments.drop(1), keywords)
      end
    end

    # `super` in a refinement goes to the module that it refines.
    def self.lookup_past(klass, name, refinement)
      target = refinement._refined_module
      Methods.lookup(target, name) || Methods.lookup(klass, name, target)
    end

    def self.use(scope, mod)
      raise "Module#using is not permitted in methods" if scope&._running_entry
      raise "using must be called directly in a file or a class body" unless scope
      raise ArgumentError, "refinement module is not allowed" if Definitions.demand_module(mod)._refined_module

      added = Ancestry.list(mod).flat_map { |part| part._own_refinements || [] }
      added.each { |refinement| admit_all(refinement) }
      scope._used_modules = added + (scope._used_modules || [])
    end

    # The compiler has made sends ask about these names alone.
    def self.foresee(names) = @foreseen = names

    def self.admit_all(refinement)
      entry = refinement._first_method
      while entry
        admit(entry._entry_name)
        entry = entry._next_entry
      end
    end

    def self.admit(name)
      return if @foreseen.nil? || @foreseen.include?(name)

      raise NotImplementedError, "a compiled program must define '#{name}' inside the block of its `refine`"
    end

    def self.used(scope) = (scope&._used_modules || []).map { |mod| mod._refined_module ? mod._refiner : mod }.uniq
    def self.describe(refinement) = "#<refinement:#{refinement._refined_module.inspect}@#{refinement._refiner.inspect}>"
  end

  # Sends where a refinement may be active.
  module Runtime
    def self.foresee_refined_names(names) = Refinements.foresee(names)

    def self.refined_site(name)
      site = Risc.instantiate(RefinedSite)
      site._refined_name = name
      site
    end

    def self.refined(scope, receiver, site)
      return receiver unless scope._used_modules

      entry = site._entry_for(scope, receiver)
      return receiver unless entry || Refinements.reflective?(receiver, site._refined_name)

      stand_in = Risc.instantiate(RefinedReceiver)
      stand_in._true_receiver = receiver
      stand_in._refined_entry = entry
      stand_in._refining_scope = scope
      stand_in
    end

    # `&:name`
    def self.refined_sender(scope, name)
      site = refined_site(name)
      lambda do |receiver, *arguments, **keywords, &block|
        Sends.by_name(Runtime.refined(scope, receiver, site), name, :public, arguments, keywords, block)
      end
    end
  end
end

# The methods that one module adds to one class.
class Refinement < Module
  slots :refiner

  undef append_features, prepend_features, extend_object

  def target = @refined_module
  def include(*) = raise(TypeError, "Refinement#include has been removed")
  def prepend(*) = raise(TypeError, "Refinement#prepend has been removed")

  private

  def import_methods(*modules)
    modules.map { |mod| Definitions.demand_module(mod) }.each do |mod|
      core = Methods.own_entries(mod).find { |entry| entry._definition&._in_library }
      raise ArgumentError, "Can't import method which is not defined with Ruby code: #{mod}##{core._entry_name}" if core

      Copies.copy_methods(mod, self)
    end
    self
  end
end

# Making and using refinements.
class Module
  def self.used_modules = Refinements.used(Runtime.take_scope)
  def self.used_refinements = Refinements.used(Runtime.take_scope).flat_map { |mod| mod._own_refinements }

  def refinements = @own_refinements ? @own_refinements._copy : []

  def _refinement_of(target)
    found = (@own_refinements ||= []).find { |refinement| Risc.same?(refinement._refined_module, target) }
    return found if found

    refinement = Classes.make_module(Refinement)
    refinement._refined_module = target
    refinement._refiner = self
    @own_refinements._push(refinement)
    refinement
  end

  private

  def refine(target, &block)
    raise ArgumentError, "no block given" unless block

    unless Module === target
      raise TypeError, "wrong argument type #{Convert.describe(target)} (expected Class or Module)"
    end

    refinement = _refinement_of(target)
    scope = Scope.evaluating(block._scope, refinement, refinement)
    scope._used_modules = [self] + (scope._used_modules || [])
    Dispatch.call_spread(Procs.rescoped(block, scope), refinement, nil, [], nil)
    refinement
  end

  def using(mod)
    Refinements.use(Runtime.take_scope, mod)
    self
  end
end
