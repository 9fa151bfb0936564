puts "Hello from Ruby on ARM!"
