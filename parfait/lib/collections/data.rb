# frozen_string_literal: true

# Classes of immutable records. See RecordShape for how they are laid out.
class Data
  def self.define(*names, &block)
    Records.undefined(self, :define) if RecordShape.of_class(self)
    members = names.map { |name| Convert.to_name(name) }
    members._each_own { |member| raise ArgumentError, "invalid data member: #{member}" if member.end_with?("=") }
    klass = RecordShape.define(self, members, nil)
    __send__(:inherited, klass)
    klass.module_eval(&block) if block
    klass
  end

  def self._members_for(name) = (RecordShape.of_class(self) || Records.undefined(self, name))._members
  def self._key(key) = Symbol === key ? key : Convert.try_str(key) || Convert.to_name(key)
  def self.members = _members_for(:members)._copy

  # `initialize` is always given keywords.
  def self.new(*values, **keywords, &)
    members = _members_for(:new)
    record = _allocate
    if Objects.stock?(record, :initialize)
      return record._fill(values) if keywords._empty? && Risc.same?(values._size, members._size)
      return Objects.freeze(record) if values._empty? && Records.fill_by_name(record, members, keywords)
    end
    Errors.arity(values._size + 1, 0, 0) unless values._empty? || keywords._empty?
    Errors.arity(values._size, 0, members._size) if values._size > members._size
    values._each_indexed { |value, index| keywords._store(members._at(index), value) }
    record.initialize(**keywords, &)
    record
  end

  def self.[](...) = _members_for(:[]) && new(...)

  def _fill(values)
    values._each_indexed { |value, index| Records.put(self, index, value) }
    Objects.freeze(self)
  end

  def initialize(fields = {})
    Errors.check_frozen(self)
    Errors.arity(1, 0, 0) unless Hash === fields
    members = Records.members(self)
    return Objects.freeze(self) if Records.fill_by_name(self, members, fields)

    missing = members._copy
    unknown = []
    fields._each_pair do |key, value|
      key = Data._key(key)
      index = Records.index(self, key)
      index ? missing.delete(members._at(index)) : unknown._push(key)
      Records.put(self, index, value) if index
    end
    Arguments.wrong_keywords("missing", missing) unless missing._empty?
    Objects.freeze(self)
    Arguments.wrong_keywords("unknown", unknown) unless unknown._empty?
  end

  def initialize_copy(original) = Objects.freeze(Records.copy(self, original))
  private :initialize, :initialize_copy

  def with(*values, **changes)
    Errors.arity(values._size, 0, 0) unless values._empty?
    return self if changes._empty?

    record = Objects.class_of(self)._allocate
    return record._fill_changed(self, changes) if Objects.stock?(record, :initialize) && _members?(changes)

    record.initialize(**Records.as_hash(self)._update(changes))
    record
  end

  def _members?(changes)
    members = Records.members(self)
    changes._each_entry_unguarded { |entry| return false unless Records.position(members, changes._key_at(entry)) }
    true
  end

  def _fill_changed(original, changes)
    Records.members(self)._each_indexed do |member, index|
      entry = changes._entry(member)
      Records.put(self, index, entry ? changes._value_at(entry) : Records.at(original, index))
    end
    Objects.freeze(self)
  end

  def members = Records.members(self)._copy
  def to_h(&) = Records.as_hash(self, &)
  def deconstruct = Records.values(self)
  def deconstruct_keys(keys) = Records.deconstruct_keys(self, keys) { |key| Data._key(key) }
  def ==(other) = Records.equals?(self, other)
  def eql?(other) = Records.same_key?(self, other)
  def hash = Records.code(self)

  def inspect = Records.text(self, "data")
  alias to_s inspect
end
