# PP shows objects as Ruby 4.0 does, whichever Ruby is installed.
require "pp"
require "delegate"

Point = Data.define(:x, :y)
class Account
  def initialize = (@owner = "o" * 60; @secret = 1; @entries = [1] * 12)
  def instance_variables_to_inspect = %i[@owner @entries]
end

class Stack < Array
  def pretty_print(printer) = printer.object_group(self) { printer.breakable; super }
end

def show(object, width = 40) = puts(PP.pp(object, +"", width).gsub(/0x\h+/, "0x"))

cycle = Set[]
cycle << cycle
[{ a: 1, "b c": { 2 => "x" * 40 } }, Point.new("a" * 30, [*1..5]), Set.new(1..14), cycle, Account.new, Stack[1, 2],
 ("a" * 50).match(/(?<x>a{30})(?<y>b)?/), SimpleDelegator.new(["a" * 30] * 2), BasicObject.new].each { show(_1) }
pp({ key: Set[1] }, 2)
p PP.singleline_pp({ a: [1] * 30 }, +""), Stack[1].pretty_print_inspect, { a: 1 }.pretty_inspect, PP.width_for(+"")
p((Object.new.pretty_print_inspect rescue $!.message))
PP.sharing_detection = true
shared = [1]
pp [shared, shared, 1, 1, :a, :a]
