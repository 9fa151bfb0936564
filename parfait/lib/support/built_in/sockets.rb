# frozen_string_literal: true

module Parfait
  # What `require "socket"` needs of the kernel and of IO. Addresses and option values are Strings. A method that takes
  # `waits` gives nil where it would have had to wait.
  module Sockets
    OPTION_BYTES = 256

    def self.open(family, type, protocol)
      System.check(Orphans.making_room { Linux.socket(family, type, protocol) }, "socket(2)")
    end

    def self.pair(family, type, protocol)
      ends = Bytes.make(8)
      System.check(Orphans.making_room { Linux.socket_pair(family, type, protocol, ends) }, "socketpair(2)")
      [Linux.u32(ends, 0), Linux.u32(ends, 4)]
    end

    def self.adopt(io, descriptor)
      channel = Channel.make(descriptor, nil, true, true)
      channel._synchronous = channel._is_socket = true
      io._use_channel(channel).binmode
    end

    # Moves the descriptor from an IO that nobody else has seen.
    def self.take_over(io, other) = io._use_channel(other._channel).binmode

    # The name and value of each constant of a module. Asking in Ruby would make the linker keep the whole library.
    def self.constants_of(mod)
      pairs = []
      Constants.each_entry(mod) { |entry| pairs.unshift([entry._constant_name._string, entry._constant_value]) }
      pairs
    end

    def self.give_name(io, path) = io._channel._channel_path = path._snapshot
    def self.name_of(io) = io._open_channel._channel_path&.dup
    def self.descriptor(io) = io._open_channel._descriptor

    # Each of these two gives zero or the number of an error.
    def self.bind(io, address) = -Linux.bind(descriptor(io), address)
    def self.connect(io, address) = -without_blocking(descriptor(io)) { |file| Linux.connect(file, address) }

    def self.listen(io, backlog) = System.check(Linux.listen(descriptor(io), System.int(backlog)), "listen(2)")
    def self.shutdown(io, how) = System.check(Linux.shutdown(descriptor(io), how), "shutdown(2)")

    def self.close_half(io, how)
      channel = io._open_channel
      reading = how == 0
      return io.close unless reading ? channel._can_write : channel._can_read

      channel._drain unless reading
      Linux.shutdown(channel._descriptor, how)
      reading ? channel._can_read = false : channel._can_write = false
      nil
    end

    # The program, or a child that shares the socket, may have made it block.
    def self.without_blocking(file)
      flags = Linux.fcntl(file, Linux::F_GETFL, 0)
      return yield file if flags & File::NONBLOCK != 0

      Linux.fcntl(file, Linux::F_SETFL, flags | File::NONBLOCK)
      result = yield file
      Linux.fcntl(file, Linux::F_SETFL, flags)
      result
    end

    def self.attempt(io, events, waits, function)
      channel = io._open_channel
      result = waits ? channel._blocking(events) { yield channel._descriptor } : yield(channel._descriptor)
      result == -System::EAGAIN ? nil : System.check(result, function)
    end

    # Gives a descriptor and the peer's address.
    def self.accept(io, waits)
      reply = Linux.reply(Linux::ADDRESS_BYTES)
      accepted = attempt(io, Linux::POLLIN, waits, "accept(2)") do |listener|
        without_blocking(listener) { |file| Orphans.making_room { Linux.accept(file, reply) } }
      end
      accepted && [accepted, Linux.reply_text(reply, Linux::ADDRESS_BYTES)]
    end

    def self.asking(room, function)
      reply = Linux.reply(room)
      System.check(yield(reply), function)
      Linux.reply_text(reply, room)
    end

    def self.own_address(io)
      asking(Linux::ADDRESS_BYTES, "getsockname(2)") { |reply| Linux.own_address(descriptor(io), reply) }
    end

    def self.peer_address(io)
      asking(Linux::ADDRESS_BYTES, "getpeername(2)") { |reply| Linux.peer_address(descriptor(io), reply) }
    end

    def self.option(io, level, name)
      asking(OPTION_BYTES, "getsockopt(2)") { |reply| Linux.option(descriptor(io), level, name, reply) }
    end

    def self.set_option(io, level, name, value)
      System.check(Linux.set_option(descriptor(io), level, name, value), "setsockopt(2)")
    end

    # `control` and `address` may be nil. Gives the number of bytes that were sent.
    def self.transmit(io, text, flags, address, control, waits)
      attempt(io, Linux::POLLOUT, waits, control ? "sendmsg(2)" : (address && "sendto(2)") || "send(2)") do |file|
        next Linux.transmit_to(file, text, flags, address) unless control

        Linux.send_message(file, Linux.message(address, text, control), flags)
      end
    end

    def self.buffered?(io) = io._open_channel._unread > 0

    # Gives the text, the sender's address, the flags and the control messages, if there is room for any.
    def self.receive(io, length, flags, control_room, waits)
      text = room(length)
      address = room(Linux::ADDRESS_BYTES)
      control = control_room && room(control_room)
      header = Linux.message(address, text, control)
      function = control ? "recvmsg(2)" : "recvfrom(2)"
      count = attempt(io, Linux::POLLIN, waits, function) { |file| Linux.receive_message(file, header, flags) }
      return nil unless count

      [filled(text, count), filled(address, Linux.message_address_length(header)), Linux.message_flags(header),
       control && filled(control, Linux.message_control_length(header))]
    end

    def self.room(length) = Channel.lengthen(String._buffer(length, Codec::BINARY), length)
    def self.filled(room, count) = count < room._bytesize ? room._part(0, count) : room
  end
end
