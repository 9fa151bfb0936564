# Converters, on chosen cases and on seeded text that is cut at random.
Converter = Encoding::Converter

def try
  p yield
rescue EncodingError, ArgumentError => e
  p [e.class, e.message]
end

converter = Converter.new("UTF-8", "ISO-8859-1")
p converter, converter.convpath, converter.replacement, converter.source_encoding, converter.primitive_errinfo
p converter.convert("caf\xC3").b, converter.convert("\xA9").b, converter.finish
try { converter.convert("more") }
try { Converter.new("UTF-8", "UTF-8") }
try { Converter.new("UTF-8", "nothing") }
try { Converter.new("UTF-8", "US-ASCII").convert("€") }
try { Converter.new("UTF-8", "UTF-16LE").tap { _1.convert("\xE2\x82") }.finish }
try { Converter.new("UTF-8", "US-ASCII", undef: :replace, replace: "é") }
p Converter.new("UTF-8", "US-ASCII", undef: :replace).tap { _1.replacement = "<>" }.convert("a€b")
p Converter.new("UTF-8", "US-ASCII", xml: :attr).then { _1.convert("<é>") + _1.finish }
p Converter.new("", "", universal_newline: true).then { [_1, _1.convert("a\r") + _1.convert("\nb\r") + _1.finish] }
p Converter.new("UTF-8", "UTF-16BE", Converter::CRLF_NEWLINE_DECORATOR).then { [_1.convpath, _1.convert("\n").b] }
p Converter.new("UTF-16", "UTF-8").then { |one| "\xFF\xFEh\0i\0".b.chars.map { one.convert(_1) }.join }
p Converter.search_convpath("ISO-8859-1", "UTF-32BE"), Converter.asciicompat_encoding("UTF-16LE")
p Converter.new([%w[UTF-8 UTF-16LE]]) == Converter.new("UTF-8", "UTF-16LE")

converter = Converter.new("UTF-8", "ISO-8859-1")
source = +"a\xF1bc€d"
output = +""
p converter.primitive_convert(source, output), converter.primitive_errinfo, source, converter.putback
p converter.primitive_convert(source, output), converter.last_error.error_char, converter.insert_output("?")
p converter.primitive_convert(source, output), output

random = Random.new(5)
pieces = ["a", "é", "€", "😀", "\n", "\xFF", "\xE2\x82"]
60.times do
  text = Array.new(random.rand(8)) { pieces.sample(random:) }.join
  converter = Converter.new("UTF-8", %w[ISO-8859-15 UTF-16LE UTF-32BE].sample(random:))
  output = +""
  errors = []
  [*text.b.chars.slice_when { |_, _| random.rand(2) == 0 }.map(&:join), nil].each do |part|
    until %i[source_buffer_empty finished].include?(converter.primitive_convert(part, output, nil, 3, partial_input: part))
      errors << converter.primitive_errinfo if converter.last_error
    end
  end
  p [output.b, errors]
end
