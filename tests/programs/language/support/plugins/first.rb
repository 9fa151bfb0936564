puts "first plugin"
