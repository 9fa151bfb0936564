# frozen_string_literal: true

# Dividing elements into groups.
module Enumerable
  def partition
    return _sized(:partition) unless block_given?

    accepted = []
    rejected = []
    _each_value { |value| (yield(value) ? accepted : rejected)._push(value) }
    [accepted, rejected]
  end

  def group_by
    return _sized(:group_by) unless block_given?

    groups = {}
    _each_value do |value|
      key = yield value
      entry = groups._entry(key)
      entry ? groups._value_at(entry)._push(value) : groups._store(key, [value])
    end
    groups
  end

  def tally(counts = Risc.unset)
    counts = Risc.unset?(counts) ? {} : Convert.to_hash(counts)
    Errors.check_frozen(counts)
    _each_value do |value|
      entry = counts._entry(value)
      next counts._store(value, 1) unless entry

      count = counts._value_at(entry)
      raise TypeError, "wrong argument type #{Convert.describe(count)} (expected Integer)" unless Integer === count

      counts._put_value(entry, count + 1)
    end
    counts
  end

  def chunk(&)
    return _sized(:chunk) unless block_given?

    Enumerator._generate(-> { _enumerator_size }) { |output| _chunk_to(output, &) }
  end

  def _chunk_to(output)
    group = nil
    current = nil
    _each_value do |value|
      key = yield value
      dropped = _separator_key?(key)
      next group._push(value) if group && !dropped && !Risc.same?(key, :_alone) && Comparison.equals?(current, key)

      output << [current, group] if group
      current = key
      group = dropped ? nil : [value]
    end
    output << [current, group] if group
    nil
  end

  def _separator_key?(key)
    return true if key.nil? || Risc.same?(key, :_separator)
    return false unless Symbol === key && !Risc.same?(key, :_alone) && key.start_with?("_")

    raise "symbols beginning with an underscore are reserved"
  end

  def slice_when(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    _slices_between { |before, after| block.call(before, after) }
  end

  def chunk_while(&block)
    raise ArgumentError, "no block given" unless block

    _slices_between { |before, after| !block.call(before, after) }
  end

  def _slices_between(&boundary)
    Enumerator._generate(nil) do |output|
      slice = nil
      _each_value do |value|
        next slice._push(value) if slice && !boundary.call(slice.last, value)

        output << slice if slice
        slice = [value]
      end
      output << slice if slice
      nil
    end
  end

  def slice_before(pattern = Risc.unset, &block)
    Errors.arity(0, 1, 1) if Risc.unset?(pattern) && !block
    raise ArgumentError, "both pattern and block are given" if block && !Risc.unset?(pattern)

    opens = block || _pattern_test(pattern)
    Enumerator._generate(nil) do |output|
      slice = nil
      _each_value do |value|
        next slice._push(value) if !opens.call(value) && slice

        output << slice if slice
        slice = [value]
      end
      output << slice if slice
      nil
    end
  end

  def slice_after(pattern = Risc.unset, &block)
    Errors.arity(0, 1, 1) if Risc.unset?(pattern) && !block
    raise ArgumentError, "both pattern and block are given" if block && !Risc.unset?(pattern)

    closes = block || _pattern_test(pattern)
    Enumerator._generate(nil) do |output|
      slice = nil
      _each_value do |value|
        slice = (slice || [])._push(value)
        next unless closes.call(value)

        output << slice
        slice = nil
      end
      output << slice if slice
      nil
    end
  end

  def _pattern_test(pattern) = ->(value) { pattern === value }
end
