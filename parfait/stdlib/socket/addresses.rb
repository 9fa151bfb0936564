# frozen_string_literal: true

module SolderSocket
  # The forms of an address: text, an `ip` of 4 or 16 bytes, and the kernel's `sockaddr`.
  module Addresses
    include Socket::Constants

    PATH_BYTES = 108
    MAPPED = "\0\0\0\0\0\0\0\0\0\0\xff\xff".b.freeze
    ANY = ["\0\0\0\0".b.freeze, ("\0" * 16).b.freeze].freeze
    LOOPBACK = ["\x7f\0\0\1".b.freeze, "#{"\0" * 15}\1".b.freeze].freeze

    class << self
      def family(sockaddr) = sockaddr.bytesize < 2 ? AF_UNSPEC : sockaddr.unpack1("S")
      def family_of_ip(ip) = ip.bytesize == 4 ? AF_INET : AF_INET6
      def port(sockaddr) = sockaddr.unpack1("n", offset: 2)
      def ip(sockaddr) = family(sockaddr) == AF_INET ? sockaddr.byteslice(4, 4) : sockaddr.byteslice(8, 16)
      def whole?(sockaddr) = sockaddr.bytesize >= (family(sockaddr) == AF_INET ? 16 : 28)

      # From an Addrinfo or a String.
      def sockaddr(given) = given.is_a?(Addrinfo) ? given.to_sockaddr : Parfait::Convert.to_str(given)

      def internet(ip, port, zone = 0)
        ip.bytesize == 4 ? [AF_INET, port, ip].pack("Sna4x8") : [AF_INET6, port, ip, zone].pack("Snx4a16L")
      end

      # A path that starts with a zero is abstract, and its length is part of it.
      def unix(path)
        if path.bytesize > PATH_BYTES
          raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but #{PATH_BYTES} bytes max)"
        end

        [AF_UNIX, path].pack(path.empty? || path.getbyte(0) == 0 ? "Sa*" : "Sa108")
      end

      def path(sockaddr) = sockaddr.unpack1("a*", offset: [sockaddr.bytesize, 2].min).sub(/\0+\z/, "")

      # The ip and zone that a text spells, or nil.
      def parse(text)
        text, zone = text.b.split("%", 2)
        return nil unless text
        return zone ? nil : parse_loose_four(text)&.then { |ip| [ip, 0] } unless text.include?(":")

        ip = parse_six(text)
        zone = zone ? Databases.interface_number(zone) : 0
        [ip, zone] if ip && zone
      end

      # The usual four decimal numbers, or IPv6.
      def parse_strictly(text) = text.include?(":") ? parse_six(text) : parse_four(text)

      def text(sockaddr)
        ip = ip(sockaddr)
        zone = ip.bytesize == 16 ? sockaddr.unpack1("L", offset: 24) : 0
        return show(ip) if zone == 0

        on_link = ip.unpack1("n") & 0xffc0 == 0xfe80 || ip.unpack1("n") & 0xff0f == 0xff02
        "#{show(ip)}%#{(on_link && Databases.interface_name(zone)) || zone}"
      end

      def show(ip)
        return ip.bytes.join(".") if ip.bytesize == 4

        groups = ip.unpack("n8")
        start, length = longest_zeros(groups)
        return "::#{"ffff:" if length == 5}#{show(ip.byteslice(12, 4))}" if embeds_four?(groups, start, length)

        digits = groups.map { |group| group.to_s(16) }
        length < 2 ? digits.join(":") : "#{digits.first(start).join(":")}::#{digits.drop(start + length).join(":")}"
      end

      private

      def embeds_four?(groups, start, length) = start == 0 && (length == 6 || (length == 5 && groups[5] == 0xffff))

      def longest_zeros(groups)
        runs = (0..7).map { |start| [start, groups.drop(start).take_while { |group| group == 0 }.size] }
        runs.max_by { |start, length| (length * 8) - start }
      end

      def parse_four(text)
        parts = text.split(".", -1)
        numbers = parts.map(&:to_i)
        numbers.pack("C4") if numbers.size == 4 && numbers.map(&:to_s) == parts && numbers.all?(0..255)
      end

      # C also takes octal and hexadecimal parts, and a last part that fills the bytes that are left.
      def parse_loose_four(text)
        parts = text.split(".", -1)
        return nil unless parts.size <= 4 && parts.all? { |part| part.match?(/\A(?:0[xX]\h+|0[0-7]*|[1-9]\d*)\z/) }

        *first, last = parts.map { |part| Integer(part) }
        return nil unless first.all?(0..255) && last.bit_length <= 8 * (4 - first.size)

        first.pack("C*") + [last].pack("N").byteslice(first.size..)
      end

      def parse_six(text)
        head, colon, tail = text.rpartition(":")
        text = "#{head}#{colon}#{(parse_four(tail) or return nil).unpack("H4H4").join(":")}" if tail.include?(".")
        sides = text.split("::", -1).map { |side| side.split(":", -1) }
        missing = 8 - sides.sum(&:size)
        return nil unless sides.size == 1 ? missing == 0 : sides.size == 2 && missing > 0
        return nil unless sides.flatten.all? { |group| group.match?(/\A\h{1,4}\z/) }

        [*sides[0], *(["0"] * missing), *sides[1]].map(&:hex).pack("n8")
      end
    end
  end
end
