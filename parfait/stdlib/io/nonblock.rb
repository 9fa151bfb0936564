# frozen_string_literal: true

require_relative "../fcntl"

class IO
  def nonblock? = fcntl(Fcntl::F_GETFL).anybits?(NONBLOCK)

  def nonblock=(wanted)
    flags = fcntl(Fcntl::F_GETFL)
    fcntl(Fcntl::F_SETFL, wanted ? flags | NONBLOCK : flags & ~NONBLOCK)
  end

  def nonblock(wanted = true)
    raise ArgumentError, "called without block" unless block_given?

    before = nonblock?
    begin
      self.nonblock = wanted
      yield self
    ensure
      self.nonblock = before
    end
  end
end
