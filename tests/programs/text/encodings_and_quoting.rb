# Encodings decide what a character is, and show in literals, conversions and errors.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

samples = ["a\#{b}\#c\"\\", "\0\a\e\x7F", "é\u0085\u{10FFFF}", "\xE2\x82a", "é".b, "é😀".encode("UTF-16LE"), "é".encode("ISO-8859-1")]
samples.each { |text| puts "#{text.inspect} #{text.dump} #{text.size} #{text.valid_encoding?} #{text.dump.undump == text}" }
p Encoding::BINARY, Encoding.find("utf-8"), Encoding::US_ASCII.names, Encoding::UTF_16.dummy?, Encoding.default_external
p Encoding.compatible?("a", "é".b), Encoding.compatible?("é", "é".b), ("a".b + "é").encoding, ("".b << 200).encoding
p "a\xE2\x82b\xFF\xFF".scrub, "a\xF0\x9F".scrub { |bytes| bytes.unpack1("H*") }
%w[UTF-16BE UTF-32LE UTF-16 Windows-1252].each { |name| p "a€".encode(name).bytes, "a€".encode(name).encode("UTF-8") }
p "é€\xFF".encode("ISO-8859-1", undef: :replace, invalid: :replace).bytes, "é".encode("US-ASCII", fallback: { "é" => "e" })
p "<é\"".encode("US-ASCII", xml: :attr), "a\r\nb\r".encode(universal_newline: true), "\xE9".encode("UTF-8", "ISO-8859-1")
attempt { "€".encode("ISO-8859-1") }
attempt { "\xE2\x82a".encode("UTF-16LE") }
attempt { "é".b.encode("UTF-8") }
attempt { "a".encode("none") }
attempt { "a".dup.force_encoding("none") }
attempt { "é".include?("é".b) }
attempt { +"" << 0xd800 }
attempt { "\xFF".to_sym }

p %w[a a? a= a?= A @a @@a @1 $a $1 $-w $~ [] []= <=> +@ ! && 9a é].push("", "a b").map(&:to_sym)
p :b <=> :a, :abc[1..], :é.size, :ab.upcase, :az.succ, :a.encoding, :a.name.frozen?, :ab.start_with?("a"), String(:a), String(nil)

listed = [Encoding::GB18030, Encoding::CP936, Encoding::MacRoman, Encoding::EUCJP_MS, Encoding::Big5_HKSCS_2008]
p listed.map(&:names), listed.include?("é".encoding), Encoding::GBK == Encoding::CP936, listed.map(&:dummy?)
p listed.all?(&:ascii_compatible?), %w[bindir rubylibdir sitelibdir host].all? { RbConfig::CONFIG[_1] }
