# frozen_string_literal: true

# The variables, `self` and modules of one place in a program.
class Binding
  # local_reader, local_writer   lambdas that take the index of a name in `local_names`, or -1 for `$~` and -2 for `$_`
  # binding_place                the file, the line, the implicit parameters, whose indices follow the names', and
  #                              the method's block
  # added_locals                 a Hash from the names of new variables to an Array of their one value
  # own_specials                 `$_` and `$~`, where there are no such lambdas
  slots :binding_self, :binding_scope, :local_names, :local_reader, :local_writer, :binding_place, :added_locals,
        :own_specials

  class << self
    undef new
    def _allocate = _refuse_allocation
  end

  def receiver = @binding_self
  def source_location = [Features.file_of(@binding_place._at(0)), @binding_place._at(1)]
  def local_variables = @added_locals.keys.reverse + @local_names
  def local_variable_defined?(name) = _local?(_local_name(name))
  def local_variable_set(name, value) = _set_local(_local_name(name), value)

  def local_variable_get(name)
    name = _local_name(name)
    return _local(name) if _local?(name)

    raise NameError.new("local variable '#{name}' is not defined for #{inspect}", name, receiver: self)
  end

  def implicit_parameters = @binding_place._at(2)._copy
  def implicit_parameter_defined?(name) = implicit_parameters.include?(_implicit_name(name))

  def implicit_parameter_get(name)
    name = _implicit_name(name)
    index = implicit_parameters.index(name)
    return @local_reader.call(@local_names._size + index) if index

    raise NameError.new("implicit parameter '#{name}' is not defined for #{inspect}", name, receiver: self)
  end

  def eval(source, file = nil, line = nil) = Evaluator.run(source, self, nil, file, line)
  def initialize_copy(original) = _bind_like(original)

  def _bind(object, scope, names, reader, writer, place)
    @binding_self = object
    @binding_scope = scope
    @local_names = names
    @local_reader = reader
    @local_writer = writer
    @binding_place = place
    @added_locals = {}
    self
  end

  def _bind_like(other)
    _bind(other._binding_self, other._binding_scope, other._local_names, other._local_reader, other._local_writer,
          other._binding_place)
    @added_locals = other._added_locals.dup
    self
  end

  def _local?(name) = @local_names.include?(name) || @added_locals.key?(name)

  def _local(name)
    index = @local_names.index(name)
    index ? @local_reader.call(index) : @added_locals[name]._at(0)
  end

  def _set_local(name, value)
    index = @local_names.index(name)
    index ? @local_writer.call(index, value) : (@added_locals[name] ||= [nil])._put(0, value)
  end

  def _special(index) = @local_reader ? @local_reader.call(index) : @own_specials&.at(index)

  def _set_special(index, value)
    @local_writer ? @local_writer.call(index, value) : (@own_specials ||= [nil, nil])[index] = value
  end

  def _numbered?(name)
    text = name._string
    text._bytesize == 2 && text._byte(0) == 95 && text._byte(1).between?(49, 57)
  end

  def _implicit_name(given)
    name = Convert.to_name(given)
    return name if name == :it || _numbered?(name)

    raise NameError.new("'#{name}' is not an implicit parameter", name, receiver: self)
  end

  def _local_name(given)
    name = Convert.to_name(given)
    if _numbered?(name)
      raise NameError.new("numbered parameter '#{name}' is not a local variable", name, receiver: self)
    end
    return name if Spelling.identifier?(name._string, 0) && !Spelling.constant?(name._string)

    raise NameError.new("wrong local variable name '#{name}' for #{inspect}", name, receiver: self)
  end
end

TOPLEVEL_BINDING = Evaluator.bare_binding(Objects.main, "=main", 0)
