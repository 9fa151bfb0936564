# frozen_string_literal: true

# Builds a parser with optparse for each of many command lines, good and bad.
require "optparse"
require "zlib"

LINES = Integer(ARGV[0] || 1500)
COMMANDS = [
  %w[-v --jobs 4 in.txt], %w[--no-colour -o out.txt --level=warn a b], %w[-vj8 --ratio 0.5 --tags x,y,z],
  %w[--lev inf --name=bob -- --not-an-option], %w[--jobs many], %w[--output], %w[--level loud], %w[--name B0B]
].freeze

def parser
  OptionParser.new("Usage: pack [options] FILE...") do |options|
    options.separator("")
    options.on("-v", "--verbose", "Say more")
    options.on("--[no-]colour", "Use colour")
    options.on("-j", "--jobs COUNT", Integer, "Work in parallel")
    options.on("-o", "--output FILE", "Write here", "in place of the screen")
    options.on("--ratio RATIO", Float, "Stop at this ratio")
    options.on("--tags A,B", Array, "Add these tags")
    options.on("--level LEVEL", %i[debug info warn], "Log from this level")
    options.on("--name NAME", /\A[a-z]+\z/, "Sign it") { |name| name.capitalize }
  end
end

def outcome(words)
  settings = {}
  rest = parser.parse(words, into: settings)
  "#{settings.to_a.inspect} #{rest.inspect}"
rescue OptionParser::ParseError => e
  "#{e.class}: #{e.message}"
end

puts parser.help
checksum = 0
LINES.times do |number|
  text = outcome(COMMANDS[number % COMMANDS.size])
  puts text if number < COMMANDS.size
  checksum = Zlib.crc32(text, checksum)
end
puts "#{LINES} command lines, checksum #{checksum}"
