# frozen_string_literal: true

# Starts `examples/http_server.rb` on a free port of 127.0.0.1, keeps many connections to it open, checks the answer to
# each request, and stops it. Half as many requests again come first, for the heap to reach its working size. It fails
# if the server's memory then grows by a tenth.
# Usage: http_load.rb CONNECTIONS REQUESTS COMMAND...     The command gets the port as one more argument.
require "json"
require "socket"
require "timeout"

STAGES = 5
MOST_SECONDS = 600
MOST_GROWTH = 1.1

def ask(socket, verb, path, body = "")
  socket.write("#{verb} #{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: #{body.bytesize}\r\n\r\n#{body}")
  head = socket.readline("\r\n\r\n")
  [head[9, 3].to_i, JSON.parse(socket.read(head[/Content-Length: (\d+)/, 1].to_i))]
end

def expect(answer, wanted) = answer == wanted || abort("expected #{wanted}, but got #{answer}")

# Four requests, which leave the server as it was.
def visit(socket, text)
  status, note = ask(socket, "POST", "/notes", JSON.generate({ text: text }))
  expect([status, note["text"]], [201, text])
  expect(ask(socket, "GET", "/notes/#{note["id"]}"), [200, note])
  expect(ask(socket, "DELETE", "/notes/#{note["id"]}"), [200, note])
  expect(ask(socket, "GET", "/notes/#{note["id"]}").first, 404)
end

def resident_megabytes(pid) = File.read("/proc/#{pid}/status")[/VmRSS:\s*(\d+)/, 1].to_i / 1024.0
def processor_seconds(pid) = File.read("/proc/#{pid}/stat").rpartition(")").last.split[11, 2].sum(&:to_i) / 100.0

# Every connection makes one visit before any makes the next, so none is idle for long. Gives the server's size.
def run_stage(pid, sockets, visits, name)
  visits.times { sockets.map { |socket| Thread.new { visit(socket, "from #{socket.fileno}") } }.each(&:join) }
  resident_megabytes(pid).tap { |size| puts "#{name}: #{size.round(1)} MB, #{processor_seconds(pid)} CPU seconds" }
end

def load_server(pid, port, connections, visits)
  sockets = Array.new(connections) { TCPSocket.new("127.0.0.1", port) }
  requests = connections * visits * 4
  warm = run_stage(pid, sockets, STAGES * visits / 2, "after warming up")
  sizes = (1..STAGES).map { |stage| run_stage(pid, sockets, visits, "after #{stage * requests} requests") }
  abort "the server's memory grew" if sizes.max > warm * MOST_GROWTH
  puts "#{connections} connections, #{STAGES * requests} requests, flat memory"
end

connections, requests = ARGV.shift(2).map { |argument| Integer(argument) }
Process.setrlimit(:NOFILE, Process.getrlimit(:NOFILE).last)
IO.popen([*ARGV, "0"], pgroup: true) do |server|
  Timeout.timeout(MOST_SECONDS) do
    pid, port = server.readline.match(/process (\d+) is listening on 127\.0\.0\.1:(\d+)/).captures.map(&:to_i)
    load_server(pid, port, connections, requests.fdiv(STAGES * connections * 4).ceil)
  end
ensure
  Process.kill(:TERM, -server.pid)
end
