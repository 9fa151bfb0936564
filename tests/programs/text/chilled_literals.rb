# Without a magic comment, `+` copies a literal until it has been changed.
def shout(text) = +text << "!"
def copied?(text) = !(+text).equal?(text)

greeting = "hi"
p shout(greeting), greeting, copied?(greeting), copied?(:name.to_s), greeting.frozen?
p copied?(+"a"), copied?("a".dup), copied?("a#{1}"), copied?("a" + "b"), copied?("a".b), copied?(String.new("a"))
p copied?("a" << "b"), copied?("ab".chop!), copied?("a".force_encoding("BINARY")), copied?("a".replace("b"))
p copied?("a".tap(&:downcase!)), copied?("ab".clear), copied?("ab".insert(0, "c")), copied?("a".tap(&:dup))
