# Case mapping, lists of characters, successors and normal forms.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

["hello World", "straße ǆ ÉCOLE", "ǅİıŉ ΐ", ""].each do |text|
  p [text.upcase, text.downcase, text.capitalize, text.swapcase, text.downcase(:fold), text.upcase(:ascii)]
end
p "Iİiı".downcase(:turkic), "Iİiı".upcase(:turkic), "ABC".dup.upcase!, "é".encode("ISO-8859-1").upcase.bytes
attempt { "a".upcase(:fold) }
attempt { "\xFF".upcase }

p "hello".tr("el", "ip"), "hello".tr("a-y", "b-z"), "hello".tr("^l", "*"), "héllo".tr("é-ë", "€"), "hello".tr("l", "")
p "a-b^".tr("\\-^", "12"), "aabbcc".tr_s("ab", "x"), "a_b".tr("_", " "), "abc".dup.tr!("x", "y")
p "hello".count("l"), "héllo".count("a-z", "^l"), "héllo".delete("é-l".reverse), "aaébbéé".squeeze, "aabb".squeeze("a")
attempt { "a".tr("z-a", "x") }

p %w[a z Az zZ9 a9 -9 1.9.9 a-9 z-z *** <<koala>> inv-aa0999 é].map(&:succ), "".succ, "\xFF".b.succ
p "a8".upto("b1").to_a, "9".upto("11").to_a, "x".upto("z", true).to_a, "b".upto("a").to_a, "07".upto("10").to_a
p %i[nfc nfd nfkc nfkd].map { |form| "e\u0323\u0301ﬁ한Å".unicode_normalize(form).codepoints }, "e\u0301".unicode_normalized?
p ["12", " -1_000x", "", "12345678901234567890"].map(&:to_i), "ff".to_i(16), "0x1f".hex, "0b11".oct, "1.5e3x".to_f

p "a\\1f".tr("\\1f", "^"), "a\\b".delete("\\b"), "+,\\]a".tr("+-\\a", "x"), "aa".dup.tr!("a", "a"), "b".dup.tr_s!("a", "a")
p "één café".tr("a-e", "*"), "één café".delete("^a-f"), "aaéé  b".squeeze("a-z "), "@AZ[`az{é".swapcase
p "nutmeg".crypt("Mi"), "a longer secret".crypt("./z")
