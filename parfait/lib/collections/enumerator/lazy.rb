# frozen_string_literal: true

# The way in to a Lazy.
module Enumerable
  def lazy
    Enumerator::Lazy._stage(self, nil, [], -> { _enumerator_size }) { |output, extra| each(*extra, &output) }
  end
end

class Enumerator
  # A pipeline that takes from its source only as much as is asked of it.
  #
  # @stage runs one pass. It takes the Proc that wants the values, and any arguments for the source's `each`. Its
  # state is in its own locals, so passes are independent. The receiver, name and arguments are only for `inspect`.
  class Lazy < Enumerator
    # @author is the method that made it, whose `$~` its matches set.
    slots :stage, :packs, :author

    def self._stage(receiver, name, arguments, sizer, &stage)
      lazy = Risc.instantiate(Lazy)._describe(receiver, name, arguments, sizer)
      lazy._stage = stage
      lazy._author = Matches.innermost_method if Matches.tracing?
      lazy
    end

    def initialize(source, size = nil, &block)
      raise ArgumentError, "tried to call lazy new without a block" unless block

      Errors.check_frozen(self)
      @stage = proc do |output, extra|
        yielder = Yielder.new(&output)
        source.each(*extra) { |*values| block.call(yielder, *values) }
      end
      _describe(source, :each, [], size)
    end

    def _copy_state(other)
      other._check_initialized
      @stage = other._stage
      @packs = other._packs
      @author = other._author
      @cursor = nil
      _describe(other._receiver, other._name, other._arguments, other._sizer)
    end

    def _check_initialized
      raise ArgumentError, "uninitialized enumerator" unless @stage
    end

    def _run(&)
      return _run_stages(&) unless @author

      outer = Matches.divert(@author)
      begin
        _run_stages(&)
      ensure
        Matches.end_diversion(outer)
      end
    end

    # Values that were yielded together stay apart from stage to stage, but leave the last as one.
    def _run_stages(&output)
      _check_initialized
      return @stage.call(output, []) unless @packs

      @stage.call(proc { |*values| output.call(values._packed) }, [])
    end

    def _with_arguments(extra)
      Lazy._stage(@receiver, @name, @arguments + extra, nil) { |output, more| @stage.call(output, extra + more) }
    end

    # Yields as `_each_value` does.
    def _pull(extra)
      _check_initialized
      @stage.call(proc { |*values| values._lone? ? yield(values._at(0), nil) : yield(values._packed, values) }, extra)
    end

    def _pass_on(block, value, values) = values ? block.call(*values) : block.call(value)

    # A program's block gets nil for no values.
    def _ask_block(block, value, values) = values && !values._empty? ? block.call(*values) : block.call(value)

    # A stage that may pass on several values together.
    def _packing_stage(name, arguments = [], sizer = nil, &)
      lazy = _then(name, arguments, sizer, &)
      lazy._packs = true
      lazy
    end

    def _then(name, arguments = [], sizer = nil, &) = Lazy._stage(self, name, arguments, sizer, &)
    def _needs_block(name) = raise(ArgumentError, "tried to call lazy #{name} without a block")

    # Methods that would give an Enumerator give a Lazy.
    def _enumerate(name, *arguments, &size)
      _then(name, arguments, size) { |output, extra| Sends.spread(eager, name, [*arguments, *extra], &output) }
    end

    def to_enum(name = :each, *arguments, **keywords, &size)
      name = Convert.to_name(name)
      sizer = size && -> { instance_exec(*arguments, **keywords, &size) }
      _then(name, keywords.empty? ? arguments : [*arguments, keywords], sizer) do |output, extra|
        Sends.spread(Objects.stock?(self, name) ? eager : self, name, [*arguments, *extra], keywords._copy, &output)
      end
    end
    alias enum_for to_enum

    def lazy = self
    def eager = Risc.instantiate(Enumerator)._describe(self, :each, [], -> { size })
    def force(*arguments) = to_a(*arguments)
    def +(other) = Chain.new(self, other).lazy
    def chain(*others) = Chain.new(self, *others).lazy

    def inspect
      return _framed("uninitialized") unless @stage

      _framed(@name ? _call_text : Inspection.of(@receiver))
    end

    def map(&) = _map(:map, &)
    def collect(&) = _map(:collect, &)

    def _map(name, &block)
      _needs_block(:map) unless block
      _then(name, [], -> { size }) do |output, extra|
        _pull(extra) { |value, values| output.call(_ask_block(block, value, values)) }
      end
    end

    def flat_map(&) = _flat_map(:flat_map, &)
    def collect_concat(&) = _flat_map(:collect_concat, &)

    def _flat_map(name, &block)
      _needs_block(:flat_map) unless block
      _then(name) do |output, extra|
        _pull(extra) do |value, values|
          mapped = _ask_block(block, value, values)
          lazy = Convert.responds?(mapped, :force) && Convert.responds?(mapped, :each)
          nested = lazy ? mapped : Convert.try_ary(mapped)
          nested ? nested.each { |*inner| output.call(*inner) } : output.call(mapped)
        end
      end
    end

    def select(&) = _select(:select, &)
    def filter(&) = _select(:filter, &)
    def find_all(&) = _select(:find_all, &)

    def _select(name, arguments = [], &test)
      _needs_block(:select) unless test
      _packing_stage(name, arguments) do |output, extra|
        _pull(extra) { |value, values| _pass_on(output, value, values) if test.call(value) }
      end
    end

    def reject(&block)
      _needs_block(:reject) unless block
      _select(:reject) { |value| !block.call(value) }
    end

    def compact = _select(:compact) { |value| !value.nil? }

    def filter_map(&block)
      _needs_block(:filter_map) unless block
      _then(:filter_map) do |output, extra|
        _pull(extra) do |value, values|
          mapped = _ask_block(block, value, values)
          output.call(mapped) if mapped
        end
      end
    end

    def grep(pattern, &) = _lazy_grep(:grep, pattern, true, &)
    def grep_v(pattern, &) = _lazy_grep(:grep_v, pattern, false, &)

    def _lazy_grep(name, pattern, wanted, &block)
      Matches.trace if Regexp === pattern
      _packing_stage(name, [pattern]) do |output, extra|
        _pull(extra) do |value, values|
          next unless pattern === value ? wanted : !wanted

          block ? output.call(block.call(value)) : _pass_on(output, value, values)
        end
      end
    end

    def uniq(&block)
      _packing_stage(:uniq) do |output, extra|
        seen = {}
        _pull(extra) do |value, values|
          _pass_on(output, value, values) unless seen._add(block ? block.call(value) : value, true, false)
        end
      end
    end

    def zip(*others, &)
      return eager.zip(*others, &) if block_given?

      arrays = others.map { |other| Convert.try_ary(other) }
      others._each_own { |other| Array._check_zippable(other) } unless arrays.all?
      _then(:zip, others, -> { size }) do |output, extra|
        columns = arrays.all? ? arrays : others.map { |other| other.__send__(:to_enum) }
        index = -1
        _pull(extra) { |value| output.call(columns._zip_row(value, index += 1)) }
      end
    end

    def take(count)
      limit = Convert.to_long(count)
      raise ArgumentError, "attempt to take negative size" if limit < 0

      _packing_stage(:take, [count], -> { (total = size) && Array._smaller(limit, total) }) do |output, extra|
        remaining = limit
        next if remaining == 0

        _pull(extra) do |value, values|
          _pass_on(output, value, values)
          break if (remaining -= 1) == 0
        end
      end
    end

    def take_while(&block)
      _needs_block(:take_while) unless block
      _packing_stage(:take_while) do |output, extra|
        _pull(extra) do |value, values|
          break unless _ask_block(block, value, values)

          _pass_on(output, value, values)
        end
      end
    end

    def drop(count)
      limit = Convert.to_long(count)
      raise ArgumentError, "attempt to drop negative size" if limit < 0

      _packing_stage(:drop, [count], -> { (total = size) && Array._larger(total - limit, 0) }) do |output, extra|
        remaining = limit
        _pull(extra) do |value, values|
          next remaining -= 1 if remaining > 0

          _pass_on(output, value, values)
        end
      end
    end

    def drop_while(&block)
      _needs_block(:drop_while) unless block
      _packing_stage(:drop_while) do |output, extra|
        dropping = true
        _pull(extra) do |value, values|
          next if dropping &&= _ask_block(block, value, values)

          _pass_on(output, value, values)
        end
      end
    end

    def with_index(offset = 0, &block)
      _packing_stage(:with_index, [offset], -> { size }) do |output, extra|
        index = offset.nil? ? 0 : offset
        _pull(extra) do |value|
          count = index
          index = Convert.to_int(count) + 1
          block&.call(value, count)
          block ? output.call(value) : output.call(value, count)
        end
      end
    end

    def chunk(&) = block_given? ? super.lazy : _then(:chunk, [], -> { size }) { |test| chunk(&test) }
    def chunk_while(&) = super.lazy
    def slice_when(&) = super.lazy
    def slice_before(...) = super(...).lazy
    def slice_after(...) = super(...).lazy
  end
end
