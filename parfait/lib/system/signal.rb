# frozen_string_literal: true

class SignalException < Exception
  slots :signal_number

  def initialize(signal, name = Risc.unset)
    number = Convert.try_int(signal)
    if number
      raise ArgumentError, "invalid signal number (#{number})" unless number >= 0 && number < Signals::COUNT
    else
      Errors.arity(2, 1, 1) unless Risc.unset?(name)
      number = Signals.number_of(signal)
    end
    @signal_number = number
    @error_message = Risc.unset?(name) ? "SIG#{Signals::NAMES._element(number) || number}" : name
  end

  def signo = @signal_number
  def signm = message
end

class Interrupt < SignalException
  def initialize(message = nil) = super(Signals::INT, message)
end

module Signal
  module_function

  def list = Signals.list

  def signame(number)
    number = System.int(number)
    number < 0 ? nil : Signals.names[number]&.dup
  end

  def trap(signal, command = Risc.unset, &block)
    command = block || raise(ArgumentError, "tried to create Proc object without a block") if Risc.unset?(command)
    Signals.trap(signal, command)
  end
end

module Kernel
  module_function

  def trap(...) = Signal.trap(...)
end
