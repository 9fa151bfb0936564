# frozen_string_literal: true

# Servers that listen on every address of a host.
class Socket
  # Where a datagram came from, and how to answer it.
  class UDPSource
    attr_reader :remote_address, :local_address

    def initialize(remote_address, local_address, &reply)
      @remote_address = remote_address
      @local_address = local_address
      @reply = reply
    end

    def reply(text) = @reply.call(text)
    def inspect = "#<#{self.class}: #{remote_address.inspect_sockaddr} to #{local_address.inspect_sockaddr}>"
  end

  class << self
    def tcp_server_sockets(host = nil, port, &) = Connections.lend(bound_to_all(host, port, SOCK_STREAM), &)
    def tcp_server_loop(host = nil, port, &block) = tcp_server_sockets(host, port) { |all| accept_loop(all, &block) }

    def udp_server_loop(host = nil, port, &block)
      udp_server_sockets(host, port) { |all| udp_server_loop_on(all, &block) }
    end

    def unix_server_loop(path, &block) = unix_server_socket(path) { |server| accept_loop(server, &block) }
    def udp_server_loop_on(sockets, &block) = loop { udp_server_recv(IO.select(sockets)[0], &block) }

    # Each datagram is to say which address it came to, so that its answer can leave from there.
    def udp_server_sockets(host = nil, port, &)
      sockets = bound_to_all(host, port, SOCK_DGRAM).each do |socket|
        option = socket.local_address.ipv6? ? [IPPROTO_IPV6, IPV6_RECVPKTINFO] : [IPPROTO_IP, IP_PKTINFO]
        socket.setsockopt(*option, 1)
      end
      Connections.lend(sockets, &)
    end

    def accept_loop(*servers)
      servers.flatten!(1)
      raise ArgumentError, "no sockets" if servers.empty?

      loop do
        IO.select(servers)[0].each do |server|
          socket, peer = server.accept_nonblock(exception: false)
          yield socket, peer unless socket == :wait_readable
        end
      end
    end

    def udp_server_recv(sockets)
      sockets.each do |socket|
        text, sender, _, *controls = socket.recvmsg_nonblock(exception: false)
        yield text, source_of(socket, sender, controls) unless text == :wait_readable
      end
    end

    def unix_server_socket(path)
      in_folder = !path.empty? && !path.start_with?("\0")
      File.unlink(path) if in_folder && File.socket?(path) && File.owned?(path) && !File.symlink?(path)
      server = Addrinfo.unix(path).listen
      return server unless block_given?

      begin
        yield server
      ensure
        server.close
        File.unlink(path) if in_folder
      end
    end

    private

    def source_of(socket, sender, controls)
      own = socket.local_address
      info = controls.find { |control| control.cmsg_is?(:IP, :PKTINFO) || control.cmsg_is?(:IPV6, :PKTINFO) } if own.ip?
      own = Addrinfo.udp((own.ipv6? ? info.ipv6_pktinfo : info.ip_pktinfo)[0].ip_address, own.ip_port) if info
      UDPSource.new(sender, own) { |text| socket.sendmsg(text, 0, sender, *info) }
    end

    # Port 0 is whichever the first socket gets, and all is tried again if another address has that one in use.
    def bound_to_all(host, port, type)
      addresses = Addrinfo.getaddrinfo(host, port, nil, type, nil, AI_PASSIVE)
      sockets = []
      addresses.each_with_index do |address, index|
        address = address.family_addrinfo(address.ip_address, sockets[0].local_address.ip_port) if sockets.any?
        sockets << (type == SOCK_STREAM ? address.listen : address.bind)
      rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL
        raise if sockets.empty? && index == addresses.size - 1
      end
      sockets
    rescue SystemCallError => e
      sockets&.each(&:close)
      e.is_a?(Errno::EADDRINUSE) && addresses[0].ip_port == 0 && sockets.any? ? retry : raise
    end
  end
end
