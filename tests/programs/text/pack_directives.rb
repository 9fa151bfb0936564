# Values survive pack and unpack, and bad templates are refused.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

{
  "cCs>S<lL>qQ>nNvV" => [-1, 257, -2, 3, -(2**31), 2**32 - 1, -(2**63), 2**64 - 2, 1, 2, 3, 4],
  "egEG" => [1.1, 1e-40, -0.0, 1e300], "a3A3Z*a*" => %w[a b c d], "B*b3H3h*" => %w[101 111 a1f 4c], "U*" => [65, 0x20ac, 0x10ffff],
  "w2" => [300, 2**70], "m" => ["x" * 50], "m0" => ["é"], "u" => ["x" * 50], "M" => ["é= \n#{'x' * 80}"], "Cx2C # note\n X@5C" => [1, 2, 3]
}.each do |template, values|
  packed = values.pack(template)
  p packed, packed.encoding, packed.unpack(template)
end
p "abc".unpack("C2", offset: 1), "abc".unpack1("n*"), "a".unpack("nC2"), [66].pack("C", buffer: +"A")
attempt { [].pack("C") }
attempt { [1].pack("y") }
attempt { [1].pack("C>") }
attempt { ["1"].pack("N") }
attempt { "YQ=".unpack("m0") }
attempt { "\xC0\x80".unpack("U") }
attempt { "a".unpack("x2") }
