# frozen_string_literal: true

module SolderSocket
  # What the system's files say of hosts, services and interfaces. Each is read when it is asked, as it may change.
  module Databases
    INTERFACES = "/sys/class/net"

    class << self
      # The folder of `hosts`, `services`, `resolv.conf` and `nsswitch.conf`.
      attr_writer :folder

      # The words of each line that has any.
      def rows(name) = lines(File.join(@folder || "/etc", name)).map { |line| line[/[^#]*/].split }.reject(&:empty?)

      # Each is an ip and its names, the official one first.
      def hosts
        rows("hosts").filter_map { |text, *names| (ip = Addresses.parse_strictly(text)) && names.any? && [ip, names] }
      end

      def port_of(name, protocol)
        row = rows("services").find { |own, place, *aliases| on?(place, protocol) && [own, *aliases].include?(name) }
        row && row[1].to_i
      end

      def service_at(port, protocol) = rows("services").find { |_, place| place == "#{port}/#{protocol}" }&.first

      # Which of "files" and "dns" know hosts, in order.
      def host_sources = (rows("nsswitch.conf").assoc("hosts:") || %w[files dns]).filter_map { source(_1) }.uniq

      def interface_number(name)
        name.match?(/\A\d+\z/) ? name.to_i : lines("#{INTERFACES}/#{File.basename(name)}/ifindex").first&.to_i
      end

      def interface_name(number) = Dir.glob("*", base: INTERFACES).find { |name| interface_number(name) == number }

      # The `sockaddr` of each address that this machine has.
      def own_addresses
        four = lines("/proc/net/fib_trie").each_cons(2).filter_map do |leaf, kind|
          Addresses.internet(Addresses.parse_strictly(leaf.split.last), 0) if kind.include?("/32 host LOCAL")
        end
        six = lines("/proc/net/if_inet6").map(&:split).sort_by { |_, index| index.hex }.map do |digits, index|
          Addresses.internet([digits].pack("H*"), 0, digits.start_with?("fe80") ? index.hex : 0)
        end
        four.uniq.partition { |sockaddr| sockaddr.getbyte(4) == 127 }.flatten + six
      end

      private

      def on?(place, protocol) = place&.end_with?("/#{protocol}")

      # systemd's resolver answers as a name server too.
      def source(word) = { "files" => "files", "dns" => "dns", "resolve" => "dns" }[word]

      def lines(path)
        File.binread(path).lines
      rescue Errno::ENOENT, Errno::EACCES, Errno::ENOTDIR
        []
      end
    end
  end
end
