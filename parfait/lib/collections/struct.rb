# frozen_string_literal: true

# Classes of mutable records. See RecordShape for how they are laid out.
class Struct
  include Enumerable

  # Makes a record if this class has members, and otherwise a class.
  def self.new(...)
    return _define(...) unless RecordShape.of_class(self)

    record = _allocate
    record.initialize(...)
    record
  end

  def self._define(*names, keyword_init: nil, &block)
    name = Symbol === names.first ? nil : names.shift
    name = Convert.to_str(name) unless name.nil?
    members = names.map { |member| Convert.to_name(member) }
    klass = RecordShape.define(self, members, keyword_init && true)
    members._each_indexed { |member, index| Methods.define_slot_writer(klass, :"#{member}=", Risc::FIRST_SLOT + index) }
    _name_class(klass, name) if name
    __send__(:inherited, klass)
    klass.module_eval(&block) if block
    klass
  end

  def self._name_class(klass, name)
    raise NameError.new("identifier #{name} needs to be constant", name, receiver: self) if name[0] == name[0]&.downcase

    if const_defined?(name, false)
      Errors.warning("redefining constant #{self}::#{name}")
      __send__(:remove_const, name)
    end
    const_set(name, klass)
  end

  def self._shape_for(name) = RecordShape.of_class(self) || Records.undefined(self, name)
  def self.[](...) = _shape_for(:[]) && new(...)
  def self.members = _shape_for(:members)._members._copy
  def self.keyword_init? = _shape_for(:keyword_init?)._keyword_init
  def self.inspect = RecordShape.of_class(self)&._keyword_init ? "#{self}(keyword_init: true)" : super

  def initialize(*values, **keywords)
    Errors.check_frozen(self)
    shape = RecordShape.of(self)
    by_name = shape._keyword_init.nil? ? values._empty? && !keywords._empty? : shape._keyword_init
    return nil if by_name && values._empty? && Records.fill_by_name(self, shape._members, keywords)

    values._push(keywords) unless keywords._empty?
    return _initialize_by_name(values) if by_name && !values._empty?
    raise ArgumentError, "struct size differs" if values._size > shape._members._size

    shape._members._each_indexed { |_, index| Records.put(self, index, values._element(index)) }
    nil
  end

  def _initialize_by_name(values)
    Errors.arity(values._size, 0, 0) unless values._size == 1 && Hash === values._at(0)
    Records.each_index(self) { |index| Records.put(self, index, nil) }
    unknown = []
    values._at(0)._each_pair do |key, value|
      index = Records.index(self, key)
      index ? Records.put(self, index, value) : unknown._push(key)
    end
    raise ArgumentError, "unknown keywords: #{unknown.join(", ")}" unless unknown._empty?
  end

  def initialize_copy(original) = Records.copy(self, original)
  private :initialize, :initialize_copy

  def members = Records.members(self)._copy

  def size = Records.members(self)._size
  alias length size

  def to_a = Records.values(self)
  alias values to_a
  alias deconstruct to_a

  def to_h(&) = Records.as_hash(self, &)
  def deconstruct_keys(keys) = Records.deconstruct_keys(self, keys) { |key| key }
  def [](key) = Records.at(self, _position(key))

  def []=(key, value)
    index = _position(key)
    Errors.check_frozen(self)
    Records.put(self, index, value)
  end

  def _position(key)
    named = Symbol === key || String === key
    key = Convert.to_long(key) unless named
    index = Records.index(self, key)
    return index if index
    raise NameError.new("no member '#{key}' in struct", key, receiver: self) if named

    raise IndexError, "offset #{Convert.to_int32(key)} too #{key < 0 ? "small" : "large"} for struct(size:#{size})"
  end

  def dig(key, *rest)
    index = Records.index(self, key)
    Digging.continue(index && Records.at(self, index), rest)
  end

  def values_at(*selectors)
    selectors.flat_map { |selector| Range === selector ? to_a.values_at(selector) : [self[Convert.to_long(selector)]] }
  end

  def each
    return _sized(:each) unless block_given?

    Records.each_pair(self) { |_member, value| yield value }
    self
  end

  def each_pair
    return _sized(:each_pair) unless block_given?

    Records.each_pair(self) { |member, value| yield [member, value] }
    self
  end

  def select
    return _sized(:select) unless block_given?

    chosen = []
    size.times { |index| chosen._push(Records.at(self, index)) if yield Records.at(self, index) }
    chosen
  end
  alias filter select

  def _enumerator_size = size
  def ==(other) = Records.equals?(self, other)
  def eql?(other) = Records.same_key?(self, other)
  def hash = Records.code(self)

  def inspect = Records.text(self, "struct")
  alias to_s inspect
end
