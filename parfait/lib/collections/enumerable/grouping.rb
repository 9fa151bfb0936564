# frozen_string_literal: true

# Dividing elements into groups.
module Enumerable
  def partition(&)
    return _sized(:partition) unless block_given?

    accepted = []
    rejected = []
    _each_value { |value, values| (_hand_on(value, values, &) ? accepted : rejected)._push(value) }
    [accepted, rejected]
  end

  def group_by(&)
    return _sized(:group_by) unless block_given?

    groups = {}
    _each_value do |value, values|
      key = _hand_on(value, values, &)
      entry = groups._entry(key)
      entry ? groups._value_at(entry)._push(value) : groups._add(key, [value], true)
    end
    groups
  end

  def tally(counts = Risc.unset)
    counts = Risc.unset?(counts) ? {} : Convert.to_hash(counts)
    Errors.check_frozen(counts)
    _each_value do |value|
      entry = counts._add(value, 1, false)
      counts._put_value(entry, _tallied(counts._value_at(entry))) if entry
    end
    counts
  end

  def _tallied(count)
    return count + 1 if Integer === count

    Risc.cold
    raise TypeError, "wrong argument type #{Convert.describe(count)} (expected Integer)"
  end

  def chunk(&)
    return _sized(:chunk) unless block_given?

    Enumerator._generate(nil) { |output| _chunk_to(output, &) }
  end

  def _chunk_to(output)
    group = nil
    current = nil
    _each_value do |value|
      key = yield value
      order = _chunk_order(key) if Symbol === key
      dropped = key.nil? || (order && order == "_separator")
      next group._push(value) if group && !dropped && !order && Comparison.equals?(current, key)

      output << [current, group] if group
      current = key
      group = dropped ? nil : []._push(value)
    end
    output << [current, group] if group
    nil
  end

  # The name of a key that says what to do, or nil. Written as Symbols here, these would be hidden names.
  def _chunk_order(key)
    return nil unless key.start_with?("_")
    return key.name if key.name == "_alone" || key.name == "_separator"

    raise "symbols beginning with an underscore are reserved"
  end

  def slice_when(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    _slices_between(block, true)
  end

  def chunk_while(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    _slices_between(block, false)
  end

  # A slice ends where the truth of the block's answer is `cutting`.
  def _slices_between(block, cutting)
    Enumerator._generate(nil) do |output|
      slice = before = nil
      _each_value do |value|
        if slice && Risc.same?(!Risc.call_block(block, before, value), cutting)
          slice._push(value)
        else
          output << slice if slice
          slice = []._push(value)
        end
        before = value
      end
      output << slice if slice
      nil
    end
  end

  def slice_before(pattern = Risc.unset, &block)
    Errors.arity(0, 1, 1) if Risc.unset?(pattern) && !block
    Errors.arity(1, 0, 0) if block && !Risc.unset?(pattern)

    opens = block || _pattern_test(pattern)
    Enumerator._generate(nil) do |output|
      slice = nil
      _each_value do |value|
        next slice._push(value) if !Risc.call_block(opens, value) && slice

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
        next unless Risc.call_block(closes, value)

        output << slice
        slice = nil
      end
      output << slice if slice
      nil
    end
  end

  def _pattern_test(pattern) = ->(value) { pattern === value }
end
