# Sums up a web server's access log: `log_report --top 5 --status 4xx access.log`. With no file, it reads a sample.
require "optparse"
require "time"

Request = Struct.new(:client, :time, :path, :status, :bytes)
COMMON_FORMAT = /\A(\S+) \S+ \S+ \[([^\]]+)\] "[A-Z]+ ([^ ?"]+)[^"]*" (\d{3}) (\d+|-)/

def parse(line)
  match = COMMON_FORMAT.match(line.scrub) or return nil
  Request.new(match[1], Time.strptime(match[2], "%d/%b/%Y:%H:%M:%S %z"), match[3], match[4], match[5].to_i)
rescue ArgumentError
  nil
end

options = { top: 3, by: :path }
parser = OptionParser.new("Usage: log_report [options] [FILE...]") do |cli|
  cli.on("-n", "--top COUNT", /\A\d+\z/, "Show this many rows (3)") { |count| count.to_i }
  cli.on("-b", "--by FIELD", %i[path client status], "Group by path, client or status (path)")
  cli.on("-s", "--status PATTERN", /\A[\dx]{3}\z/, "Only these statuses, such as 404 or 5xx") { |it| it.tr("x", "?") }
  cli.on("--since TIME", "Only requests from this time on") do |text|
    Time.parse(text)
  rescue ArgumentError
    raise OptionParser::InvalidArgument, text
  end
end

counts = Hash.new(0)
bytes = Hash.new(0)
unreadable = 0
begin
  parser.parse!(into: options)
  (ARGV.empty? ? DATA : ARGF).each_line do |line|
    request = parse(line) or next unreadable += 1
    next if options[:status] && !File.fnmatch?(options[:status], request.status)
    next if options[:since] && request.time < options[:since]

    counts[request[options[:by]]] += 1
    bytes[request[options[:by]]] += request.bytes
  end
rescue OptionParser::ParseError, SystemCallError => e
  abort "log_report: #{e.message}\n#{parser.banner}"
end

puts "#{counts.values.sum} requests, #{bytes.values.sum} bytes, #{unreadable} unreadable"
counts.min_by(options[:top]) { |key, count| [-count, key] }.each do |key, count|
  puts "#{count.to_s.rjust(7)} #{bytes[key].to_s.rjust(12)} B  #{key}"
end

__END__
192.0.2.10 - - [03/Mar/2026:08:00:01 +0000] "GET / HTTP/1.1" 200 5120
192.0.2.10 - - [03/Mar/2026:08:00:02 +0000] "GET /style.css HTTP/1.1" 200 880
192.0.2.44 - - [03/Mar/2026:08:03:17 +0000] "GET /sensors?room=2 HTTP/1.1" 200 312
192.0.2.44 - - [03/Mar/2026:08:03:47 +0000] "GET /sensors?room=3 HTTP/1.1" 200 309
198.51.100.7 - - [03/Mar/2026:08:10:00 +0000] "GET /admin HTTP/1.1" 404 -
the disk was full here
192.0.2.44 - - [03/Mar/2026:09:15:09 +0000] "POST /sensors HTTP/1.1" 503 41
192.0.2.10 - - [03/Mar/2026:09:20:30 +0000] "GET / HTTP/1.1" 304 -
