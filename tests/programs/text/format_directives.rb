# Every directive of format, under every flag.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

["", "-", "+", " ", "0", "#", "#0", "+0"].product(["", "12", ".0", "12.4"]) do |flags, size|
  puts [0, 255, -256, 2**65].product(%w[d x o B]).map { |value, letter| format("%#{flags}#{size}#{letter}", value) }.join("|")
  reals = [-0.0, 1234.5678, 1e-5, Float::INFINITY]
  puts reals.product(%w[f e G a]).map { |value, letter| format("%#{flags}#{size}#{letter}", value) }.join("|")
end
puts format("%5s|%-5s|%.1s|%p|%c|%3c|%%", "é", :a, "ñx", "q", 0x20ac, "yz"), "%.3f %.1f" % [Rational(2, 3), 10**25]
puts format("%2$s %1$*3$d", 1, "b", 4), format("%<a>5.1f %{b}", a: 1.25, b: nil), "%d %d" % ["0x1f", 3.9], "%s" % nil
[["%"], ["%d %d", 1], ["%1$s %s", 1], ["%<a>s", {}], ["%{a}", 1], ["%5-d", 1], ["%d", nil], ["%c", -1]].each do |arguments|
  attempt { format(*arguments) }
end

p format("%05d|%-5d|%5d|%05d|%-05d|%.3d|%7.2s|%04x|%x", 42, -42, -42, -42, 7, 7, "één", 255, -255)
p ["-12abc", "1_000", "0d12", "1073741824", "-1073741825", "7:", "0x1f", "0b1"].map { [_1.to_i, _1.hex, _1.to_i(2)] }
