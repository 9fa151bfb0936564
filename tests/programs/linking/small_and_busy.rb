# Small enough for the linker to follow its values past an overflow, a collection and the end of the stack.
def endless(depth) = endless(depth + 1) + 1

number = 1
300_000.times { |count| number = count < 200 ? number * 3 : number + "#{count}".size }
puts number
begin
  endless(0)
rescue SystemStackError => e
  puts e.message
end
