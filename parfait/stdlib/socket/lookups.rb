# frozen_string_literal: true

module SolderSocket
  module Lookups
    # What the two `gethostbyname`s give. The block says how to show each `sockaddr`.
    def self.host_entry(host, &)
      found = Resolver.find(host, nil, Socket::AF_UNSPEC, Socket::SOCK_STREAM, 0, Socket::AI_CANONNAME)
      name = found[0].official_name
      family = Addresses.family(found[0].sockaddr)
      aliases = Databases.hosts.select { |_, names| names[0] == name }.flat_map { |_, names| names.drop(1) }.uniq
      [name, aliases, family, *found.map(&:sockaddr).select { |sockaddr| Addresses.family(sockaddr) == family }.map(&)]
    end
  end
end

# Names and addresses.
class Socket
  class << self
    def gethostname = Parfait::Linux.system_names[1].b
    def ip_address_list = SolderSocket::Databases.own_addresses.map { |own| Addrinfo.new(own, Addresses.family(own)) }
    def getifaddrs = raise(NotImplementedError, "solder has no Socket.getifaddrs; try Socket.ip_address_list")

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      numeric = Resolver.numeric?(reverse_lookup, do_not_reverse_lookup)
      Addrinfo.getaddrinfo(host, service, family, type, protocol, flags).map do |found|
        description = Resolver.description(found.to_sockaddr, numeric)
        description[2] = found.canonname.dup if found.canonname
        [*description, found.pfamily, found.socktype, found.protocol]
      end
    end

    def getnameinfo(address, flags = nil)
      sockaddr = address.is_a?(Addrinfo) ? address.to_sockaddr : String.try_convert(address)
      Resolver.names(sockaddr || sockaddr_in_array(address), Parfait::System.int(flags || 0))
    end

    def gethostbyname(host)
      warn "Socket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.", uplevel: 1
      SolderSocket::Lookups.host_entry(host) { |sockaddr| Addresses.ip(sockaddr) }
    end

    def gethostbyaddr(ip, family = nil)
      warn "Socket.gethostbyaddr is deprecated; use Addrinfo#getnameinfo instead.", uplevel: 1
      ip = Parfait::Convert.to_str(ip).b
      family = family ? Names.family(family) : Addresses.family_of_ip(ip)
      names = Resolver.names_of_ip(ip) if { AF_INET => 4, AF_INET6 => 16 }[family] == ip.bytesize
      names.is_a?(Array) ? [names[0], names.drop(1), family, ip] : raise(SocketError, "host not found")
    end

    def getservbyname(name, protocol = nil)
      name = Parfait::System.text(name)
      protocol = Parfait::System.text(protocol || "tcp")
      SolderSocket::Databases.port_of(name, protocol) || Integer(name, exception: false) ||
        raise(SocketError, "no such service #{name}/#{protocol}")
    end

    def getservbyport(port, protocol = nil)
      port = Parfait::Convert.to_long(port)
      raise RangeError, "integer #{port} too #{port < 0 ? "small" : "big"} to convert into 'int16_t'" if port >> 16 != 0

      protocol = Parfait::System.text(protocol || "tcp")
      SolderSocket::Databases.service_at(port, protocol) ||
        raise(SocketError, "no such service for port #{port}/#{protocol}")
    end

    def sockaddr_in(port, host) = Resolver.find(host, port, AF_UNSPEC, 0)[0].sockaddr
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path) = Addresses.unix(Parfait::Convert.to_str(path))
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      sockaddr = long_enough(address)
      raise ArgumentError, "not an AF_INET/AF_INET6 sockaddr" unless Names.ip?(Addresses.family(sockaddr))

      [Addresses.port(sockaddr), Resolver.names(sockaddr, NI_NUMERICHOST | NI_NUMERICSERV)[0]]
    end

    def unpack_sockaddr_un(address)
      sockaddr = long_enough(address)
      Addresses.family(sockaddr) == AF_UNIX ? Addresses.path(sockaddr) : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end

    private

    def long_enough(address)
      sockaddr = Addresses.sockaddr(address)
      sockaddr.bytesize < 2 ? raise(ArgumentError, "too short sockaddr") : sockaddr
    end

    def sockaddr_in_array(address)
      parts = Array.try_convert(address) or raise TypeError, "expecting String or Array"
      raise ArgumentError, "array size should be 3 or 4, #{parts.size} given" if parts.size < 3

      family, port, name, text = parts
      flags = text ? AI_NUMERICHOST : 0
      Resolver.find(text || name, port, Names.family(family || 0), SOCK_STREAM, 0, flags)[0].sockaddr
    end
  end
end
