# frozen_string_literal: true

# A class that includes Enumerable need not have Kernel.
class BasicObject
  # What a method gives when it has no block. The block here works out the size.
  def _enumerate(name, *arguments, &size) = Risc.instantiate(Enumerator)._describe(self, name, arguments, size)
end

# Making Enumerators.
module Kernel
  def to_enum(name = :each, *arguments, **keywords, &size)
    Matches.trace if (Matches.matcher?(self) && !Risc.same?(name, :each_line)) || Regexp === arguments.first
    enumerator = _enumerate(Convert.to_name(name), *arguments)
    enumerator._keywords = keywords unless keywords._empty?
    enumerator._sizer = size && -> { instance_exec(*arguments, **keywords, &size) }
    enumerator
  end
  alias enum_for to_enum

  module_function

  def loop
    return _enumerate(:loop) { Float::INFINITY } unless block_given?

    begin
      yield while true
    rescue StopIteration => e
      e.result
    end
  end
end

# A call that waits for its block: `@receiver.@name(*@arguments, **@keywords)`.
#
# @sizer is the size or something to call for it. @cursor holds the state of `next`.
class Enumerator
  include Enumerable

  slots :receiver, :name, :arguments, :keywords, :sizer, :cursor

  def self._generate(sizer, &) = Risc.instantiate(Enumerator)._describe(Generator.new(&), :each, [], sizer)

  def self._checked_sizer(size)
    return size if size.nil? || Convert.responds?(size, :call) || (Float === size && size == Float::INFINITY)

    Convert.to_int(size)
  end

  def initialize(size = nil, &block)
    raise ArgumentError, "no block given" unless block

    Errors.check_frozen(self)
    _describe(Generator.new(&block), :each, [], Enumerator._checked_sizer(size))
  end

  def initialize_copy(other)
    return self if Risc.same?(self, other)

    Errors.check_frozen(self)
    unless Risc.same?(Objects.class_of(self), Objects.class_of(other))
      raise TypeError, "initialize_copy should take same class object"
    end
    raise TypeError, "can't copy execution context" if other._cursor&._started?

    _copy_state(other)
    self
  end
  private :initialize, :initialize_copy

  def _copy_state(other)
    other._check_initialized
    @keywords = other._keywords
    @cursor = nil
    _describe(other._receiver, other._name, other._arguments, other._sizer)
  end

  def _describe(receiver, name, arguments, sizer)
    @receiver = receiver
    @name = name
    @arguments = arguments
    @sizer = sizer
    self
  end

  def _check_initialized
    raise ArgumentError, "uninitialized enumerator" unless @name
  end

  def each(first = Risc.unset, *rest, &)
    return _with_arguments(rest._unshift(first)).each(&) unless Risc.unset?(first)

    block_given? ? _run(&) : self
  end

  def _with_arguments(extra)
    _check_initialized
    copy = dup._describe(@receiver, @name, @keywords ? [*@arguments, @keywords, *extra] : @arguments + extra, nil)
    copy._keywords = nil
    copy
  end

  def _run(&)
    if @name && !@keywords
      return @receiver.__send__(@name, &) if @arguments._empty?
      return @receiver.__send__(@name, @arguments._at(0), &) if Risc.same?(@arguments._size, 1)
    end
    Risc.cold
    _check_initialized
    Sends.spread(@receiver, @name, @arguments._copy, @keywords&._copy, &)
  end

  def with_index(offset = Risc.unset, &)
    return Risc.unset?(offset) ? _sized(:with_index) : _sized_with(:with_index, offset) unless block_given?

    _count_from(Risc.unset?(offset) || offset.nil? ? 0 : Convert.to_int(offset), &)
  end

  def each_with_index(&) = block_given? ? _count_from(0, &) : _sized(:each_with_index)

  def _count_from(first)
    index = first - 1
    _run_packed { |value| yield value, index += 1 }
  end

  def with_object(memo)
    return _sized_with(:with_object, memo) unless block_given?

    _run_packed { |value| yield value, memo }
    memo
  end
  alias each_with_object with_object

  def _run_packed = _run { |*values| yield values._packed }

  def size
    _check_initialized
    Proc === @sizer || (!@sizer.nil? && Convert.responds?(@sizer, :call)) ? @sizer.call : @sizer
  end

  def +(other) = Chain.new(self, other)

  def inspect
    return _framed("uninitialized") unless @name

    Recursion.guard(:inspect, self) { |recursive| _framed(recursive ? "..." : _call_text) }
  end

  def _framed(text) = _binary_if_ascii("#<#{Objects.class_of(self)}: #{text}>")
  def _binary_if_ascii(text) = text.ascii_only? ? text.b : text

  def _call_text = "#{Inspection.of(@receiver)}:#{@name}#{_arguments_text}"

  def _arguments_text
    arguments = @keywords ? [*@arguments, @keywords] : @arguments._copy
    return "" if arguments._empty?

    last = arguments.last
    options = Hash === last && !last._empty? && last.keys.all?(Symbol) ? arguments._pop : {}
    shown = arguments.map { |argument| Inspection.of(argument) }
    options._each_pair { |key, value| shown._push("#{key.inspect.delete_prefix(":")}: #{Inspection.of(value)}") }
    "(#{shown.join(", ")})"
  end
end
