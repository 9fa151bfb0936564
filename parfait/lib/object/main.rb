# frozen_string_literal: true

# The singleton class of the object that a file starts with as `self`. Declaring it lets the compiler know its Type.
class Main
  def to_s = +"main"
  alias inspect to_s

  private

  # In a file that `load` wraps, `self` is a copy that the wrapping module extends.
  def include(*modules)
    target = Risc.same?(self, Objects.main) ? Object : Ancestry.segment(Objects.lookup_class(self))._item(1)
    target.include(*modules)
  end

  def ruby2_keywords(*names) = Definitions.mark_keywords(Object, names)
  def public(*names) = Definitions.restrict(Object, names, :public)
  def private(*names) = Definitions.restrict(Object, names, :private)

  def define_method(name, body = Risc.unset, &block)
    Definitions.define(Object, Convert.to_name(name), body, block, :public)
  end

  def using(mod)
    Refinements.use(Runtime.take_scope, mod)
    self
  end
end

class Object
  private_constant :Main
end

Main._module_name = nil
Main._singleton = true
Main._attached_object = Objects.main
