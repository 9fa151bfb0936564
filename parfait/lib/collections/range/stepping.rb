# frozen_string_literal: true

# Walking a Range in steps.
class Range
  def step(step = Risc.unset, &) = _step(:step, step, &)
  def %(other, &) = _step(:%, other, &)

  def _step(name, given, &)
    step = Risc.unset?(given) ? _default_step : given
    numeric = Numeric === step && (Numeric === @begin || @begin.nil?) && (Numeric === @end || @end.nil?)
    raise ArgumentError, "step can't be 0" if Numeric === step && Numeric === @begin && step == 0
    return _step_enumerator(name, Risc.unset?(given) ? [] : [given], step, numeric) unless block_given?
    raise ArgumentError, "#step iteration for beginless ranges is meaningless" if @begin.nil?

    numeric ? Stepping.each(@begin, @end, step, @exclusive, &) : _step_objects(step, &)
    self
  end

  def _default_step
    return 1 if Numeric === (@begin.nil? ? @end : @begin) || _textual?

    raise ArgumentError, "step is required for non-numeric ranges"
  end

  def _textual? = Symbol === @begin || !Convert.try_str(@begin).nil?

  def _step_enumerator(name, arguments, step, numeric)
    if numeric && !(@begin.nil? && @end.nil?)
      return Enumerator::ArithmeticSequence._make(self, name, arguments, @begin, @end, step, exclude_end?)
    end
    raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if @begin.nil?

    _enumerate(name, *arguments)
  end

  def _step_objects(step, &)
    return _step_by_adding(step, &) unless Integer === step && _textual?

    wait = 1
    _walk_successors do |value|
      next unless (wait -= 1) == 0

      yield value
      wait = step
    end
  end

  # Nothing is yielded if the first step does not lead toward the end.
  def _step_by_adding(step)
    value = @begin
    direction = @end.nil? ? -1 : Range._order(value, @end)
    return unless @end.nil? || direction == 0 || direction == Range._order(value, value.__send__(:+, step))

    order = direction
    while order != 0 && (order = @end.nil? ? -1 : Range._order(value, @end)) == direction
      yield value
      value = value.__send__(:+, step)
    end
    yield value if order == 0 && !@exclusive
  end
end
