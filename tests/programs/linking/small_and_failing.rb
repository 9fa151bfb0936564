# Small enough for the linker to follow its values into the report of an uncaught exception.
def deeper(depth) = depth == 3 ? nil.size : deeper(depth + 1)

puts "before"
deeper(0)
