# frozen_string_literal: true

require_relative "support/timing"

# An object with a few variables, and a method that is not there.
class Account
  attr_reader :owner

  def initialize
    @owner = "bo"
    @balance = 5
  end

  def method_missing(name) = name
end

account = Account.new
name = Timing.words(1).first.sub(/.+/, "owner").to_sym
bound = account.method(name)
add = ->(left, right) { left + right }
dumped = Marshal.dump([account, 1.5, { key: 1 << 40 }])

Timing.time("Kernel#dup") { account.dup }
Timing.time("Kernel#clone") { account.clone }
Timing.time("Kernel#hash") { account.hash }
Timing.time("Kernel#inspect") { account.inspect }
Timing.time("Kernel#is_a?") { account.is_a?(Comparable) }
Timing.time("Kernel#respond_to?") { account.respond_to?(name) }
Timing.time("Kernel#public_send") { account.public_send(name) }
Timing.time("Kernel#method") { account.method(name) }
Timing.time("Kernel#instance_variable_get") { account.instance_variable_get(:@balance) }
Timing.time("Kernel#instance_variable_set") { account.instance_variable_set(:@balance, 6) }
Timing.time("Kernel#instance_variables") { account.instance_variables }
Timing.time("Kernel#extend") { Account.new.extend(Comparable) }
Timing.time("Kernel#catch and #throw") { catch(:done) { throw :done } }
Timing.time("Kernel#caller") { caller(0, 2) }
Timing.time("Kernel#Array") { Array(name) }
Timing.time("BasicObject#method_missing") { account.absent }
Timing.time("BasicObject#instance_exec") { account.instance_exec(1) { |more| @balance + more } }
Timing.time("Method#call") { bound.call }
Timing.time("Proc#curry") { add.curry[1][2] }
Timing.time("Module#name") { account.class.name }
Timing.time("Module#const_get") { Object.const_get(:Account) }
Timing.time("Module#ancestors") { Account.ancestors }
Timing.time("Module#instance_methods") { Account.instance_methods }
Timing.time("Class.new") { Class.new(Account) }
Timing.time("Marshal.dump of an object") { Marshal.dump([account, 1.5, { key: 1 << 40 }]) }
Timing.time("Marshal.load of an object") { Marshal.load(dumped) }

Timing.time("Kernel#raise and rescue") do
  raise ArgumentError, "no"
rescue ArgumentError => e
  e.message
end
