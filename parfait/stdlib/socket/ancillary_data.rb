# frozen_string_literal: true

class Socket
  # A control message, which travels beside the data of `sendmsg` and `recvmsg`.
  class AncillaryData
    include Constants

    Addresses = SolderSocket::Addresses
    private_constant :Addresses

    class << self
      def int(family, level, type, number) = new(family, level, type, [Parfait::System.int(number)].pack("i"))

      def unix_rights(*ios)
        raise TypeError, "IO expected" unless ios.all?(IO)

        message = new(AF_UNIX, SOL_SOCKET, SCM_RIGHTS, ios.map(&:fileno).pack("i*"))
        message.instance_variable_set(:@unix_rights, ios.freeze) unless ios.empty?
        message
      end

      def ip_pktinfo(address, interface, local = address)
        new(AF_INET, IPPROTO_IP, IP_PKTINFO, [interface, ip_of(local, AF_INET), ip_of(address, AF_INET)].pack("Ia4a4"))
      end

      def ipv6_pktinfo(address, interface)
        new(AF_INET6, IPPROTO_IPV6, IPV6_PKTINFO, [ip_of(address, AF_INET6), interface].pack("a16I"))
      end

      private

      def ip_of(address, family)
        sockaddr = Addresses.sockaddr(address)
        return Addresses.ip(sockaddr) if Addresses.family(sockaddr) == family

        raise ArgumentError, "addr size different to #{SolderSocket::Names.name_of("AF_", family)} sockaddr"
      end
    end

    attr_reader :family, :level, :type, :data

    def initialize(family, level, type, data)
      @family = SolderSocket::Names.family(family)
      @level = SolderSocket::Names.level(@family, level)
      @type = SolderSocket::Names.message_type(@family, @level, type)
      @data = Parfait::Convert.to_str(data)
    end

    def cmsg_is?(other_level, other_type)
      other_level = SolderSocket::Names.level(family, other_level)
      SolderSocket::Names.message_type(family, other_level, other_type) == type && other_level == level
    end

    def int
      raise TypeError, "size differ.  expected as sizeof(int)=4 but #{data.bytesize}" unless data.bytesize == 4

      data.unpack1("i")
    end

    def unix_rights = being(SOL_SOCKET, SCM_RIGHTS, "SCM_RIGHTS") && @unix_rights

    def timestamp
      unit = { SCM_TIMESTAMP => :usec, SCM_TIMESTAMPNS => :nsec }[type] if level == SOL_SOCKET
      raise TypeError, "timestamp ancillary data expected" unless unit && [8, 16].include?(data.bytesize)

      Time.at(*data.unpack(data.bytesize == 8 ? "Ll" : "q2"), unit)
    end

    def ip_pktinfo
      interface, local, address = being(IPPROTO_IP, IP_PKTINFO, "IP_PKTINFO", 12).unpack("Ia4a4")
      [addrinfo(address, 0), interface, addrinfo(local, 0)]
    end

    def ipv6_pktinfo
      address, interface = being(IPPROTO_IPV6, IPV6_PKTINFO, "IPV6_PKTINFO", 20).unpack("a16I")
      [addrinfo(address, address.unpack1("n") & 0xffc0 == 0xfe80 ? interface : 0), interface]
    end

    def ipv6_pktinfo_addr = ipv6_pktinfo[0]
    def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]

    def inspect
      kind = SolderSocket::Names.description(family, level, type, "SCM_", %w[cmsg_level cmsg_type])
      "#<#{self.class}: #{[kind, *(shown_value || data.dump)].join(" ")}>"
    end

    private

    def being(wanted_level, wanted_type, name, size = data.bytesize)
      return data if level == wanted_level && type == wanted_type && data.bytesize == size

      raise TypeError, "#{name} ancillary data expected"
    end

    def addrinfo(ip, zone) = Addrinfo.new(Addresses.internet(ip, 0, zone), Addresses.family_of_ip(ip))
    def interface_name(number) = SolderSocket::Databases.interface_name(number) || number

    def shown_value
      case [level, type, data.bytesize]
      in [SOL_SOCKET, SCM_RIGHTS, size] then data.unpack("i*") if size % 4 == 0
      in [SOL_SOCKET, SCM_CREDENTIALS, 12] then [*%w[pid= uid= gid=].zip(data.unpack("L3")).map(&:join), "(ucred)"]
      in [SOL_SOCKET, SCM_TIMESTAMP, 8 | 16] then timestamp.strftime("%F %T.%6N")
      in [SOL_SOCKET, SCM_TIMESTAMPNS, 8 | 16] then timestamp.strftime("%F %T.%9N")
      in [IPPROTO_IP, IP_TTL, 4] | [IPPROTO_IPV6, IPV6_HOPLIMIT, 4] then int
      in [IPPROTO_IP, IP_PKTINFO, 12]
        ip_pktinfo.then { |address, at, local| [address.ip_address, interface_name(at), local.ip_address] }
      in [IPPROTO_IPV6, IPV6_PKTINFO, 20]
        [Addresses.show(data.byteslice(0, 16)), interface_name(ipv6_pktinfo_ifindex)]
      else nil
      end
    end
  end
end
