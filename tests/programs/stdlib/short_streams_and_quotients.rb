require "bigdecimal"
require "date"
require "stringio"
require "zlib"

def outcome
  yield
rescue StandardError => e
  [e.class, e.message]
end

# Each stream gets the tables of the one before, whatever its length and settings.
random = Random.new(7)
counts = (2..19).each_with_object([1, 1]) { |_, list| list << (list[-1] + list[-2]) }
lopsided = counts.each_with_index.flat_map { |count, byte| [byte] * count }.shuffle(random:).pack("C*")
texts = [0, 2, 3, 90, 700, 40, 3000, 5].flat_map do |size|
  [random.bytes(size), Array.new(size) { "abcab c\n"[random.rand(8)] }.join]
end
[[6, 15, 8, 0], [1, 15, 8, 0], [9, 9, 1, 0], [6, 14, 9, 1], [0, 15, 8, 0], [6, 15, 8, 2]].each do |settings|
  sums = [*texts, lopsided].map do |text|
    packed = Zlib::Deflate.new(*settings).deflate(text, Zlib::FINISH)
    Zlib.inflate(packed) == text.b && (settings.first.zero? || Zlib.crc32(packed))
  end
  p sums
end
p((0..40).map { |size| Zlib.crc32(lopsided[size, size]) ^ Zlib.adler32(lopsided[size, size]) }.sum)
zipped = Zlib.gzip("some words, and some words")
[zipped, "#{zipped}more", zipped[0..-2], zipped[0..-9], zipped[0, 14], zipped[0, 5], "", "plain text here",
 "#{zipped[0..-9]}#{"\0" * 8}",
 "#{zipped[0..-5]}#{"\0" * 4}"].each { |bytes| p(outcome { Zlib.gunzip(bytes).then { [_1, _1.encoding] } }) }

["a\r\n\n\ré\nz", "é\xff\xe3\x81\n".b, "é\xff\n\xe3\x81", ""].product([0, 1, 5, 99]) do |text, start|
  io = StringIO.new(text.dup)
  reads = [-> { io.gets }, -> { io.gets(chomp: true) }, -> { io.gets("\n", 3) }, -> { io.gets("é") }, -> { io.getc }]
  p(reads.map { |read| outcome { (io.pos = start) && (Array.new(4) { read.call } << io.pos) } })
end

%i[up down half_up half_down half_even ceiling floor].each do |mode|
  BigDecimal.mode(BigDecimal::ROUND_MODE, mode)
  quotients = %w[1 -25 0.999 12345678901234567 0].product(%w[3 -4 1e3 0.0825 12345678901234567]).map do |top, bottom|
    [1, 2, 20, 0].map { |digits| BigDecimal(top).div(BigDecimal(bottom), digits) }
  end
  puts "#{mode} #{Zlib.crc32(quotients.inspect)} #{quotients[6]}"
end

[%w[29/02/24 %d/%m/%y], [" 1 2", "%e%e"], %w[20240229 %Y%m%d], %w[x %d], %w[32 %d], ["7  99z", "%j %g"]].each do |pair|
  2.times { p Date._strptime(*pair) }
end
[Date.new(1969, 12, 31), DateTime.new(2040, 1, 1, 0, 0, 1, "+09:30"),
 DateTime.new(2000, 1, 1, 23, 59, 1.5r)].each do |date|
  puts date.strftime("%a %F %T.%L %z %s %j %U"), date.strftime("%Z %Q")
end
