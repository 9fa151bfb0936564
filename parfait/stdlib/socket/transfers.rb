# frozen_string_literal: true

module SolderSocket
  # Sending and receiving. `manner` is `:wait`, or the `exception:` of a method that must not block.
  module Transfers
    include Socket::Constants

    WORD_BYTES = [0].pack("L!").bytesize
    FIRST_ROOM = 4096
    CLOSE_ON_EXEC = 0x4000_0000

    class << self
      def manner(exception) = Parfait::System.boolean(exception, "exception")
      def family(socket) = Addresses.family(Parfait::Sockets.own_address(socket))
      def type(socket) = Parfait::Sockets.option(socket, SOL_SOCKET, SO_TYPE).unpack1("i")
      def addrinfo(socket, sockaddr) = Addrinfo.new(sockaddr, Addresses.family(sockaddr), type(socket))

      def unreadable(manner, function)
        manner ? raise(IO::EAGAINWaitReadable, "#{function} would block") : :wait_readable
      end

      def transmit(socket, text, flags, address)
        text = Parfait::Convert.to_str(text)
        address &&= Addresses.sockaddr(address)
        Parfait::Sockets.transmit(socket, text, Parfait::System.int(flags), address, nil, true)
      end

      # Yields the text and the sender's `sockaddr`. Gives nil at the end of a stream.
      def receive(socket, length, flags, buffer, manner)
        raise IOError, "#{manner == :wait ? "recv" : "recvfrom"} for buffered IO" if Parfait::Sockets.buffered?(socket)

        buffer &&= Parfait::Convert.to_str(buffer).clear
        text, sender = Parfait::Sockets.receive(socket, room(length), number(flags), nil, manner == :wait)
        return unreadable(manner, "recvfrom(2)") unless text
        return nil if ended?(socket, text)

        yield buffer ? buffer.replace(text.force_encoding(buffer.encoding)) : text, sender
      end

      def send_message(socket, text, flags, address, controls, manner)
        control = controls.map { |message| packed(socket, message) }.join
        address &&= Addresses.sockaddr(address)
        text = Parfait::Convert.to_str(text)
        count = Parfait::Sockets.transmit(socket, text, number(flags), address, control, manner == :wait)
        count || (manner ? raise(IO::EAGAINWaitWritable, "sendmsg(2) would block") : :wait_writable)
      end

      def receive_message(socket, length, flags, control_room, rights, manner)
        raise IOError, "recvmsg for buffered IO" if Parfait::Sockets.buffered?(socket)

        flags = number(flags)
        length = length ? room(length) : room_for_next(socket, flags, manner)
        control_room = room(control_room || FIRST_ROOM)
        text, sender, found_flags, control =
          Parfait::Sockets.receive(socket, length, flags | CLOSE_ON_EXEC, control_room, manner == :wait)
        return unreadable(manner, "recvmsg(2)") unless text

        messages = unpacked(socket, control, rights)
        [text, addrinfo(socket, sender), found_flags, *messages] unless ended?(socket, text)
      end

      def unpacked(socket, control, rights)
        messages = []
        until control.bytesize < WORD_BYTES + 8
          length, level, type = control.unpack("L!ii")
          messages << Socket::AncillaryData.new(family(socket), level, type, control.byteslice(WORD_BYTES + 8...length))
          take_rights(messages.last, rights) if level == SOL_SOCKET && type == SCM_RIGHTS
          control = control.byteslice(aligned(length)..) || ""
        end
        messages
      end

      private

      def number(flags) = Parfait::System.int(flags || 0)
      def aligned(length) = (length + WORD_BYTES - 1) & -WORD_BYTES
      def ended?(socket, text) = text.empty? && type(socket) != SOCK_DGRAM

      def room(length)
        length = Parfait::System.int(length)
        length < 0 ? raise(ArgumentError, "negative string size (or size too big)") : length
      end

      def room_for_next(socket, flags, manner)
        length = FIRST_ROOM
        return length if flags.anybits?(MSG_ERRQUEUE)

        peek = flags | MSG_PEEK
        length *= 4 while Parfait::Sockets.receive(socket, length, peek, 0, manner == :wait)&.at(2)&.anybits?(MSG_TRUNC)
        length
      end

      def packed(socket, message)
        parts = Array.try_convert(message) || [message.level, message.type, message.data]
        raise ArgumentError, "an array of [level, type, data] argument required" unless parts.size == 3

        message = Socket::AncillaryData.new(family(socket), *parts)
        length = WORD_BYTES + 8 + message.data.bytesize
        [length, message.level, message.type, message.data].pack("L!iia*").ljust(aligned(length), "\0")
      end

      # Descriptors that nobody asked for are closed, so that a peer cannot use them up.
      def take_rights(message, wanted)
        ios = message.data.unpack("i*").map { |descriptor| IO.for_fd(descriptor) }
        return ios.each(&:close) unless wanted

        ios.map! do |io|
          io.autoclose = false if (is_socket = io.stat.socket?)
          is_socket ? Socket.for_fd(io.fileno) : io
        end
        message.instance_variable_set(:@unix_rights, ios.freeze)
      end
    end
  end
end
