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
  def self.members = _members_for(:members)._copy

  # `initialize` is always given keywords.
  def self.new(*values, **keywords, &)
    members = _members_for(:new)
    Errors.arity(values._size + 1, 0, 0) unless values.empty? || keywords.empty?
    Errors.arity(values._size, 0, members._size) if values._size > members._size
    record = _allocate
    return record._fill(values) if values._size == members._size && keywords.empty? && Objects.stock?(record, :initialize)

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
    Arguments.wrong_keywords("missing", members - fields.keys) if fields._size < members._size
    unknown = []
    fields._each_pair do |key, value|
      index = members.index(Convert.to_name(key))
      index ? Records.put(self, index, value) : unknown._push(key)
    end
    Objects.freeze(self)
    Arguments.wrong_keywords("unknown", unknown) unless unknown.empty?
  end

  def initialize_copy(original) = Objects.freeze(Records.copy(self, original))
  private :initialize, :initialize_copy

  def with(*values, **changes)
    Errors.arity(values._size, 0, 0) unless values.empty?
    return self if changes.empty?

    record = Objects.class_of(self)._allocate
    record.initialize(**Records.as_hash(self)._update(changes))
    record
  end

  def members = Records.members(self)._copy
  def to_h(&) = Records.as_hash(self, &)
  def deconstruct = Records.values(self)
  def deconstruct_keys(keys) = Records.deconstruct_keys(self, keys) { |key| Convert.to_name(key) }
  def ==(other) = Records.equals?(self, other)
  def eql?(other) = Records.same_key?(self, other)
  def hash = Records.code(self)

  def inspect = Records.text(self, "data")
  alias to_s inspect
end
