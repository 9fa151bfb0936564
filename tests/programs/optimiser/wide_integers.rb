# Arithmetic that the optimiser does on two words, at every edge of that form.
MASK32 = 0xffff_ffff
MASK64 = (1 << 64) - 1
MODULUS = 10**9 + 7

edges = [0, 1, 5, 31, 32, 63].flat_map { |bits| [1 << bits] } + [30, 31, 32, 33, 62, 63, 64, 65, 127, 128].map { |bits| 1 << bits }
NUMBERS = edges.flat_map { |edge| [edge - 1, edge, edge + 1, -edge - 1, -edge, 1 - edge] }.uniq +
          [0x1234_5678_9abc_def0, 0xdead_beef, -0x7654_3210_fedc]

def digest(results) = results.inject(0) { |sum, result| (sum * 31 + result.to_s.sum) % MODULUS }

def pairs
  NUMBERS.product(NUMBERS).map { |left, right| yield left, right }
end

puts digest(pairs { |a, b| [a + b, a - b, a * b, a & b, a | b, a ^ b] })
puts digest(pairs { |a, b| [a == b, a != b, a < b, a <= b, a > b, a >= b] })
puts digest(pairs { |a, b| b.zero? ? 0 : a % b })
puts digest(pairs { |a, b| [(a * b) & MASK64, (a * b + 12_345) & MASK32, (a - b) & 0xff, (a + b) & MASK64, ((a ^ b) * 3 - 1) & MASK64] })
puts digest(pairs { |a, b| [(a * b) % MODULUS, (a + b) % 2**32, (a * b) % 2_147_483_647, ~(a - b) ^ (a | b), (a + b).odd?, (a - b).zero?] })
puts digest(NUMBERS.map { |a| (-2..130).map { |count| [a << count, a >> count, (a << count) & MASK64] } })
puts digest(NUMBERS.map { |a| [a / 1, a / 3, a / 65_536, a / 1_073_741_823, a / -7, (a & MASK64) / 10, -(a & MASK64) / 10] })
puts digest(NUMBERS.map { |a| [a << 13, a >> 17, a << 32, a >> 32, a >> 63, a & -8, a % -7, a.even?] })

small = [0, 1, -1, 46_341, -46_341, 1_073_741_823, -1_073_741_824].map { |number| number % 1_073_741_823 * (number <=> 0) }
p small.product(small).map { |a, b| (a * b + 7) % MODULUS }.sum

state = 0x2545_f491_4f6c_dd1d
p Array.new(50) {
  state ^= (state << 13) & MASK64
  state ^= state >> 7
  state ^= (state << 17) & MASK64
  (state * 0x9e37_79b9_7f4a_7c15) & MASK64
}.last(3)

[0xffff_ffff, 2.5, Rational(1, 3), nil, "text"].each do |odd|
  p((odd * 0x1_0000_0001 + 1) & MASK32) unless String === odd
rescue NoMethodError => e
  puts e.message
end
