# frozen_string_literal: true

# Reversing, rotating, flattening and zipping.
class Array
  def reverse
    result = Array._with_capacity(@size)
    _each_backwards { |element| result._push_reserved(element) }
    result
  end

  def reverse!
    Errors.check_frozen(self)
    _reverse_part(0, @size)
  end

  def _reverse_part(from, stop)
    left = Risc.untag(from)
    right = Risc.untag(stop) - 1
    while left < right
      _swap(Risc.tag(left), Risc.tag(right))
      left += 1
      right -= 1
    end
    self
  end

  def rotate(count = 1)
    count = _turn(count)
    Array._with_capacity(@size)._append(self, count, @size - count)._append(self, 0, count)
  end

  # Only the shorter side moves, so turning by one takes constant time on average.
  def rotate!(count = 1)
    count = _turn(count)
    Errors.check_frozen(self)
    return _append(self, 0, count)._drop_front(count) if count <= @size / 2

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
    _flatten_to(result, depth.nil? ? -1 : Convert.to_position(depth))
    result
  end

  def flatten!(depth = nil)
    Errors.check_frozen(self)
    result = Array._with_capacity(@size)
    _flatten_to(result, depth.nil? ? -1 : Convert.to_position(depth)) ? replace(result) : nil
  end

  # Tells whether anything was nested. `outer` and `resumes` stand in for recursion, so depth costs no stack.
  def _flatten_to(result, depth)
    outer = []
    resumes = []
    nested = false
    array = self
    index = 0
    while index < array._size || !outer.empty?
      if index >= array._size
        array = outer._pop
        index = resumes._pop
        next
      end
      element = array._at(index)
      index += 1
      inner = outer._size == depth ? nil : Convert.try_ary(element)
      next result._push(element) unless inner

      outer._push(array)
      resumes._push(index)
      # In a cycle the path repeats, so sooner or later its end is the same as its middle.
      raise ArgumentError, "tried to flatten recursive array" if depth < 0 && Risc.same?(inner, outer._at(outer._size / 2))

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
      block_given? ? yield([element, other._element(index)]) : result._push([element, other._element(index)])
    end
    result
  end

  def _zip_all(others)
    columns = others.map { |other| _zip_column(other) }
    result = block_given? ? nil : Array._with_capacity(@size)
    _each_indexed do |element, index|
      row = Array._with_capacity(columns._size + 1)._push(element)
      columns._each_own { |column| row._push(column._element(index)) }
      block_given? ? yield(row) : result._push(row)
    end
    result
  end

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
  def _packed = Risc.small_less?(1, @size) ? self : _element(0)

  def transpose
    columns = nil
    _each_own do |element|
      row = Convert.to_ary(element)
      columns ||= row.map { Array._with_capacity(@size) }
      raise IndexError, "element size differs (#{row._size} should be #{columns._size})" if row._size != columns._size

      row._each_indexed { |value, index| columns._at(index)._push(value) }
    end
    columns || []
  end
end
