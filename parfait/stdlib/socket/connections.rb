# frozen_string_literal: true

module SolderSocket
  # Binding, connecting and accepting. A `place` is how an error's message names the address.
  module Connections
    include Socket::Constants

    # RFC 8305 starts the next attempt after this many seconds.
    HEAD_START = 0.25
    BACKLOG_NAP = 0.005
    UNFINISHED = [Errno::EINPROGRESS::Errno, Errno::EALREADY::Errno].freeze

    class << self
      def deadline(seconds) = seconds && (Process.clock_gettime(Process::CLOCK_MONOTONIC) + seconds)
      def time_until(deadline) = deadline && [deadline - Process.clock_gettime(Process::CLOCK_MONOTONIC), 0].max
      def place_of(host, port) = "#{host.inspect} port #{port.inspect}"

      def check(number, function, sockaddr, place)
        return 0 if number == 0

        raise SystemCallError.new("#{function} for #{place || Addrinfo.new(sockaddr).inspect_sockaddr}", number)
      end

      def bind(socket, sockaddr, place = nil)
        check(Parfait::Sockets.bind(socket, sockaddr), "bind(2)", sockaddr, place)
      end

      # Gives nil if the time ran out.
      def connect(socket, sockaddr, seconds, place = nil)
        deadline = deadline(seconds)
        # A Unix server's full backlog cannot be waited for.
        while (number = Parfait::Sockets.connect(socket, sockaddr)) == Errno::EAGAIN::Errno && unix?(sockaddr)
          return nil if time_until(deadline) == 0

          sleep BACKLOG_NAP
        end
        number = socket.wait_writable(time_until(deadline)) && outcome(socket) if UNFINISHED.include?(number)
        number && check(number, "connect(2)", sockaddr, place)
      end

      # Yields the new descriptor and the peer's `sockaddr`.
      def accept(server, manner)
        descriptor, peer = Parfait::Sockets.accept(server, manner == :wait)
        descriptor ? yield(descriptor, peer) : Transfers.unreadable(manner, "accept(2)")
      end

      def accept_as(kind, server, manner)
        accept(server, manner) { |descriptor| kind.allocate.__send__(:adopt_descriptor, descriptor) }
      end

      # Closes the socket if the block does not finish.
      def preparing(socket)
        yield socket
        prepared = socket
      ensure
        socket.close unless prepared
      end

      # Gives one socket or an Array of them to the block and then closes them. Without a block they are the result.
      def lend(sockets)
        return sockets unless block_given?

        begin
          yield sockets
        ensure
          sockets.is_a?(Array) ? sockets.each(&:close) : sockets.close
        end
      end

      # The block's result for the first address for which it raises no error of the system.
      def first_working(addresses)
        addresses.each_with_index do |address, index|
          return yield address
        rescue SystemCallError
          raise if index == addresses.size - 1
        end
      end

      def between(local, remote, seconds, &)
        socket = for_address(remote) do |fresh|
          fresh.bind(local) if local
          next if connect(fresh, remote.to_sockaddr, seconds)

          place = remote.ip? ? remote.ip_unpack.join(":") : remote.unix_path
          raise Errno::ETIMEDOUT, "user specified timeout for #{place}"
        end
        lend(socket, &)
      end

      def serving(address, backlog)
        for_address(address) do |socket|
          socket.setsockopt(SOL_SOCKET, SO_REUSEADDR, 1) unless backlog && address.unix?
          socket.bind(address)
          socket.listen(backlog) if backlog
        end
      end

      # A connected Socket, or nil if the time ran out. `remote` and `local` are each a host and a port.
      def dial(remote, local, limits, place)
        if limits[:open] && limits.values.compact.size > 1
          raise ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout"
        end

        overall = deadline(limits[:open])
        resolved_by = overall || deadline(limits[:resolve])
        sources = local.any? ? Resolver.find(*local, AF_UNSPEC, SOCK_STREAM).map(&:sockaddr) : nil
        targets = Resolver.find(*remote, AF_UNSPEC, SOCK_STREAM, 0, 0, resolved_by).map(&:sockaddr)
        targets = targets.select { |target| source_for(target, sources) } if sources
        raise SocketError, "no appropriate local address" if targets.empty?

        race(alternating(targets), sources, overall || deadline(limits[:connect]), place)
      rescue Socket::ResolutionError => e
        raise unless e.error_code == EAI_AGAIN && time_until(resolved_by) == 0
      end

      private

      def unix?(sockaddr) = Addresses.family(sockaddr) == AF_UNIX
      def outcome(socket) = Parfait::Sockets.option(socket, SOL_SOCKET, SO_ERROR).unpack1("i")
      def source_for(target, sources) = sources.find { |source| Addresses.family(source) == Addresses.family(target) }

      def for_address(address)
        preparing(Socket.new(address.pfamily, address.socktype, address.protocol)) do |socket|
          socket.ipv6only! if address.ipv6?
          yield socket
        end
      end

      def alternating(targets)
        first, others = targets.partition { |target| target.bytesize == targets[0].bytesize }
        first.zip(others).flatten.compact + others.drop(first.size)
      end

      def race(targets, sources, deadline, place)
        running = {}
        begin
          until targets.empty? && running.empty?
            begin
              start(targets.shift, sources, running, place) unless targets.empty?
              pause = [time_until(deadline), (HEAD_START unless targets.empty?)].compact.min
              socket = IO.select(nil, running.keys, nil, pause)&.dig(1, 0)
              return preparing(socket) { check(outcome(socket), "connect(2)", running.delete(socket), place) } if socket
              return nil if time_until(deadline) == 0
            rescue SystemCallError
              raise if targets.empty? && running.empty?
            end
          end
        ensure
          running.each_key(&:close)
        end
      end

      def start(target, sources, running, place)
        preparing(Socket.new(Addresses.family(target), SOCK_STREAM, IPPROTO_TCP)) do |socket|
          bind(socket, source_for(target, sources)) if sources
          number = Parfait::Sockets.connect(socket, target)
          check(number, "connect(2)", target, place) unless UNFINISHED.include?(number)
          running[socket] = target
        end
      end
    end
  end
end
