# frozen_string_literal: true

# Logs the requests of a service with Logger: levels, blocks, exceptions, formats and rotation.
require "logger"
require "stringio"
require "tmpdir"
require "zlib"

REQUESTS = Integer(ARGV[0] || 20_000)

plain = StringIO.new
standard = Logger.new(plain, progname: "api", level: :info)
short = StringIO.new
custom = Logger.new(short, formatter: proc { |severity, _, name, message| "#{severity[0]} #{name} #{message}\n" })

REQUESTS.times do |number|
  standard.debug { "never made #{number}" }
  standard.info("GET /items/#{number % 97} took #{number % 13} ms")
  standard.warn("db") { [:slow, number] } if (number % 5).zero?
  standard.error(ArgumentError.new("bad item #{number}")) if (number % 11).zero?
  custom.add(number % 6, "request #{number}", "web")
end

# The time and the process differ from run to run.
texts = [plain.string.gsub(/\[\d{4}-\d\d-\d\dT[\d:.]{15} #\d+\]/, "[when]"), short.string]
texts.each { |text| puts text.lines.first(7), "#{text.count("\n")} lines, checksum #{Zlib.crc32(text)}" }

Dir.mktmpdir do |folder|
  rotating = Logger.new(File.join(folder, "service.log"), 3, 1000)
  100.times { |number| rotating.fatal("entry #{number}") }
  rotating.close
  p Dir.children(folder).sort
end
