# Each name here is a literal, so the linker keeps these methods and constants and leaves out the rest.
class Stack
  include Comparable

  def initialize(*items) = @items = items
  def <=>(other) = @items.size <=> other.size
  def size = @items.size
  def each(&block) = block ? @items.each(&block) : enum_for(__method__)
  def frozen? = !super
  alias depth size
  alias same_object? equal?
  private_class_method "allocate"
end

class String
  alias shout swapcase
  undef_method "squeeze"
end

p [12, 18].send("minmax"), 12.public_send(:lcm, 18), "abc".__send__("center", 7, "*")
p 1.respond_to?("ceildiv"), 1.respond_to?(:nothing), 1.respond_to?("sprintf"), 1.respond_to?("sprintf", true)
p "aB".shout, "aa".respond_to?("squeeze"), Stack.respond_to?("allocate")
p [1, 2, 3].inject("*"), [1, 2, 3].reduce(10, :-), [4, 6].inject(12, &:gcd)
p 10.method("digits").call, Integer.instance_method("pred").bind_call(4), [].method(:collect).owner
p Array.method_defined?("rassoc"), Kernel.private_method_defined?("srand"), "ab".to_enum("each_byte").to_a
p Object.const_get("Math::E").round(3), Object.const_defined?("ZeroDivisionError"), Float.const_get(:DIG)
p defined?(Errno::ENOTTY), defined?("".unpack1), SystemCallError.new(25).class
p Stack.new(1).clamp(Stack.new(1, 2), Stack.new(1, 2, 3)).depth, Stack.new(7).each.next, Stack.new.frozen?
p Stack.new.same_object?(1), Comparable.dup.instance_method(:clamp).arity, Process.getrlimit("NOFILE").size

# Singleton methods of plain objects, of classes that are only reached from an instance, and of those that are handed on.
define_method(:zero) { 0 }
p zero, self, ENV.key?("NO SUCH NAME"), [].class.new(2, 0), "#{1.0.class} #{1.0.class::DIG}"
p [Hash].dig(0).try_convert(1), Struct.new(:made).new(Hash).made[[[1, 2]]]

# A test for a class keeps nothing of it, and must still be right.
p [1, "a", :a, 2.0].map { |value| [Rational === value, Time === value, Comparable === value, Numeric === value] }
p $;, $/, defined?($stdin), defined?($no_such_global)
