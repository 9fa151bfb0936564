# frozen_string_literal: true

# Making classes, and the tree that they form. `new` belongs to the runtime.
class Class
  undef append_features, prepend_features, extend_object, module_function, refine

  def self.new(superclass = Object, &block)
    raise TypeError, "can't create instance of singleton class" if _singleton
    unless Class === superclass
      raise TypeError, "superclass must be an instance of Class (given #{Classes.describe_instance(superclass)})"
    end

    klass = Classes.make_class(superclass)
    superclass.__send__(:inherited, klass)
    Sends.evaluate(block, klass, klass, [klass], nil) if block
    klass
  end

  def self._allocate = raise(NotImplementedError, "a class cannot be made without its superclass")

  def initialize(_superclass = Object) = raise(TypeError, "already initialized class")
  def allocate = _allocate
  def superclass = @parent_class
  def attached_object = @singleton ? @attached_object : raise(TypeError, "'#{self}' is not a singleton class")
  def _refuse_allocation = raise(TypeError, "allocator undefined for #{self}")

  # The library's classes are on no list, but all have names.
  def subclasses
    made = @child_classes ? @child_classes.filter_map { |child| child._target }.reverse! : []
    (made + Listings.core_modules(Object).select { |mod| Risc.same?(mod._parent_class, self) }).uniq(&:__id__)
  end

  private

  def inherited(_subclass) = nil
end
