# A threaded HTTP server that keeps notes in memory and answers in JSON. Each connection has a thread of its own.
#
#   solder run examples/http_server.rb -- 8080
#   curl -d '{"text": "water the plants"}' localhost:8080/notes
#   curl localhost:8080/notes/1
require "json"
require "socket"

Request = Data.define(:verb, :path, :body, :last)

class Refusal < StandardError
  attr_reader :status

  def initialize(status, message)
    super(message)
    @status = status
  end
end

class Notes
  MOST = 1000

  def initialize
    @notes = {}
    @last_id = 0
    @lock = Mutex.new
  end

  # Gives a status and a value.
  def answer(request)
    @lock.synchronize do
      case [request.verb, *request.path.split("/").drop(1)]
      in ["GET", "notes"] then [200, @notes.values]
      in ["GET", "notes", id] then [200, @notes[id] || missing]
      in ["POST", "notes"] then [201, add(request.body)]
      in ["DELETE", "notes", id] then [200, @notes.delete(id) || missing]
      else missing
      end
    end
  end

  private

  def missing = raise(Refusal.new(404, "there is no such thing"))

  def add(body)
    raise Refusal.new(507, "there are #{MOST} notes already") if @notes.size == MOST

    case JSON.parse(body, symbolize_names: true)
    in { text: String => text } if text.valid_encoding? then @notes[(@last_id += 1).to_s] = { id: @last_id, text: }
    else raise Refusal.new(400, "a note needs a text")
    end
  rescue JSON::ParserError => e
    raise Refusal.new(400, e.message)
  end
end

class Connection
  REASONS = { 200 => "OK", 201 => "Created", 400 => "Bad Request", 404 => "Not Found", 411 => "Length Required",
              413 => "Content Too Large", 507 => "Insufficient Storage" }.freeze
  LONGEST_LINE = 8192
  LONGEST_BODY = 65_536
  MOST_HEADERS = 100
  IDLE_SECONDS = 60

  def initialize(socket, notes)
    @socket = socket
    @socket.timeout = IDLE_SECONDS
    @notes = notes
  end

  def serve
    until @socket.eof?
      request = read_request
      respond(*answer(request))
      break if request.last
    end
  rescue Refusal => e
    respond(e.status, { error: e.message })
  ensure
    @socket.close
  end

  private

  def answer(request)
    @notes.answer(request)
  rescue Refusal => e
    [e.status, { error: e.message }]
  end

  def read_line
    line = @socket.readline(LONGEST_LINE)
    line.end_with?("\n") ? line.chomp : raise(Refusal.new(400, "a line is too long"))
  end

  def read_request
    verb, target, version = read_line.split
    raise Refusal.new(400, "this is not HTTP/1") unless version&.start_with?("HTTP/1.")

    headers = read_headers
    last = version == "HTTP/1.0" || headers["connection"]&.casecmp?("close")
    Request.new(verb, target.partition("?").first, read_body(headers), last)
  end

  def read_headers
    headers = {}
    until (line = read_line).empty?
      raise Refusal.new(400, "there are too many headers") if headers.size == MOST_HEADERS

      name, _, value = line.partition(":")
      headers[name.downcase] = value.strip
    end
    headers
  end

  def read_body(headers)
    length = Integer(headers.fetch("content-length", "0"), 10, exception: false)
    raise Refusal.new(411, "a body needs a length") if headers.key?("transfer-encoding") || !length || length < 0
    raise Refusal.new(413, "the body is too long") if length > LONGEST_BODY

    @socket.read(length) || raise(EOFError)
  end

  def respond(status, value)
    body = JSON.generate(value) << "\n"
    @socket.write("HTTP/1.1 #{status} #{REASONS[status]}\r\nContent-Type: application/json\r\n" \
                  "Content-Length: #{body.bytesize}\r\n\r\n#{body}")
  end
end

# Each connection takes a descriptor, and the usual soft limit is 1,024.
Process.setrlimit(:NOFILE, Process.getrlimit(:NOFILE).last)
server = TCPServer.new(ARGV.fetch(1, "127.0.0.1"), Integer(ARGV.fetch(0, 8080)))
server.listen(1024)
puts "process #{Process.pid} is listening on #{server.local_address.inspect_sockaddr}"
$stdout.flush

notes = Notes.new
loop do
  Thread.new(server.accept) do |socket|
    Connection.new(socket, notes).serve
  rescue IOError, SystemCallError
    # The client went away, or stayed silent for too long.
  end
rescue Errno::EMFILE, Errno::ECONNABORTED
  sleep 0.1
end
