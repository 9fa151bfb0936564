puts "absent defines nothing"
