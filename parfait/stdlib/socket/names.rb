# frozen_string_literal: true

module SolderSocket
  # Turns `:INET`, `"AF_INET"` and the like into numbers, and back.
  module Names
    include Socket::Constants

    # For each level of an IP socket, the prefix of its options' names, and what an error calls them.
    IP_LEVELS = { IPPROTO_IP => %w[IP_ IP], IPPROTO_IPV6 => %w[IPV6_ IPv6], IPPROTO_TCP => %w[TCP_ TCP],
                  IPPROTO_UDP => %w[UDP_ UDP] }.freeze

    class << self
      def family(given) = number(given, %w[AF_ PF_], "socket domain")
      def type(given) = number(given, %w[SOCK_], "socket type")
      def direction(given) = number(given, %w[SHUT_], "how argument")

      def level(family, given)
        return SOL_SOCKET if %w[SOCKET SOL_SOCKET].include?(text_of(given))

        number(given, ip?(family) ? %w[IPPROTO_] : [], "protocol level")
      end

      def option(family, level, given)
        return number(given, %w[SO_], "socket level option name") if level == SOL_SOCKET

        ip_level_number(family, level, given, "level option name")
      end

      def message_type(family, level, given)
        return number(given, %w[SCM_], "UNIX control message") if level == SOL_SOCKET

        ip_level_number(family, level, given, "control message")
      end

      def ip?(family) = family == AF_INET || family == AF_INET6

      # The whole name of a number, or nil.
      def name_of(prefix, number) = table.find { |name, value| value == number && name.start_with?(prefix) }&.first&.dup
      def short_name_of(prefix, number) = name_of(prefix, number)&.delete_prefix(prefix)

      # The family, level and name of an option or control message, as `inspect` shows them.
      def description(family, level, number, socket_prefix, words)
        prefix = level == SOL_SOCKET ? socket_prefix : ip?(family) && IP_LEVELS.dig(level, 0)
        level_name = level == SOL_SOCKET ? "SOCKET" : ip?(family) && short_name_of("IPPROTO_", level)
        [short_name_of("AF_", family) || "family:#{family}", level_name || "#{words[0]}:#{level}",
         (prefix && short_name_of(prefix, number)) || "#{words[1]}:#{number}"].join(" ")
      end

      private

      def table = @table ||= Parfait::Sockets.constants_of(Socket::Constants).to_h
      def text_of(given) = given.is_a?(Symbol) ? given.name : String.try_convert(given)

      def ip_level_number(family, level, given, what)
        prefix, label = IP_LEVELS[level] if ip?(family)
        prefix ? number(given, [prefix], "#{label} #{what}") : Parfait::System.int(given)
      end

      def number(given, prefixes, what)
        return Parfait::System.int(given) if given.is_a?(Integer) || !(text = text_of(given))

        prefixes.each do |prefix|
          found = table[text.start_with?(prefix) ? text : prefix + text]
          return found if found
        end
        raise SocketError, "unknown #{what}: #{text}"
      end
    end
  end
end
