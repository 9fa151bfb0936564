# frozen_string_literal: true

# Endless recursion raises, and deep data either raises or is dealt with: on the main stack, in a Fiber or in a Thread.
# Record it under `ulimit -s 200000`, since CRuby cannot rescue every overflow of its C stack.
require "json"

DEPTH = 150_000
Link = Struct.new(:inner)

class Echo
  include Comparable

  def again = again + 1
  def in_block = [1].each { in_block }
  def inspect = { Echo.new.inspect => 1 }.inspect
  def to_s = "(#{Echo.new})"
  def hash = [Echo.new].hash
  def eql?(other) = [Echo.new].eql?([other])
  def <=>(other) = [Echo.new] <=> [other]
  def method_missing(name, *) = name == :lost ? lost : super
  def to_json(*) = [Echo.new].to_json
  def marshal_dump = Marshal.dump(Echo.new)
  def coerce(other) = [other + self, 1]
end

def endless(name)
  yield
  puts "#{name} returns"
rescue SystemStackError, JSON::NestingError, RegexpError => e
  puts "#{name} raises #{e.class}"
end

# How deep is too deep depends on the size of the stack.
def deep(name)
  begin
    yield
  rescue SystemStackError
    nil
  end
  puts "#{name} ends"
end

def recurse
  names = %i[again in_block inspect to_s hash lost to_json marshal_dump]
  names.each { |name| endless(name) { Echo.new.__send__(name) } }
  %i[== eql? <=>].each { |name| endless(name) { Echo.new.__send__(name, Echo.new) } }
  endless("coerce") { 1 + Echo.new }
  endless("JSON text") { JSON.parse("[" * DEPTH) }
  endless("JSON cycle") { JSON.generate([].tap { |array| array << array }) }
  endless("groups") { Regexp.new(("(" * DEPTH) + (")" * DEPTH)) }
  endless("group call") { Regexp.new("(?<a>\\g<a>)".dup) }
end

def descend(nests)
  nests.each do |kind, (one, other)|
    %i[hash == eql? <=>].each { |name| deep("#{kind} #{name}") { one.__send__(name, *([other] if name != :hash)) } }
    deep("#{kind} Marshal") { Marshal.dump(one) }
  end
  deep("join") { nests[:array].first.join }
  deep("flatten") { nests[:array].first.flatten }
  deep("Marshal text") { Marshal.load("\x04\x08#{"[\x06" * DEPTH}0") } # rubocop:disable Security/MarshalLoad
  deep("JSON text") { JSON.parse(("[" * DEPTH) + ("]" * DEPTH), max_nesting: false) }
  deep("backtracking") { /\A(a|b)*\z/.match("ab" * DEPTH) }
end

$stdout.sync = true
wrappers = { array: ->(inner) { [inner] }, hash: ->(inner) { { inner: } }, struct: Link.method(:new) }
nests = wrappers.transform_values { |wrap| Array.new(2) { (1..DEPTH).inject(nil) { |inner, _| wrap.call(inner) } } }
everything = proc { recurse.then { descend(nests) } }
case ARGV.first
when "fiber" then Fiber.new(&everything).resume
when "thread" then Thread.new(&everything).join
else everything.call
end
