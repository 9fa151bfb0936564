def attempt
  yield
rescue StandardError => e
  "#{e.class}: #{e.message.gsub(/0x\h+/, "0x")}"
end

puts "-- singleton classes"
class Widget
  def self.catalogue = :catalogue
end
widget = Widget.new
p widget.singleton_class.catalogue, Widget.singleton_class.is_a?(Class.singleton_class)
p attempt { widget.singleton_class.new }, attempt { Widget.singleton_class.allocate }
widget.freeze
p widget.singleton_class.frozen?, attempt { def widget.more = 1 }, attempt { Module.new.freeze.attr_reader(:a) }
p attempt { BasicObject.new.missing }, attempt { "#{BasicObject.new}" }, BasicObject.constants

puts "-- methods"
class Widget
  def name = [__method__, __callee__]
  alias title name
  define_method(:made) { __callee__ }
  alias_method :built, :made
  define_method(:respond_to_missing?) { |name, _| name == :ghost }
end
p Widget.new.title, Widget.new.built, Widget.new.respond_to?(:ghost), Widget.new.method(:ghost).arity
module Decorated
  def to_s = "<#{super}>"
end
p Decorated.instance_method(:to_s).bind_call(5)
module Tools
  extend(Module.new { def tool = :hammer })

  module_function

  def tool = [super, :nail]
end
p Tools.tool, 1.method(:kind_of?).original_name, proc { 1 }.curry.class, (1.method(:+) << proc { _1 }).lambda?
class Widget
  send(%i[private].first)
  def hidden = 1
end
p Widget.private_instance_methods(false).sort

puts "-- ruby2_keywords"
class Relay
  def target(*list, **options) = [list, options]
  ruby2_keywords def marked(*arguments) = target(*arguments)
  def plain(*arguments) = target(*arguments)
  ruby2_keywords def kept(*arguments) = arguments.last
end
relay = Relay.new
2.times { p relay.marked(1, a: 2), relay.plain(1, a: 2), relay.marked(1, { a: 2 }), relay.target(*[1], relay.kept(a: 2)) }
forward = proc { |*arguments| relay.target(*arguments) }.ruby2_keywords
2.times { p forward.call(b: 1) }

puts "-- constants"
module Settings
  LIMIT = 1
  OLD = 2
  class Secret; end
  private_constant :Secret
  deprecate_constant :OLD
end
p Settings.const_source_location(:LIMIT).last, Settings.const_get(:Secret), attempt { class Settings::Secret; end }
p attempt { module Settings::LIMIT; end }
def Warning.warn(message, **) = print(message)
Warning[:deprecated] = true
Settings::OLD
Settings.const_set(:LIMIT, 2)
outer = Module.new.set_temporary_name("draft<1>")
outer::Inner = Module.new
p outer::Inner.name
Final = outer
p outer::Inner.name
module Observed
  def self.const_added(name) = p([:const_added, name])
  Base = Class.new { def self.inherited(child) = p([:inherited, child]) }
  class Leaf < Base; end
end

puts "-- refinements"
module Shouting
  refine(String) { def shout = "#{upcase}!" }
  refine(Integer) { def deconstruct = digits }
end
using Shouting
p "a".send(:shout), "a".respond_to?(:shout), "a".method(:shout).call, %w[b].map(&:shout), (12 in [2, 1])

puts "-- core classes"
p Numeric.subclasses.map(&:name).sort, (Absent rescue $!.backtrace)

def innermost_caller = Thread.each_caller_location { |place| return place.label }
p innermost_caller
[-> { ObjectSpace.define_finalizer(:name) { nil } }, -> { ObjectSpace.define_finalizer("".freeze) { nil } }, -> { open(1) }].each do |call|
  call.call
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

puts "-- owners, parameters and places"
class Gauge
  attr_accessor :level
  alias height level
  def respond_to_missing?(name, _private) = name == :ghost
end
Reading = Struct.new(:value)
module Bare; end
%i[level level= height].each { |name| p Gauge.instance_method(name).source_location.then { [File.basename(_1), _2] } }
gauge = Gauge.new
p gauge.method(:level).to_proc.source_location, gauge.method(:ghost).owner
def gauge.own = nil
p gauge.method(:ghost).owner == gauge.singleton_class, Reading.instance_method(:value=).parameters, Process.times.class
p String.method(:new), Reading.method(:members), Kernel.method(:puts), Bare.method(:name), "".method(:freeze)
[method(:Integer), Time.method(:at), Dir.method(:[]), Marshal.method(:restore), SizedQueue.new(1).method(:<<),
 Reading.new.method(:select), proc {}.method(:clone)].each { p [_1.owner, _1.original_name, _1.arity, _1.parameters] }
p RuntimeError.new("unraised").full_message(highlight: false)
p attempt { [Float::NAN, 1.0].max }, attempt { [1, 2, nil].max }, attempt { [1, "a"].min }, attempt { [1, "a"].dup.min }
