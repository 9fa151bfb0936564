# frozen_string_literal: true

# What has to do with all objects.
module ObjectSpace
  module_function

  def garbage_collect(**options) = GC.start(**options)

  def define_finalizer(object, callable = Risc.unset, &block)
    raise ArgumentError, "cannot define finalizer for #{Objects.class_of(object)}" if Weak.lasting?(object)

    Errors.check_frozen(object)
    callable = block || raise(ArgumentError, "tried to create Proc object without a block") if Risc.unset?(callable)
    unless Objects.responds?(callable, :call) || Convert.responds?(callable, :call)
      raise ArgumentError, "wrong type argument #{Objects.class_of(callable)} (should be callable)"
    end

    owner = Proc === callable ? callable._block_self : callable
    owner = callable.receiver if Method === callable
    Errors.warning("finalizer references object to be finalized") if Risc.same?(owner, object)
    [0, Finalizers.define(object, callable)]
  end

  # Other objects may have been optimised away, or belong to the library.
  def each_object(kind = BasicObject, &)
    raise TypeError, "class or module required" unless Module === kind
    return ObjectSpace.to_enum(:each_object, kind) unless block_given?
    unless Class === kind && kind <= Module
      raise NotImplementedError, "solder's ObjectSpace.each_object finds only classes and modules"
    end

    Listings.all_modules.select { |mod| Objects.kind?(mod, kind) }.each(&).size
  end

  def undefine_finalizer(object)
    Errors.check_frozen(object)
    Finalizers.undefine(object)
    object
  end
end
