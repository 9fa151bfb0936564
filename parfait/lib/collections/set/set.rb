# frozen_string_literal: true

# The members are the keys of @table, a Hash that nothing else holds.
class Set
  include Enumerable

  slots :table

  def self._allocate = Risc.instantiate(self)._use({})

  def self.[](*members)
    set = _allocate
    members._each_own { |member| set._table._add(member, true, true) }
    set
  end

  def _forget_contents = _use({})
  def _duplicate = Risc.instantiate(Set)._use(@table._copy)

  def _use(table)
    @table = table
    self
  end

  # A Set of this one's class.
  def _sibling(table) = Objects.class_of(self)._allocate._use(table)

  def initialize(source = nil)
    Errors.check_frozen(self)
    return if source.nil?
    return _include_all(source) unless block_given?

    Set._walk(source) { |member| _include(yield(member)) }
  end

  def initialize_copy(other)
    Errors.check_frozen(self)
    _refuse_replacement if _iterating?
    raise TypeError, "wrong argument type #{Objects.class_of(other)} (expected set)" unless Set === other

    _use(other._table._copy)
  end
  private :initialize, :initialize_copy

  # For a block that does not change `source`.
  def self._each_member(source)
    members = _listed(source)
    members ? members._each_own { |member| yield member } : _walk(source) { |member| yield member }
  end

  def self._listed(source)
    return source if Array === source

    source._table.keys if Set === source && Objects.stock?(source, :each)
  end

  def self._walk(source)
    Risc.cold
    if Array === source
      source._each_own { |member| yield member }
    elsif Set === source && Objects.stock?(source, :each)
      source._each_member { |member| yield member }
    elsif Range === source && Objects.stock?(source, :each_entry)
      source._each_value { |member| yield member }
    elsif Convert.responds?(source, :each_entry)
      source.each_entry { |member| yield member }
    elsif Convert.responds?(source, :each)
      source.each { |member| yield member }
    else
      raise ArgumentError, "value must be enumerable"
    end
  end

  def _iterating? = @table._depth > 0
  def _refuse_replacement = raise("cannot replace set during iteration")
  # These two hold on to the table, since the program's `hash`, `eql?` or block may give the Set another.
  def _each_member = (table = @table)._each_entry { |entry| yield table._key_at(entry) }
  def _delete?(member) = (entry = (table = @table)._entry(member)) && table._remove(entry)

  def _add?(member) = _iterating? ? _refuse_new(member) : !@table._add(member, true, true)

  def _refuse_new(member)
    Risc.cold
    raise "can't add a new item into set during iteration" unless @table.key?(member)

    false
  end

  # A subclass sees every new member pass through its `add`.
  def _include(member) = Objects.stock?(self, :add) ? _add?(member) : __send__(:add, member)

  def _include_all(source)
    return Set._walk(source) { |member| __send__(:add, member) } unless Objects.stock?(self, :add)
    return Set._walk(source) { |member| _add?(member) } if _iterating?
    return Keys.store_all(@table, source._table) if Set === source && Objects.stock?(source, :each)

    @table._rebuild(Array._smaller(source._size, 1024)) if Array === source && empty?
    Set._each_member(source) { |member| @table._add(member, true, true) }
  end

  def size = @table._size
  alias length size

  def empty? = @table._empty?

  def include?(member) = @table._entry(member) ? true : false
  alias member? include?
  alias === include?

  def add(member)
    Errors.check_frozen(self)
    _add?(member)
    self
  end
  alias << add

  def add?(member)
    Errors.check_frozen(self)
    _add?(member) ? self : nil
  end

  def delete(member) = delete?(member) || self

  def delete?(member)
    Errors.check_frozen(self)
    _delete?(member) && self
  end

  def clear
    Errors.check_frozen(self)
    @table.clear
    self
  end

  def merge(*sources, **nil)
    Errors.check_frozen(self)
    raise "cannot add to set during iteration" if _iterating?

    sources._each_own { |source| _include_all(source) }
    self
  end

  def subtract(source)
    Errors.check_frozen(self)
    Set._each_member(source) { |member| _delete?(member) }
    self
  end

  def replace(source)
    return initialize_copy(source) if Set === source

    Errors.check_frozen(self)
    _refuse_replacement if _iterating?

    members = []
    Set._each_member(source) { |member| members._push(member) }
    clear.merge(members)
  end

  def compare_by_identity? = @table.compare_by_identity?

  def compare_by_identity
    Errors.check_frozen(self) unless compare_by_identity?
    @table.compare_by_identity
    self
  end

  def reset
    Errors.check_frozen(self)
    raise "reset during iteration" if _iterating?

    @table.rehash
    self
  end

  def to_a = @table.keys
  def join(separator = nil) = to_a.join(separator)

  def to_set(klass = Set, *arguments, &)
    plain = Risc.same?(klass, Set) && Risc.same?(Objects.class_of(self), Set) && arguments._empty? && !block_given?
    plain ? self : klass.new(self, *arguments, &)
  end

  def inspect
    Recursion.guard(:inspect, self) do |recursive|
      members = recursive ? "..." : to_a.map { |member| Inspection.of(member) }.join(", ")
      next "#<#{Objects.class_of(self)}: {#{members}}>" unless Risc.same?(Objects.class_of(self), Set)

      "Set[".b._append(members)._append("]")
    end
  end
  alias to_s inspect
end

# The way in to a Set.
module Enumerable
  def to_set(klass = Risc.unset, *arguments, &) = _to_set(klass, arguments, &)

  def _to_set(klass, arguments, &)
    return Set.new(self, &) if Risc.unset?(klass)

    Warnings.deprecated("passing arguments to Enumerable#to_set is deprecated")
    klass.new(self, *arguments, &)
  end
end

# A Range without an end would fill all memory.
class Range
  def to_set(klass = Risc.unset, *arguments, &)
    raise RangeError, "cannot convert endless range to a set" if @end.nil?

    _to_set(klass, arguments, &)
  end
end
