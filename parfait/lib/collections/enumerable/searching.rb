# frozen_string_literal: true

# Questions about the elements. A `pattern` or `wanted` is unset when the caller gave none.
module Enumerable
  def include?(wanted) = _include?(wanted)
  alias member? include?

  def find(if_none = nil, &) = block_given? ? _find(if_none, &) : _enumerate_with(:find, if_none)
  alias detect find

  def find_index(wanted = Risc.unset, &)
    Risc.unset?(wanted) && !block_given? ? _enumerate(:find_index) : _find_index(wanted, &)
  end

  def count(wanted = Risc.unset, &) = _count(wanted, &)
  def any?(pattern = Risc.unset, &) = _any?(pattern, &)
  def all?(pattern = Risc.unset, &) = _all?(pattern, &)
  def none?(pattern = Risc.unset, &) = !_any?(pattern, &)
  def one?(pattern = Risc.unset, &) = _one?(pattern, &)

  def _include?(wanted)
    _each_own { |value| return true if Comparison.equals?(value, wanted) }
    false
  end

  def _find(if_none, &)
    _each_own { |value, values| return value if values ? _hand_on_packed(values, &) : _hand_to_find(value, &) }
    if_none&.call
  end

  # A lambda takes the pairs of a Hash apart.
  def _hand_to_find(value, &block)
    Hash === self && block._strict && Objects.stock?(self, :each) ? _hand_on_packed(value, &block) : yield(value)
  end

  def _find_index(wanted, &)
    Errors.warning("given block not used") if block_given? && !Risc.unset?(wanted)
    index = 0
    _each_own do |value, values|
      return index if Risc.unset?(wanted) ? _judged(value, values, &) : Comparison.equals?(value, wanted)

      index += 1
    end
    nil
  end

  def _count(wanted, &)
    Errors.warning("given block not used") if block_given? && !Risc.unset?(wanted)
    count = 0
    if Risc.unset?(wanted)
      _each_own { |value, values| count += 1 if !block_given? || _judged(value, values, &) }
    else
      _each_own { |value| count += 1 if Comparison.equals?(value, wanted) }
    end
    count
  end

  def _any?(pattern, &)
    Errors.warning("given block not used") if block_given? && !Risc.unset?(pattern)
    _each_own { |value, values| return true if Risc.unset?(pattern) ? _judged(value, values, &) : pattern === value }
    false
  end

  def _all?(pattern, &)
    Errors.warning("given block not used") if block_given? && !Risc.unset?(pattern)
    _each_own do |value, values|
      return false unless Risc.unset?(pattern) ? _judged(value, values, &) : pattern === value
    end
    true
  end

  def _one?(pattern, &)
    Errors.warning("given block not used") if block_given? && !Risc.unset?(pattern)
    found = false
    _each_own do |value, values|
      next unless Risc.unset?(pattern) ? _judged(value, values, &) : pattern === value
      return false if found

      found = true
    end
    found
  end

  # What the block says of an element, or without a block the element itself.
  def _judged(value, values)
    return value unless block_given?

    values ? yield(*values) : yield(value)
  end
end
