# Declarations that warn or fail do so when the program runs.
LIMIT = 1
LIMIT = 2
class Base; end
class Other; end
class Child < Base; end
class Child < Other; end
puts "not reached"
