puts "second plugin"
