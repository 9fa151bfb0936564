# frozen_string_literal: true

# An address, with the kind of socket that can use it.
class Addrinfo
  Addresses = SolderSocket::Addresses
  Connections = SolderSocket::Connections
  Names = SolderSocket::Names
  Resolver = SolderSocket::Resolver
  private_constant :Addresses, :Connections, :Names, :Resolver

  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      numbers = [Names.family(family || 0), Names.type(type || 0), Parfait::System.int(protocol || 0)]
      deadline = Connections.deadline(timeout)
      found = Resolver.find(host, service, *numbers, Parfait::System.int(flags || 0), deadline)
      name = name_asked(host, service, found[0].sockaddr)
      found.map do |one|
        parts = [one.sockaddr, Addresses.family(one.sockaddr), one.type, one.protocol, one.official_name&.dup, name]
        Addrinfo.allocate.__send__(:fill, *parts)
      end
    end

    def foreach(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil, &)
      getaddrinfo(host, service, family, type, protocol, flags, timeout:).each(&)
    end

    def ip(host) = getaddrinfo(host, nil).first.__send__(:for_any_type)
    def tcp(host, port) = getaddrinfo(host, port, nil, Socket::SOCK_STREAM, Socket::IPPROTO_TCP).first
    def udp(host, port) = getaddrinfo(host, port, nil, Socket::SOCK_DGRAM, Socket::IPPROTO_UDP).first
    def unix(path, type = nil) = Addrinfo.new(Socket.sockaddr_un(path), Socket::PF_UNIX, type || Socket::SOCK_STREAM)

    private

    # What `inspect` adds, if the host or the service was not given as it is shown.
    def name_asked(host, service, sockaddr)
      host = nil unless host.is_a?(String) && host != Addresses.text(sockaddr)
      service = nil unless service.is_a?(String) && service != Addresses.port(sockaddr).to_s
      "#{host}#{":#{service}" if service}" if host || service
    end
  end

  attr_reader :pfamily, :socktype, :protocol, :canonname

  def initialize(sockaddr, family = nil, type = nil, protocol = nil)
    raise TypeError, "already initialized socket address" if @sockaddr

    numbers = [Names.family(family || 0), Names.type(type || 0), Parfait::System.int(protocol || 0)]
    parts = Array.try_convert(sockaddr)
    parts ? fill_from_parts(parts, *numbers) : fill(Parfait::Convert.to_str(sockaddr).b, *numbers)
  end

  def to_sockaddr = sockaddr.dup
  alias to_s to_sockaddr

  def afamily = Addresses.family(sockaddr)
  def ip? = Names.ip?(afamily)
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def unix? = afamily == Socket::AF_UNIX
  def ip_address = Addresses.text(ip_sockaddr)
  def ip_port = Addresses.port(ip_sockaddr)
  def ip_unpack = [ip_address, ip_port]
  def unix_path = unix? ? Addresses.path(sockaddr) : raise(SocketError, "need AF_UNIX address")

  def ipv4_private? = four?(0xff00, 0x0a00) || four?(0xfff0, 0xac10) || four?(0xffff, 0xc0a8)
  def ipv4_loopback? = four?(0xff00, 0x7f00)
  def ipv4_multicast? = four?(0xf000, 0xe000)
  def ipv6_unspecified? = ipv6? && ip == Addresses::ANY[1]
  def ipv6_loopback? = ipv6? && ip == Addresses::LOOPBACK[1]
  def ipv6_multicast? = six?(0xff00, 0xff00)
  def ipv6_linklocal? = six?(0xffc0, 0xfe80)
  def ipv6_sitelocal? = six?(0xffc0, 0xfec0)
  def ipv6_unique_local? = six?(0xfe00, 0xfc00)
  def ipv6_v4mapped? = ipv6? && ip.start_with?(Addresses::MAPPED)
  def ipv6_v4compat? = ipv6? && ip.start_with?("\0" * 12) && ip.unpack1("N", offset: 12) > 1
  def ipv6_mc_nodelocal? = six?(0xff0f, 0xff01)
  def ipv6_mc_linklocal? = six?(0xff0f, 0xff02)
  def ipv6_mc_sitelocal? = six?(0xff0f, 0xff05)
  def ipv6_mc_orglocal? = six?(0xff0f, 0xff08)
  def ipv6_mc_global? = six?(0xff0f, 0xff0e)

  def ipv6_to_ipv4
    return nil unless ipv6_v4mapped? || ipv6_v4compat?

    Addrinfo.new(Addresses.internet(ip.byteslice(12, 4), 0), Socket::PF_INET, socktype, protocol)
  end

  def getnameinfo(flags = nil)
    Resolver.names(sockaddr, Parfait::System.int(flags || 0) | (socktype == Socket::SOCK_DGRAM ? Socket::NI_DGRAM : 0))
  end

  def inspect_sockaddr
    return +"empty-sockaddr" if sockaddr.empty?
    return +"too-short-sockaddr" if sockaddr.bytesize < 2
    return inspect_path(unix_path) if unix?
    return inspect_other_family unless ip?
    return "too-short-#{Names.name_of("AF_", afamily)}-sockaddr #{sockaddr.bytesize} bytes" unless whole?
    return ip_address if ip_port == 0

    ipv6? ? "[#{ip_address}]:#{ip_port}" : "#{ip_address}:#{ip_port}"
  end

  def inspect
    family = Names.name_of("PF_", pfamily) || "PF_(#{pfamily})" unless pfamily == 0 || pfamily == afamily
    "#<#{self.class}: #{[inspect_sockaddr, *family, *kind_words, *canonname, *(@name && "(#{@name})")].join(" ")}>"
  end

  def marshal_dump
    place = unix? ? unix_path : [ip_address, ip_port.to_s]
    [Names.name_of("AF_", afamily), place, Names.name_of("PF_", pfamily),
     socktype == 0 ? 0 : Names.name_of("SOCK_", socktype), protocol == 0 ? 0 : Names.name_of("IPPROTO_", protocol),
     canonname, @name]
  end

  def marshal_load(parts)
    family, place, protocol_family, type, protocol, *names = parts
    flags = Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV
    family = Names.family(family)
    packed = family == Socket::AF_UNIX ? Addresses.unix(place) : Resolver.find(*place, family, 0, 0, flags)[0].sockaddr
    fill(packed, Names.family(protocol_family), Names.type(type), Names.level(family, protocol), *names)
  end

  def family_addrinfo(*arguments)
    raise ArgumentError, "no address specified" if arguments.empty?
    return same_kind(*arguments) if arguments[0].is_a?(Addrinfo)
    raise ArgumentError, "unexpected family" unless ip? || unix?

    unless arguments.size == (ip? ? 2 : 1)
      needs = ip? ? "IP address needs host and port" : "UNIX socket needs single path argument"
      raise ArgumentError, "#{needs} but #{arguments.size} arguments given"
    end
    ip? ? Addrinfo.getaddrinfo(*arguments, pfamily, socktype, protocol).first : Addrinfo.unix(arguments[0], socktype)
  end

  def connect(timeout: nil, &) = Connections.between(nil, self, timeout, &)
  def connect_from(*local, timeout: nil, &) = Connections.between(family_addrinfo(*local), self, timeout, &)
  def connect_to(*remote, timeout: nil, &) = Connections.between(self, family_addrinfo(*remote), timeout, &)
  def bind(&) = Connections.lend(Connections.serving(self, nil), &)
  def listen(backlog = Socket::SOMAXCONN, &) = Connections.lend(Connections.serving(self, backlog), &)

  private

  def sockaddr = @sockaddr || raise(TypeError, "uninitialized socket address")
  def whole? = Addresses.whole?(sockaddr)
  def ip_sockaddr = ip? && whole? ? sockaddr : raise(SocketError, "need IPv4 or IPv6 address")
  def ip = Addresses.ip(ip_sockaddr)
  def four?(mask, start) = ipv4? && ip.unpack1("n") & mask == start
  def six?(mask, start) = ipv6? && ip.unpack1("n") & mask == start
  def for_any_type = fill(sockaddr, pfamily, 0, 0, canonname, @name)

  def fill(sockaddr, family, type, protocol, official_name = nil, name = nil)
    @sockaddr = sockaddr
    @pfamily = family
    @socktype = type
    @protocol = protocol
    @canonname = official_name&.freeze
    @name = name
    self
  end

  def fill_from_parts((family_name, port, name, text), family, type, protocol)
    own_family = Names.family(Parfait::Convert.to_str(family_name))
    return fill(Socket.sockaddr_un(port), Socket::PF_UNIX, Socket::SOCK_STREAM, 0) if own_family == Socket::AF_UNIX
    raise SocketError, "unexpected address family" unless Names.ip?(own_family)

    port = Parfait::System.int(port)
    family = own_family if family == 0
    flags = Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV
    asked_type = type == 0 ? Socket::SOCK_DGRAM : type
    packed = Resolver.find(Parfait::Convert.to_str(text), port, family, asked_type, protocol, flags)[0].sockaddr
    fill(packed, family, type, protocol, nil, name == text ? nil : name && Parfait::Convert.to_str(name))
  end

  def same_kind(other, *more)
    raise ArgumentError, "too many arguments" unless more.empty?
    raise ArgumentError, "Addrinfo type mismatch" unless pfamily == other.pfamily && socktype == other.socktype

    other
  end

  def inspect_path(path)
    return +"empty-path-AF_UNIX-sockaddr" if path.empty?
    return "UNIX:#{path.unpack1("H*").scan(/../).join(":")}" unless path.match?(/\A[!-~]+\z/)

    path.start_with?("/") ? path : "UNIX #{path}"
  end

  def inspect_other_family
    return +"UNSPEC" if afamily == Socket::AF_UNSPEC

    (name = Names.name_of("AF_", afamily)) ? "#{name} address format unknown" : "unknown address family #{afamily}"
  end

  def kind_words
    internet = Names.ip?(pfamily)
    return ["TCP"] if internet && socktype == Socket::SOCK_STREAM && [0, Socket::IPPROTO_TCP].include?(protocol)
    return ["UDP"] if internet && socktype == Socket::SOCK_DGRAM && [0, Socket::IPPROTO_UDP].include?(protocol)

    type = Names.name_of("SOCK_", socktype) || "SOCK_#{socktype}" unless socktype == 0
    return [*type] if protocol == 0

    [*type, (internet && Names.short_name_of("IPPROTO_", protocol)) || "UNKNOWN_PROTOCOL(#{protocol})"]
  end
end
