# Looks names up in files and in a name server that this program makes itself, on loopback. C's resolver cannot be
# pointed at those, so under CRuby the `resolv` library gives the answers.
require "socket"

FOLDER = ENV.fetch("TMPDIR")
ZONE = {
  "one.test" => { 1 => ["\x7f\0\0\x0b".b] },
  "both.test" => { 1 => ["\x7f\0\0\x0c".b, "\x7f\0\0\x0d".b], 28 => [("\0" * 15) + "\1"] },
  "short.corp.test" => { 1 => ["\x7f\0\0\x0e".b] },
  "large.test" => { 1 => (1..40).map { |last| [127, 0, 1, last].pack("C4") } },
  "forged.test" => { 1 => ["\x7f\0\0\x0f".b] },
  "garbled.test" => { 1 => ["\x7f\0\0\x10".b] },
  "slow.test" => { 1 => ["\x7f\0\0\x11".b] },
  "filed.test" => { 1 => ["\x7f\0\0\x63".b] },
  "empty.test" => {},
  "11.0.0.127.in-addr.arpa" => { 12 => ["\3one\4test\0"] }
}.freeze

def record(owner, type, data) = [owner, type, 1, 60, data.bytesize, data].pack("a*nnNna*")

def reply(query, records, flags = 0, id = query.unpack1("n"))
  [id, 0x8180 | flags, 1, records.size, query.byteslice(12..), records.join].pack("n4x4a*a*")
end

def question(query)
  labels = []
  at = 12
  at += 1 + (labels << query.byteslice(at + 1, query.getbyte(at))).last.size until query.getbyte(at) == 0
  [labels.join(".").downcase, query.unpack1("n", offset: at + 1)]
end

# The packets with which to answer, in order.
def packets(query, room)
  name, type = question(query)
  if name == "alias.test"
    target = [0xc000 | (query.bytesize + 12)].pack("n")
    return [reply(query, [record("\xc0\x0c", 5, "\3one\4test\0"), *ZONE["one.test"][type]&.map { record(target, type, it) }])]
  end
  return [reply(query, [], 3)] unless ZONE[name]

  whole = reply(query, ZONE[name].fetch(type, []).map { record("\xc0\x0c", type, it) })
  wrong = record("\xc0\x0c", 1, "\x7f\0\0\x42")
  return [reply(query, [wrong], 0, query.unpack1("n") ^ 1), whole] if name == "forged.test"
  return ["?", reply(query, [[0xc000 | query.bytesize].pack("n") + wrong]), whole] if name == "garbled.test" && RUBY_ENGINE != "ruby"

  [whole.bytesize > room ? reply(query, [], 0x200) : whole]
end

begin
  streams = TCPServer.new("127.0.0.1", 0)
  PORT = UDPSocket.new.tap { ($datagrams = it).bind("127.0.0.1", streams.addr[1]) }.addr[1]
rescue Errno::EADDRINUSE
  retry
end
asked_slowly = Queue.new
may_answer = Queue.new
Thread.new do
  loop do
    query, (_, port) = $datagrams.recvfrom(512)
    Thread.new(query, port) do |own, to|
      asked_slowly.push(true) && may_answer.pop if question(own) == ["slow.test", 1]
      packets(own, 512).each { $datagrams.send(it, 0, "127.0.0.1", to) }
    end
  end
end
Thread.new do
  loop do
    stream = streams.accept
    packet = packets(stream.read(stream.read(2).unpack1("n")), 0xffff).last
    stream.write([packet.bytesize, packet].pack("na*"))
  end
end

File.write("#{FOLDER}/hosts", "# comment\r\n127.0.0.21\tfiled.test nickname # more\r\nnonsense\n127.0.0.22 filed.test")
if RUBY_ENGINE == "ruby"
  require RUBY_ENGINE.sub("ruby", "resolv") # Computed, so that solder does not look for it.
  dns = Resolv::DNS.new(nameserver_port: [["127.0.0.1", PORT]], search: ["corp.test"], ndots: 1, use_ipv6: true)
  RESOLVER = Resolv.new([Resolv::Hosts.new("#{FOLDER}/hosts"), dns])
  def addresses(name) = RESOLVER.getaddresses(name)
  def name_of(address) = RESOLVER.getnames(address).first || address
else
  File.write("#{FOLDER}/resolv.conf", "; comment\nnameserver 127.0.0.1\nsearch corp.test\noptions timeout:20 attempts:1\n")
  SolderSocket::Databases.folder = FOLDER
  SolderSocket::NameService.port = PORT
  ENV.delete("LOCALDOMAIN")
  def name_of(address) = Addrinfo.ip(address).getnameinfo.first

  def addresses(name)
    Addrinfo.getaddrinfo(name, 80, nil, :STREAM).map(&:ip_address)
  rescue Socket::ResolutionError => e
    e.error_code == Socket::EAI_AGAIN ? raise : []
  end
end

%w[one.test ONE.test. both.test alias.test short forged.test garbled.test filed.test nickname empty.test absent.test].each do |name|
  puts "#{name}: #{addresses(name).sort}"
end
p addresses("large.test").uniq.size
p %w[127.0.0.11 127.0.0.21 127.0.0.77].map { name_of(it) }

waiting = Thread.new { addresses("slow.test") }
asked_slowly.pop
puts "while another thread waits: #{addresses("one.test")}"
may_answer.close
p waiting.value
