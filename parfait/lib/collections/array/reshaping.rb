# frozen_string_literal: true

# Reversing, rotating, flattening and zipping.
class Array
  def reverse
    storage = ValueRuns.reversed(Array._address(self, 0), Risc.untag(@size))
    Risc.instantiate(Array)._adopt(storage)._filled_from(self, _from_end(-1), @size)
  end

  def reverse! = _modify._reverse_part(0, @size)

  def _reverse_part(from, stop)
    ValueRuns.reverse(Array._address(self, from), Risc.untag(stop) - Risc.untag(from))
    self
  end

  def rotate(count = 1)
    count = _turn(count)
    behind = Risc.untag(@size) - Risc.untag(count)
    storage = ValueRuns.joined(Array._address(self, count), behind, Array._address(self, 0), Risc.untag(count))
    Risc.instantiate(Array)._adopt(storage)._filled_from(self, count, @size)
  end

  # Only the shorter side moves, so turning by one takes constant time on average.
  def rotate!(count = 1)
    count = _turn(count)
    Errors.check_frozen(self)
    return _push(_shift) if Risc.same?(count, 1)
    return _append_run(self, 0, count)._drop_front(count) if count <= @size / 2

    size = @size
    _open_front(size - count)
    _overwrite(0, self, size, size - count)
    _truncate(size)
  end

  def _turn(count)
    count = Convert.to_long(count)
    empty? ? 0 : count % @size
  end

  def flatten(depth = nil)
    result = Array._with_capacity(@size)
    _flatten_to(result, depth.nil? ? -1 : Convert.to_index(depth))
    result
  end

  def flatten!(depth = nil)
    Errors.check_frozen(self)
    result = Array._with_capacity(@size)
    replace(result) if _flatten_to(result, depth.nil? ? -1 : Convert.to_index(depth))
  end

  # Tells whether anything was nested. `outer` and `resumes` stand in for recursion, so depth costs no stack.
  def _flatten_to(result, depth)
    outer = []
    resumes = []
    nested = false
    inert = earlier_inert = nil
    array = self
    index = Risc.word(0)
    while index < Risc.untag(array._size) || !outer._empty?
      if index >= Risc.untag(array._size)
        array = outer._pop
        index = Risc.untag(resumes._pop)
        next
      end
      element = array._at(Risc.tag(index))
      index += 1
      type = Risc.type_of(element)
      if Risc.same?(type, inert) || Risc.same?(type, earlier_inert) || Risc.same?(outer._size, depth)
        next result._push(element)
      end

      # Asking any object of an inert Type for `to_ary` would run none of the program's code.
      if !(Array === element) && Dispatch.lacks?(element, :to_ary)
        earlier_inert = inert
        inert = type
        next result._push(element)
      end
      inner = Convert.try_ary(element)
      next result._push(element) unless inner

      outer._push(array)
      resumes._push(Risc.tag(index))
      # In a cycle the path repeats, so sooner or later its end is the same as its middle.
      if depth < 0 && Risc.same?(inner, outer._at(outer._size / 2))
        raise ArgumentError, "tried to flatten recursive array"
      end

      nested = true
      array = inner
      index = 0
    end
    nested
  end

  def zip(first = Risc.unset, second = Risc.unset, *rest, &)
    return _zip_all(Risc.unset?(first) ? [] : [first, second, *rest], &) if Risc.unset?(first) || !Risc.unset?(second)

    other = Array === first ? first : _zip_column(first)
    result = block_given? ? nil : Array._with_capacity(@size)
    _each_indexed do |element, index|
      row = [element, other._element(index)]
      block_given? ? _hand_row(row, &) : result._push(row)
    end
    result
  end

  def _zip_all(others, &)
    columns = others.map { |other| _zip_column(other) }
    result = block_given? ? nil : Array._with_capacity(@size)
    _each_indexed do |element, index|
      row = Array._with_capacity(columns._size + 1)._push(element)
      columns._each_own { |column| row._push(column._element(index)) }
      block_given? ? _hand_row(row, &) : result._push(row)
    end
    result
  end

  def _hand_row(row, &block) = block._strict && block.arity > 1 ? yield(*row) : yield(row)

  def _zip_column(source)
    column = Convert.try_ary(source)
    return column if column

    Array._check_zippable(source)
    column = Array._with_capacity(@size)
    source.each { |*values| break if column._push(values._packed)._size >= @size } unless empty?
    column
  end

  def self._check_zippable(source)
    return if Convert.responds?(source, :each)

    raise TypeError, "wrong argument type #{Objects.class_of(source)} (must respond to :each)"
  end

  # The one value that stands for these, when they were yielded together.
  def _packed
    return _at(0) if _lone?

    empty? ? nil : self
  end

  # Inference answers this for the arguments of a block.
  def _lone? = Risc.same?(@size, 1)

  # Adds a value to the window of `each_cons`, and tells whether that is full.
  def _slide(value, count)
    return Risc.same?(_push(value)._size, count) if @size < count

    _shift
    _push(value)
    true
  end

  def transpose
    rows = Array._with_capacity(@size)
    _each_own do |element|
      row = Convert.to_ary(element)
      width = rows._push(row)._at(0)._size
      raise IndexError, "element size differs (#{row._size} should be #{width})" unless Risc.same?(row._size, width)
    end
    columns = Array._with_capacity(rows._empty? ? 0 : rows._at(0)._size)
    rows._at(0)._each_indexed { |_, index| columns._push(rows._column_at(index)) } unless rows._empty?
    columns
  end

  def _column_at(index)
    column = Array._with_capacity(@size)
    _each_unguarded { |row| column._push_reserved(row._element(index)) }
    column
  end
end
