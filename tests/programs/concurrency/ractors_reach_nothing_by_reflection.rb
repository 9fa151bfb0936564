# Reflection, attributes and methods made of blocks keep a Ractor as far from shared state as plain names do.
Warning[:experimental] = false
Thread.report_on_exception = false
class Box
  @list = [1]
  @number = 1
  @@count = 1
  LIST = [1]
  NAME = "box".freeze
  class << self
    attr_accessor :list, :number
  end
  attr_accessor :part
  kept = []
  define_method(:kept) { kept }
  define_method(:shared, &Ractor.shareable_proc { 1 })
  define_singleton_method(:held) { kept }
end
class Crate < Box; end
module Deep
  module Inner
    TABLE = {}
  end
end
class Ractor
  attr_accessor :note
  def peek = @note
end
Ractor.current.note = [1]
def apart(name, &)
  puts "#{name}: #{Ractor.new(&).value.inspect}"
rescue Ractor::RemoteError => e
  puts "#{name}: #{e.cause.class}: #{e.cause.message.gsub(/0x\h+/, "")}"
end
apart("ivar get") { Box.instance_variable_get(:@list) }
apart("ivar get shareable") { Box.instance_variable_get(:@number) }
apart("ivar set") { Box.instance_variable_set(:@number, 2) }
apart("ivar remove") { Box.remove_instance_variable(:@number) }
apart("ivar defined") { Box.instance_variable_defined?(:@list) }
apart("ivar list") { Box.instance_variables }
apart("reader") { Box.list }
apart("reader shareable") { Box.number }
apart("writer") { Box.number = 3 }
apart("reader by name") { Box.public_send("list".dup) }
apart("reader as Method") { Box.method(:list).call }
apart("reader as Symbol") { [Box].map(&:list) }
apart("own object") { Box.new.then { it.part = [2]; it.instance_variable_get(:@part) + it.part } }
apart("const get") { Box.const_get(:LIST) }
apart("const get inherited") { Crate.const_get(:LIST) }
apart("const inherited") { Crate::LIST }
apart("const get path") { Object.const_get("Deep::Inner::TABLE") }
apart("const get shareable") { Box.const_get(:NAME) }
apart("const defined") { [Box.const_defined?(:LIST), defined?(Box::LIST)] }
apart("const set") { Box.const_set(:OTHER, []) }
apart("const set shareable") { Box.const_set(:ONE, 1) }
apart("cvar get") { Box.class_variable_get(:@@count) }
apart("cvar get inherited") { Crate.class_variable_get(:@@count) }
apart("cvar get missing") { Crate.class_variable_get(:@@none) }
apart("cvar set") { Box.class_variable_set(:@@count, 2) }
apart("cvar defined") { Box.class_variable_defined?(:@@count) }
apart("cvar list") { Box.class_variables }
apart("cvar remove") { Box.remove_class_variable(:@@count) }
apart("ractor's reader") { Ractor.main.note }
apart("ractor's ivar") { Ractor.main.peek }
apart("ractor's ivar get") { Ractor.main.instance_variable_get(:@note) }
apart("ractor's writer") { Ractor.current.note = 1 }
apart("closure") { Box.new.kept }
apart("singleton closure") { Box.held }
apart("shareable closure") { Box.new.shared }
apart("own closure") { Class.new { define_method(:one) { 1 } }.new.one }
apart("ARGV") { ARGV }
apart("STDOUT") { STDOUT }
apart("ENV") { ENV["NO SUCH NAME"] }
apart("threads") { [Thread.list.size, Thread.main == Thread.current] }
apart("dup") { Box.dup.name }
apart("const remove") { Box.send(:remove_const, :LIST) }
