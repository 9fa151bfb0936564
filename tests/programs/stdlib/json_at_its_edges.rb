require "json"

def show
  puts yield.inspect.then { |text| text.valid_encoding? ? text : text.dump }
rescue JSON::JSONError, TypeError => e
  puts e.class
end

["", " ", "[", "[1", "[1,", "[1,]", "[,]", "[1 2]", "{", '{"a"', '{"a":', '{"a":1,}', '{a:1}', '{"a" 1}', "tru", "nul", "falsy", "NaN",
 "-Infinity", "-", "-x", "01", "-0", "-0.0", "1.", ".5", "1e", "1e+", "1E2", "2.5e-3", "999999999", "-1073741825", "12345678901234567890123",
 '"', '"a', '"\\', '"\\u12"', '"\\u00e9\\u65E5\\ud83d\\ude00"', '"\\ud83d"', '"\\b\\f\\n\\r\\t\\/\\\\\\""', "\"a\nb\"", "\"é\xff\"", '""',
 '{"":1,"a":2,"ab":3,"abcd":4,"abXcd":5,"abYcd":6,"a\\n":7,"é":8}', "/* é */[1,// two\n2]/**/", "[1]/", "/* open", "1 1", "\t\r\n[ ]",
 ("[" * 100) + ("]" * 100), ("[" * 101) + ("]" * 101), ("[" * 102) + ("]" * 102)].each do |text|
  show { JSON.parse(text).then { |value| text.size > 150 ? value.flatten : value } }
end
show { JSON.parse("[NaN,Infinity,-Infinity,]", allow_nan: true, allow_trailing_comma: true) }
show { JSON.parse('{"a":1,"a":2}', allow_duplicate_key: false) }
show { JSON.parse('{"a":{"b\\n":["c"]}}', symbolize_names: true, freeze: true).then { [it, it[:a].frozen?] } }
show { JSON.parse('{"a":"b"}').first.then { |key, value| [key.frozen?, value.frozen?, value.encoding, value << "é"] } }
show { JSON.parse('["é"]'.b) + JSON.parse('["é"]'.encode("UTF-16LE")) }
show { JSON.parse("[[1]]", max_nesting: 1) }
show { JSON.parse(nil) }
many = (1..1500).to_h { |number| ["key #{number} of many", number] }
show { 2.times.map { JSON.parse(JSON.generate(many)) == many } << (JSON.parse(JSON.generate(many), symbolize_names: true) == many.transform_keys(&:to_sym)) }

Point = Struct.new(:x) { def to_json(*arguments) = { x: [x] }.to_json(*arguments) }
class Loud < String
  def to_json(*) = upcase.inspect
end
text = "\0\b\t\n\v\f\r\x1f \"/\\\x7f é\u2028😀 and a long plain tail"
value = [0, -1, 1_073_741_823, -1_073_741_824, 2**70, 1.5, -0.0, 1e15, 1e20, 1e-5, 1e-10, :name, nil, true, false, [], {}, "",
         { 1 => 2, a: [Point.new(1)], nil => Loud.new("a") }, text, "é".encode("ISO-8859-1")]
puts JSON.generate(value), JSON.pretty_generate(value.last(5)), JSON.generate(text, ascii_only: true), JSON.generate(text, script_safe: true)
puts JSON.generate({ a: [1] }, indent: "\t", space_before: " ", array_nl: "\n"), value.to_json.encoding
show { JSON.generate(Float::NAN) }
show { JSON.generate("\xff") }
show { JSON.generate([].tap { it << it }) }
show { JSON.generate([Object.new], strict: true) }
show { JSON.dump([Float::INFINITY]) }
