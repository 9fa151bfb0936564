# frozen_string_literal: true

class Enumerator
  # What the block of `Enumerator.new` gives its values to.
  class Yielder
    slots :consumer

    def initialize(&block)
      raise LocalJumpError, "no block given" unless block

      @consumer = block
      self
    end

    def yield(...) = Risc.call_block(_block, ...)

    def <<(value)
      Risc.call_block(_block, value)
      self
    end

    def to_proc = ->(*values) { _block.call(*values) }
    def _block = @consumer || _uninitialized

    def _uninitialized
      Risc.cold
      raise ArgumentError, "uninitialized yielder"
    end
  end

  # The receiver of an Enumerator that was made from a block.
  class Generator
    include Enumerable

    slots :body

    def initialize(body = nil, &block)
      raise LocalJumpError, "no block given" unless body || block
      raise TypeError, "wrong argument type #{Objects.class_of(body)} (expected Proc)" unless body.nil? || Proc === body

      Errors.check_frozen(self)
      @body = body || block
      self
    end

    def each(*arguments, &)
      raise ArgumentError, "uninitialized generator" unless @body

      arguments._empty? ? @body.call(Yielder.new(&)) : @body.call(Yielder.new(&), *arguments)
    end
  end

  # The receiver of `Enumerator.produce`.
  class Producer
    slots :seeded, :seed, :successor

    def each
      value = @seeded ? @seed : Risc.call_block(@successor, nil)
      begin
        while true
          yield value
          value = Risc.call_block(@successor, value)
        end
      rescue StopIteration
        value
      end
    end
  end

  def self.produce(initial = Risc.unset, size: Float::INFINITY, &block)
    raise ArgumentError, "no block given" unless block

    producer = Risc.instantiate(Producer)
    producer._seeded = !Risc.unset?(initial)
    producer._seed = initial unless Risc.unset?(initial)
    producer._successor = block
    Risc.instantiate(Enumerator)._describe(producer, :each, [], _checked_sizer(size))
  end
end
