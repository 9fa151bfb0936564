# frozen_string_literal: true

# A block as an object. A Proc that was made from a Symbol or a Method has that in place of its `self`.
class Proc
  def self._allocate = _refuse_allocation

  def self.new(*arguments, **keywords, &block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    unless Risc.same?(Objects.class_of(block), self)
      block = Objects.copy_cell(block)
      Risc.store_slot(block, 0, Risc.type_of(block)._rebased(self))
    end
    block.initialize(*arguments, **keywords, &block)
    block
  end

  def call(...) = Risc.call_block(self, ...)
  alias [] call
  alias === call
  alias yield call

  def to_proc = self
  def lambda? = @strict ? true : false
  def hash = Hashing.mix(Hashing.identity(@definition._generic), Hashing.identity(@block_self))
  def arity = _method ? _method.arity : Signatures.arity(@definition, @strict, false)

  def source_location
    return Signatures.place(@definition) unless _method

    _method.source_location unless _method._method_entry._site_cache
  end

  def parameters(lambda: nil)
    return _method.parameters if _method
    return [[:req], [:rest]] if Selector === @block_self

    Signatures.parameters(@definition, lambda.nil? ? @strict : lambda)
  end

  # A block that is met twice gives two Procs that differ, whatever they capture. Only copies are equal.
  def ==(other)
    return false unless Proc === other && Risc.same?(Objects.class_of(self), Objects.class_of(other))
    return false unless Risc.same?(@definition._generic, other._definition._generic)
    return false unless @definition._in_library || Risc.same?(Proc._original_of(self), Proc._original_of(other))

    index = Risc::FIRST_SLOT + 1
    words = Risc.type_of(self)._words
    index += 1 while index < words && Risc.same?(Risc.load_slot(self, index), Risc.load_slot(other, index))
    index == words
  end
  alias eql? ==

  def self._original_of(block) = @originals&._lookup(block) || block
  def self._note_copy(copy, block) = (@originals ||= WeakTable.make)._assign(copy, _original_of(block))

  def initialize_copy(original)
    Proc._note_copy(self, original) unless Risc.same?(self, original)
    super
  end

  def to_s
    text = Descriptions.opening(self)
    text << "(&#{@block_self._selector_name.inspect})" if Selector === @block_self
    text << " #{source_location.join(":")}" if !_method && source_location
    text << " (lambda)" if @strict
    (text << ">").force_encoding("BINARY")
  end
  alias inspect to_s

  def ruby2_keywords
    Errors.check_frozen(self)
    if @definition._in_library
      Errors.warning("Skipping set of ruby2_keywords flag for proc (proc not defined in Ruby)")
    else
      Arguments.mark_keywords(@definition, "proc", "proc")
    end
    self
  end

  def binding = Evaluator.binding_of(self)
  def curry(count = nil) = Compositions.curry(self, count)
  def >>(other) = Compositions.chain(self, Compositions.callable(other), @strict)
  def <<(other) = Compositions.chain(Compositions.callable(other), self, !(Proc === other) || other._strict)

  def _method = Risc.same?(@definition, MethodObjects.proc_definition) ? @block_self : nil
end

# `&:name`
class Symbol
  def to_proc = Compositions.sender_of(self)
end

# Making Procs from blocks.
module Kernel
  module_function

  def proc(&block) = block || raise(ArgumentError, "tried to create Proc object without a block")

  # The compiler makes the lambda when the block is written on the call.
  def lambda(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    raise ArgumentError, "the lambda method requires a literal block" unless block._strict

    block
  end
end

module Parfait
  # Procs that call other things. They use no `self`, since `instance_exec` may change it.
  module Compositions
    def self.sender_of(name) = (@senders ||= {})[name] ||= Procs.from_symbol(name)

    def self.callable(object)
      return object if Proc === object || Method === object || Convert.responds?(object, :call)

      raise TypeError, "callable object is expected"
    end

    def self.chain(first, second, strict)
      chained = ->(*arguments, **keywords, &block) { second.call(first.call(*arguments, **keywords, &block)) }
      chained._strict = strict
      chained
    end

    def self.curry(block, count)
      arity = block.arity
      least = arity < 0 ? -arity - 1 : arity
      return curried(block, least, []) if count.nil?

      count = Convert.to_int32(count)
      if block._strict
        kinds = block.parameters.map { |kind, _| kind }
        most = kinds.include?(:rest) ? nil : least + kinds.count(:opt)
        Errors.arity(count, least, most) if count < least || (most && count > most)
      end
      curried(block, count, [])
    end

    def self.gather(block, count, held, &) = held._size >= count ? block.call(*held, &) : curried(block, count, held)

    def self.curried(block, count, held)
      waiting = ->(*more, &given) { Compositions.gather(block, count, held + more, &given) }
      waiting._strict = block._strict
      waiting
    end
  end
end
