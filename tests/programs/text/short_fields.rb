# The fields that `format` and `pack` write directly, and `round`, on both sides of each limit.
def digest(texts) = texts.join("|").each_byte.inject(7) { |sum, byte| ((sum * 31) + byte) % 1_000_003 }

random = Random.new(3)
integers = [0, 1, -1, 9, 10, -255, 256, (2**30) - 1, -(2**30), 2**30, (2**62) - 1, -(2**62)]
floats = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 2.675, 1.005, -0.004, 0.995, 9.9999999, 99_999.995, 1e-12, 536_870_911.996, 536_870_912.5]
floats += Array.new(40) { random.rand(-1.0..1.0) * (10**random.rand(10)) } + Array.new(40) { random.rand(100_000) / 1000.0 }
["", "-", "0", "+", " ", "-0", "+0", "+-", "#"].each do |flags|
  fields = ["", "1", "12"].flat_map do |width|
    %w[d x X o b .3d s].product(integers).map { |kind, value| format("%#{flags}#{width}#{kind}", value) } +
      %w[f .0f .2f .9f].product(floats.first(25)).map { |kind, value| format("%#{flags}#{width}#{kind}", value) }
  end
  puts "#{flags.inspect} #{digest(fields)}"
end
p((0..10).map { |decimals| digest(floats.map { |float| format("%.*f", decimals, float) }) })
p([109.3605, 118.1005, 0.1000005, 1000005.0, 2.500005e-7, 100.0].map { |float| format("%g %g", float, float.next_float) })
p((1..15).map { |decimals| digest(floats.map { |float| float.round(decimals) }) })
text = format("é%5s|%-4s|%3d|%<x>s".sub("%<x>s", "%4s"), "ab", "c", 7, "ü")
p text, text.length, format("%<a>-5s|%<b>+07.2f|%<a>s", a: "x", b: 1.234)
["%<a", "%<a>", "%", "%-", "%5", "%1$d %d", "%d %<a>d", "%<a>d %d"].each do |template|
  p format(template, { a: 1 })
rescue ArgumentError, TypeError => e
  p e.class
end

%w[C c s> S< n v N V l> L q Q> i I>].each do |letter|
  packed = integers.pack("#{letter}*")
  puts "#{letter} #{digest(packed.bytes)} #{digest(packed.unpack("#{letter}13"))} #{packed.unpack1("x#{letter}")}"
end
p [1, 2.5, 3].pack("C # a note\n g d").unpack("C g  d"), [1.5].pack("G").unpack("a2 n*"), "abc".unpack("NC")
