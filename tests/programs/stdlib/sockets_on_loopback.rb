# Every socket here is on loopback, in the test's own folder, or one of a pair. Other addresses are only parsed.
require "socket"
require "timeout"

def show(name)
  result = yield.inspect
rescue => e
  result = "#{e.class}: #{e.message}"
ensure
  puts "#{name}: #{result.gsub(ENV["TMPDIR"], "TMP").gsub(/\b[3-6]\d{4}\b/, "PORT").gsub(/fd \d+/, "fd N")}"
end

NUMERIC = Socket::AI_NUMERICHOST
%w[127.1 0x7f.0.0.01 2130706433 127.0.0.256 127.0.0.1. 1.2.3.4.5 08.0.0.1 :: ::1 1:: 2001:DB8:0:0:1:0:0:1 2001:db8:0:1:1:1:1:1
   ::ffff:7f00:1 ::192.0.2.1 ::2 1:2:3:4:5:6:7:: 1:2:3:4:5:6:7 ::1::2 :1 ::12345 ::1.2.3 fe80::1%9999 1:2:3:4:5:6:1.2.3.4].each do |text|
  show(text) { Addrinfo.getaddrinfo(text, 80, nil, :STREAM, nil, NUMERIC) }
end
tests = %i[ipv4_private? ipv4_loopback? ipv4_multicast? ipv6_unspecified? ipv6_loopback? ipv6_multicast? ipv6_linklocal?
           ipv6_sitelocal? ipv6_unique_local? ipv6_v4mapped? ipv6_v4compat? ipv6_mc_nodelocal? ipv6_mc_linklocal?
           ipv6_mc_sitelocal? ipv6_mc_orglocal? ipv6_mc_global?]
%w[10.1.1.1 172.31.0.1 172.32.0.1 192.168.0.1 127.9.0.1 239.0.0.1 :: ::1 ff01:: ff12:: ff05:: ff08:: ff1e:: febf:: fec0:: fd00::
   ::ffff:192.0.2.1 ::192.0.2.1].each do |text|
  show(text) { Addrinfo.ip(text).then { |address| [*tests.select { address.public_send(it) }, address.ipv6_to_ipv4] } }
end
show("kinds") { Addrinfo.getaddrinfo("127.0.0.1", 80) }
show("bad service") { Addrinfo.tcp("127.0.0.1", "no such service") }
show("bad kind") { Addrinfo.getaddrinfo("127.0.0.1", 80, nil, :STREAM, Socket::IPPROTO_UDP) }
show("bad family") { Addrinfo.getaddrinfo("127.0.0.1", 80, :INET6, nil, nil, NUMERIC) }
show("unknown family") { Socket.new(:ROCKET, :STREAM) }
show("passive") { Socket.getaddrinfo(nil, 80, nil, :STREAM, nil, Socket::AI_PASSIVE) }
show("from parts") { [Addrinfo.new(["AF_INET", 80, "here", "127.0.0.1"]), Addrinfo.new(["AF_UNIX", "a b"]), Addrinfo.new("")] }
show("marshal") { Marshal.load(Marshal.dump([Addrinfo.udp("::1", 53), Addrinfo.unix("/a"), Addrinfo.ip("127.0.0.1")])) }
show("options") do
  [Socket::Option.bool(:INET, :TCP, :NODELAY, true), Socket::Option.linger(2, 3), Socket::Option.int(:INET, :SOCKET, :TYPE, 1),
   Socket::Option.int(:INET, :IP, :TTL, 9), Socket::Option.int(:UNIX, :SOCKET, :ERROR, 2), Socket::Option.new(99, 98, 97, "a\0")]
end

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
show("in use") { TCPServer.new("127.0.0.1", port) }
show("nobody yet") { server.accept_nonblock }
client = TCPSocket.new("127.0.0.1", port, connect_timeout: 5)
peer = server.accept
show("ends") { [server, client, peer.peeraddr, client.remote_address, client.sync, client.external_encoding] }
show("nothing yet") { [peer.read_nonblock(1, exception: false), peer.recv_nonblock(1, exception: false), peer.wait_readable(0.01)] }
show("would block") { peer.recv_nonblock(1) }
show("timeout") { (peer.timeout = 0.01) && peer.gets }
peer.timeout = nil
show("Timeout") { Timeout.timeout(0.01) { peer.read } }
client.write("one\n", "two\n")
show("line") { peer.gets }
show("buffered") { peer.recv(1) }
client.close_write
show("rest") { [peer.read, peer.recv(1), peer.eof?] }
show("half closed") { client.puts }
reader = Thread.new { show("closed while waiting") { client.read } }
Thread.pass until reader.stop?
client.close
reader.join
peer.close

bound = Addrinfo.tcp("127.0.0.1", 0).bind
show("refused") { TCPSocket.new("127.0.0.1", bound.local_address.ip_port) }
show("refused Socket") { Socket.tcp("127.0.0.1", bound.local_address.ip_port) }
show("refused Addrinfo") { bound.local_address.connect }

echoes = Thread.new { Array.new(60) { Thread.new(server.accept) { |it| IO.copy_stream(it, it) && it.close } }.each(&:join) }
clients = Array.new(60) { TCPSocket.new("127.0.0.1", port) }
show("crowd") do
  clients.reverse.each_with_index.map { |it, index| Thread.new { it.puts(index) || it.close_write || it.read.to_i } }.sum(&:value)
end
echoes.join

near, far = UNIXSocket.pair
show("long writes stay whole") do
  writers = %w[a b c].map { |letter| Thread.new { 2.times { near.write((letter * 300_000) << "\n") } } }
  Array.new(6) { far.gets.squeeze }.sort.tap { writers.each(&:join) }
end
writer = Thread.new { show("closed while writing") { loop { near.write("x" * 5000) } } }
Thread.pass until writer.stop?
near.close
writer.join

listener = UDPSocket.new
listener.bind("127.0.0.1", 0)
listener.setsockopt(:IP, :PKTINFO, true)
sender = UDPSocket.new
sender.bind("127.0.0.1", 0)
["first", "", "x" * 9000].each { |text| sender.send(text, 0, "127.0.0.1", listener.addr[1]) }
show("datagrams") { [listener.recvfrom(3), listener.recv(9)] }
show("message") { listener.recvmsg.then { |text, from, flags, info| [text.size, from, flags & Socket::MSG_TRUNC, info.ip_pktinfo[0]] } }
show("too long") { sender.send("x" * 70_000, 0, "127.0.0.1", listener.addr[1]) }

path = File.join(ENV["TMPDIR"], "socket")
show("no file") { UNIXSocket.new(path) }
UNIXServer.open(path) do |unix|
  near = UNIXSocket.new(path)
  far = unix.accept
  show("unix") { [unix, near, near.peeraddr, far.local_address, near.local_address, far.getpeereid == [Process.euid, Process.egid]] }
  IO.pipe do |output, input|
    near.send_io(input)
    near.sendmsg("with two", 0, nil, Socket::AncillaryData.unix_rights(input, near))
    far.recv_io.tap { it.puts "through the copy" }.close
    text, _, _, rights = far.recvmsg(scm_rights: true)
    show("descriptors") { [output.gets, text, rights.unix_rights.map(&:class)] }
  end
end

near, far = Socket.pair(:UNIX, :STREAM)
waiter = Thread.new { far.gets }
Thread.pass until waiter.stop?
Process.wait(fork { Thread.new { near.wait_readable(0.01) || near.puts("from the child") }.join && exit!(0) })
show("fork") { waiter.value }
