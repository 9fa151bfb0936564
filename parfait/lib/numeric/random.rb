# frozen_string_literal: true

class Random
  # Numbers from any object that has `bytes`.
  module Formatter
    def random_number(limit = nil)
      source = Randomness.source(self)
      number = limit.nil? ? nil : Randomness.within(source, limit, true)
      number || Randomness.fraction(source)
    end

    def rand(limit = Risc.unset) = Randomness.draw(Randomness.source(self), limit)
  end

  include Formatter
  extend Formatter

  slots :first_seed, :generator

  # A child process must forget it, or it would repeat its parent's numbers.
  def self._default = @default ||= Random.new
  def self._forget_default = @default = nil

  def self.rand(limit = Risc.unset) = Randomness.draw(_default, limit)
  def self.bytes(count) = _default.bytes(count)
  def self.seed = _default.seed
  def self.new_seed = Randomness.from_bytes(urandom(16))

  def self.srand(seed = new_seed)
    previous = _default.seed
    @default = Random.new(seed)
    previous
  end

  def self.urandom(count)
    count = Randomness.byte_count(count)
    String._from_bytes(Randomness.from_kernel(count), count, Codec::BINARY)
  end

  def initialize(seed = Random.new_seed)
    Errors.check_frozen(self)
    @first_seed = Convert.to_int(seed)
    @generator = MersenneTwister.seeded(@first_seed)
  end

  def seed = @first_seed || 0
  def bytes(count) = MersenneTwister.bytes(_twister, Randomness.byte_count(count))

  def rand(limit = Risc.unset)
    return Risc.box(MersenneTwister.fraction(_twister)) if Risc.unset?(limit)
    return MersenneTwister.up_to(_twister, limit - 1) if Risc.small?(limit) && Risc.small_less?(0, limit)

    Randomness.draw(self, limit)
  end

  def ==(other)
    Risc.same?(Objects.class_of(self), Objects.class_of(other)) && seed == other.seed &&
      Bytes.compare(_twister, 0, other._twister, 0, MersenneTwister::STATE_BYTES) == 0
  end

  def _twister = @generator ||= MersenneTwister.seeded(seed)

  private

  def initialize_copy(original)
    raise TypeError, "initialize_copy should take same class object" unless Random === original

    copy = Bytes.make(MersenneTwister::STATE_BYTES)
    Bytes.copy(copy, 0, original._twister, 0, MersenneTwister::STATE_BYTES)
    @first_seed = original.seed
    @generator = copy
    self
  end

  def state = Randomness.from_bytes(String._from_bytes(_twister, 4 * MersenneTwister::LENGTH, Codec::BINARY))
  def left = MersenneTwister::LENGTH + 1 - Risc.tag(Risc.load_u32(_twister, MersenneTwister::LENGTH))
  def marshal_dump = [state, left, seed]

  def marshal_load(dump)
    Errors.check_frozen(self)
    dump = Convert.to_ary(dump)
    raise ArgumentError, "wrong dump data" unless dump.size.between?(1, 3)

    remaining = dump.size > 1 ? Convert.to_index(dump._at(1)) : 1
    raise ArgumentError, "wrong value" unless remaining.between?(1, MersenneTwister::LENGTH)

    numbers = Convert.to_int(dump._at(0)).abs
    @first_seed = dump.size > 2 ? Convert.to_int(dump._at(2)) : 0
    @generator = Bytes.make(MersenneTwister::STATE_BYTES)
    MersenneTwister::LENGTH.times do |index|
      Risc.store_u32(@generator, index, Integers.to_word(numbers >> (32 * index)))
    end
    Risc.store_u32(@generator, MersenneTwister::LENGTH, Risc.untag(MersenneTwister::LENGTH + 1 - remaining))
    self
  end
end

module Kernel
  module_function

  def rand(limit = nil)
    return Random._default.rand if limit.nil?
    return Random._default.rand(limit) if Risc.small?(limit) && Risc.small_less?(0, limit)
    return Randomness.within(Random._default, limit, false) if Range === limit

    limit = Convert.to_int(limit).abs
    limit.zero? ? Random._default.rand : Random._default.rand(limit)
  end

  def srand(seed = Random.new_seed) = Random.srand(seed)
end
