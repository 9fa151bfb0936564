# A precision cuts a String, and the whole of it still decides the encoding.
[["%.s", "é".encode("ISO-8859-1")], ["%.1s!", "aé".encode("ISO-8859-1")], ["%.1s".b, "aé"], ["%-4.1s|", "éa"],
 ["é%.1s", "aé".encode("ISO-8859-1")], ["%3.2s", "abc".b]].each do |template, text|
  result = format(template, text)
  p [result.bytes, result.encoding]
rescue Encoding::CompatibilityError => e
  p e
end
