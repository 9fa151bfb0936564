require "ffi/export"

class Account
  class Overdrawn < StandardError; end

  attr_reader :owner, :balance

  def initialize(owner) = (@owner, @balance = owner, 0)
  def to_s = "#{@owner} has #{@balance}"

  def add(amount)
    raise Overdrawn, "#{@owner} lacks #{-(@balance + amount)}" if @balance + amount < 0

    @balance += amount
    self
  end

  private def secret = 1
end

module Ledger
  extend FFI::Export

  module LibC
    extend FFI::Library
    ffi_lib "c"
    attach_function :abs, [:int], :int
  end

  def self.make(owner) = Account.new(owner)
  def self.describe(account) = account.to_s
  def self.mixed(*numbers) = numbers.each_with_index.sum { |number, index| number * (index + 1) }
  def self.variable(name) = ENV[name]
  def self.say(text) = puts(text)
  def self.leave = exit(2)
  def self.recurse = recurse + 1
  def self.quotient(first, second) = first / second

  def self.churn
    3.times { Array.new(300) { |index| Account.new("someone #{index}") } && GC.start }
  end

  # It uses a fiber and a thread, and calls C, which calls the library again.
  def self.through(function, number)
    steps = Enumerator.new { |out| out << FFI::Function.new(:int, [:int], function).call(LibC.abs(number)) }
    Thread.new { steps.next }.value
  end

  export_function :ledger_open, :make, [:string], :object
  export_function :ledger_describe, :describe, [:object], :string
  export_function :ledger_mixed, :mixed, %i[int8 float int64 double uint16 float int int int int int64 uint8], :double
  export_function :ledger_variable, :variable, [:string], :string
  export_function :ledger_say, :say, [:string], :void
  export_function :ledger_leave, :leave, [], :void
  export_function :ledger_recurse, :recurse, [], :int
  export_function :ledger_quotient, :quotient, %i[int int], :int
  export_function :ledger_churn, :churn, [], :void
  export_function :ledger_through, :through, %i[pointer int], :int
  export_function :ledger_undeclared, :churn, [], :void if ENV["NEVER SET"]
end

at_exit { puts "at_exit ran" }
