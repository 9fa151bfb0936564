# frozen_string_literal: true

class UNIXSocket < BasicSocket
  class << self
    def pair(type = Socket::SOCK_STREAM, protocol = 0, &)
      ends = Parfait::Sockets.pair(Socket::AF_UNIX, Names.type(type), Parfait::System.int(protocol))
      Connections.lend(ends.map { |descriptor| allocate.__send__(:adopt_descriptor, descriptor) }, &)
    end
    alias socketpair pair
  end

  def initialize(path)
    open_at(path) { |sockaddr, place| Connections.connect(self, sockaddr, nil, place) }
  end

  def path = Addresses.path(getsockname)
  def addr = described(getsockname)
  def peeraddr = described(getpeername)

  def recvfrom(length, flags = nil, buffer = nil)
    Transfers.receive(self, length, flags, buffer, :wait) { |text, sender| [text, described(sender)] }
  end

  def send_io(io)
    descriptor = io.respond_to?(:fileno) ? io.fileno : Integer.try_convert(io)
    raise TypeError, "neither IO nor file descriptor" unless descriptor

    rights = [Socket::SOL_SOCKET, Socket::SCM_RIGHTS, [descriptor].pack("i")]
    Transfers.send_message(self, "\0", 0, nil, [rights], :wait)
    nil
  end

  def recv_io(klass = IO, mode = nil)
    messages = Transfers.receive_message(self, 1, 0, nil, true, :wait)&.drop(3)
    ios = messages&.find { |message| message.cmsg_is?(:SOCKET, :RIGHTS) }&.unix_rights || []
    ios.each(&:close) && raise(SocketError, "file descriptor was not passed") unless ios.size == 1

    ios[0].autoclose = false
    klass ? klass.for_fd(ios[0].fileno, *mode) : ios[0].fileno
  end

  private

  def described(sockaddr) = [+"AF_UNIX", Addresses.path(sockaddr)]

  def open_at(path)
    path = Parfait::System.path(path) unless path.is_a?(String) && (path.empty? || path.getbyte(0) == 0)
    sockaddr = Addresses.unix(path)
    adopt_descriptor(Parfait::Sockets.open(Socket::AF_UNIX, Socket::SOCK_STREAM, 0))
    Connections.preparing(self) { yield sockaddr, path.include?("\0") ? path.inspect : path }
    path
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    path = open_at(path) do |sockaddr, place|
      Connections.check(Parfait::Sockets.bind(self, sockaddr), "connect(2)", sockaddr, place)
      Parfait::Sockets.listen(self, Socket::SOMAXCONN)
    end
    Parfait::Sockets.give_name(self, path)
  end

  def path = Parfait::Sockets.name_of(self) || super
  def listen(backlog) = Parfait::Sockets.listen(self, backlog)
  def accept = Connections.accept_as(UNIXSocket, self, :wait)
  def accept_nonblock(exception: true) = Connections.accept_as(UNIXSocket, self, Transfers.manner(exception))
  def sysaccept = Connections.accept(self, :wait) { |descriptor| descriptor }
end
