# Shift_JIS, Windows-31J and EUC-JP, on the characters in which they differ and on a sample of all others.
def convert(text, encoding) = text.encode(encoding, undef: :replace, invalid: :replace)

step = ARGV.fetch(0, 37).to_i
%w[Shift_JIS Windows-31J EUC-JP].each do |name|
  p convert("日本語ｶﾅ —―〜～‖∥−－¢￠¬￢ ①髙Ⅰé丂😀", name).b
  written = convert([*(0x80..0xd7ff).step(step), *(0xe000..0xffff).step(step)].pack("U*"), name)
  codes = [*(0x80..0xdf), *(0x8140..0xfefe).step(step), *(0x8fa1a1..0x8ffefe).step(step)]
  read = convert(codes.filter_map { |code| code.chr(name) rescue nil }.join, "UTF-8")
  p [written, read].map { |text| text.bytes.inject(0) { |sum, byte| ((sum * 31) + byte) % 1_000_003 } }
end

[["é", "Shift_JIS"], ["é", "Windows-31J"], ["\x85\x40".dup.force_encoding("Shift_JIS"), "UTF-8"]].each do |text, name|
  text.encode(name)
rescue EncodingError => e
  p e
end
p "あ".encode("EUC-JP").encode("Shift_JIS"), Encoding::Converter.search_convpath("EUC-JP", "Shift_JIS")
