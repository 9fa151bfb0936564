# frozen_string_literal: true

module SolderSocket
  # A stub resolver (RFC 1035), which asks the servers of `resolv.conf`. Only the thread that asks waits for them.
  class NameService
    include Socket::Constants

    A = 1
    CNAME = 5
    PTR = 12
    AAAA = 28
    INTERNET = 1
    RESPONSE = 0x8000
    TRUNCATED = 0x200
    RECURSION_DESIRED = 0x100
    NO_SUCH_NAME = 3
    MOST_SERVERS = 3
    MOST_ALIASES = 16

    # `records` holds the owner, type and data of each answer.
    Reply = Struct.new(:id, :flags, :question, :records) do
      def code = flags & 15
      def conclusive? = code == 0 || code == NO_SUCH_NAME

      # The name that the question's aliases lead to, and its data.
      def answer
        name, type = question
        MOST_ALIASES.times { name = data_of(name, CNAME).first || break }
        [name, data_of(name, type)]
      end

      def data_of(name, type) = records.filter_map { |owner, kind, data| data if kind == type && owner.casecmp?(name) }
    end

    # Takes a packet apart.
    class Reader
      class Malformed < StandardError; end

      def initialize(packet)
        @packet = packet
        @at = 0
      end

      # Nil if it is not a well-formed reply to one question.
      def reply
        id, flags, questions, answers = take(12).unpack("n4")
        return nil unless questions == 1 && flags.anybits?(RESPONSE)

        question = [name, take(4).unpack1("n")]
        Reply.new(id, flags, question, flags.anybits?(TRUNCATED) ? [] : Array.new(answers) { record })
      rescue Malformed
        nil
      end

      private

      def take(count)
        raise Malformed if @at + count > @packet.bytesize

        @packet.byteslice((@at += count) - count, count)
      end

      def record
        owner = name
        type, length = take(10).unpack("nx6n")
        stop = @at + length
        raise Malformed if (type == A && length != 4) || (type == AAAA && length != 16)

        data = type == CNAME || type == PTR ? name : take(length)
        @at = stop
        [owner, type, data]
      end

      # Each pointer must lead further back than the last, so none can loop.
      def name
        labels = []
        limit = @at
        after = nil
        until (length = take(1).ord) == 0
          next labels << take(length) if length < 64

          target = ((length & 63) << 8) | take(1).ord
          raise Malformed unless length >= 192 && target < limit

          after ||= @at
          @at = limit = target
        end
        @at = after if after
        raise Malformed unless labels.sum(&:size) < 255 && labels.all? { |label| label.match?(/\A[\w-]+\z/) }

        labels.join(".")
      end
    end

    class << self
      attr_writer :port

      def port = @port || 53
    end

    # `deadline` may be nil.
    def initialize(deadline)
      @deadline = deadline
      rows = Databases.rows("resolv.conf")
      @servers = rows.filter_map { |key, text| Addresses.parse(text) if key == "nameserver" && text }
      @servers = @servers.empty? ? [[Addresses::LOOPBACK[0], 0]] : @servers.first(MOST_SERVERS)
      @domains = ENV["LOCALDOMAIN"]&.split || rows.reverse.find { |key,| %w[search domain].include?(key) }&.drop(1) ||
                 Socket.gethostname.split(".", 2).drop(1)
      @options = rows.select { |key,| key == "options" }.flatten + ENV.fetch("RES_OPTIONS", "").split
    end

    # The official name and the ips of a host, or else the code of an error.
    def addresses(name, family)
      types = { AF_INET => [A], AF_INET6 => [AAAA] }.fetch(family, [A, AAAA])
      failure = EAI_NONAME
      candidates(name).each do |whole|
        replies = ask(whole, types)
        found = replies.map(&:answer).reject { |_, ips| ips.empty? }
        return [found[0][0], found.flat_map(&:last)] unless found.empty?
        return EAI_AGAIN if replies.size < types.size

        failure = EAI_NODATA if replies.all? { |reply| reply.code == 0 }
      end
      failure
    end

    # The name of an ip, or else the code of an error.
    def name_of(ip)
      parts = ip.bytesize == 4 ? [*ip.bytes.reverse, "in-addr"] : [*ip.unpack1("H*").reverse.chars, "ip6"]
      reply = ask("#{parts.join(".")}.arpa", [PTR]).first
      reply ? reply.answer.last.first || EAI_NONAME : EAI_AGAIN
    end

    private

    def option(name, default, most)
      given = @options.reverse.find { |word| word.start_with?("#{name}:") }
      given ? given.delete_prefix("#{name}:").to_i.clamp(0, most) : default
    end

    def candidates(name)
      searched = name.end_with?(".") ? [] : @domains.map { |domain| "#{name}.#{domain.chomp(".")}" }
      all = name.count(".") >= option("ndots", 1, 15) ? [name, *searched] : [*searched, name]
      all.map { |whole| whole.chomp(".") }.uniq.select do |whole|
        whole.bytesize.between?(1, 253) && whole.split(".", -1).all? { |label| label.match?(/\A[\w-]{1,63}\z/) }
      end
    end

    # The conclusive replies that could be had, in the order of the types.
    def ask(name, types)
      replies = {}
      (@servers * [option("attempts", 2, 5), 1].max).each do |ip, zone|
        queries = (types - replies.keys).to_h { |type| [type, query(name, type)] }
        break if queries.empty?

        exchange(Addresses.internet(ip, NameService.port, zone), name, queries) do |reply|
          replies[reply.question[1]] = reply if reply.conclusive?
        end
      end
      types.filter_map { |type| replies[type] }
    end

    def query(name, type)
      labels = name.split(".").map { |label| [label.bytesize, label].pack("Ca*") }
      [Random.urandom(2), RECURSION_DESIRED, 1, labels.join, type, INTERNET].pack("a2nnx6Z*nn")
    end

    def exchange(server, name, queries)
      deadline = [Connections.deadline([option("timeout", 5, 30), 1].max), @deadline].compact.min
      Socket.open(Addresses.family(server), SOCK_DGRAM) do |socket|
        socket.connect(server)
        queries.each_value { |query| socket.write(query) }
        until queries.empty? || !ready?(socket, deadline)
          packet = socket.recv_nonblock(0x10000, exception: false)
          reply = reply_in(packet, name, queries) if packet.is_a?(String)
          reply = over_stream(server, name, queries.slice(reply.question[1]), deadline) if truncated?(reply)
          yield reply if reply && queries.delete(reply.question[1])
        end
      end
    rescue SystemCallError, IO::TimeoutError, EOFError
      nil
    end

    def truncated?(reply) = reply&.flags&.anybits?(TRUNCATED)
    def ready?(socket, deadline) = (left = Connections.time_until(deadline)) > 0 && socket.wait_readable(left)

    # Only one that repeats the number and the question of a query is believed.
    def reply_in(packet, name, queries)
      reply = Reader.new(packet).reply
      reply if reply && reply.question[0].casecmp?(name) && queries[reply.question[1]]&.unpack1("n") == reply.id
    end

    def over_stream(server, name, queries, deadline)
      Socket.open(Addresses.family(server), SOCK_STREAM) do |socket|
        socket.timeout = Connections.time_until(deadline)
        socket.connect(server)
        queries.each_value { |query| socket.write([query.bytesize, query].pack("na*")) }
        reply = reply_in(read(socket, read(socket, 2, deadline).unpack1("n"), deadline), name, queries)
        reply unless truncated?(reply)
      end
    end

    def read(socket, count, deadline)
      text = String.new
      while text.bytesize < count
        raise IO::TimeoutError unless ready?(socket, deadline)

        text << socket.readpartial(count - text.bytesize)
      end
      text
    end
  end
end
