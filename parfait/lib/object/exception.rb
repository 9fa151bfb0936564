# frozen_string_literal: true

# The root of all errors.
class Exception
  # raised_at        the Locations of the calls that were in progress when it was first raised, or nil
  # backtrace_lines  what `backtrace` answers, once that is known
  # backtrace_places what `backtrace_locations` answers, once that is known
  # cause_settled    whether `cause` has been chosen, perhaps as nil
  slots :error_message, :raised_at, :backtrace_lines, :backtrace_places, :error_cause, :cause_settled

  # As in CRuby, a program's own `new` is passed by, and keywords arrive as a Hash.
  def self.exception(first = Risc.unset, *rest, &)
    error = _allocate
    if Risc.unset?(first) then error.initialize(&)
    elsif rest._empty? then error.initialize(first, &)
    else error.initialize(first, *rest, &)
    end
    error
  end

  def self.to_tty? = Risc.same?($stderr, STDERR) && STDERR.tty?

  def initialize(message = nil, *)
    @error_message = message
  end

  def exception(message = Risc.unset)
    return self if Risc.unset?(message) || Risc.same?(message, self)

    copy = Copies.with_singleton(self)
    copy.initialize_clone(self)
    copy._error_message = message
    copy
  end

  def to_s = @error_message.nil? ? Descriptions.of_module(Objects.class_of(self)) : Kernel.String(@error_message)
  def message = Runtime.to_text(to_s)
  def cause = @error_cause

  def inspect
    text = Runtime.to_text(self)
    name = Descriptions.of_module(Objects.class_of(self))
    return name if text.empty?

    text.include?("\n") ? "#<#{name}:#{text.inspect}>" : "#<#{name}: #{text}>"
  end

  def ==(other)
    return true if Risc.same?(self, other)

    Risc.same?(Objects.class_of(self), Objects.class_of(other)) && @error_message == other._error_message &&
      backtrace == other.backtrace
  end

  def backtrace
    return @backtrace_lines if @backtrace_lines || @raised_at.nil?

    @backtrace_lines = Backtraces.lines(backtrace_locations)
  end

  def backtrace_locations
    @backtrace_places ||= Backtraces.places(@raised_at) if @raised_at
    @backtrace_places
  end

  def set_backtrace(lines)
    Errors.check_frozen(self)
    lines = [lines] if String === lines
    backtrace_locations
    @raised_at = nil
    return @backtrace_lines = lines if lines.nil? || (Array === lines && lines.all?(String))
    unless Array === lines && lines.all?(Thread::Backtrace::Location)
      raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end

    @backtrace_lines = lines.map { |place| place.to_s }
    @backtrace_places = lines
  end

  def detailed_message(highlight: false, **) = Reports.detailed(self, Reports.highlight_option(highlight))

  def full_message(highlight: nil, order: nil, **options)
    unless order.nil? || order == :top || order == :bottom
      raise ArgumentError, "expected :top or :bottom as order: #{Inspection.of(order)}"
    end

    highlight = highlight.nil? ? Exception.to_tty? : Reports.highlight_option(highlight)
    Reports.full(self, highlight, order == :bottom, options)
  end
end
