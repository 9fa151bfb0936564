# frozen_string_literal: true

module Parfait
  # The kernel's calls for sockets, and for waiting on many. No transfer blocks, whatever the descriptor's flags say.
  module Linux
    SOCK_NONBLOCK = 0o4000
    MSG_DONTWAIT = 0x40
    ADDRESS_BYTES = 128
    EPOLL_EVENT_BYTES = 16
    EPOLL_CTL_ADD = 1
    EPOLL_CTL_MOD = 3
    EPOLLONESHOT_BIT = 30

    def self.socket(family, type, protocol)
      Risc.tag(Risc.syscall(:socket, word(family), word(type) | SOCK_NONBLOCK | O_CLOEXEC, word(protocol)))
    end

    def self.socket_pair(family, type, protocol, ends)
      flags = word(type) | SOCK_NONBLOCK | O_CLOEXEC
      Risc.tag(Risc.syscall(:socketpair, word(family), flags, word(protocol), pointer(ends)))
    end

    # An `address` is a String.
    def self.bind(file, address) = Risc.tag(Risc.syscall(:bind, word(file), text_start(address), text_length(address)))
    def self.listen(file, backlog) = Risc.tag(Risc.syscall(:listen, word(file), word(backlog)))
    def self.shutdown(file, how) = Risc.tag(Risc.syscall(:shutdown, word(file), word(how)))

    def self.connect(file, address)
      Risc.tag(Risc.syscall(:connect, word(file), text_start(address), text_length(address)))
    end

    # Each is zero for nil.
    signature %i[value], :word, inline: true
    def self.text_start(string) = string ? Risc.address(string._bytes) : Risc.word(0)

    signature %i[value], :word, inline: true
    def self.text_length(string) = string ? Risc.untag(string._bytesize) : Risc.word(0)

    # A `reply` is Bytes for the kernel to fill, after a length of 32 bits that it then corrects.
    def self.reply(room) = put32(Bytes.make(room + 4), 0, room)

    def self.reply_text(reply, room)
      length = u32(reply, 0) < room ? u32(reply, 0) : room
      bytes = Bytes.make(length)
      Bytes.copy(bytes, 0, reply, 4, length)
      String._from_bytes(bytes, length, Codec::BINARY)
    end

    def self.accept(file, reply)
      Risc.tag(Risc.syscall(:accept4, word(file), pointer(reply) + 4, pointer(reply), SOCK_NONBLOCK | O_CLOEXEC))
    end

    def self.own_address(file, reply)
      Risc.tag(Risc.syscall(:getsockname, word(file), pointer(reply) + 4, pointer(reply)))
    end

    def self.peer_address(file, reply)
      Risc.tag(Risc.syscall(:getpeername, word(file), pointer(reply) + 4, pointer(reply)))
    end

    def self.option(file, level, name, reply)
      Risc.tag(Risc.syscall(:getsockopt, word(file), word(level), word(name), pointer(reply) + 4, pointer(reply)))
    end

    def self.set_option(file, level, name, value)
      Risc.tag(Risc.syscall(:setsockopt, word(file), word(level), word(name), text_start(value), text_length(value)))
    end

    def self.receive(file, bytes, offset, length)
      Risc.tag(Risc.syscall(:recvfrom, word(file), ByteRuns.at(bytes, offset), Risc.untag(length), MSG_DONTWAIT, 0, 0))
    end

    def self.transmit(file, bytes, offset, length)
      Risc.tag(Risc.syscall(:sendto, word(file), ByteRuns.at(bytes, offset), Risc.untag(length), MSG_DONTWAIT, 0, 0))
    end

    def self.transmit_to(file, text, flags, address)
      Risc.tag(Risc.syscall(:sendto, word(file), text_start(text), text_length(text), word(flags) | MSG_DONTWAIT,
                            text_start(address), text_length(address)))
    end

    # A `struct msghdr` with its one `struct iovec` after it, for Strings. It does not keep them alive.
    def self.message(address, text, control)
      header = Bytes.make(9 * Risc::WORD_BYTES)
      Risc.store_word(header, 0, text_start(address))
      Risc.store_word(header, 1, text_length(address))
      Risc.store_word(header, 2, Risc.address(header) + (7 * Risc::WORD_BYTES))
      Risc.store_word(header, 3, 1)
      Risc.store_word(header, 4, text_start(control))
      Risc.store_word(header, 5, text_length(control))
      Risc.store_word(header, 7, text_start(text))
      Risc.store_word(header, 8, text_length(text))
      header
    end

    def self.message_address_length(header) = u32(header, Risc::WORD_BYTES)
    def self.message_control_length(header) = long(header, 5)
    def self.message_flags(header) = u32(header, 6 * Risc::WORD_BYTES)

    def self.send_message(file, header, flags)
      Risc.tag(Risc.syscall(:sendmsg, word(file), pointer(header), word(flags) | MSG_DONTWAIT))
    end

    def self.receive_message(file, header, flags)
      Risc.tag(Risc.syscall(:recvmsg, word(file), pointer(header), word(flags) | MSG_DONTWAIT))
    end

    def self.epoll = Risc.tag(Risc.syscall(:epoll_create1, O_CLOEXEC))

    # Asks for one report of a file's events. `event` is Bytes to work in.
    def self.arm(epoll, file, events, event)
      Risc.store_u32(event, 0, Risc.untag(events) | (Risc.word(1) << EPOLLONESHOT_BIT))
      Risc.store_u32(event, 2, Risc.untag(file))
      result = Risc.syscall(:epoll_ctl, Risc.untag(epoll), EPOLL_CTL_MOD, Risc.untag(file), pointer(event))
      return Risc.tag(result) if result + System::ENOENT != 0

      Risc.tag(Risc.syscall(:epoll_ctl, Risc.untag(epoll), EPOLL_CTL_ADD, Risc.untag(file), pointer(event)))
    end

    def self.await_events(epoll, events, room, milliseconds)
      Risc.tag(Risc.syscall(:epoll_pwait, word(epoll), pointer(events), word(room), word(milliseconds), 0, 0))
    end

    def self.event_descriptor(events, index) = u32(events, (index * EPOLL_EVENT_BYTES) + 8)
  end
end
