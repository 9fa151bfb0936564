# frozen_string_literal: true

class IPSocket < BasicSocket
  def self.getaddress(host)
    Addresses.text(Resolver.find(host, nil, Socket::AF_UNSPEC, Socket::SOCK_STREAM)[0].sockaddr)
  end

  def addr(reverse_lookup = nil) = described(getsockname, reverse_lookup)
  def peeraddr(reverse_lookup = nil) = described(getpeername, reverse_lookup)
  def recvfrom(length, flags = nil, buffer = nil) = receive_with_sender(length, flags, buffer, :wait)

  def inspect
    return super if closed?

    family, port, _, text = addr(false)
    "#{super.chop}, #{family}, #{text}, #{port}>"
  rescue IOError, SocketError
    super
  end

  private

  def described(sockaddr, reverse_lookup)
    Resolver.description(sockaddr, Resolver.numeric?(reverse_lookup, do_not_reverse_lookup))
  end

  def receive_with_sender(length, flags, buffer, manner)
    Transfers.receive(self, length, flags, buffer, manner) do |text, sender|
      [text, sender.empty? ? nil : described(sender, nil)]
    end
  end
end

class TCPSocket < IPSocket
  def self.gethostbyname(host)
    warn "TCPSocket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.", uplevel: 1
    SolderSocket::Lookups.host_entry(host) { |sockaddr| Addresses.text(sockaddr) }
  end

  # Every connection falls back quickly, which differs only in how soon it is made.
  def initialize(host, port, local_host = nil, local_port = nil, resolv_timeout: nil, connect_timeout: nil,
                 open_timeout: nil, fast_fallback: nil) # rubocop:disable Lint/UnusedMethodArgument
    limits = { resolve: resolv_timeout, connect: connect_timeout, open: open_timeout }
    socket = Connections.dial([host, port], [local_host, local_port], limits, Connections.place_of(host, port))
    take_over(socket || raise(IO::TimeoutError, "user specified timeout for #{host}:#{port}"))
  end

  private

  def take_over(socket)
    self.do_not_reverse_lookup = socket.do_not_reverse_lookup
    Parfait::Sockets.take_over(self, socket)
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    found = Resolver.find(host, port, Socket::AF_UNSPEC, Socket::SOCK_STREAM, 0, Socket::AI_PASSIVE)
    listener = Connections.first_working(found.map(&:sockaddr)) do |sockaddr|
      Connections.preparing(Socket.new(Addresses.family(sockaddr), Socket::SOCK_STREAM)) do |socket|
        socket.setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1)
        Connections.bind(socket, sockaddr, Connections.place_of(host, port))
        socket.listen(Socket::SOMAXCONN)
      end
    end
    take_over(listener)
  end

  def listen(backlog) = Parfait::Sockets.listen(self, backlog)
  def accept = Connections.accept_as(TCPSocket, self, :wait)
  def accept_nonblock(exception: true) = Connections.accept_as(TCPSocket, self, Transfers.manner(exception))
  def sysaccept = Connections.accept(self, :wait) { |descriptor| descriptor }
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    adopt_descriptor(Parfait::Sockets.open(Names.family(family), Socket::SOCK_DGRAM, 0))
  end

  def bind(host, port)
    at(host, port) { |sockaddr| Connections.bind(self, sockaddr, Connections.place_of(host, port)) }
  end

  def connect(host, port)
    at(host, port) { |sockaddr| Connections.connect(self, sockaddr, nil, Connections.place_of(host, port)) }
  end

  def send(text, flags, *address)
    raise ArgumentError, "wrong number of arguments (given #{address.size + 2}, expected 4)" if address.size > 2
    return Transfers.transmit(self, text, flags, address[0]) if address.size < 2

    at(*address) do |sockaddr|
      Transfers.transmit(self, text, flags, sockaddr)
    rescue SystemCallError => e
      Connections.check(e.errno, "sendto(2)", sockaddr, Connections.place_of(*address))
    end
  end

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true)
    receive_with_sender(length, flags, buffer, Transfers.manner(exception))
  end

  private

  def at(host, port, &)
    Connections.first_working(Resolver.find(host, port, Transfers.family(self), Socket::SOCK_DGRAM).map(&:sockaddr), &)
  end
end
