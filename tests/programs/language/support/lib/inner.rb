p require("outer"), File.basename(__dir__), __FILE__ == $0
