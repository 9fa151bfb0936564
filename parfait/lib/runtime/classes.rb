# frozen_string_literal: true

class Module
  # module_name       a frozen String, or nil while it is anonymous
  # provisional_name  whether that name gives way to the first one that leads here from Object
  # singleton         whether it is a singleton class, of `attached_object`
  # stock_methods     the library's own entries: the tail of `first_method`
  # instance_type     the Type that new instances get
  # child_classes     an Array of a Weak for each direct subclass made since the boot, or nil
  # mixed_in          whether any other module has it in its segment
  # extends_objects   whether it can be an ancestor of the singleton class of an object that is no module
  # record_shape      the members, if `Struct.new` or `Data.define` made it
  slots :module_name, :parent_class, :segment, :segment_version, :first_method, :stock_methods, :first_constant,
        :singleton, :attached_object, :instance_type, :child_classes, :mixed_in, :extends_objects,
        :first_class_variable, :own_refinements, :refined_module, :record_shape, :provisional_name
end

class Class
  def new(...)
    object = _allocate
    object.initialize(...)
    object
  end

  def _allocate = Risc.instantiate(self)
end

module Parfait
  # Makes classes and modules.
  #
  # The compiler builds a program's classes and their Types ahead of time where it can foresee them,
  # without methods, constants or mixins. A class statement then takes the *planned* class into use.
  module Classes
    # How many variables an instance of an unforeseen class can hold without an extension.
    SPARE_SLOTS = 4

    # What a class statement does before its body. `owner` is nil unless the name has a scope.
    def self.open_class(scope, owner, name, superclass, planned)
      if !Risc.unset?(superclass) && !(Class === superclass)
        raise TypeError, "superclass must be an instance of Class (given #{describe_instance(superclass)})"
      end

      klass = existing(scope, owner, name)
      if Risc.unset?(klass)
        superclass = Object if Risc.unset?(superclass)
        usable = planned && planned._module_name.nil? && Risc.same?(planned._parent_class, superclass)
        klass = usable ? register(planned) : make_class(superclass)
        Constants.set(container(scope, owner), name, klass)
        superclass.__send__(:inherited, klass)
      elsif !(Class === klass)
        refuse_reopening(container(scope, owner), name, "class")
      elsif !Risc.unset?(superclass) && !Risc.same?(klass._parent_class, superclass)
        raise TypeError, "superclass mismatch for class #{name}"
      end
      klass
    end

    def self.open_module(scope, owner, name, planned)
      mod = existing(scope, owner, name)
      if Risc.unset?(mod)
        mod = planned && planned._module_name.nil? ? register_module(planned) : make_module(Module)
        Constants.set(container(scope, owner), name, mod)
      elsif !(Module === mod) || Class === mod
        refuse_reopening(container(scope, owner), name, "module")
      end
      mod
    end

    def self.refuse_reopening(mod, name, kind)
      place = Constants.inherited_entry(mod, name)._constant_place
      raise TypeError, "#{name} is not a #{kind}#{"\n#{place._text}: previous definition of #{name} was here" if place}"
    end

    def self.describe_instance(value)
      named = value.nil? || Risc.same?(value, true) || Risc.same?(value, false)
      named ? value.inspect : "an instance of #{Objects.class_of(value)}"
    end

    def self.container(scope, owner) = Risc.unset?(owner) ? Constants.innermost(scope) : Constants.check_owner(owner)

    def self.existing(scope, owner, name)
      mod = container(scope, owner)
      entry = Constants.own(mod, name)
      return Risc.unset unless entry

      Constants.refuse_private(mod, name) if entry._private_constant && !Risc.unset?(owner)
      Constants.value_of(entry)
    end

    # The Scope of a class body that is about to run.
    def self.enter(mod, scope, definition)
      inner = Scope.make(mod, scope, true)
      definition._latest_scope = inner
    end

    # A reopened class whose methods use new variables gives its new instances a Type with slots
    # for them. Its old instances keep their Type, and put those variables in their extension.
    def self.adopt_type(type)
      type._lookup_class._instance_type = type
    end

    def self.make_class(superclass, extra_words = 0)
      raise TypeError, "can't make subclass of singleton class" if superclass._singleton
      raise TypeError, "can't make subclass of Class" if Risc.same?(superclass, Class)

      klass = blank(Class._instance_type, superclass)
      klass._instance_type = instance_type(klass, superclass._instance_type, extra_words)
      attach_singleton(klass, singleton_of(superclass))
      register(klass)
    end

    # The compiler calls this just before a `Struct.new` or `Data.define` whose class it has planned.
    def self.expect_record(planned) = @expected_record = planned

    def self.make_record(superclass, member_count)
      planned = @expected_record
      @expected_record = nil
      fits = planned && planned._module_name.nil? && Risc.same?(planned._parent_class, superclass) &&
             planned._instance_type._first_variable == Risc::FIRST_SLOT + member_count
      fits ? register(planned) : make_class(superclass, member_count)
    end

    # An instance of Module, or of a subclass of it.
    def self.make_module(klass) = register_module(blank(klass._instance_type, nil))

    # An Array of a Weak for each module made since the boot.
    def self.made_modules = @made_modules || []

    def self.register_module(mod)
      @made_modules = with_weak(made_modules, mod)
      mod
    end

    def self.register(klass)
      klass._parent_class._child_classes = with_weak(klass._parent_class._child_classes || [], klass)
      klass
    end

    def self.with_weak(list, mod)
      Risc.counting
      list = living(list) if list._size >= 64 && list._size & (list._size - 1) == 0
      list._push(Weak.to(mod))
    end

    # Those that are left, unless that would save little and so have to be done again soon.
    def self.living(children)
      Risc.counting
      left = []
      children._each_indexed { |child, _| left._push(child) unless child._gone? }
      left._size * 4 < children._size * 3 ? left : children
    end

    def self.blank(type, superclass)
      mod = Objects.allocate(type)
      mod._parent_class = superclass
      mod._segment = Storage.make(1)
      mod._segment._set_item(0, mod)
      mod
    end

    def self.instance_type(klass, inherited, extra_words)
      Risc.counting
      type = inherited._rebased(klass)
      return type if type._words <= 0 || Ancestry.includes?(klass, Proc)

      type._first_variable += extra_words
      type._inline_count = type._layout._item_count + SPARE_SLOTS
      type._words = type._first_variable + type._inline_count
      type
    end

    def self.singleton_of(object)
      current = Objects.lookup_class(object)
      return current if current._singleton && Risc.same?(current._attached_object, object)
      return current if object.nil? || Risc.same?(object, true) || Risc.same?(object, false)
      raise TypeError, "can't define singleton" if Integer === object || Float === object || Symbol === object

      attach_singleton(object, Class === object && object._parent_class ? singleton_of(object._parent_class) : current)
    end

    # A singleton class that a program holds is an object like any class, so it needs one of its own.
    def self.shown_singleton(object)
      singleton = singleton_of(object)
      return singleton if !singleton._singleton || Objects.lookup_class(singleton)._singleton

      parent = singleton._parent_class
      shown_singleton(parent._attached_object) if parent._singleton
      lend_allocator(SingletonClass, singleton_of(singleton))
      !(Module === object) && Risc.frozen?(object) ? Objects.freeze(singleton) : singleton
    end

    # For a metaclass that no send has met yet.
    def self.lend_allocator(lender, metaclass)
      entry = Methods.duplicate(Methods.own(lender, :_allocate), metaclass, :_allocate, :public)
      entry._next_entry = metaclass._first_method
      metaclass._first_method = entry
    end

    def self.attach_singleton(object, superclass)
      singleton = blank(Class._instance_type, superclass)
      singleton._singleton = true
      singleton._instance_type = superclass._instance_type
      singleton._attached_object = object
      singleton._extends_objects = !(Module === object)
      Risc.store_slot(object, 0, Risc.type_of(object)._rebased(singleton))
      singleton
    end

    def self.check_modifiable(mod)
      subject = mod._singleton ? mod._attached_object : mod
      return unless Risc.frozen?(subject) || Risc.frozen?(mod)

      raise Errors.frozen_error(subject, subject)
    end
  end

  # Lends its one method to the singleton classes of singleton classes.
  class SingletonClass
    def _allocate = raise(TypeError, "can't create instance of singleton class")
  end
end
