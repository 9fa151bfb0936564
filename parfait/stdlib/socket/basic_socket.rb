# frozen_string_literal: true

# What all sockets can do.
class BasicSocket < IO
  Addresses = SolderSocket::Addresses
  Connections = SolderSocket::Connections
  Names = SolderSocket::Names
  Resolver = SolderSocket::Resolver
  Transfers = SolderSocket::Transfers
  private_constant :Addresses, :Connections, :Names, :Resolver, :Transfers

  class << self
    def do_not_reverse_lookup = !Resolver.looks_up_names

    def do_not_reverse_lookup=(wanted)
      Resolver.looks_up_names = !wanted
      wanted
    end

    def for_fd(descriptor)
      probe = IO.for_fd(descriptor, autoclose: false)
      raise Errno::EBADF, "not a socket file descriptor" unless probe.stat.socket?

      allocate.__send__(:adopt_descriptor, probe.fileno)
    end
  end

  attr_reader :do_not_reverse_lookup

  def do_not_reverse_lookup=(wanted)
    @do_not_reverse_lookup = wanted ? true : false
    self
  end

  def close_read = Parfait::Sockets.close_half(self, Socket::SHUT_RD)
  def close_write = Parfait::Sockets.close_half(self, Socket::SHUT_WR)

  def shutdown(how = nil)
    how = Names.direction(how || Socket::SHUT_RDWR)
    raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless how.between?(0, 2)

    Parfait::Sockets.shutdown(self, how)
  end

  def getsockname = Parfait::Sockets.own_address(self)
  def getpeername = Parfait::Sockets.peer_address(self)
  def local_address = Transfers.addrinfo(self, Parfait::Sockets.own_address(self))
  def remote_address = Transfers.addrinfo(self, Parfait::Sockets.peer_address(self))
  def getpeereid = Parfait::Sockets.option(self, Socket::SOL_SOCKET, Socket::SO_PEERCRED).unpack("x4LL")

  def connect_address
    own = local_address
    raise SocketError, "unbound Unix socket" if own.unix? && own.unix_path.empty?
    return own unless own.ip?
    raise SocketError, "unbound IPv#{own.ipv4? ? 4 : 6} socket" if own.ip_port == 0

    loopback = { "0.0.0.0" => "127.0.0.1", "::" => "::1", "::ffff:0.0.0.0" => "::1" }[own.ip_address]
    loopback ? Addrinfo.new(Socket.sockaddr_in(own.ip_port, loopback), own.pfamily, own.socktype, own.protocol) : own
  end

  def getsockopt(level, name)
    family = Transfers.family(self)
    level = Names.level(family, level)
    name = Names.option(family, level, name)
    Socket::Option.new(family, level, name, Parfait::Sockets.option(self, level, name))
  end

  def setsockopt(*arguments)
    case arguments
    in [Socket::Option => option] then return setsockopt(option.level, option.optname, option.data)
    in [_] then raise TypeError, "wrong number of arguments (given 1, expected 3)"
    in [level, name, value] then value = (value == true && 1) || (value == false && 0) || value
    else raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected 3)"
    end
    family = Transfers.family(self)
    level = Names.level(family, level)
    value = value.is_a?(Integer) ? [Parfait::System.int(value)].pack("i") : Parfait::Convert.to_str(value)
    Parfait::Sockets.set_option(self, level, Names.option(family, level, name), value)
  end

  def send(text, flags, address = nil) = Transfers.transmit(self, text, flags, address)
  def recv(length, flags = nil, buffer = nil) = Transfers.receive(self, length, flags, buffer, :wait) { |text| text }

  def recv_nonblock(length, flags = 0, buffer = nil, exception: true)
    Transfers.receive(self, length, flags, buffer, Transfers.manner(exception)) { |text| text }
  end

  def sendmsg(text, flags = 0, address = nil, *controls)
    Transfers.send_message(self, text, flags, address, controls, :wait)
  end

  def sendmsg_nonblock(text, flags = 0, address = nil, *controls, exception: true)
    Transfers.send_message(self, text, flags, address, controls, Transfers.manner(exception))
  end

  def recvmsg(length = nil, flags = 0, control_room = nil, scm_rights: false)
    Transfers.receive_message(self, length, flags, control_room, scm_rights, :wait)
  end

  def recvmsg_nonblock(length = nil, flags = 0, control_room = nil, scm_rights: false, exception: true)
    Transfers.receive_message(self, length, flags, control_room, scm_rights, Transfers.manner(exception))
  end

  private

  def adopt_descriptor(descriptor)
    @do_not_reverse_lookup = BasicSocket.do_not_reverse_lookup
    Parfait::Sockets.adopt(self, descriptor)
  end
end
