# frozen_string_literal: true

# Variables of a thread, and of the fiber that it is running.
class Thread
  def [](key) = _locals_of_fiber[Convert.to_name(key)]
  def key?(key) = _locals_of_fiber.key?(Convert.to_name(key))
  def keys = _locals_of_fiber.keys

  def []=(key, value)
    key = Convert.to_name(key)
    Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if Risc.frozen?(self)

    value.nil? ? _locals_of_fiber.delete(key) : _locals_of_fiber[key] = value
  end

  def fetch(key, default = Risc.unset)
    Errors.warning("block supersedes default value argument") if block_given? && !Risc.unset?(default)
    value = self[key]
    return value unless value.nil?
    return yield key if block_given?
    return default unless Risc.unset?(default)

    Kernel.raise KeyError.new("key not found: #{Inspection.of(key)}", receiver: self, key: key)
  end

  def thread_variable_get(key) = _variables_of_thread[Convert.to_name(key)]
  def thread_variable?(key) = _variables_of_thread.key?(Convert.to_name(key))
  def thread_variables = _variables_of_thread.keys

  def thread_variable_set(key, value)
    Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if Risc.frozen?(self)

    key = Convert.to_name(key)
    value.nil? ? _variables_of_thread.delete(key) : _variables_of_thread[key] = value
    value
  end

  def _locals_of_fiber = Threads.fiber_of(self)._fiber_locals ||= {}
  def _variables_of_thread = @thread_values ||= {}
end
