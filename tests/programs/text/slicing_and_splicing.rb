# Parts of a String are read and replaced by character or by byte, and copies never share a change.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[abcdefghij añ€😀zéèabc].each do |text|
  p [text[0], text[-1], text[10], text[10, 1], text[11, 1], text[2, 3], text[-3, 9], text[1, -1]]
  p [text[1..3], text[1...-1], text[..2], text[7..], text[10..], text[11..], text[3..1], text["abc"], text[2**40]]
  p [text.byteslice(1), text.byteslice(1, 4), text.byteslice(-2..), text.getbyte(-1), text.getbyte(99), text.chr]
  edit = text.dup
  edit[1] = "ß"
  edit[2, 2] = ""
  edit[-2..] = "end"
  edit["end"] = "€nd"
  edit.insert(-2, "+").insert(0, ">").prepend("1", "2")
  p [edit, edit.size, edit.slice!(0), edit.slice!(1, 2), edit.slice!(-2..), edit.slice!("ß"), edit, text]
  attempt { edit[40] = "x" }
  attempt { edit[40..] = "x" }
  attempt { edit["missing"] = "x" }
  attempt { text.dup.bytesplice(1, 1, "XY") }
  attempt { text.dup.bytesplice(0..0, "uvw", 1..) }
  attempt { text[nil] }
end

original = +"shared text, long enough for several words"
copies = [original.dup, original.clone, original[0..], original.b, String.new(original), +""].each { |copy| copy << "!" }
original.setbyte(0, 83)
original.concat(original, "?", 0x20ac)
p original, copies, original.size, original.ascii_only?
p "ab" * 5, "é" * 0, "a".center(6, "12"), "é".ljust(4, "·x"), "a".rjust(3), "abc".center(2), "añb".reverse, "abc".sum
attempt { "a" * -1 }
attempt { "a".ljust(3, "") }
attempt { "a".freeze << "b" }
attempt { "a" + 1 }
p (-"same").equal?(-"same".dup), "a".dup.append_as_bytes("é", 256 + 65).bytes, "abc".dup.clear, "x".dup.replace("é").size
