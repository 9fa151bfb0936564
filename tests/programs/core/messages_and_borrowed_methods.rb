# The wording of errors, what rarely used calls return, and core methods on objects that lack their module.
$stderr = $stdout
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+/, "0x")}"
end

puts "-- errors"
odd = Object.new
def odd.to_proc = nil
[
  -> { proc(&1) }, -> { proc(&odd) }, -> { Object.new.extend(String) }, -> { 1.method(:absent) },
  -> { String.method(:absent) }, -> { "a".singleton_method(:absent) }, -> { odd.remove_instance_variable(:@a) },
  -> { Object.autoload(:Later, "") }, -> { warn("a", uplevel: -1) }, -> { Monitor.new.exit }, -> { Fiber.allocate.resume },
  -> { Fiber[1] }, -> { ENV.freeze }, -> { Dir.allocate.read }, -> { binding.local_variable_get(:A) },
  -> { format("%<a><b>s", a: 1, b: 1) }, -> { Encoding::UTF_8.dup }, -> { Regexp.union("é".encode("UTF-16LE"), "a") },
  -> { Regexp.union(:a, :b) }, -> { Regexp.new("(?<=a\\z)") }, -> { [1].pack("é") }, -> { "a".partition(1) },
  -> { "a".rpartition(1) }, -> { "a".send(:=~, "a") }, -> { "a".sub("a") }, -> { "a" * nil }, -> { "a" * Float::NAN },
  -> { "a".upcase(:odd) }, -> { "a".upcase(1) }, -> { "a".upcase(:ascii, :fold) }, -> { "a".upcase(:turkic, :odd) },
  -> { Integer("1\0") }, -> { "a" < 2**40 }, -> { "a" < 2**62 }, -> { Marshal.dump(Object.new.extend(Module.new)) },
  -> { "a".match(/a/).deconstruct_keys(1) }
].each { |call| try(&call) }

puts "-- results"
p RuntimeError.new("two\nlines"), Float::INFINITY.floor(20), "a\nb".each_line, "a".each_line("b", chomp: true), "a".upto("c")
p "hello".match(/(l)(z)?/).values_at(-1, -2, -3, -4), "a".match(/a/)[-1]
p Enumerator.produce(&->(before) { [before] }).take(2), ObjectSpace::WeakKeyMap.new.send(:[]=, odd, 1)
module Settings
  LIMIT = 1
  p private_constant(:LIMIT), public_constant(:LIMIT)
end
ruby2_keywords def forward(*arguments, &block) = [arguments, block]
p method(:forward).parameters, trap("EXIT", "DEFAULT")
p Enumerator.new { _1.yield }.lazy.map { |*values| values }.to_a
try { 2**(2**40) }
try { Process.getpriority(9, 0) }

puts "-- borrowed methods"
class Bare < BasicObject
  include ::Enumerable
  def each = (yield 1; yield 2)
end
class Borrower
  def each = (yield 1; yield 2)
  def <=>(other) = 1 <=> other
  %i[map sum each_slice].each { |name| define_method(name, Enumerable.instance_method(name)) }
end
p Bare.new.each_slice(1).to_a, Borrower.new.map { _1 * 2 }, Borrower.new.sum, Borrower.new.each_slice(1).to_a
p Comparable.instance_method(:between?).bind_call(Borrower.new, 0, 2)
p Kernel.instance_method(:to_enum).bind_call(Bare.new).next
p Borrower.new.extend(Enumerable.dup).each_with_index.to_a

puts "-- lines"
Dir.chdir(ENV.fetch("TMPDIR"))
File.binwrite("mixed", "a\r\nb\rc\n\r\r\nd")
p File.open("mixed", "rt", &:readlines), File.open("mixed", "rt") { _1.readlines("") }, File.open("mixed", "rt") { _1.readlines(2) }
def last_lines
  seen = []
  File.foreach("mixed") { seen << $_ }
  [seen, $_]
end
p last_lines

puts "-- single-byte encodings"
%w[ISO-8859-3 ISO-8859-4 ISO-8859-6 ISO-8859-8 ISO-8859-10 ISO-8859-13 ISO-8859-14 CP1253 CP1254 CP1255 CP1256 CP1257 CP874
   KOI8-R IBM866].each do |name|
  text = [*0x80..0xff].pack("C*").force_encoding(name)
  p [text.encoding, text.encode("UTF-8", undef: :replace).sum, text.downcase.sum, text.swapcase.sum]
end
try { "é".encode("Windows-874") }
