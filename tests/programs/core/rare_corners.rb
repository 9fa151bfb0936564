# Cases on which seeded comparisons with CRuby have found another answer.
def try
  p yield
rescue StandardError => e
  p [e.class, e.message]
end

def frames
  yield
rescue StandardError => e
  p e.backtrace_locations.map(&:label).take_while { _1 != "Object#frames" }
end

ratio = Rational(-1, 14_475_879_060_913_817)
p Float(ratio), ratio.to_f, format("%.17e", ratio), [0.0, ratio].sum, "-0x1p1".to_f, "0x1p1".to_f
p (-13_022.0).step(-13_022.000000000002, Rational(-1, 2_317_221_240_251)).size
try { Float::NAN.ceil(16) }
try { 0x110000.chr("UTF-8") }
p "9ab" =~ /a\K./, "9ab".index(/a\K./), "A\x80".chop, "a\xE2\x82".chop, "\xE2\x82".end_with?("\x82")
p "a\xA0b".dup.force_encoding("ISO-8859-1").split(/\s/).size
try { "9\x80".byteindex("", 1) }

p "a\xE2\x82".grapheme_clusters, "\xE2\x82a".grapheme_clusters, "a\xFF".upcase(:ascii)
try { "a\xFF".capitalize(:ascii) }
p "YQ==\n".unpack("mmm"), "a=\nb".unpack("MM"), "#86)C\n".unpack("uu"), "YWJj".unpack("mC")

frames { "a".freeze << "b" }
frames { {}.freeze[1] = 2 }
frames { [1][nil] }
frames { Struct.new(:a).new(1, 2) }
frames { Object::Absent }
p [].method(:to_s).original_name, [].method(:collect).original_name, Set.instance_method(:<<), method(:Integer).arity

ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
p Time.at(-1_000_000_000), Time.at(0).xmlschema.encoding, Time.at(0).localtime("-03:00").strftime("%_-z %0-12T")
summer = Time.local(2024, 7, 1, 0, 0, Rational(1, 3))
summer.instance_variable_set(:@note, "kept")
[summer, Time.utc(-4993, 5, 26), Time.utc(99_999), Time.at(5, 123_456_789, :nsec, in: "+05:30")].each do |time|
  loaded = Marshal.load(p(Marshal.dump(time)))
  p [loaded, loaded == time, loaded.zone, loaded.dst?, loaded + (180 * 86_400), loaded.instance_variables]
end
[[1], +"text"].each do |object|
  object.instance_variable_set(:@note, "kept")
  p Marshal.load(Marshal.dump(object)).instance_variable_get(:@note)
end
p Encoding.compatible?(/é/, "a".b), [1, 3].lazy.chunk.each(&:odd?).force
p Time.__send__(:_load, Time.utc(2000).__send__(:_dump)), Marshal.load(p(Marshal.dump(Encoding::UTF_8)))

class Plugin; end
class Reader < Plugin; end
module Tagged; end
writer = Class.new(Reader)
nameless = Module.new
p ObjectSpace.each_object(Class).select { _1 < Plugin }.map { _1.name || "" }.sort
p ObjectSpace.each_object(Reader.singleton_class).to_a.sort == [writer, Reader]
p ([Tagged, nameless, Kernel, String] - ObjectSpace.each_object(Module).to_a), GC.config
p %w[ab ./ Zz].product(["", "word", "longer than eight"]).map { |salt, key| key.crypt(salt) }
p (..3).last(2), (...3).last(2), (1...4).last(9), [1, 2, 3][(-3...) % -2]
