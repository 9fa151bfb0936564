# frozen_string_literal: true

class Socket
  # The value of a socket option.
  class Option
    include Constants

    # The options whose values `inspect` shows as numbers.
    NUMBERS = {
      SOL_SOCKET => [*SO_DEBUG..SO_PRIORITY, SO_REUSEPORT, SO_PASSCRED, SO_RCVLOWAT, SO_SNDLOWAT, SO_ACCEPTCONN],
      IPPROTO_IP => [IP_MULTICAST_LOOP, IP_MULTICAST_TTL],
      IPPROTO_IPV6 => [IPV6_UNICAST_HOPS, IPV6_MULTICAST_HOPS, IPV6_MULTICAST_LOOP, IPV6_V6ONLY],
      IPPROTO_TCP => [TCP_NODELAY]
    }.freeze
    private_constant :NUMBERS

    class << self
      def int(family, level, name, number) = new(family, level, name, [Parfait::System.int(number)].pack("i"))
      def byte(family, level, name, number) = new(family, level, name, [Parfait::System.int(number)].pack("C"))
      def bool(family, level, name, truth) = int(family, level, name, truth ? 1 : 0)
      def ipv4_multicast_loop(number) = int(AF_INET, IPPROTO_IP, IP_MULTICAST_LOOP, number)
      def ipv4_multicast_ttl(number) = int(AF_INET, IPPROTO_IP, IP_MULTICAST_TTL, number)

      def linger(on, seconds)
        on = (on == true && 1) || on || 0
        new(AF_UNSPEC, SOL_SOCKET, SO_LINGER, [Parfait::System.int(on), Parfait::System.int(seconds)].pack("ii"))
      end
    end

    attr_reader :family, :level, :optname, :data
    alias to_s data

    def initialize(family, level, name, data)
      @family = SolderSocket::Names.family(family)
      @level = SolderSocket::Names.level(@family, level)
      @optname = SolderSocket::Names.option(@family, @level, name)
      @data = Parfait::Convert.to_str(data)
    end

    def unpack(template) = data.unpack(template)
    def int = sized(4, "int").unpack1("i")
    def byte = sized(1, "char").unpack1("c")
    def bool = (data.bytesize == 1 ? byte : int) != 0
    def ipv4_multicast_loop = being(IPPROTO_IP, IP_MULTICAST_LOOP, "ipv4_multicast_loop").int
    def ipv4_multicast_ttl = being(IPPROTO_IP, IP_MULTICAST_TTL, "ipv4_multicast_ttl").int

    def linger
      being(SOL_SOCKET, SO_LINGER, "linger")
      on, seconds = sized(8, "struct linger").unpack("ii")
      [on == 1 || (on != 0 && on), seconds]
    end

    def inspect
      kind = SolderSocket::Names.description(family, level, optname, "SO_", %w[level optname])
      "#<#{self.class}: #{kind} #{shown_value || data.dump}>"
    end

    private

    def sized(size, type)
      return data if data.bytesize == size

      raise TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{data.bytesize}"
    end

    def being(wanted_level, wanted_name, name)
      level == wanted_level && optname == wanted_name ? self : raise(TypeError, "#{name} socket option expected")
    end

    def shown_value
      case [level, optname, data.bytesize]
      in [SOL_SOCKET, SO_TYPE, 4] then SolderSocket::Names.name_of("SOCK_", int) || int
      in [SOL_SOCKET, SO_ERROR, 4] then "#{SystemCallError.new(int).message} (#{int})"
      in [SOL_SOCKET, SO_LINGER, 8]
        linger.then { |on, seconds| "#{{ false => "off", true => "on" }.fetch(on, "on(#{on})")} #{seconds}sec" }
      in [SOL_SOCKET, SO_RCVTIMEO | SO_SNDTIMEO, 8 | 16 => size]
        unpack(size == 8 ? "l2" : "q2").then { |seconds, micro| "#{seconds}.#{micro.to_s.rjust(6, "0")}sec" }
      in [SOL_SOCKET, SO_PEERCRED, 12] then "#{%w[pid= euid= egid=].zip(unpack("L3")).map(&:join).join(" ")} (ucred)"
      in [_, _, 4] then int if NUMBERS[level]&.include?(optname)
      else nil
      end
    end
  end
end
