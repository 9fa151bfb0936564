# frozen_string_literal: true

class SocketError < StandardError; end
class BasicSocket < IO; end

# What the socket classes share and no program should see.
module SolderSocket; end
Object.private_constant :SolderSocket

require_relative "socket/constants"
require_relative "socket/names"
require_relative "socket/addresses"
require_relative "socket/databases"
require_relative "socket/name_service"
require_relative "socket/resolver"
require_relative "socket/connections"
require_relative "socket/addrinfo"
require_relative "socket/option"
require_relative "socket/ancillary_data"
require_relative "socket/transfers"
require_relative "socket/basic_socket"
require_relative "socket/internet"
require_relative "socket/unix"
require_relative "socket/socket"
require_relative "socket/lookups"
require_relative "socket/servers"
