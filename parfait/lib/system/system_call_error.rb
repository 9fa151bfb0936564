# frozen_string_literal: true

class SystemCallError < StandardError
  slots :error_number, :fatal_signal

  # `SystemCallError.new(2)` is an `Errno::ENOENT`.
  def self.new(*arguments, &)
    if Risc.same?(self, SystemCallError)
      Errors.arity(arguments.size, 1, 3) if arguments.empty? || arguments.size > 3
      arguments.unshift(nil) if arguments.size == 1 && Integer === arguments._at(0)
      known = arguments[1].nil? ? nil : _class_for(Convert.to_long(arguments[1]))
      return known.allocate._describe_failure(*arguments) if known
    end
    super(*arguments, &)
  end

  def self.exception(*, &) = Risc.same?(self, SystemCallError) ? new(*, &) : super

  def self.===(other)
    return true if Objects.kind?(other, self)
    return false if Risc.same?(self, SystemCallError)
    return false unless Objects.kind?(other, SystemCallError) || Convert.responds?(other, :errno)

    other.__send__(:errno) == self::Errno
  end

  def self._class_for(number) = Risc.small?(number) ? Errno._classes._element(number) : nil

  def self._description_of(number)
    Risc.counting
    return "unknown error" if number.nil?
    return "Unknown error #{number}" unless _class_for(number)

    all = Errno._descriptions
    start = 0
    start = all._find_byte(124, start) + 1 while (number -= 1) >= 0
    String._with_capacity(0)._append_part(all, start, (all._find_byte(124, start) || all._bytesize) - start)
  end

  def initialize(detail = nil, second = nil, third = Risc.unset)
    klass = Objects.class_of(self)
    return _describe_failure(detail, second, Risc.unset?(third) ? nil : third) if Risc.same?(klass, SystemCallError)

    Errors.arity(3, 0, 2) unless Risc.unset?(third)
    _describe_failure(detail, klass::Errno, second)
  end

  def errno = @error_number

  def _describe_failure(detail, number, function = nil)
    text = SystemCallError._description_of(number.nil? ? nil : Convert.to_long(number))
    text = "#{text}#{" @ #{function}" unless function.nil?} - #{Convert.to_str(detail)}" unless detail.nil?
    @error_number = number
    @error_message = text
    self
  end
end
