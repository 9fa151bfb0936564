require "stringio"

# CRuby crashes if it collects what some of these leave half made.
GC.disable if RUBY_ENGINE == "ruby"

# Which of the three is raised depends on CRuby's allocator.
def refused?
  yield
  false
rescue NoMemoryError, ArgumentError, RangeError, IndexError, RegexpError, Errno::EINVAL
  true
end

TAKERS = {
  string_times: ->(n) { "ab" * n }, ljust: ->(n) { "a".ljust(n) }, rjust: ->(n) { "a".rjust(n, "é") },
  center: ->(n) { "a".center(n) }, width: ->(n) { format("%*d", n, 1) }, precision: ->(n) { format("%.#{n}f", 1) },
  array: ->(n) { Array.new(n) }, array_times: ->(n) { [1, 2] * n }, store: ->(n) { [][n] = 1 },
  splice: ->(n) { [][n, 1] = [1] }, insert: ->(n) { [].insert(n, 1) }, fill: ->(n) { [].fill(0, 0, n) },
  fill_from: ->(n) { [].fill(0, n, n) }, values_at: ->(n) { [1].values_at(0..n) }, shift: ->(n) { 1 << n },
  power: ->(n) { 3**n }, bytes: ->(n) { Random.new(1).bytes(n) }, urandom: ->(n) { Random.urandom(n) },
  pack_at: ->(n) { [].pack("@#{n}") }, repeat: ->(n) { Regexp.new("a{#{n}}") },
  truncate: ->(n) { StringIO.new.truncate(n) }, far_write: ->(n) { StringIO.new.tap { _1.pos = n }.write("a") },
  read: ->(n) { File.open("/dev/zero") { _1.read(n) } },
}
[2**40, 2**62, 2**64].each do |size|
  p [size, TAKERS.reject { |_, taker| refused? { taker.call(size) } }.keys]
end

def outcome
  yield
  :returns
rescue StandardError, NotImplementedError
  :raises
end

p outcome { "a".encode("UTF-16LE", 30) }
p outcome { Set.allocate.__send__(:initialize_copy, 1) }
p outcome { Thread::Backtrace::Location.allocate.path }
p outcome { Class.instance_method(:allocate).bind_call(MatchData).to_s }
p outcome { Integer.dup.allocate }
p Struct.new(:a).dup.new(1).a

# Deep enough for the guard against cycles to use its table.
ring = (1..99).inject(first = []) { |inner, _| [inner, inner.empty? ? 0 : [[1]]] }
first << ring
p ring.inspect.count("."), ring.inspect.size, ring == Marshal.load(Marshal.dump(ring))

p [3, "Name", nil].map { |name| Object.const_missing(name) rescue $!.message }
fickle = Struct.new(:set) do
  def hash = 1
  def eql?(_) = set.replace(Set.new) && true
end
set = Set.new(1..20)
set << fickle.new(set)
set.delete?(fickle.new(set))
p set
