require "digest"
require "zlib"

random = Random.new(7)
words = Array.new(300) { random.bytes(random.rand(2..9)) }
inputs = { empty: "", short: "abcabcabcabc", run: "a" * 70_000, noise: random.bytes(20_000),
           words: Array.new(16_000) { words[random.rand(300) * random.rand(300) / 300] }.join }

def packed(text, piece, *settings)
  stream = Zlib::Deflate.new(*settings)
  0.step(text.bytesize, piece).map { |at| stream.deflate(text.byteslice(at, piece), block_given? ? yield(at) : Zlib::NO_FLUSH) }.join + stream.finish
end

def unpacked(bytes, piece)
  stream = Zlib::Inflate.new
  0.step(bytes.bytesize - 1, piece).map { |at| stream.inflate(bytes.byteslice(at, piece)) }.join
end

inputs.each do |name, text|
  results = [[1], [3], [6], [9], [6, 9, 1], [6, 15, 8, Zlib::FILTERED], [6, 15, 8, Zlib::HUFFMAN_ONLY], [6, 15, 8, Zlib::RLE],
             [6, 15, 8, Zlib::FIXED]].map { |settings| packed(settings[1] == 9 ? text[0, 6000] : text, 100_000, *settings) }
  results << packed(text, 9001) { |at| at.odd? ? Zlib::SYNC_FLUSH : Zlib::FULL_FLUSH }
  puts "#{name}: #{results.map { |bytes| "#{bytes.bytesize}/#{Zlib.crc32(bytes).to_s(36)}" }.join(" ")}"
  p [Zlib.inflate(results[0]), unpacked(results[2], 333), unpacked(results[8], 4096), Zlib.inflate(Zlib.deflate(text, 0))].uniq == [text.b]
  p Zlib.adler32(text, 0xfff0_fff0), Zlib.crc32(text, 0xffff_ffff)
end

first = Zlib::Deflate.new
head = first.deflate(inputs[:words][0, 3000], Zlib::SYNC_FLUSH)
second = first.dup
p [first.deflate("one", Zlib::FINISH), second.deflate("two", Zlib::FINISH)].map { Zlib.inflate(head + it)[-3..] }

# Every damaged stream is refused, or read as zlib reads it.
good = Zlib.deflate(inputs[:words][0, 600])
outcomes = Array.new(150) do
  Zlib::Inflate.new(-15).inflate(good[2..-5].tap { it.setbyte(random.rand(it.size), random.rand(256)) }).sum
rescue Zlib::Error => e
  e.message
end
p outcomes.grep(String).tally.sort, outcomes.grep(Integer).sum

[Digest::MD5, Digest::SHA1, Digest::SHA256, Digest::SHA384, Digest::SHA512].each do |kind|
  whole = kind.new
  [0, 1, 55, 56, 63, 64, 111, 112, 128, 1000].each { |size| whole << kind.digest("\xff" * size) << inputs[:noise][1, size] << whole.dup.digest }
  puts whole.hexdigest
end
