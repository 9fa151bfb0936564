# frozen_string_literal: true

# Answers the questions of tests/suite/arithmetic.rs, one a line: an operation and its operands.

def read(word)
  case word[0]
  when "i" then word[1..].to_i(16)
  when "f" then [word[1..]].pack("H*").unpack1("G")
  else word[1..]
  end
end

def show(value)
  case value
  when Integer then "i#{value.to_s(16)}"
  when Float then value.nan? ? "nan" : "f#{[value].pack("G").unpack1("H*")}"
  when Array then value.map { |item| show(item) }.join(" ")
  when Rational then show([value.numerator, value.denominator])
  else "s#{value}"
  end
end

# Each send is written out, so that what the optimiser makes of it is tested too.
def answer(operation, x, y = nil, z = nil)
  case operation
  when "ring" then [x + y, x - y, x * y, -x, x.abs]
  when "square" then x * x
  when "divide" then [x / y, x % y, x.divmod(y), x.remainder(y)]
  when "bits" then [x & y, x | y, x ^ y, ~x, x.bit_length]
  when "shift" then [x << y, x >> y, x[y]]
  when "order" then [x <=> y, x == y, x < y, x >= y]
  when "key" then { x => true }.key?(x + y - y)
  when "gcd" then x.gcd(y)
  when "power" then x**y
  when "modular_power" then x.pow(y, z)
  when "root" then Integer.sqrt(x)
  when "print" then y ? x.to_s(y) : x.to_s
  when "integer" then [Integer(x, y), x.to_i(y)]
  when "float" then [Float(x), x.to_f]
  when "to_f" then x.to_f
  when "ratio" then Rational(x, y)
  when "float_ring" then [x + y, x - y, x * y, x / y]
  when "float_modulo" then x % y
  when "whole" then [x.to_i, x.floor, x.ceil, x.round, x.to_r]
  when "digits" then format("%.*e", y, x)
  end
end

$stdin.each_line do |line|
  operation, *operands = line.split
  puts show(answer(operation, *operands.map { |word| read(word) }))
end
