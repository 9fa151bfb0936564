# frozen_string_literal: true

# A socket of any family, with the system's own calls.
class Socket < BasicSocket
  class << self
    attr_writer :tcp_fast_fallback

    def tcp_fast_fallback = @tcp_fast_fallback != false

    def pair(family, type, protocol = nil, &)
      ends = Parfait::Sockets.pair(Names.family(family), Names.type(type), Parfait::System.int(protocol || 0))
      Connections.lend(ends.map { |descriptor| allocate.__send__(:adopt_descriptor, descriptor) }, &)
    end
    alias socketpair pair

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil,
            open_timeout: nil, fast_fallback: nil, &) # rubocop:disable Lint/UnusedMethodArgument
      limits = { resolve: resolv_timeout, connect: connect_timeout, open: open_timeout }
      socket = Connections.dial([host, port], [local_host, local_port], limits, nil)
      error = Addresses.parse(host.to_s) ? Errno::ETIMEDOUT : IO::TimeoutError unless socket
      Connections.lend(socket || raise(error, "user specified timeout for #{host}:#{port}"), &)
    end

    def unix(path, &) = Addrinfo.unix(path).connect(&)
  end

  def initialize(family, type, protocol = nil)
    adopt_descriptor(Parfait::Sockets.open(Names.family(family), Names.type(type), Parfait::System.int(protocol || 0)))
  end

  def bind(address) = Connections.bind(self, Addresses.sockaddr(address))
  def listen(backlog) = Parfait::Sockets.listen(self, backlog)
  def ipv6only! = setsockopt(IPPROTO_IPV6, IPV6_V6ONLY, 1)

  def connect(address)
    Connections.connect(self, Addresses.sockaddr(address), timeout) || raise(IO::TimeoutError, "Connect timed out!")
  end

  def connect_nonblock(address, exception: true)
    sockaddr = Addresses.sockaddr(address)
    raises = Transfers.manner(exception)
    case (number = Parfait::Sockets.connect(self, sockaddr))
    when Errno::EINPROGRESS::Errno
      return raises ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    when Errno::EISCONN::Errno then return 0 unless raises
    end
    Connections.check(number, "connect(2)", sockaddr, nil)
  end

  def accept = accept_in(:wait)
  def accept_nonblock(exception: true) = accept_in(Transfers.manner(exception))
  def sysaccept = Connections.accept(self, :wait) { |descriptor, peer| [descriptor, Transfers.addrinfo(self, peer)] }
  def recvfrom(length, flags = nil, buffer = nil) = receive_with_sender(length, flags, buffer, :wait)

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true)
    receive_with_sender(length, flags, buffer, Transfers.manner(exception))
  end

  private

  def accept_in(manner)
    Connections.accept(self, manner) do |descriptor, peer|
      [Socket.allocate.__send__(:adopt_descriptor, descriptor), Transfers.addrinfo(self, peer)]
    end
  end

  def receive_with_sender(length, flags, buffer, manner)
    Transfers.receive(self, length, flags, buffer, manner) { |text, sender| [text, Transfers.addrinfo(self, sender)] }
  end
end
