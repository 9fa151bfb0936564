# frozen_string_literal: true

class Socket
  class ResolutionError < SocketError
    attr_reader :error_code
  end
end

module SolderSocket
  # C's `getaddrinfo` and `getnameinfo`.
  module Resolver
    include Socket::Constants

    COMPLAINTS = {
      EAI_BADFLAGS => "Bad value for ai_flags", EAI_NONAME => "Name or service not known",
      EAI_AGAIN => "Temporary failure in name resolution", EAI_NODATA => "No address associated with hostname",
      EAI_FAMILY => "ai_family not supported", EAI_SOCKTYPE => "ai_socktype not supported",
      EAI_SERVICE => "Servname not supported for ai_socktype",
      EAI_ADDRFAMILY => "Address family for hostname not supported"
    }.freeze
    # Each has a type, a protocol and its name in `services`. A raw socket takes any protocol.
    USUAL_KINDS = [[SOCK_STREAM, IPPROTO_TCP, "tcp"], [SOCK_DGRAM, IPPROTO_UDP, "udp"], [SOCK_RAW, 0, nil]].freeze
    RARE_KINDS = [[6, 33, "dccp"], [SOCK_DGRAM, 136, "udplite"], [SOCK_STREAM, 132, "sctp"],
                  [SOCK_SEQPACKET, 132, "sctp"]].freeze
    SPECIAL_HOSTS = { "" => "0.0.0.0", "<any>" => "0.0.0.0", "<broadcast>" => "255.255.255.255" }.freeze

    # One result. Only the first has the host's official name, and only if that was asked for.
    Found = Struct.new(:sockaddr, :type, :protocol, :official_name)

    class << self
      # The opposite of `BasicSocket.do_not_reverse_lookup`.
      attr_accessor :looks_up_names

      def find(host, service, family, type, protocol = 0, flags = 0, deadline = nil)
        host = host_text(host)
        service = service_text(service)
        refuse(EAI_NONAME) unless host || service
        refuse(EAI_BADFLAGS) if flags.anybits?(AI_CANONNAME) && !host
        refuse(EAI_FAMILY) unless family == AF_UNSPEC || Names.ip?(family)
        kinds = kinds_for(service, type, protocol, flags)
        name, places = places_of(host, family, flags, deadline)
        found = places.product(kinds).map do |(ip, zone), (port, *kind)|
          Found.new(Addresses.internet(ip, port, zone), *kind)
        end
        found[0].official_name = name if flags.anybits?(AI_CANONNAME)
        found
      end

      # The names of a `sockaddr`'s host and service.
      def names(sockaddr, flags)
        return [Socket.gethostname, Addresses.path(sockaddr)] if Addresses.family(sockaddr) == AF_UNIX

        refuse(EAI_FAMILY, "getnameinfo") unless Names.ip?(Addresses.family(sockaddr)) && Addresses.whole?(sockaddr)
        host = flags.anybits?(NI_NUMERICHOST) ? EAI_NONAME : names_of_ip(Addresses.ip(sockaddr))
        refuse(host, "getnameinfo") if host == EAI_AGAIN || (host == EAI_NONAME && flags.anybits?(NI_NAMEREQD))
        port = Addresses.port(sockaddr)
        service = Databases.service_at(port, flags.anybits?(NI_DGRAM) ? "udp" : "tcp") if flags.nobits?(NI_NUMERICSERV)
        [host.is_a?(Array) ? host.first : Addresses.text(sockaddr), service || port.to_s]
      end

      # Its names, or else the code of an error.
      def names_of_ip(ip)
        ip = ip.byteslice(12, 4) if ip.start_with?(Addresses::MAPPED)
        consult do |source|
          next Databases.hosts.assoc(ip)&.last || EAI_NONAME if source == "files"

          NameService.new(nil).name_of(ip).then { |name| name.is_a?(String) ? [name] : name }
        end
      end

      # What `IPSocket#addr` gives.
      def description(sockaddr, numeric)
        family = Addresses.family(sockaddr)
        refuse(EAI_FAMILY, "getnameinfo") unless Names.ip?(family)
        text = Addresses.text(sockaddr)
        names = numeric || names_of_ip(Addresses.ip(sockaddr))
        name = names.is_a?(Array) ? names[0] : text.dup
        [family == AF_INET ? +"AF_INET" : +"AF_INET6", Addresses.port(sockaddr), name, text]
      end

      # What a `reverse_lookup` argument says.
      def numeric?(reverse_lookup, default)
        case reverse_lookup
        when nil then default
        when false, :numeric then true
        when true, :hostname then false
        when Symbol then raise ArgumentError, "invalid reverse_lookup flag: :#{reverse_lookup}"
        else raise TypeError, "wrong argument type #{reverse_lookup.class} (expected Symbol)"
        end
      end

      def refuse(code, function = "getaddrinfo")
        error = Socket::ResolutionError.new("#{function}: #{COMPLAINTS.fetch(code)}")
        error.instance_variable_set(:@error_code, code)
        raise error
      end

      private

      def host_text(host)
        return host && Addresses.show([host].pack("N")) if host.nil? || host.is_a?(Integer)

        host = Parfait::System.text(host)
        raise ArgumentError, "hostname too long (#{host.bytesize})" if host.bytesize >= NI_MAXHOST

        SPECIAL_HOSTS.fetch(host, host).b
      end

      def service_text(service)
        service.nil? || service.is_a?(Integer) ? service&.to_s : Parfait::System.text(service).b
      end

      # The port, type and protocol of each kind of socket that will do.
      def kinds_for(service, type, protocol, flags)
        kinds = type == 0 && protocol == 0 ? USUAL_KINDS : [kind_for(type, protocol, service)]
        if service.nil? || service.match?(/\A\s*\+?\d*\z/)
          return kinds.map { |own_type, own_protocol| [service.to_i & 0xffff, own_type, own_protocol] }
        end

        refuse(EAI_NONAME) if flags.anybits?(AI_NUMERICSERV)
        kinds += RARE_KINDS if kinds.size > 1
        named = kinds.filter_map { |*kind, name| (port = name && Databases.port_of(service, name)) && [port, *kind] }
        named.empty? ? refuse(EAI_SERVICE) : named
      end

      def kind_for(type, protocol, service)
        kind = (USUAL_KINDS.first(2) + RARE_KINDS).find do |own_type, own_protocol|
          (type == 0 || type == own_type) && (protocol == 0 || protocol == own_protocol)
        end
        return kind if kind

        refuse(EAI_SOCKTYPE) unless type == 0 || type == SOCK_RAW
        service && type == 0 ? refuse(EAI_SERVICE) : [SOCK_RAW, protocol, nil]
      end

      # The official name, and each ip with its zone.
      def places_of(host, family, flags, deadline)
        place = host && Addresses.parse(host)
        return [host, [[fitted([place[0]], family, flags).first || refuse(EAI_ADDRFAMILY), place[1]]]] if place

        family = configured(family) if flags.anybits?(AI_ADDRCONFIG)
        return [nil, fitted(Addresses::ANY, family, 0).product([0])] if !host && flags.anybits?(AI_PASSIVE)

        name, ips = host ? look_up(host, family, flags, deadline) : [nil, fitted(Addresses::LOOPBACK, family, 0)]
        [name, best_first(ips).product([0])]
      end

      def configured(family)
        others = Databases.own_addresses.map { |sockaddr| Addresses.ip(sockaddr) } - Addresses::LOOPBACK
        families = others.map { |ip| Addresses.family_of_ip(ip) }.uniq
        return family unless families.size == 1

        family == AF_UNSPEC || family == families[0] ? families[0] : refuse(EAI_NONAME)
      end

      def fitted(ips, family, flags)
        return ips if family == AF_UNSPEC

        own, other = ips.partition { |ip| Addresses.family_of_ip(ip) == family }
        other.select! { |ip| ip.start_with?(Addresses::MAPPED) } if family == AF_INET
        return own + other.map { |ip| ip.byteslice(12, 4) } if family == AF_INET
        return own unless flags.anybits?(AI_V4MAPPED) && (own.empty? || flags.anybits?(AI_ALL))

        own + other.map { |ip| Addresses::MAPPED + ip }
      end

      def look_up(host, family, flags, deadline)
        refuse(EAI_NONAME) if flags.anybits?(AI_NUMERICHOST)
        asked = family == AF_INET6 && flags.anybits?(AI_V4MAPPED) ? AF_UNSPEC : family
        found = consult do |source|
          name, ips = source == "files" ? in_hosts_file(host) : NameService.new(deadline).addresses(host, asked)
          next name unless ips

          (ips = fitted(ips.uniq, family, flags)).empty? ? EAI_NONAME : [name, ips]
        end
        found.is_a?(Array) ? found : refuse(found)
      end

      def in_hosts_file(host)
        rows = Databases.hosts.select { |_, names| names.any? { |name| name.casecmp?(host) } }
        rows.empty? ? EAI_NONAME : [rows[0][1][0], rows.map(&:first)]
      end

      # The first Array that a source gives, or else the last one's code of error.
      def consult
        result = EAI_NONAME
        Databases.host_sources.each { |source| break if (result = yield source).is_a?(Array) }
        result
      end

      # The chief rules of RFC 6724: what has a route, then a source of its own sort, then IPv6.
      def best_first(ips)
        return ips if ips.size == 1

        ips.sort_by.with_index do |ip, index|
          source = source_for(ip)
          [source ? 0 : 1, source && sort_of(source) == sort_of(ip) ? 0 : 1, -ip.bytesize, index]
        end
      end

      def sort_of(ip)
        return ip.getbyte(0) == 127 ? :loopback : :four if ip.bytesize == 4

        start = ip.unpack1("n")
        (start & 0xffc0 == 0xfe80 && :link) || (start & 0xfe00 == 0xfc00 && :site) || (start == 0 && :loopback) || :six
      end

      # Connecting a datagram socket sends nothing, but makes the kernel choose a route.
      def source_for(ip)
        Socket.open(Addresses.family_of_ip(ip), SOCK_DGRAM) do |socket|
          socket.connect(Addresses.internet(ip, 0))
          Addresses.ip(socket.getsockname)
        end
      rescue SystemCallError
        nil
      end
    end
  end
end
