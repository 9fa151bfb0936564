# Numbers that are small on one target and not on another give the same answers on both.
EDGES = [30, 31, 32, 53, 62, 63, 64].flat_map { |bits| [(2**bits) - 1, 2**bits, (2**bits) + 1] }.flat_map { [it, -it] }

def show(name)
  answers = EDGES.map do |number|
    yield number
  rescue RangeError, ArgumentError, IndexError => e
    e.class
  end
  puts "#{name}: #{answers.inspect}"
end

show("against its Float") { |n| %i[== != < <= > >=].map { |op| n.send(op, n.to_f) ? 1 : 0 }.join }
show("a Float against it") { |n| %i[== != < <= > >=].map { |op| n.to_f.send(op, n) ? 1 : 0 }.join }
show("compared in line") { |n| [n == n.to_f, n.to_f < n, n.to_f >= n].count(true) }
show("fdiv") { |n| [1.fdiv(n), n.fdiv(7)] }
show("through a Float") { |n| [n.to_f.to_i - n, (n + 0.5).round - n, n.to_f.floor - n] }
show("sqrt") { |n| Integer.sqrt(n.abs) }
show("shifts") { |n| [n << 1, n << 33, n >> 31, n[62], n.bit_length] }
show("pack") { |n| [n].pack("l").unpack("l") + [n].pack("Q>").unpack("q>") }
show("Marshal") { |n| [Marshal.dump(n).size, Marshal.load(Marshal.dump(n)) == n] }
show("Random") { |n| Random.new(1).rand(n.abs) }
show("Time") { |n| Time.at(n).utc.year }
show("as digits") { |n| [1.5.round(n), Math.ldexp(1.0, n)] }
show("as a limit") { |n| "a b c".split(" ", n).size }
show("as a depth") { |n| [[1, [2]]].flatten(n).size }
show("as a base") { |n| 15.to_s(n) }
show("as a width") { |n| "a".ljust(-n.abs) }
show("as an index") { |n| [[1, 2, 3][n], "héllo"[1, n], [1, 2, 3].rotate(n)[0]] }

# Quotients of long Integers come from their leading bits alone.
p (2**53 + 3).fdiv(2**70 + 1), (-(3**200)).fdiv(7**40), (10**400).fdiv(3.3e200), Rational(2**53 + 3, 2**70 + 1).to_f

# CRuby moves a round negative Integer by one unit, if it is not immediate there.
p [4 * 10**18, 5 * 10**18, 10**30, 10**30 + 5].flat_map { [it, -it] }.map { |n| [1, 0, -1, -18, -19, -30, -99].map { n.truncate(it) } }

# A message shows the number that was given, however far it is beyond every object.
require "stringio"
{
  store: ->(n) { (+"héllo")[n] = "x" }, splice: ->(n) { (+"héllo")[n, 1] = "x" }, over: ->(n) { (+"héllo").tap { it[1, n] = "x" } },
  range: ->(n) { (+"hello")[n..] = "x" }, group: ->(n) { (+"hello")[/(l)/, n] = "x" }, part: ->(n) { "hello"[/(l)/, n] },
  insert: ->(n) { (+"hello").insert(n, "x") }, setbyte: ->(n) { (+"hello").setbyte(n, 1) }, to_i: ->(n) { "1".to_i(n) },
  bytesplice: ->(n) { (+"hello").bytesplice(n, 1, "x") }, bytes_over: ->(n) { (+"hello").bytesplice(1, n, "x") },
  to_s: ->(n) { 1.to_s(n) }, integer: ->(n) { Integer("1", n) }, char: ->(n) { format("%c", n) },
  begin: ->(n) { "a".match(/a/).begin(n) }, match: ->(n) { "a".match(/a/)[n] }, unpack: ->(n) { "a".unpack("C", offset: n) },
  fetch: ->(n) { [1].fetch(n) }, struct: ->(n) { Struct.new(:a).new[n] }, struct_at: ->(n) { Struct.new(:a).new.values_at(n) },
  combination: ->(n) { [1].combination(n) }, repeated: ->(n) { [1, 2].repeated_combination(n).size },
  permutation: ->(n) { [1].repeated_permutation(n).size }, slices: ->(n) { (1..2**70).each_slice(n).size },
  windows: ->(n) { (1..2**70).each_cons(n).size }, sliced: ->(n) { [1, 2].each_slice(n).to_a },
  drop: ->(n) { (1..3).drop(n) }, matches: ->(n) { "a".match(/a/).values_at(n) }, flatten: ->(n) { { a: [1] }.flatten(n) },
  caller: ->(n) { caller(n) }, callers: ->(n) { caller(0, n).class }, curry: ->(n) { ->(a) { a }.curry(n) },
  read: ->(n) { File.open(File::NULL) { it.read(-n.abs) } }, pread: ->(n) { File.open(File::NULL) { it.pread(-n.abs, 0) } },
  string_read: ->(n) { StringIO.new.read(-n.abs) }, sum: ->(n) { "ab".sum(-n.abs) },
  offset: ->(n) { Encoding::Converter.new("UTF-8", "UTF-16LE").primitive_convert(+"a", +"", n) }
}.each do |name, taker|
  answers = [2**30, -(2**30) - 1, 2**40, -(2**40)].map do |number|
    taker.call(number)
  rescue RangeError, ArgumentError, IndexError => e
    e.message
  end
  puts "#{name}: #{answers.inspect}"
end
