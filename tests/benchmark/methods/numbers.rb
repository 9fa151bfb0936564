# frozen_string_literal: true

require_relative "support/timing"

small, other = Timing.numbers(10).first(2).map { |number| 123_456 + (number * 1001) }
wide = (small << 45) + 12_345
float = small / 7.0
price = small / 100.0
tiny = float * 1e-200
ratio = Rational(small, 1009)
long = Rational(wide, 1_000_000_007)
complex = Complex(float, 2.5)
random = Random.new(1)
texts = [small, wide, price, float].map(&:to_s)

Timing.time("Integer#+") { small + other }
Timing.time("Integer#/") { small / 7 }
Timing.time("Integer#**") { (small & 7)**9 }
Timing.time("Integer#pow") { small.pow(other, 1_000_000_007) }
Timing.time("Integer#divmod") { small.divmod(7) }
Timing.time("Integer#gcd") { small.gcd(other) }
Timing.time("Integer#digits") { small.digits }
Timing.time("Integer#round") { small.round(-2) }
Timing.time("Integer#to_s") { small.to_s }
Timing.time("Integer#to_s(2)") { small.to_s(2) }
Timing.time("Integer.sqrt") { Integer.sqrt(small) }
Timing.time("Integer()") { Integer(texts[0]) }
Timing.time("Integer#* and % past a word") { small * other % 1_000_000_007 }
Timing.time("Integer#+ of 64 bits") { wide + wide }
Timing.time("Integer#* and & of 64 bits") { (wide * 6_364_136_223_846_793_005) & 0xffff_ffff_ffff_ffff }
Timing.time("Integer#^ and >> of 64 bits") { wide ^ (wide >> 7) }
Timing.time("Integer#/ of 64 bits") { wide / 10_000_000_000 }
Timing.time("Integer#% of 64 bits") { wide % 1000 }
Timing.time("Integer#< of 64 bits") { wide < 6_364_136_223_846_793_005 }
Timing.time("Integer#to_f of 64 bits") { wide.to_f }
Timing.time("Integer#to_s of 64 bits") { wide.to_s }
Timing.time("Integer() of 64 bits") { Integer(texts[1]) }
Timing.time("Float#*") { float * price }
Timing.time("Float#%") { float % 3.7 }
Timing.time("Float#**") { float**1.7 }
Timing.time("Float#divmod") { float.divmod(3.7) }
Timing.time("Float#floor") { float.floor }
Timing.time("Float#round(2)") { float.round(2) }
Timing.time("Float#to_i of 64 bits") { (float * 1e12).to_i }
Timing.time("Float#to_s when short") { price.to_s }
Timing.time("Float#to_s when long") { float.to_s }
Timing.time("Float#to_s when tiny") { tiny.to_s }
Timing.time("Float#to_r") { float.to_r }
Timing.time("Float() when short") { Float(texts[2]) }
Timing.time("Float() when long") { Float(texts[3]) }
Timing.time("Math.sqrt") { Math.sqrt(float) }
Timing.time("Math.exp") { Math.exp(price / 100) }
Timing.time("Math.log") { Math.log(float) }
Timing.time("Math.log10") { Math.log10(float) }
Timing.time("Math.sin") { Math.sin(price) }
Timing.time("Math.tan") { Math.tan(price) }
Timing.time("Math.atan2") { Math.atan2(price, float) }
Timing.time("Math.acos") { Math.acos(price / float) }
Timing.time("Math.tanh") { Math.tanh(price / float) }
Timing.time("Math.hypot") { Math.hypot(price, float) }
Timing.time("Math.cbrt") { Math.cbrt(float) }
Timing.time("Rational()") { Rational(small, other) }
Timing.time("Rational#+") { ratio + ratio }
Timing.time("Rational#*") { ratio * 3 }
Timing.time("Rational#<") { ratio < 100 }
Timing.time("Rational#round") { ratio.round(2) }
Timing.time("Rational#to_f") { ratio.to_f }
Timing.time("Rational#to_s") { ratio.to_s }
Timing.time("Complex#+") { complex + complex }
Timing.time("Complex#*") { complex * complex }
Timing.time("Complex#/") { complex / complex }
Timing.time("Complex#abs") { complex.abs }
Timing.time("Integer#fdiv") { small.fdiv(other) }
Timing.time("Integer#lcm") { small.lcm(other) }
Timing.time("Integer#bit_length") { wide.bit_length }
Timing.time("Integer#[] of 64 bits") { wide[40] }
Timing.time("Integer#chr") { (small & 127).chr }
Timing.time("Integer#chr UTF-8") { small.chr("UTF-8") }
Timing.time("Integer#clamp") { small.clamp(1, other) }
Timing.time("Integer#hash of 64 bits") { wide.hash }
Timing.time("Integer#pow of 64 bits") { wide.pow(65_537, wide - 2) }
Timing.time("Integer#gcd of 64 bits") { wide.gcd(wide - 1_234_567) }
Timing.time("Float#ceil(2)") { float.ceil(2) }
Timing.time("Float#rationalize") { price.rationalize(0.001) }
Timing.time("Float#next_float") { float.next_float }
Timing.time("Float#hash") { float.hash }
Timing.time("Float#<=> of 64 bits") { float <=> wide }
Timing.time("Rational#- of long parts") { long - ratio }
Timing.time("Rational#/") { ratio / long }
Timing.time("Rational#**") { ratio**3 }
Timing.time("Rational#floor") { ratio.floor }
Timing.time("Rational#to_f of long parts") { long.to_f }
Timing.time("Rational#hash") { ratio.hash }
Timing.time("Complex#**") { complex**3 }
Timing.time("Complex#to_s") { complex.to_s }
Timing.time("Complex.polar") { Complex.polar(float, 0.5) }
Timing.time("Random#rand") { random.rand }
Timing.time("Random#rand(limit)") { random.rand(100) }
Timing.time("Random#rand(range)") { random.rand(1..6) }
Timing.time("Kernel#rand") { rand(100) }

# The size is the number of decimal digits.
Timing.each_size([100, 4000, 64_000], growth_only: true) do |size|
  big = random.rand(10**size)
  twin = random.rand(10**size)
  product = big * twin
  text = big.to_s
  Timing.time("Integer#+ when big") { big + twin }
  Timing.time("Integer#<< when big") { big << 37 }
  Timing.time("Integer#* when big") { big * twin }
  Timing.time("Integer#* by a word when big") { big * small }
  Timing.time("Integer#/ when big") { product / twin }
  Timing.time("Integer#/ by a word when big") { big / small }
  Timing.time("Integer#** when big") { 7**size }
  Timing.time("Integer#gcd when big") { big.gcd(twin) }
  Timing.time("Integer#to_s when big") { big.to_s }
  Timing.time("Integer() when big") { Integer(text) }
  Timing.time("Integer.sqrt when big") { Integer.sqrt(big) }
end
