# frozen_string_literal: true

# Walking, filtering and dividing a Set.
class Set
  def each
    return _sized(:each) unless block_given?

    _each_member { |member| yield member }
    self
  end

  def _each_value(&) = Objects.stock?(self, :each) ? _each_member { |member| yield member, nil } : _send_each(&)
  def _enumerator_size = size
  def _presized = Array._with_capacity(size)

  def select! = block_given? ? _keep { |member| yield member } : _sized(:select!)
  alias filter! select!

  def reject! = block_given? ? _keep { |member| !yield(member) } : _sized(:reject!)
  def keep_if = block_given? ? _keep { |member| yield member } || self : _sized(:keep_if)
  def delete_if = block_given? ? _keep { |member| !yield(member) } || self : _sized(:delete_if)

  def _keep
    Errors.check_frozen(self)
    @table._keep { |member| yield member } && self
  end

  def map!
    return _sized(:map!) unless block_given?

    Errors.check_frozen(self)
    table = {}
    _each_member { |member| table._add(yield(member), true, true) }
    _refuse_replacement if _iterating?
    _use(table)
  end
  alias collect! map!

  def classify
    return _sized(:classify) unless block_given?

    groups = {}
    _each_member { |member| (groups[yield(member)] ||= _sibling({}))._add?(member) }
    groups
  end

  def divide(&block)
    return _sized(:divide) unless block

    Set.new(block.arity == 2 ? _components(&block) : classify(&block).values)
  end

  # Two members belong together if the block accepts them in both orders.
  def _components
    members = to_a
    leaders = Array.new(members._size) { |index| index }
    members._each_indexed do |left, index|
      (index + 1...members._size).each do |other|
        right = members._at(other)
        next unless yield(left, right) && yield(right, left)

        leaders._put(Set._leader(leaders, other), Set._leader(leaders, index))
      end
    end
    index = -1
    classify { Set._leader(leaders, index += 1) }.values
  end

  def self._leader(leaders, index)
    index = leaders._put(index, leaders._at(leaders._at(index))) until leaders._at(index) == index
    index
  end

  def flatten = _flatten_to(_sibling({}))
  def flatten! = to_a.any?(Set) ? replace(flatten) : nil

  def _flatten_to(result)
    Recursion.guard(:flatten, self) do |recursive|
      raise ArgumentError, "tried to flatten recursive Set" if recursive

      _each_member { |member| Set === member ? member._flatten_to(result) : result._add?(member) }
    end
    result
  end
end
