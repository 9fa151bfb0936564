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
